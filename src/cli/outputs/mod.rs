//! Writes the reports that a command was asked for.

pub mod destinations;
mod earlier_marks;
mod feedback;
mod flags;
mod report_file;
mod sheet;

use std::path::Path;

use anyhow::{Result, bail};

use self::destinations::{FlaggedDestination, print_beside, refuse_clashes};
use self::feedback::FeedbackOutput;
pub use self::flags::ReportFlags;
pub use self::report_file::Format;
use self::report_file::ReportFile;
use self::sheet::SheetOutput;
use super::status::CommandStatus;
use super::{console, github_actions};
use crate::marks::Class;
use crate::model::Report;
use crate::report::export::json;
use crate::report::github::Page;
use crate::report::gradebook::Gradebook;
use crate::report::terminal::dry_run::DryRun;
use crate::report::{Destination, gradebook, terminal};

/// The reports that the user asked for, each with a destination that can be written.
pub struct Outputs {
    files: Vec<ReportFile>,
    feedback: Option<FeedbackOutput>,
    sheet: Option<SheetOutput>,
}

/// The outcome of writing the reports.
#[derive(Default)]
pub struct Written {
    /// What to tell the user about the files that are meant for upload.
    pub text: String,
    pub warnings: Vec<String>,
    pub errors: Vec<anyhow::Error>,
}

impl Outputs {
    /// Checks every destination, so that a mistake shows before the grading and not after it.
    /// With `folder_flag`, messages name that flag in place of each report's own.
    pub fn open(flags: &ReportFlags, folder_flag: Option<&'static str>) -> Result<Self> {
        let flag = |own_flag| folder_flag.unwrap_or(own_flag);
        // The feedback folder is made first, because the other reports may be meant to go in it.
        let feedback = flags
            .feedback
            .as_deref()
            .map(|path| FeedbackOutput::open(flag("--feedback"), path))
            .transpose()?;
        let mut files = Vec::new();
        // The JSON report is written last, because `grader course` takes it to mean that the
        // other reports were written.
        for (format, path) in [
            (Format::Html, &flags.html),
            (Format::Csv, &flags.csv),
            (Format::Junit, &flags.junit),
            (Format::Gradescope, &flags.gradescope),
            (Format::Json, &flags.json),
        ] {
            if let Some(path) = path {
                let flag = flag(format.flag());
                files.push(ReportFile {
                    format,
                    flag,
                    destination: Destination::new(flag, path)?,
                });
            }
        }
        let outputs = Self {
            files,
            feedback,
            sheet: flags
                .sheet
                .as_deref()
                .map(|path| SheetOutput::open(flag("--sheet"), path))
                .transpose()?,
        };
        refuse_clashes(&outputs.flagged_destinations())?;
        outputs.refuse_to_overwrite_inputs(flags.roster.as_slice(), None)?;
        Ok(outputs)
    }

    /// Each file that will be written, with its flag and, if it has one, its format.
    fn destinations(&self) -> impl Iterator<Item = (&'static str, Option<Format>, &Destination)> {
        let files = self
            .files
            .iter()
            .map(|file| (file.flag, Some(file.format), &file.destination));
        let sheet = self
            .sheet
            .iter()
            .map(|sheet| (sheet.flag, None, &sheet.destination));
        let zip = self
            .feedback
            .iter()
            .filter_map(FeedbackOutput::zip_destination);
        files
            .chain(sheet)
            .chain(zip.map(|destination| ("--feedback", None, destination)))
    }

