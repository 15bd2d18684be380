//! The report flags that `grade` and `merge` share, and the writing of the reports that they ask for.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use super::status::CommandStatus;
use super::{console, earlier_gradebook, github_actions};
use crate::model::Report;
use crate::report::export::{csv, gradescope, json, junit};
use crate::report::github::Page;
use crate::report::html::Feedback;
use crate::report::terminal::dry_run::DryRun;
use crate::report::text::{first_few, pluralize};
use crate::report::{Destination, html, terminal};

#[derive(Args)]
#[command(next_help_heading = "Reports (`-` is standard output, which then holds nothing else)")]
pub struct ReportFlags {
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

/// A report that is written as one file.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Html,
    Csv,
    Junit,
    Gradescope,
}

impl Format {
    fn flag(self) -> &'static str {
        match self {
            Self::Json => "--json",
            Self::Html => "--html",
            Self::Csv => "--csv",
            Self::Junit => "--junit",
            Self::Gradescope => "--gradescope",
        }
    }

    fn write(self, report: &Report, writer: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => json::write(report, writer),
            Self::Html => html::write(report, writer),
            Self::Csv => csv::write(report, writer),
            Self::Junit => junit::write(report, writer),
            Self::Gradescope => gradescope::write(report, writer),
        }
    }

    /// Whether the report is for a teacher to keep. The others are read by CI or Gradescope after
    /// each run, and so must record even a run that failed.
    fn is_kept_by_teacher(self) -> bool {
        matches!(self, Self::Html | Self::Csv)
    }

    /// Whether the report holds sources and statements.
    fn shows_texts(self) -> bool {
        matches!(self, Self::Json | Self::Html)
    }
}

struct ReportFile {
    format: Format,
    destination: Destination,
}

impl ReportFile {
    /// Writes the report, unless that would cost the teacher the results of an earlier run.
    fn write(&self, report: &Report) -> Result<()> {
        let Self {
            format,
            destination,
        } = self;
        if let Destination::File(path) = destination
            && format.is_kept_by_teacher()
            && path.exists()
        {
            let shown = path.display();
            if report.submissions.is_empty() {
                console::warning(&format!("nothing was graded, so {shown} is left as it was"));
                return Ok(());
            }
            if *format == Format::Csv && (report.is_partial() || !report.is_complete()) {
                let copy = earlier_gradebook::keep_copy(path, report).with_context(|| format!("this run is not complete, and {shown} is left as it was, because it could not be copied"))?;
                if let Some(copy) = copy {
                    console::warning(&format!(
                        "this run is not complete, so the earlier {shown} is kept as {}",
                        copy.display()
                    ));
                }
            }
        }
        destination.write(format.flag(), |writer| format.write(report, writer))
    }
}

/// The reports that the user asked for, each with a destination that can be written.
pub struct Outputs {
    files: Vec<ReportFile>,
    feedback: Option<Feedback>,
}

impl ReportFlags {
    /// Checks every destination, so that a mistake shows before the grading and not after it.
    pub fn open(&self) -> Result<Outputs> {
        // The feedback folder is made first, because the other reports may be meant to go in it.
        let feedback = self.feedback.as_deref().map(Feedback::open).transpose()?;
        let mut files = Vec::<ReportFile>::new();
        for (format, path) in [
            (Format::Json, &self.json),
            (Format::Html, &self.html),
            (Format::Csv, &self.csv),
            (Format::Junit, &self.junit),
            (Format::Gradescope, &self.gradescope),
        ] {
            let Some(path) = path else { continue };
            let destination = Destination::new(format.flag(), path)?;
            if let Some(other) = files
                .iter()
                .find(|file| file.destination.clashes_with(&destination))
            {
                bail!(
                    "{} and {} both write to {}; give each a file of its own",
                    other.format.flag(),
                    format.flag(),
                    path.display()
                );
            }
            files.push(ReportFile {
                format,
                destination,
            });
        }
        Ok(Outputs { files, feedback })
    }
}

