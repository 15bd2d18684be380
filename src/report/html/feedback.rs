//! A folder with one page for each author. What an author may be told is decided here alone.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;

use super::document::{AUTHOR, Document};
use super::file_names;
use super::index::{self, Index, Problem, Reader};
use crate::files::atomic::Staged;
use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::Destination;
use crate::report::terminal::{explain, stress};
use crate::report::text::{pluralize, sanitize, score};

/// The real reason can quote the reference or a checker, or name the host's folders.
const NOT_JUDGED: &str = "the grader or the problem failed, through no fault of yours";

pub struct Feedback {
    folder: PathBuf,
    is_new: bool,
}

impl Feedback {
    /// Makes the folder, and refuses one that cannot be written now, not after the grading.
    pub fn open(folder: &Path) -> Result<Self> {
        if folder == Path::new("-") {
            bail!("--feedback writes a page for each author, so not to `-`; give it a folder");
        }
        let feedback = Self {
            folder: folder.to_owned(),
            is_new: !folder.exists(),
        };
        let trial = match folder.is_file() {
            true => Err(io::ErrorKind::NotADirectory.into()),
            false => fs::create_dir_all(folder),
        };
        (trial.and_then(|()| Staged::in_place_of(&folder.join(".trial"), |_| Ok(()))))
            .map_err(|error| cannot_write(folder, &error, 0))?;
        Ok(feedback)
    }

    /// No page takes the place of one of `others`. One that fails does not keep back the rest.
    pub fn write(&self, report: &Report, others: &[&Destination]) -> Result<()> {
        let skipped = report.skipped_by_author();
        let mut by_author = BTreeMap::from_iter(skipped.keys().map(|it| (*it, Vec::new())));
        for submission in &report.submissions {
            by_author
                .entry(&submission.author)
                .or_default()
                .push(submission);
        }
        let is_taken = |name: &str| {
            let page = Destination::File(self.folder.join(name));
            others.iter().any(|it| it.clashes_with(&page))
        };
        let names = file_names::of(&Vec::from_iter(by_author.keys().copied()), is_taken);
        let problems = index::problems(report);
        let pages = Vec::from_iter(by_author).into_par_iter().zip(names);
        let faults = pages.filter_map(|((author, own), name)| {
            let own: Vec<_> = own.into_iter().map(for_its_author).collect();
            let skipped = skipped.get(author).into_iter().flatten();
            let ids = own
                .iter()
                .map(|it| &it.author_id)
                .chain(skipped.clone().map(|it| &it.author_id));
            let reader = Reader {
                name: author,
                id: ids.flatten().next().map(String::as_str),
                skipped: skipped
                    .map(|it| format!("{} was not graded: it {}.", it.file_name(), it.reason))
                    .collect(),
            };
            let path = self.folder.join(name);
            let staged = Staged::in_place_of(&path, |file| {
                let mut to = BufWriter::new(file);
                write_page(reader, report, &problems, &own, &mut to)?;
                to.flush()
            });
            staged.and_then(Staged::commit).err().map(|it| (path, it))
        });
        match faults.collect::<Vec<_>>().split_first() {
            Some(((path, error), rest)) => Err(cannot_write(path, error, rest.len())),
            None => Ok(()),
        }
    }
}

impl Drop for Feedback {
    /// A run that came to nothing leaves no empty folder.
    fn drop(&mut self) {
        if self.is_new {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error, more: usize) -> anyhow::Error {
    let more = match more {
        0 => String::new(),
        _ => format!(" (and {})", pluralize(more, "more page")),
    };
    let path = path.display();
    anyhow!("cannot write feedback to {path}{more}: {error}; give --feedback another folder")
}

fn for_its_author(submission: &SubmissionReport) -> SubmissionReport {
    let mut own = submission.clone();
    own.expected = vec![Verdict::Accepted];
    // On an accepted submission it shows a hole in the cases, which is for the problem's setter.
    if own.verdict == Verdict::Accepted {
        (own.counterexample, own.inputs_tried) = (None, None);
    }
    for case in own
        .cases
        .iter_mut()
        .filter(|it| it.verdict == Verdict::JudgeError)
    {
        (case.reason, case.detail) = (NOT_JUDGED.into(), None);
    }
    if own.verdict == Verdict::JudgeError {
        (own.reason, own.compiler_message) = (NOT_JUDGED.into(), None);
    }
    own
}

fn write_page(
    reader: Reader,
    report: &Report,
    problems: &[Problem],
    own: &[SubmissionReport],
    to: &mut dyn Write,
) -> io::Result<()> {
    let in_words = |it: &SubmissionReport| {
        let most = it.max_score.map(|it| format!(" of {}", score(it)));
        let points = match it.verdict {
            Verdict::JudgeError => "no score yet".into(),
            _ => score(it.score) + &most.unwrap_or_default(),
        };
        let aside = if it.counted {
            ""
        } else {
            " (another attempt counts)"
        };
        let why = match it.verdict {
            Verdict::Accepted => String::new(),
            _ => explain::render(it) + &stress::attached(it),
        };
        format!(
            "{}: {}, {points}{aside}\n{why}\n",
            sanitize(&it.problem),
            it.verdict
        )
    };
    let skipped = reader.skipped.iter().map(|it| sanitize(it) + "\n");
    let document = Document {
        title: &format!("Feedback for {}", reader.name),
        script: &AUTHOR,
        plain_text: &skipped.chain(own.iter().map(in_words)).collect::<String>(),
        index: Index::of(report, problems, own).read_by(reader),
    };
    document.write(to)
}
