//! `grader course`: grades the assignments of `course.toml`, and keeps the term's gradebook.

mod assignment;
mod folder;
mod gradebook;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use self::assignment::AssignmentJob;
use self::folder::MarksFolder;
use crate::cli::completion::Completes;
use crate::cli::flags::{RunFlags, TimeoutFlags, WorkspaceFlag};
use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::marks::{Class, Course, Roster};

/// Grade the assignments in course.toml, and write marks and feedback that are ready to upload
#[derive(Args)]
#[command(after_help = "Examples:
  # Grade every assignment, and write the gradebook of the term.
  grader course
  # Grade only hw2, and put a small failing input into the feedback.
  grader course hw2 --explain")]
pub struct Arguments {
    /// The assignments to grade. The other assignments keep their marks [default: all]
    #[arg(value_name = "ASSIGNMENT", add = Completes::Assignment)]
    names: Vec<String>,

    /// Write the marks and feedback to this folder [default: the workspace's `marks` folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Put a small failing input into the feedback of each failing submission
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    workspace: WorkspaceFlag,

    #[command(flatten)]
    running: RunFlags,

    #[command(flatten)]
    timeouts: TimeoutFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let deadline = arguments.timeouts.deadline_from_now();
    let workspace = arguments.workspace.open_for_submissions(&[])?;
    let catalog = workspace.catalog()?;
    let course = Course::read(&workspace.root, &catalog.ids())?;
    let selected = course.select(&arguments.names)?;
    let folder = MarksFolder::new(
        arguments
            .out
            .clone()
            .unwrap_or(workspace.root.join("marks")),
        &course,
    )?;

    // Every table is read before any grading, so that a mistake in one changes no file.
    let roster = Roster::read(&course.roster)?;
    let sheets = selected
        .iter()
        .map(|assignment| assignment.sheet.as_deref().map(Roster::read).transpose());
    let sheets: Vec<_> = sheets.collect::<Result<_>>()?;
    let mut jobs = Vec::new();
    for (assignment, sheet) in selected.into_iter().zip(&sheets) {
        jobs.push(AssignmentJob {
            class: Class::of_assignment(&course, assignment, &roster, sheet.as_ref())?,
            assignment,
            arguments,
            workspace: &workspace,
            catalog: &catalog,
            folder: &folder,
            deadline,
        });
    }

    let mut status = CommandStatus::AsExpected;
    let mut outcomes = Vec::new();
    for job in jobs {
        let name = &*job.assignment.name;
        let totals = match job.run() {
            Ok(outcome) => {
                status = status.max(outcome.status);
                Some(outcome.totals)
            }
            Err(error) => {
                console::error(&format!(
                    "{name} was not marked, and its earlier files are unchanged: {error:#}"
                ));
                status = status.max(CommandStatus::Incomplete);
                None
            }
        };
        outcomes.push((name, totals));
        if signals::status() != CommandStatus::AsExpected {
            break;
        }
    }
    if outcomes.iter().any(|(_, totals)| totals.is_some()) {
        gradebook::write(
            &course,
            Class::of_course(&roster).students(),
            outcomes.into_iter().collect(),
            &folder,
        )?;
    }
    Ok(status.max(signals::status()))
}