impl Outputs {
    /// Fails if a report would replace an existing file for which `is_protected` is true. That
    /// catches a mistake such as `--json solution.py`.
    pub fn refuse_to_overwrite(&self, is_protected: impl Fn(Format, &Path) -> bool) -> Result<()> {
        for ReportFile {
            format,
            destination,
        } in &self.files
        {
            if let Destination::File(path) = destination
                && path.exists()
                && is_protected(*format, path)
            {
                bail!(
                    "{} would write over {}; give it the name of a file for the report",
                    format.flag(),
                    path.display()
                );
            }
        }
        Ok(())
    }

    /// Whether any of the reports shows sources and statements.
    pub fn needs_texts(&self) -> bool {
        self.feedback.is_some() || self.files.iter().any(|file| file.format.shows_texts())
    }

    /// Writes every report, and prints the terminal's. One that fails does not hold back the others.
    pub fn publish(&self, report: &Report) -> Result<CommandStatus> {
        for warning in &report.warnings {
            console::warning(warning);
        }
        // The files are written first, so that they do not wait for whoever reads the terminal report.
        let mut write_errors = Vec::new();
        for file in &self.files {
            write_errors.extend(file.write(report).err());
        }
        write_errors.extend(self.write_feedback(report).err());

        let mut text = terminal::render(report);
        // A saved shard leaves GitHub's annotations to `merge`, or each would appear twice.
        let is_saved_shard = report.shard.is_some() && self.json().is_some();
        match &report.shard {
            Some(shard) if is_saved_shard => {
                text += &format!("{shard}; `grader merge` joins the shards.\n")
            }
            Some(shard) => text += &format!("{shard}; save it with --json to merge it.\n"),
            None => {}
        }
        if !is_saved_shard {
            text += &github_actions::announce(|| Page::of(report));
        }
        self.print(&text, &report.errors)?;
        for error in &write_errors {
            console::error(&format!("{error:#}"));
        }
        let is_complete = report.is_complete() && write_errors.is_empty();
        Ok(CommandStatus::of(is_complete, report.is_as_expected()))
    }

    fn write_feedback(&self, report: &Report) -> Result<()> {
        let Some(feedback) = &self.feedback else {
            return Ok(());
        };
        let folder = feedback.folder().display();
        if report.submissions.is_empty() && feedback.has_pages() {
            console::warning(&format!(
                "nothing was graded, so the pages in {folder} are left as they were"
            ));
            return Ok(());
        }
        if report.revealed {
            console::warning(
                "the feedback pages may show the data of hidden cases; \
                 to keep it from the authors, grade without --reveal",
            );
        }
        let other_reports = Vec::from_iter(self.files.iter().map(|file| &file.destination));
        let stale_pages = feedback.write(report, &other_reports)?;
        if !stale_pages.is_empty() {
            let names: Vec<_> = stale_pages.iter().map(String::as_str).collect();
            console::warning(&format!(
                "{folder} also holds {} of an earlier run: {}; remove what you do not mean to hand out",
                pluralize(names.len(), "page"),
                first_few(&names)
            ));
        }
        Ok(())
    }

    /// Prints a dry run. Of the report files, only JSON has a form for it.
    pub fn publish_dry_run(&self, dry_run: &DryRun, errors: &[String]) -> Result<()> {
        for file in self.files.iter().filter(|file| file.format != Format::Json) {
            console::warning(&format!(
                "{} is not written in a dry run",
                file.format.flag()
            ));
        }
        let written = self.json().map_or(Ok(()), |destination| {
            destination.write(Format::Json.flag(), |writer| json::write(dry_run, writer))
        });
        self.print(&dry_run.render(), errors)?;
        written
    }

    fn json(&self) -> Option<&Destination> {
        let file = self.files.iter().find(|file| file.format == Format::Json)?;
        Some(&file.destination)
    }

    /// Prints the terminal report. It goes to standard error if another report has standard output.
    fn print(&self, text: &str, errors: &[String]) -> Result<()> {
        let is_stdout_taken = self
            .files
            .iter()
            .any(|file| matches!(file.destination, Destination::StandardOutput));
        if is_stdout_taken {
            console::print_to_stderr(text);
        } else {
            console::print(text)?;
        }
        for error in errors {
            console::error(error);
        }
        Ok(())
    }
}