    fn flagged_destinations(&self) -> Vec<FlaggedDestination<'_>> {
        let destinations = self.destinations();
        destinations
            .map(|(flag, _, destination)| (flag, destination))
            .collect()
    }

    /// Fails if a report would replace one of `inputs`. Only a report in the format `exempt` may.
    pub fn refuse_to_overwrite_inputs(
        &self,
        inputs: &[impl AsRef<Path>],
        exempt: Option<Format>,
    ) -> Result<()> {
        let inputs: Vec<_> = inputs
            .iter()
            .flat_map(|path| path.as_ref().canonicalize())
            .collect();
        self.refuse(|format, path| {
            (format.is_none() || format != exempt)
                && path.canonicalize().is_ok_and(|path| inputs.contains(&path))
        })
    }

    /// Fails if a report would replace a file for which `is_submission` is true. That catches a mistake
    /// such as `--json solution.py`. A zip of feedback has been checked already.
    pub fn refuse_to_overwrite_submissions(
        &self,
        is_submission: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let own_zip = self
            .feedback
            .as_ref()
            .and_then(FeedbackOutput::zip_destination)
            .and_then(Destination::existing_file);
        self.refuse(|_, path| Some(path) != own_zip && is_submission(path))
    }

    fn refuse(&self, is_protected: impl Fn(Option<Format>, &Path) -> bool) -> Result<()> {
        for (flag, format, destination) in self.destinations() {
            if let Some(path) = destination
                .existing_file()
                .filter(|path| is_protected(format, path))
            {
                bail!(
                    "{flag} would write over {}; give it the name of a file for the report",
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

    /// Matches the work with `class`, writes every report, and prints the terminal's report.
    pub fn publish(&self, mut report: Report, class: Option<&Class>) -> Result<CommandStatus> {
        if let Some(class) = class {
            class.apply(&mut report)?;
        }
        let report = &report;
        let gradebook = &Gradebook::new(report);
        // The files are written first, so that they do not wait for whoever reads the terminal report.
        let written = self.write(report, gradebook, class);

        let mut text = terminal::render(report, gradebook) + &written.text;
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
            text += &github_actions::announce(|| Page::of(report, gradebook));
        }
        let printed = print_beside(&self.flagged_destinations(), &text);
        // These come last, since a class's report would scroll them off the screen.
        print_warnings(report, gradebook);
        print_closing_messages(report, &written);
        printed?;
        let is_complete = report.is_complete() && written.errors.is_empty();
        Ok(CommandStatus::of(is_complete, report.is_as_expected()))
    }

    /// Writes every report. If one report fails, the others are still written.
    pub fn write(&self, report: &Report, gradebook: &Gradebook, class: Option<&Class>) -> Written {
        let mut written = Written::default();
        let mut results = Vec::new();
        if let (Some(sheet), Some(class)) = (&self.sheet, class) {
            results.push(sheet.write(report, gradebook, class, &mut written.warnings));
        }
        if let Some(feedback) = &self.feedback {
            let other_reports: Vec<_> = self
                .destinations()
                .map(|(.., destination)| destination)
                .collect();
            results.push(feedback.write(report, gradebook, &other_reports, &mut written.warnings));
        }
        for file in &self.files {
            let result = file.write(report, gradebook, &mut written.warnings);
            results.push(result.map(|()| String::new()));
        }
        for result in results {
            match result {
                Ok(text) => written.text += &text,
                Err(error) => written.errors.push(error),
            }
        }
        written
    }

    /// Prints a dry run. Of the report files, only JSON has a form for it.
    pub fn publish_dry_run(&self, dry_run: &DryRun, errors: &[String]) -> Result<()> {
        for (flag, format, _) in self.destinations() {
            if format != Some(Format::Json) {
                console::warning(&format!("{flag} is not written in a dry run"));
            }
        }
        let written = self.json().map_or(Ok(()), |destination| {
            destination.write(Format::Json.flag(), |writer| json::write(dry_run, writer))
        });
        print_beside(&self.flagged_destinations(), &dry_run.render())?;
        errors.iter().for_each(|error| console::error(error));
        written
    }

    fn json(&self) -> Option<&Destination> {
        let file = self.files.iter().find(|file| file.format == Format::Json)?;
        Some(&file.destination)
    }
}

pub fn print_warnings(report: &Report, gradebook: &Gradebook) {
    for warning in report
        .warnings
        .iter()
        .chain(&gradebook::warnings(report, gradebook))
    {
        console::warning(warning);
    }
}

/// Prints the warnings about the files that were written, and then every error.
pub fn print_closing_messages(report: &Report, written: &Written) {
    written
        .warnings
        .iter()
        .for_each(|warning| console::warning(warning));
    for error in report
        .errors
        .iter()
        .map(String::as_str)
        .chain(report.doubts())
    {
        console::error(error);
    }
    for error in &written.errors {
        console::error(&format!("{error:#}"));
    }
}
