//! Puts a case's files where a checker or an interactor can read them.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use bstr::io::BufReadExt;

use super::data::{CaseData, write_work_file};
use crate::check::protocol::Paths;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::model::Case;

/// A temporary folder with one case's files. Only checkers and interactors can see it, and it is
/// removed when this value is dropped.
pub struct CheckerDir {
    folder: PathBuf,
}

impl CheckerDir {
    /// Makes the folder, with the case's input and answer in it.
    pub fn new(judge: JudgeContext, case: &Case, data: CaseData) -> Result<Self, Abort> {
        let folder = judge.sandbox.new_folder().map_err(Abort::work_folder)?;
        let dir = Self { folder };
        let input = data.input.to_stdin(&case.rules)?;
        write_for_checker(input.reader(), &dir.input(), case)?;
        let answer = data.answer.to_text(case.rules.comparison)?;
        write_for_checker(answer.reader(), &dir.answer(), case)?;
        fs::create_dir(dir.feedback()).map_err(Abort::work_folder)?;
        Ok(dir)
    }

    /// Adds the output that is to be checked.
    pub fn write_output(&self, output: impl Read, case: &Case) -> Result<(), Abort> {
        write_for_checker(output, &self.output(), case)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The paths as a checker gets them on its command line.
    pub fn paths(&self) -> Paths {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        Paths {
            input: text(self.input()),
            answer: text(self.answer()),
            output: text(self.output()),
            feedback: text(self.feedback().join("")),
        }
    }

    /// The checker's working folder, which is the only one that it may write to.
    pub fn feedback(&self) -> PathBuf {
        self.folder.join("feedback")
    }

    /// The output to be checked. It is in the writable folder, because an interactor writes it.
    pub fn output(&self) -> PathBuf {
        self.feedback().join("output")
    }

    fn input(&self) -> PathBuf {
        self.folder.join("input")
    }

    fn answer(&self) -> PathBuf {
        self.folder.join("answer")
    }
}

impl Drop for CheckerDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn write_for_checker(text: impl Read, path: &Path, case: &Case) -> Result<(), Abort> {
    if case.rules.trims_for_checker {
        write_with_trimmed_lines(text, path).map_err(Abort::work_folder)
    } else {
        write_work_file(text, path)
    }
}

fn write_with_trimmed_lines(text: impl Read, path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    BufReader::new(text).for_byte_line(|line| {
        file.write_all(line.trim_ascii_end())?;
        file.write_all(b"\n")?;
        Ok(true)
    })?;
    file.flush()
}
