//! Puts a case's files where a checker or an interactor can read them.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use bstr::io::BufReadExt;

use super::data::{CaseData, write_work_file};
use super::folders::{TemporaryFolder, mirror_folder};
use crate::check::protocol::{JUDGE_MESSAGE_FILE, NEXT_PASS_FILE, Paths};
use crate::files::content;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::model::{Case, Content};
use crate::sandbox::JobFiles;

/// How much is read of a checker's standard output, and of each of its feedback files.
pub const MAX_REPLY_BYTES: u64 = 64 << 10;
/// A temporary folder with one case's files. Only checkers and interactors can see it, and it is
/// removed when the last clone of this value is dropped.
#[derive(Clone)]
pub struct CheckerDir {
    folder: Arc<TemporaryFolder>,
    /// Whether the feedback folder holds only what the checker wrote. Otherwise it is the checker's
    /// working folder too, and holds the output.
    has_separate_feedback: bool,
    /// What the checker said in the earlier passes of a multi-pass case.
    earlier_message: Vec<u8>,
}

impl CheckerDir {
    /// Makes the folder, with the case's input and answer in it.
    pub fn new(judge: JudgeContext, case: &Case, data: CaseData) -> Result<Self, Abort> {
        let rules = &case.rules;
        let folder = TemporaryFolder::new(judge.sandbox).map_err(Abort::work_folder)?;
        let mut dir = Self {
            folder: Arc::new(folder),
            has_separate_feedback: rules.checker_sees_source || rules.max_passes.is_some(),
            earlier_message: Vec::new(),
        };
        let input = data.input.to_stdin(&case.rules)?;
        write_work_file(input.reader(), &dir.input())?;
        let answer = data.answer.to_text(case.rules.comparison)?;
        write_for_checker(answer.reader(), &dir.answer(), case)?;
        fs::create_dir_all(dir.feedback()).map_err(Abort::work_folder)?;
        if rules.checker_sees_source {
            let files = JobFiles {
                own: data.source_files.to_vec(),
                ..JobFiles::default()
            };
            let provided = files.provide(&dir.working_folder());
            provided.map_err(Abort::work_folder)?;
        }
        if let Some(earlier) = data.earlier_feedback {
            dir.continue_from(earlier).map_err(Abort::work_folder)?;
        }
        Ok(dir)
    }

    /// Takes over the feedback files of the pass before. They are copied, so that a pass which has to
    /// be run again starts from the same files.
    fn continue_from(&mut self, earlier_feedback: &Path) -> io::Result<()> {
        mirror_folder(earlier_feedback, &self.feedback(), |from, to| {
            fs::copy(from, to).map(drop)
        })?;
        fs::remove_file(self.next_input())?;
        self.earlier_message = self.read_feedback(JUDGE_MESSAGE_FILE).unwrap_or_default();
        Ok(())
    }

    /// The start of a file that the checker left in the feedback folder.
    pub fn read_feedback(&self, name: &str) -> Option<Vec<u8>> {
        content::read(&Content::File(self.feedback().join(name)), MAX_REPLY_BYTES).ok()
    }

    /// Moves what this pass added to `message` to its start, since a reason quotes the first line.
    pub fn with_latest_pass_first(&self, message: Vec<u8>) -> Vec<u8> {
        let earlier = self.earlier_message.trim_end();
        match message.strip_prefix(earlier) {
            Some(latest) if !earlier.is_empty() => [latest.trim(), b"\n", earlier].concat(),
            _ => message,
        }
    }

    /// Adds the output that is to be checked.
    pub fn write_output(&self, output: impl Read, case: &Case) -> Result<(), Abort> {
        write_for_checker(output, &self.output(), case)
    }

    pub fn folder(&self) -> &Path {
        &self.folder.0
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
    pub fn working_folder(&self) -> PathBuf {
        self.folder().join("feedback")
    }

    /// The folder for the checker's messages and scores.
    pub fn feedback(&self) -> PathBuf {
        if self.has_separate_feedback {
            // No name in a submission starts with a dot, so none of its files is read as a score.
            self.working_folder().join(".feedback")
        } else {
            self.working_folder()
        }
    }

    /// The file in which the checker leaves the input of the next pass.
    pub fn next_input(&self) -> PathBuf {
        self.feedback().join(NEXT_PASS_FILE)
    }

    /// The output to be checked. It is normally in the writable folder, because a testlib interactor
    /// writes it.
    pub fn output(&self) -> PathBuf {
        if self.has_separate_feedback {
            self.folder().join("output")
        } else {
            self.working_folder().join("output")
        }
    }

    fn input(&self) -> PathBuf {
        self.folder().join("input")
    }

    fn answer(&self) -> PathBuf {
        self.folder().join("answer")
    }
}

/// Writes an output or an answer.
fn write_for_checker(text: impl Read, path: &Path, case: &Case) -> Result<(), Abort> {
    if !case.rules.trims_for_checker {
        return write_work_file(text, path);
    }
    let file = File::create(path).map_err(Abort::work_folder)?;
    copy_trimmed(text, BufWriter::new(file)).map_err(Abort::work_folder)
}

/// Copies `text` as testcase.ac passes it to a checker: no line ends in a space, a tab or a CR, and
/// the whole does not end in a line break.
fn copy_trimmed(text: impl Read, mut destination: impl Write) -> io::Result<()> {
    let mut pending_breaks = 0;
    BufReader::new(text).for_byte_line(|line| {
        let last_kept = line.iter().rposition(|byte| !b" \t\r".contains(byte));
        if let Some(last_kept) = last_kept {
            for _ in 0..std::mem::take(&mut pending_breaks) {
                destination.write_all(b"\n")?;
            }
            destination.write_all(&line[..=last_kept])?;
        }
        pending_breaks += 1_u64;
        Ok(true)
    })?;
    destination.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_only_the_white_space_that_comes_before_a_word() {
        for (text, trimmed) in [
            ("1 2 \r\n3\t\n", "1 2\n3"),
            ("\n  a\n \n\nb  c\n\n \n", "\n  a\n\n\nb  c"),
            ("a\x0c\n", "a\x0c"),
            ("a", "a"),
            (" \n\n", ""),
        ] {
            let mut copy = Vec::new();
            copy_trimmed(text.as_bytes(), &mut copy).unwrap();
            assert_eq!(copy, trimmed.as_bytes(), "{text:?}");
        }
    }
}
