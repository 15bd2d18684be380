//! `grader verify`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::flags::CommonFlags;
use crate::cli::github_actions::Annotation;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, github_actions, signals};
use crate::judge::Abort;
use crate::model::{Problem, Visibility};
use crate::pipeline::Workspace;
use crate::problem::{Catalog, is_workspace};
use crate::report;
use crate::setter::verify::{Verification, verify};

/// Check problems: inputs are valid, outputs are fresh, and known solutions get their verdicts
#[derive(Args)]
#[command(after_help = "Examples:
  grader verify
  grader verify 12100 contest/gears.zip")]
pub struct Arguments {
    /// Ids, or paths of problems, of folders of them or of workspaces [default: all of the workspace's]
    #[arg(value_name = "ID or PATH")]
    targets: Vec<PathBuf>,

    /// Show what checkers and validators say of hidden cases
    #[arg(long)]
    reveal: bool,

    #[command(flatten)]
    pub common: CommonFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    // A workspace that is named is verified under its own grader.toml.
    let (workspace_paths, other_targets): (Vec<_>, Vec<_>) = arguments
        .targets
        .iter()
        .cloned()
        .partition(|target| is_workspace(target));
    let mut status = CommandStatus::AsExpected;
    if workspace_paths.is_empty() || !other_targets.is_empty() {
        status = verify_targets(
            &arguments.common.workspace.open()?,
            &other_targets,
            arguments,
        )?;
    }
    for path in &workspace_paths {
        status = status.max(verify_targets(
            &Workspace::open(Some(path))?,
            &[],
            arguments,
        )?);
    }
    Ok(status)
}

/// Verifies `targets` or, if there are none, all problems of `workspace`.
fn verify_targets(
    workspace: &Workspace,
    targets: &[PathBuf],
    arguments: &Arguments,
) -> Result<CommandStatus> {
    let own_catalog = workspace.catalog();
    let is_outside_workspace = |target: &PathBuf| {
        target.exists()
            && !own_catalog
                .as_ref()
                .is_ok_and(|catalog| catalog.resolve_id(target).is_some())
    };
    let (outside_paths, own_targets): (Vec<_>, Vec<_>) =
        targets.iter().cloned().partition(is_outside_workspace);
    // A catalog owns the files that it has unpacked, so every catalog must live until the end.
    let outside_catalogs: Vec<_> = outside_paths
        .iter()
        .map(|path| Catalog::open(path))
        .collect::<Result<_>>()?;
    let uses_workspace = outside_paths.is_empty() || !own_targets.is_empty();
    let own_catalog = uses_workspace.then_some(own_catalog).transpose()?;

    let mut chosen = Vec::new();
    if let Some(catalog) = &own_catalog {
        chosen.extend(
            catalog
                .select_ids(&own_targets)?
                .into_iter()
                .map(|id| (id, catalog)),
        );
    }
    for catalog in &outside_catalogs {
        chosen.extend(catalog.ids().into_iter().map(|id| (id, catalog)));
    }
    let problems: Vec<Result<Problem, Abort>> = chosen
        .iter()
        .map(|(id, catalog)| Ok(catalog.load(id, &workspace.languages)?))
        .collect();

    let visibility = Visibility::from_reveal_flag(arguments.reveal);
    let runtime = Runtime::start(
        &arguments.common.running,
        workspace,
        problems.iter().flatten(),
        &outside_paths,
    )?;
    let results = runtime.run_on_each_problem(&problems, "Verifying", |judge, problem| {
        verify(judge, problem, visibility)
    });

    let mut status = signals::status();
    let mut errors = Vec::new();
    for ((id, _), result) in chosen.iter().zip(results) {
        status = status.max(print_result(id, result, &mut errors)?);
    }
    github_actions::announce_errors(&errors);
    Ok(status)
}

/// Prints what was found in one problem, and adds it to `errors` if the problem does not verify.
fn print_result(
    id: &str,
    result: Result<Verification, Abort>,
    errors: &mut Vec<Annotation>,
) -> Result<CommandStatus> {
    match result {
        Ok(verification) => {
            let text = report::terminal::verify::render(id, &verification);
            console::print(&text)?;
            let status = CommandStatus::of(
                !verification.has_judge_error(),
                verification.fault_count() == 0,
            );
            if status != CommandStatus::AsExpected {
                errors.push(Annotation {
                    title: format!("{id} does not verify"),
                    text,
                });
            }
            Ok(status)
        }
        Err(Abort::Cancelled) => {
            console::warning(&format!("{id}: interrupted, not verified"));
            Ok(CommandStatus::Incomplete)
        }
        Err(Abort::Fault(reason)) => {
            let title = format!("{id} was not verified");
            console::error(&format!("{title}: {reason}"));
            errors.push(Annotation {
                title,
                text: report::text::sanitize(&reason),
            });
            Ok(CommandStatus::Incomplete)
        }
    }
}
