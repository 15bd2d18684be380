//! Writes `--feedback`: a folder with one page for each author.
//!
//! A page holds only its author's submissions, redacted for [`Audience::Feedback`].

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;

use super::document::{AUTHOR_PAGE_SCRIPT, Document};
use super::file_names::page_file_names;
use super::index::{self, Index, Problem, Reader};
use crate::files::atomic::StagedFile;
use crate::model::{Report, Skipped, SubmissionReport, Verdict};
use crate::report::destination::Destination;
use crate::report::plain_text;
use crate::report::redact::Audience;
use crate::report::text::{format_score, pluralize, sanitize};

/// The folder that the pages go into.
pub struct Feedback {
    folder: PathBuf,
    /// Whether this run created the folder.
    is_new: bool,
}

/// All that one author handed in.
#[derive(Default)]
struct AuthorWork<'a> {
    submissions: Vec<&'a SubmissionReport>,
    skipped: Vec<&'a Skipped>,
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

    /// Writes every author's page, and never over one of `other_reports`. If a page cannot be
    /// written, the others still are.
    pub fn write(&self, report: &Report, other_reports: &[&Destination]) -> Result<()> {
        let work_by_author = group_by_author(report);
        let is_taken = |file_name: &str| {
            let page = Destination::File(self.folder.join(file_name));
            other_reports.iter().any(|other| other.clashes_with(&page))
        };
        let authors: Vec<_> = work_by_author.keys().copied().collect();
        let file_names = page_file_names(&authors, is_taken);
        let problems = index::problems(report);

        let failures: Vec<_> = authors
            .into_par_iter()
            .zip(file_names)
            .filter_map(|(author, file_name)| {
                let path = self.folder.join(file_name);
                let written = write_page(&path, author, &work_by_author[author], report, &problems);
                written.err().map(|error| (path, error))
            })
            .collect();
        match failures.split_first() {
            Some(((path, error), others)) => Err(cannot_write(path, error, others.len())),
            None => Ok(()),
        }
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

fn group_by_author(report: &Report) -> BTreeMap<&str, AuthorWork<'_>> {
    let mut by_author = BTreeMap::<&str, AuthorWork>::new();
    for (author, skipped) in report.skipped_by_author() {
        by_author.entry(author).or_default().skipped = skipped;
    }
    for submission in &report.submissions {
        let work = by_author.entry(&submission.author).or_default();
        work.submissions.push(submission);
    }
    by_author
}

fn write_page(
    path: &Path,
    author: &str,
    work: &AuthorWork,
    report: &Report,
    problems: &[Problem],
) -> io::Result<()> {
    let submissions: Vec<_> = work
        .submissions
        .iter()
        .map(|submission| Audience::Feedback.redact(submission, report).into_owned())
        .collect();
    let reader = Reader {
        name: author,
        id: work.author_id(),
        skipped: work
            .skipped
            .iter()
            .map(|file| format!("{} was not graded: it {}.", file.file_name(), file.reason))
            .collect(),
    };
    let mut plain_text = String::new();
    plain_text.extend(reader.skipped.iter().map(|line| sanitize(line) + "\n"));
    plain_text.extend(submissions.iter().map(plain_result));

    let document = Document {
        title: &format!("Feedback for {author}"),
        script: &AUTHOR_PAGE_SCRIPT,
        plain_text: &plain_text,
        index: Index::for_author(reader, report, problems, &submissions),
    };
    let staged = StagedFile::replacing_symlink(path, |file| {
        let mut writer = BufWriter::new(file);
        document.write(&mut writer)?;
        writer.flush()
    })?;
    staged.commit()
}

impl AuthorWork<'_> {
    /// The first id that any of the author's files has.
    fn author_id(&self) -> Option<&str> {
        let graded_ids = self
            .submissions
            .iter()
            .map(|submission| &submission.author_id);
        let skipped_ids = self.skipped.iter().map(|file| &file.author_id);
        graded_ids.chain(skipped_ids).find_map(Option::as_deref)
    }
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
