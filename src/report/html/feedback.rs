//! Writes `--feedback`: a folder with one page for each author.
//!
//! A page holds only its author's submissions, redacted for [`Audience::Feedback`].

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use rayon::prelude::*;

use super::document::{AUTHOR_PAGE_SCRIPT, Document};
use super::file_names::page_file_names;
use super::index::{self, Index, Problem, Reader};
use crate::files::atomic::StagedFile;
use crate::files::{content, display_name, extension, natural_order, readable_entries};
use crate::model::{Content, Report, Skipped, SubmissionReport, Verdict};
use crate::report::destination::Destination;
use crate::report::gradebook::{Gradebook, Row};
use crate::report::plain_text;
use crate::report::redact::Audience;
use crate::report::skipped::group_by_reason;
use crate::report::text::{first_few, format_score, pluralize, sanitize};

const TITLE_PREFIX: &str = "Feedback for ";
/// A page's title is within this many bytes of its start.
const TITLE_WITHIN_BYTES: u64 = 2 << 10;

/// The folder that the pages go into.
pub struct Feedback {
    folder: PathBuf,
    /// Whether this run created the folder.
    is_new: bool,
}

impl Feedback {
    /// Creates the folder and checks at once that it can be written, so that a bad folder fails
    /// before the grading and not after it.
    pub fn open(folder: &Path) -> Result<Self> {
        if folder == Path::new("-") {
            bail!("--feedback writes a page for each author, so not to `-`; give it a folder");
        }
        let feedback = Self {
            folder: folder.to_owned(),
            is_new: !folder.exists(),
        };
        create_writable_folder(folder).map_err(|error| cannot_write(folder, &error, 0))?;
        Ok(feedback)
    }

    /// Whether the folder holds any feedback page.
    pub fn has_pages(&self) -> bool {
        !self.existing_pages().is_empty()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes every author's page, and never over one of `other_reports`. If a page cannot be
    /// written, the others still are.
    ///
    /// Returns the names of the pages that an earlier run left in the folder, for other authors.
    pub fn write(&self, report: &Report, other_reports: &[&Destination]) -> Result<Vec<String>> {
        let rows = Gradebook::new(report).rows;
        let mut submissions_by_author = HashMap::<&str, Vec<_>>::new();
        for submission in &report.submissions {
            submissions_by_author
                .entry(&submission.author)
                .or_default()
                .push(submission);
        }
        let is_taken = |file_name: &str| {
            let page = Destination::File(self.folder.join(file_name));
            other_reports.iter().any(|other| other.clashes_with(&page))
        };
        let authors: Vec<_> = rows.iter().map(|row| row.author).collect();
        let file_names = page_file_names(&authors, is_taken);
        let problems = index::problems(report);

        let failures: Vec<_> = rows
            .par_iter()
            .zip(&file_names)
            .filter_map(|(row, file_name)| {
                let path = self.folder.join(file_name);
                let submissions = submissions_by_author
                    .get(row.author)
                    .map_or(&[][..], Vec::as_slice);
                let written = write_page(&path, row, submissions, report, &problems);
                written.err().map(|error| (path, error))
            })
            .collect();
        if let Some(((path, error), others)) = failures.split_first() {
            return Err(cannot_write(path, error, others.len()));
        }
        let written: HashSet<_> = file_names.into_iter().collect();
        let mut stale = self.existing_pages();
        stale.retain(|name| !written.contains(name));
        Ok(stale)
    }

    /// The names of the feedback pages in the folder, in order. The teacher's own files are not listed.
    fn existing_pages(&self) -> Vec<String> {
        let mut names: Vec<_> = readable_entries(&self.folder)
            .filter(|path| is_feedback_page(path))
            .map(|path| display_name(path.file_name().unwrap_or_default()))
            .collect();
        names.sort_by(|left, right| natural_order(left, right));
        names
    }
}

impl Drop for Feedback {
    /// Removes a new folder that is still empty, so that a run without results leaves nothing
    /// behind.
    fn drop(&mut self) {
        if self.is_new {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn create_writable_folder(folder: &Path) -> io::Result<()> {
    if folder.is_file() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    fs::create_dir_all(folder)?;
    // Staging an empty file, and dropping it, proves that the folder is writable.
    StagedFile::replacing_symlink(&folder.join(".trial"), |_| Ok(()))?;
    Ok(())
}

fn cannot_write(path: &Path, error: &io::Error, other_failures: usize) -> anyhow::Error {
    let more = match other_failures {
        0 => String::new(),
        count => format!(" (and {})", pluralize(count, "more page")),
    };
    let path = path.display();
    anyhow!("cannot write feedback to {path}{more}: {error}; give --feedback another folder")
}

fn is_feedback_page(path: &Path) -> bool {
    let read_start = || content::read(&Content::File(path.to_owned()), TITLE_WITHIN_BYTES);
    extension(path) == "html"
        && read_start().is_ok_and(|start| start.contains_str(format!("<title>{TITLE_PREFIX}")))
}

/// A sentence for each reason why files of the author's were not graded.
fn skipped_sentences(skipped: &[&Skipped]) -> Vec<String> {
    let mut sentences = Vec::new();
    for files in group_by_reason(skipped.iter().copied()) {
        let names: Vec<_> = files.iter().map(|file| file.file_name()).collect();
        let reason = &files[0].reason;
        sentences.push(match names[..] {
            [name] => format!("{name} was not graded: it {reason}."),
            _ => format!("{} were not graded: each {reason}.", first_few(&names)),
        });
    }
    sentences
}

fn write_page(
    path: &Path,
    row: &Row,
    submissions: &[&SubmissionReport],
    report: &Report,
    problems: &[Problem],
) -> io::Result<()> {
    let submissions: Vec<_> = submissions
        .iter()
        .map(|submission| Audience::Feedback.redact(submission, report).into_owned())
        .collect();
    let reader = Reader {
        skipped: skipped_sentences(&row.skipped),
    };
    let mut plain_text = String::new();
    plain_text.extend(reader.skipped.iter().map(|line| sanitize(line) + "\n"));
    plain_text.extend(submissions.iter().map(plain_result));

    let document = Document {
        title: &format!("{TITLE_PREFIX}{}", row.author),
        script: &AUTHOR_PAGE_SCRIPT,
        plain_text: &plain_text,
        index: Index::for_author(reader, row, report, problems, &submissions),
    };
    let staged = StagedFile::replacing_symlink(path, |file| {
        let mut writer = BufWriter::new(file);
        document.write(&mut writer)?;
        writer.flush()
    })?;
    staged.commit()
}

/// A redacted submission's result, for a reader whose viewer runs no scripts.
fn plain_result(submission: &SubmissionReport) -> String {
    let verdict = submission.verdict;
    let score = format_score(submission.score);
    let points = match submission.max_score {
        _ if verdict == Verdict::JudgeError => "no score yet".to_owned(),
        Some(max_score) => format!("{score} of {}", format_score(max_score)),
        None => score,
    };
    let mut text = format!("{}: {verdict}, {points}", sanitize(&submission.problem));
    if !submission.counted {
        text += " (another attempt counts)";
    }
    text += "\n";
    if verdict != Verdict::Accepted {
        text += &plain_text::failure(submission);
    }
    text + "\n"
}
