//! Lays a case's files out where a checker or an interactor can read them.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use bstr::io::BufReadExt;

use super::data::{Data, save};
use crate::check::protocol::Paths;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::model::Case;

/// A folder with one case's files, for jurors alone to see. Removed with it.
pub struct CheckerDir(PathBuf);

impl CheckerDir {
    pub fn new(
        judge: JudgeContext,
        case: &Case,
        [input, answer]: [Data; 2],
    ) -> Result<Self, Abort> {
        let checker_dir = Self(judge.sandbox.new_folder().map_err(Abort::work_folder)?);
        for (name, data) in [("input", input), ("answer", answer)] {
            save_text(
                data.as_input(case.rules.comparison)?.reader(),
                &checker_dir.0.join(name),
                case,
            )?;
        }
        fs::create_dir(checker_dir.feedback()).map_err(Abort::work_folder)?;
        Ok(checker_dir)
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn paths(&self) -> Paths {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        Paths {
            input: text(self.0.join("input")),
            answer: text(self.0.join("answer")),
            output: text(self.output()),
            feedback: text(self.feedback().join("")),
        }
    }

    pub fn feedback(&self) -> PathBuf {
        self.0.join("feedback")
    }

    /// It lies where jurors may write, since an interactor makes it.
    pub fn output(&self) -> PathBuf {
        self.feedback().join("output")
    }
}

impl Drop for CheckerDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

pub fn save_text(text: impl Read, to: &Path, case: &Case) -> Result<(), Abort> {
    if !case.rules.trims_for_checker {
        return save(text, to);
    }
    let saved = File::create(to).map(BufWriter::new).and_then(|mut file| {
        BufReader::new(text).for_byte_line(|line| {
            file.write_all(line.trim_ascii_end())?;
            file.write_all(b"\n").map(|()| true)
        })?;
        file.flush()
    });
    saved.map_err(Abort::work_folder)
}
