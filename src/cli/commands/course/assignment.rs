//! Grades one assignment of a course, and replaces its files unless that would lose marks.

use std::time::Instant;

use anyhow::{Result, bail, ensure};

use super::Arguments;
use super::folder::MarksFolder;
use crate::cli::flags::SearchFlags;
use crate::cli::progress::StageProgress;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, outputs, signals};
use crate::judge::CaseSelection;
use crate::marks::{Class, CourseAssignment};
use crate::model::{Report, Visibility};
use crate::pipeline::{self, Deadline, GradeRequest, SearchScope, SubmissionQuery, Workspace};
use crate::problem::Catalog;
use crate::report::export::term::Totals;
use crate::report::gradebook::{self, Gradebook, MarkChange};
use crate::report::terminal;

pub struct AssignmentJob<'a> {
    pub assignment: &'a CourseAssignment,
    pub class: Class<'a>,
    pub arguments: &'a Arguments,
    pub workspace: &'a Workspace,
    pub catalog: &'a Catalog,
    pub folder: &'a MarksFolder,
    /// The deadline of the whole command, which all its assignments share.
    pub deadline: Option<Deadline>,
}

/// An assignment whose files were replaced.
pub struct Outcome {
    pub totals: Totals,
    pub status: CommandStatus,
}

impl AssignmentJob<'_> {
    /// An error means that no file was changed.
    pub fn run(&self) -> Result<Outcome> {
        if let Some(deadline) = self.deadline.filter(|deadline| deadline.is_reached()) {
            bail!(deadline.error_message(!self.arguments.running.no_cache));
        }
        let mut report = self.grade()?;
        ensure!(
            signals::status() == CommandStatus::AsExpected,
            "the run was interrupted"
        );
        ensure!(report.errors.is_empty(), report.errors.join("; "));
        if let Some(objection) = report.objection_to_marks() {
            bail!("{objection}");
        }
        self.class.apply(&mut report)?;
        let gradebook = Gradebook::new(&report);
        outputs::print_warnings(&report, &gradebook);

        let earlier = self
            .folder
            .earlier_report(self.assignment)
            .unwrap_or_else(|error| {
                console::warning(&format!("the changed marks cannot be listed: {error:#}"));
                None
            });
        let changes = earlier
            .as_ref()
            .map(|earlier| gradebook::changes(&Gradebook::new(earlier), &gradebook));
        if changes.iter().flatten().any(MarkChange::is_loss) {
            console::print(&terminal::marks::faults(&report))?;
            report.doubts().into_iter().for_each(console::error);
            bail!(
                "a student who has a mark would now get none; fix the cause above, and run again"
            );
        }

        let written = self.folder.outputs(self.assignment, &report)?.write(
            &report,
            &gradebook,
            Some(&self.class),
        );
        let mut text = terminal::marks::assignment(&report, &gradebook);
        text.extend(changes.as_deref().map(terminal::marks::changes));
        let is_printed = console::print(&(text + &written.text + "\n")).is_ok();
        outputs::print_closing_messages(&report, &written);
        let is_complete = report.is_complete() && written.errors.is_empty() && is_printed;
        Ok(Outcome {
            totals: Totals::of(gradebook),
            status: CommandStatus::of(is_complete, true),
        })
    }

    fn grade(&self) -> Result<Report> {
        let Self {
            assignment,
            arguments,
            workspace,
            catalog,
            ..
        } = self;
        let request = GradeRequest {
            selection: CaseSelection::Needed,
            max_timeouts: arguments.timeouts.max_timeouts,
            deadline: self.deadline,
            visibility: Visibility::from_reveal_flag(false),
            against_reference: false,
            attempt_policy: assignment.attempt_policy,
            time_factor: arguments.running.time_factor,
            search_scope: if arguments.explain {
                SearchScope::Failed
            } else {
                SearchScope::Nothing
            },
            search_budget: SearchFlags::default().budget_for_grade(),
            saves_cases: false,
            shard: None,
            includes_texts: true,
            started: Instant::now(),
        };
        let problem_ids: Vec<_> = assignment.problems.keys().map(String::as_str).collect();
        let query = SubmissionQuery {
            paths: &assignment.submissions,
            problem: None,
            problem_ids: Some(&problem_ids),
            pattern: assignment.pattern.as_ref(),
            zip_encoding: assignment.zip_encoding,
        };
        let discovery = pipeline::discover(&query, workspace, catalog)?;
        let plan = pipeline::plan(request, discovery, workspace, catalog)?;
        // The whole workspace is private, because it holds other downloads, the roster and the marks.
        let mut private_paths = vec![workspace.absolute_root()?, self.folder.path.clone()];
        private_paths.extend_from_slice(&assignment.submissions);
        let runtime = Runtime::start(
            &arguments.running,
            workspace,
            plan.problems(),
            &private_paths,
        )?;
        let progress = StageProgress::default();
        runtime.run(|judge| pipeline::run(plan, judge, &|event| progress.show(event)))
    }
}
