//! The reports that are written as one file each.

use std::io::{self, Write};

use anyhow::Result;

use super::earlier_marks;
use crate::model::Report;
use crate::report::export::{csv, gradescope, json, junit};
use crate::report::gradebook::Gradebook;
use crate::report::{Destination, html};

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
    pub fn flag(self) -> &'static str {
        match self {
            Self::Json => "--json",
            Self::Html => "--html",
            Self::Csv => "--csv",
            Self::Junit => "--junit",
            Self::Gradescope => "--gradescope",
        }
    }

    fn write(
        self,
        report: &Report,
        gradebook: &Gradebook,
        writer: &mut dyn Write,
    ) -> io::Result<()> {
        match self {
            Self::Json => json::write_report(report, gradebook, writer),
            Self::Html => html::write(report, gradebook, writer),
            Self::Csv => csv::write(gradebook, writer),
            Self::Junit => junit::write(report, gradebook, writer),
            Self::Gradescope => gradescope::write(report, gradebook, writer),
        }
    }

    /// Whether the report is for a teacher to keep. The others are read by CI or Gradescope after
    /// each run, and so must record even a run that failed.
    fn is_kept_by_teacher(self) -> bool {
        matches!(self, Self::Html | Self::Csv)
    }

    /// Whether the report holds sources and statements.
    pub fn shows_texts(self) -> bool {
        matches!(self, Self::Json | Self::Html)
    }
}

pub struct ReportFile {
    pub format: Format,
    /// The flag that gave the path, for messages.
    pub flag: &'static str,
    pub destination: Destination,
}

impl ReportFile {
    /// Writes the report, unless that would cost the teacher the results of an earlier run.
    pub fn write(
        &self,
        report: &Report,
        gradebook: &Gradebook,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let Self {
            format,
            flag,
            destination,
        } = self;
        if *format == Format::Gradescope {
            gradescope::refuse_course_report(report)?;
        }
        if let Some(path) = destination.existing_file()
            && format.is_kept_by_teacher()
        {
            if report.submissions.is_empty() {
                warnings.push(format!(
                    "nothing was graded, so {} is left as it was",
                    path.display()
                ));
                return Ok(());
            }
            let may_lack_totals =
                report.is_partial() || !report.is_complete() || !report.problem_faults.is_empty();
            if *format == Format::Csv && may_lack_totals {
                let mut replacement = Vec::new();
                csv::write(gradebook, &mut replacement)?;
                let copy = earlier_marks::keep_copy(path, |earlier| {
                    earlier == replacement || csv::has_no_totals(earlier)
                })?;
                if let Some(copy) = copy {
                    warnings.push(format!(
                        "the marks of this run are not final, so the earlier {} is kept as {}",
                        path.display(),
                        copy.display()
                    ));
                }
            }
        }
        destination.write(flag, |writer| format.write(report, gradebook, writer))
    }
}
