//! `grader grade`: turns the flags into a request for the pipeline, and publishes its report.

mod arguments;
mod watch;

use std::time::Instant;

use anyhow::{Result, ensure};

pub use self::arguments::Arguments;
use self::watch::Watcher;
use crate::cli::outputs::Outputs;
use crate::cli::progress::StageProgress;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::judge::CaseSelection;
use crate::model::Visibility;
use crate::pipeline::{self, Deadline, GradeRequest, SearchScope, SubmissionQuery};
use crate::report::terminal::dry_run::DryRun;
use crate::submission::{Discovery, is_archive};

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    ensure!(
        arguments.explain || arguments.stress || !arguments.search.any_given(),
        "--seed, --inputs and --seconds apply only to the search for failing inputs; add --explain or --stress"
    );
    if arguments.watch {
        watch::repeat(|watcher| run_once(arguments, Some(watcher)))
    } else {
        run_once(arguments, None)
    }
}

/// Grades once. Under `--watch`, each file is added to `watcher` before it is read.
fn run_once(arguments: &Arguments, mut watcher: Option<&mut Watcher>) -> Result<CommandStatus> {
    let deadline = arguments.timeouts.deadline_from_now();
    let workspace = arguments
        .common
        .workspace
        .open_for_submissions(&arguments.paths)?;
    let catalog = workspace.catalog()?;
    let outputs = Outputs::open(&arguments.reports, None)?;
    let roster = arguments.reports.read_roster()?;
    let class = arguments.reports.class(roster.as_ref())?;
    outputs.refuse_to_overwrite_submissions(|path| {
        workspace.languages.by_extension(path).is_some() || is_archive(path)
    })?;
    let request = request(arguments, &outputs, deadline);

    let paths = match &arguments.paths[..] {
        [] => vec![workspace.submissions()],
        given => given.to_vec(),
    };
    if let Some(watcher) = &mut watcher {
        watcher.add_given_paths(&paths, &workspace)?;
    }
    let query = SubmissionQuery {
        paths: &paths,
        problem: arguments.problem.as_deref(),
        problem_ids: None,
        pattern: arguments.pattern.as_ref(),
        zip_encoding: arguments.zip_encoding,
    };
    let discovery = pipeline::discover(&query, &workspace, &catalog)?;
    if let Some(watcher) = watcher {
        watcher.add_dependencies(&discovery.submissions, &catalog, &workspace)?;
    }
    if arguments.dry_run {
        return dry_run(arguments, discovery, &outputs);
    }

    let plan = pipeline::plan(request, discovery, &workspace, &catalog)?;
    if arguments.save {
        pipeline::require_savable(&plan, &workspace)?;
    }
    let runtime = Runtime::start(
        &arguments.common.running,
        &workspace,
        plan.problems(),
        &paths,
    )?;
    let progress = StageProgress::default();
    let report = runtime.run(|judge| pipeline::run(plan, judge, &|event| progress.show(event)))?;
    Ok(outputs
        .publish(report, class.as_ref())?
        .max(signals::status()))
}

fn request(arguments: &Arguments, outputs: &Outputs, deadline: Option<Deadline>) -> GradeRequest {
    GradeRequest {
        selection: if arguments.all_cases {
            CaseSelection::All
        } else {
            CaseSelection::Needed
        },
        max_timeouts: arguments.timeouts.max_timeouts,
        deadline,
        visibility: Visibility::from_reveal_flag(arguments.reveal),
        against_reference: arguments.against_reference,
        attempt_policy: arguments.attempt.into(),
        time_factor: arguments.common.running.time_factor,
        search_scope: if arguments.stress {
            SearchScope::All
        } else if arguments.explain {
            SearchScope::Failed
        } else {
            SearchScope::Nothing
        },
        search_budget: arguments.search.budget_for_grade(),
        saves_cases: arguments.save,
        shard: arguments.shard,
        includes_texts: outputs.needs_texts(),
        started: Instant::now(),
    }
}

fn dry_run(
    arguments: &Arguments,
    discovery: Discovery,
    outputs: &Outputs,
) -> Result<CommandStatus> {
    let Discovery {
        mut submissions,
        mut skipped,
        warnings,
        errors,
    } = discovery;
    for warning in &warnings {
        console::warning(warning);
    }
    if arguments.reports.roster.is_some() {
        console::warning("a dry run does not match the work with --roster");
    }
    if let Some(shard) = arguments.shard {
        let positions = shard.positions(submissions.iter());
        shard.retain_own(&positions, &mut submissions, &mut skipped);
    }
    outputs.publish_dry_run(
        &DryRun::new(&submissions, &skipped, &warnings, &errors),
        &errors,
    )?;
    Ok(CommandStatus::of(errors.is_empty(), skipped.is_empty()))
}
