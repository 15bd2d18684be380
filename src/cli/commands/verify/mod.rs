//! `grader verify`.

mod findings;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use self::findings::{Findings, INTERRUPTED};
use crate::cli::completion::Completes;
use crate::cli::flags::CommonFlags;
use crate::cli::flags::heading::REPORTS;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, github_actions, signals};
use crate::judge::Abort;
use crate::model::{Problem, Visibility};
use crate::pipeline::Workspace;
use crate::problem::{Catalog, is_workspace};
use crate::setter::solution_runs::VerifyOptions;
use crate::setter::verify::verify;

/// Check that a problem has valid inputs and current outputs, and that its known solutions get their verdicts
#[derive(Args)]
#[command(after_help = "Examples:
  # Check every problem of the workspace.
  grader verify
  # Check one problem by its id, and a package in a zip.
  grader verify 12100 contest/gears.zip
  # See how each known solution does on each test case, also as a web page.
  grader verify --by-case --html verify.html")]
pub struct Arguments {
    /// The problems to check, by id or by path. A path may also be a folder of problems or a workspace [default: all]
    #[arg(value_name = "ID or PATH", add = Completes::ProblemIdOrPath)]
    targets: Vec<PathBuf>,

    /// Show what checkers and validators say about hidden test cases
    #[arg(long)]
    reveal: bool,

    /// Add a table with the result of every known solution on every test case
    #[arg(long)]
    by_case: bool,

    /// Give every test case the whole time limit, even after a solution has timed out twice
    #[arg(long)]
    all_cases: bool,

    /// Write all the findings as JSON
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    json: Option<PathBuf>,

    /// Write all the findings as one web page
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    html: Option<PathBuf>,

    #[command(flatten)]
    pub common: CommonFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let mut findings = Findings::new(arguments)?;
    let result = verify_all(arguments, &mut findings);
    // The problems that were verified before an error are still reported.
    if result.is_ok() || !findings.outcomes.is_empty() {
        findings.write_reports()?;
    }
    result.map(|()| findings.status.max(signals::status()))
}

fn verify_all(arguments: &Arguments, findings: &mut Findings) -> Result<()> {
    // A workspace that is named is verified under its own grader.toml.
    let (workspace_paths, other_targets): (Vec<_>, Vec<_>) = arguments
        .targets
        .iter()
        .cloned()
        .partition(|target| is_workspace(target));
    if workspace_paths.is_empty() || !other_targets.is_empty() {
        let workspace = arguments.common.workspace.open()?;
        verify_targets(&workspace, &other_targets, arguments, findings)?;
    }
    for path in &workspace_paths {
        // A new sandbox would not know of an earlier interrupt.
        if signals::status() == CommandStatus::AsExpected {
            verify_targets(&Workspace::open(Some(path))?, &[], arguments, findings)?;
        } else {
            console::warning(&format!("{}: {INTERRUPTED}", path.display()));
        }
    }
    Ok(())
}

/// Verifies `targets` or, if there are none, all problems of `workspace`.
fn verify_targets(
    workspace: &Workspace,
    targets: &[PathBuf],
    arguments: &Arguments,
    findings: &mut Findings,
) -> Result<()> {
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

    let options = VerifyOptions {
        visibility: Visibility::from_reveal_flag(arguments.reveal),
        all_cases: arguments.all_cases,
    };
    let runtime = Runtime::start(
        &arguments.common.running,
        workspace,
        problems.iter().flatten(),
        &outside_paths,
    )?;
    let results = runtime.run_on_each_problem(&problems, "Verifying", |judge, problem| {
        verify(judge, problem, options)
    });

    let mut errors = Vec::new();
    for ((id, _), result) in chosen.iter().zip(results) {
        errors.extend(findings.add(id, result)?);
    }
    github_actions::announce_errors(&errors);
    Ok(())
}
