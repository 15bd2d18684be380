//! The report flags that `grade` and `merge` share, and the writing of what they ask for.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::status::CommandStatus;
use super::{console, github_actions};
use crate::model::Report;
use crate::report::export::{csv, gradescope, json, junit};
use crate::report::github::Page;
use crate::report::html::Feedback;
use crate::report::terminal::dry_run::DryRun;
use crate::report::{Destination, html, terminal};

#[derive(Args)]
#[command(next_help_heading = "Reports (`-` is standard output, which then holds nothing else)")]
pub struct Flags {
    /// Everything, for scripts and for `grader merge`
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// One web page with the scoreboard, every submission and charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// A web page for each author, with only their own work
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// A gradebook, with a row for each author
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// JUnit XML for CI, with a test for each submission
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Gradescope's results.json, for one student's work
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

type Render = fn(&Report, &mut dyn Write) -> io::Result<()>;

/// Whether a format shows sources and statements, which are read only then.
#[derive(PartialEq)]
enum Texts {
    Shown,
    Unused,
}

struct Output {
    flag: &'static str,
    destination: Destination,
    render: Render,
    texts: Texts,
}

pub struct Outputs {
    files: Vec<Output>,
    feedback: Option<Feedback>,
}

pub const JSON: &str = "--json";

impl Flags {
    /// Refuses what cannot be written now, not after the grading.
    pub fn open(&self) -> Result<Outputs> {
        use Texts::{Shown, Unused};
        let formats = [
            (JSON, &self.json, json::write as Render, Shown),
            ("--html", &self.html, html::write, Shown),
            ("--csv", &self.csv, csv::write, Unused),
            ("--junit", &self.junit, junit::write, Unused),
            ("--gradescope", &self.gradescope, gradescope::write, Unused),
        ];
        // First, since it makes a folder that the files may go to.
        let feedback = self.feedback.as_deref().map(Feedback::open).transpose()?;
        let mut files = Vec::<Output>::new();
        for (flag, path, render, texts) in formats {
            let Some(path) = path else { continue };
            let destination = Destination::new(flag, path)?;
            if let Some(other) = (files.iter()).find(|it| it.destination.clashes_with(&destination))
            {
                let (other, path) = (other.flag, path.display());
                bail!("{other} and {flag} both write to {path}; give each a file of its own");
            }
            files.push(Output {
                flag,
                destination,
                render,
                texts,
            });
        }
        Ok(Outputs { files, feedback })
    }
}

impl Outputs {
    /// `--json solution.py` is a slip that would cost the file. `is_work` takes the flag too.
    pub fn spare(&self, is_work: impl Fn(&str, &Path) -> bool) -> Result<()> {
        for Output {
            flag, destination, ..
        } in &self.files
        {
            if let Destination::File(path) = destination
                && path.exists()
                && is_work(flag, path)
            {
                bail!(
                    "{flag} would write over {}; give it the name of a file for the report",
                    path.display()
                );
            }
        }
        Ok(())
    }

    pub fn needs_texts(&self) -> bool {
        self.feedback.is_some() || self.files.iter().any(|it| it.texts == Texts::Shown)
    }

    /// One report that cannot be written does not keep back the others.
    pub fn publish(&self, report: &Report) -> Result<CommandStatus> {
        report.warnings.iter().for_each(|it| console::warning(it));
        // The files first: they must not depend on a reader of the terminal report.
        let faults: Vec<_> = (self.files.iter())
            .filter_map(|it| (it.destination.write(it.flag, |to| (it.render)(report, to))).err())
            .chain(self.write_feedback(report).err())
            .collect();
        let mut text = terminal::render(report);
        match &report.shard {
            // A saved shard leaves GitHub to the merge, or each finding would be told twice.
            Some(shard) if self.files.iter().any(|it| it.flag == JSON) => {
                text += &format!("{shard}; `grader merge` joins the shards.\n");
            }
            Some(shard) => {
                text += &format!("{shard}; save it with --json to merge it.\n");
                text += &github_actions::announce(|| Page::of(report));
            }
            None => text += &github_actions::announce(|| Page::of(report)),
        }
        self.show(&text, &report.errors)?;
        faults
            .iter()
            .for_each(|it| console::error(&format!("{it:#}")));
        Ok(CommandStatus::of(
            report.is_complete() && faults.is_empty(),
            report.is_as_expected(),
        ))
    }

    fn write_feedback(&self, report: &Report) -> Result<()> {
        let Some(feedback) = &self.feedback else {
            return Ok(());
        };
        if report.revealed {
            console::warning(
                "the feedback pages may show the data of hidden cases; \
                 to keep it from the authors, grade without --reveal",
            );
        }
        let others = Vec::from_iter(self.files.iter().map(|it| &it.destination));
        feedback.write(report, &others)
    }

    /// Only JSON has a form for a dry run.
    pub fn publish_dry_run(&self, mapping: &DryRun, errors: &[String]) -> Result<()> {
        for Output { flag, .. } in self.files.iter().filter(|it| it.flag != JSON) {
            console::warning(&format!("{flag} is not written in a dry run"));
        }
        let saved = (self.files.iter().filter(|it| it.flag == JSON))
            .try_for_each(|it| it.destination.write(JSON, |to| json::write(mapping, to)));
        self.show(&mapping.render(), errors)?;
        saved
    }

    fn show(&self, text: &str, errors: &[String]) -> Result<()> {
        let mut destinations = self.files.iter().map(|it| &it.destination);
        match destinations.any(|it| matches!(it, Destination::StandardOutput)) {
            true => console::print_aside(text),
            false => console::print(text)?,
        }
        errors.iter().for_each(|it| console::error(it));
        Ok(())
    }
}
