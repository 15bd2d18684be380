//! The example class of a new workspace. Only submissions that this machine can run are written, so
//! that the first `grade` has no JE.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;
use rayon::prelude::*;
use rust_embed::Embed;

use super::embedded::{EmbeddedFile, Unit, embedded_files};
use super::scaffold::WorkspacePart;
use crate::judge::{JudgeContext, Probe, try_building, try_language};
use crate::language::Languages;
use crate::submission::Expectations;

const FOLDER: &str = "submissions";

#[derive(Embed)]
#[folder = "submissions"]
struct ExampleClass;

/// A language of the example class that does not work on this machine.
pub struct MissingLanguage {
    pub name: String,
    /// The cause and the remedy.
    pub reason: String,
    /// The submissions in that language, relative to the class's folder.
    pub submissions: Vec<PathBuf>,
}

/// Whether something under `root` has the name of the class's folder.
pub fn is_present(root: &Path) -> bool {
    root.join(FOLDER).symlink_metadata().is_ok()
}

/// Tries each language of the class, and returns those that do not work.
pub fn missing_languages(judge: JudgeContext, languages: &Languages) -> Vec<MissingLanguage> {
    let (expectations, submissions) = class_files();
    let mut by_language = BTreeMap::<_, Vec<_>>::new();
    for submission in &submissions {
        if let Some(recipe) = languages.by_extension(&submission.path) {
            let name = recipe.name.as_str();
            by_language.entry(name).or_default().push(submission);
        }
    }
    let is_correct = |submission: &&&EmbeddedFile| {
        !(expectations.lines()).any(|line| is_entry_for(line, &submission.path))
    };
    let missing = by_language.par_iter().filter_map(|(&name, submissions)| {
        let reason = match try_language(judge, name) {
            Probe::Missing(reason) | Probe::Broken(reason) => reason,
            // A compiler can be too old for the examples, and still build the probe.
            Probe::Works(_) | Probe::Untried => {
                let example = submissions.iter().find(is_correct)?;
                try_building(judge, name, &example.bytes.to_str_lossy()).err()?
            }
        };
        Some(MissingLanguage {
            name: name.to_owned(),
            reason,
            submissions: submissions.iter().map(|file| file.path.clone()).collect(),
        })
    });
    missing.collect()
}

/// Writes the class under `root`, without the submissions in the `missing` languages. If none is
/// left it writes nothing and returns `None`, so that a later `init` can still write the class.
pub fn write(root: &Path, missing: &[MissingLanguage]) -> Result<Option<WorkspacePart>> {
    let left_out = || missing.iter().flat_map(|language| &language.submissions);
    let (expectations, mut files) = class_files();
    files.retain(|file| !left_out().any(|path| *path == file.path));
    if files.is_empty() {
        return Ok(None);
    }
    // An entry for a file that is not there would get a warning in every run.
    let expectations: String = expectations
        .split_inclusive('\n')
        .filter(|line| !left_out().any(|path| is_entry_for(line, path)))
        .collect();
    files.push(EmbeddedFile {
        path: Expectations::FILE_NAME.into(),
        bytes: expectations.into_bytes().into(),
    });
    Ok(Some(WorkspacePart {
        path: FOLDER.into(),
        is_new: Unit::Folder(files).write_if_absent(&root.join(FOLDER))?,
    }))
}

/// The text of `expected.toml`, and the submissions.
fn class_files() -> (String, Vec<EmbeddedFile>) {
    let (expectations, submissions): (Vec<_>, _) = embedded_files::<ExampleClass>()
        .into_iter()
        .partition(|file| file.path == Path::new(Expectations::FILE_NAME));
    let texts = expectations.iter().map(|file| file.bytes.to_str_lossy());
    (texts.collect(), submissions)
}

/// Whether this line of the bundled `expected.toml` is about `submission`.
fn is_entry_for(line: &str, submission: &Path) -> bool {
    line.starts_with(&format!("\"{}\"", submission.display()))
}
