//! Proves that a language works, by building and running a tiny program as a submission would be.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;

use super::case::verdict;
use super::context::JudgeContext;
use crate::language::{BuildError, RunOptions};
use crate::model::{Content, Limits, MIB, Source, SourceFile};
use crate::sandbox::{self, Input};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(5),
    memory: 512 * MIB,
    output: MIB,
};

pub enum Probe {
    /// With the tool that was found, if the recipe names one.
    Works(Option<PathBuf>),
    /// Its tools are there, but the recipe has no program to try.
    Untried,
    /// The text is the cause and the remedy, here and below.
    Missing(String),
    Broken(String),
}

pub fn try_language(judge: JudgeContext, language: &str) -> Probe {
    let recipe = judge.builder.recipe(language);
    let tool = match judge.builder.first_tool(language) {
        Ok(tool) => tool,
        Err(cause) => return Probe::Missing(format!("{cause}; {}", recipe.remedy())),
    };
    match recipe.probe.as_ref().map(|it| run(judge, language, it)) {
        None => Probe::Untried,
        Some(Ok(())) => Probe::Works(tool),
        Some(Err(fault)) => Probe::Broken(fault),
    }
}

fn run(judge: JudgeContext, language: &str, text: &str) -> Result<(), String> {
    let unusable = |cause: &str| format!("{cause}; {}", judge.builder.recipe(language).remedy());
    let unbuilt = |error| match error {
        BuildError::Fault(fault) => fault,
        BuildError::Rejected { reason, .. } => unusable(&format!("a tiny program: {reason}")),
        BuildError::Cancelled => "interrupted".into(),
    };
    let source = source_of(language, text).map_err(|error| sandbox::work_folder_fault(&error))?;
    let source_info = judge.builder.inspect(&source).map_err(unbuilt)?;
    let program = judge
        .builder
        .build(&source_info, &[&source])
        .map_err(unbuilt)?;

    let call = RunOptions::under(program.limits(LIMITS, true));
    let input = Input::empty().map_err(|error| error.to_string())?;
    let ran =
        (program.run(judge.sandbox, &call, &input)).map_err(|it| unusable(&it.to_string()))?;
    if let Some((_, reason)) =
        verdict::failure(&program, &source_info, &ran.measured, call.limits, false)
    {
        let said = ran.measured.stderr_start.trim().lines().next();
        let said = said.map_or(String::new(), |it| format!(" ({})", it.as_bstr()));
        return Err(unusable(&format!("a tiny program fails: {reason}{said}")));
    }
    let mut printed = Vec::new();
    (ran.stdout.reader().read_to_end(&mut printed)).map_err(|error| error.to_string())?;
    match printed.trim() {
        b"ok" => Ok(()),
        _ => Err(unusable("a tiny program should print `ok`, and does not")),
    }
}

fn source_of(language: &str, text: &str) -> std::io::Result<Source> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(Source {
        path: "probe".into(),
        language: language.to_owned(),
        standard: None,
        files: vec![SourceFile {
            path: "probe".into(),
            name: "probe".into(),
            content: Content::Unpacked(Arc::new(file), 0..text.len() as u64),
            compiled: true,
        }],
    })
}
