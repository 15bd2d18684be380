//! Prints what `grader verify` finds, and writes its reports.

use std::path::PathBuf;

use anyhow::Result;

use super::Arguments;
use crate::cli::console;
use crate::cli::github_actions::Annotation;
use crate::cli::outputs::destinations::{FlaggedDestination, print_beside, refuse_clashes};
use crate::cli::status::CommandStatus;
use crate::judge::Abort;
use crate::report::{self, Destination};
use crate::setter::verification::{ProblemOutcome, Status, Verification};

pub const INTERRUPTED: &str = "interrupted, not verified";

/// Prints the result of each problem, and keeps it for the report files.
pub struct Findings<'a> {
    arguments: &'a Arguments,
    json: Option<Destination>,
    html: Option<Destination>,
    pub outcomes: Vec<ProblemOutcome>,
    pub status: CommandStatus,
}

impl<'a> Findings<'a> {
    /// Fails at once if a report could not be written.
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        let open = |flag, path: &Option<PathBuf>| {
            (path.as_ref().map(|path| Destination::new(flag, path))).transpose()
        };
        let findings = Self {
            arguments,
            json: open("--json", &arguments.json)?,
            html: open("--html", &arguments.html)?,
            outcomes: Vec::new(),
            status: CommandStatus::AsExpected,
        };
        refuse_clashes(&findings.destinations())?;
        Ok(findings)
    }

    fn destinations(&self) -> Vec<FlaggedDestination<'_>> {
        let json = self.json.iter().map(|json| ("--json", json));
        json.chain(self.html.iter().map(|html| ("--html", html)))
            .collect()
    }

    /// Returns an annotation for CI if the problem does not verify.
    pub fn add(
        &mut self,
        id: &str,
        result: Result<Verification, Abort>,
    ) -> Result<Option<Annotation>> {
        let (status, annotation) = match &result {
            Ok(verification) => {
                let text =
                    report::terminal::verify::render(id, verification, self.arguments.by_case);
                print_beside(&self.destinations(), &text)?;
                let title = format!("{id} does not verify");
                let annotation = Some(Annotation { title, text });
                match verification.status() {
                    Status::Verified => (CommandStatus::AsExpected, None),
                    Status::Faulty => (CommandStatus::Findings, annotation),
                    Status::Incomplete => (CommandStatus::Incomplete, annotation),
                    Status::Interrupted => (CommandStatus::Incomplete, None),
                }
            }
            Err(Abort::Cancelled) => {
                console::warning(&format!("{id}: {INTERRUPTED}"));
                (CommandStatus::Incomplete, None)
            }
            Err(Abort::Fault(reason)) => {
                let annotation = Annotation::print_error(format!("{id} was not verified"), reason);
                (CommandStatus::Incomplete, Some(annotation))
            }
        };
        self.status = self.status.max(status);
        self.outcomes.push(ProblemOutcome {
            id: id.to_owned(),
            result: match result {
                Ok(verification) => Ok(verification),
                Err(Abort::Fault(reason)) => Err(reason),
                Err(Abort::Cancelled) => Ok(Verification {
                    interrupted: Some(Vec::new()),
                    ..Verification::default()
                }),
            },
        });
        Ok(annotation)
    }

    pub fn write_reports(&self) -> Result<()> {
        if let Some(json) = &self.json {
            json.write("--json", |writer| {
                report::export::verify::write(&self.outcomes, self.arguments.reveal, writer)
            })?;
        }
        if let Some(html) = &self.html {
            html.write("--html", |writer| {
                report::html::verify::write(&self.outcomes, writer)
            })?;
        }
        Ok(())
    }
}
