//! `grader grade`.

mod arguments;
mod round;
mod texts;
mod watch;

use std::time::Instant;

use anyhow::{Result, ensure};

pub use self::arguments::Arguments;
use self::watch::Watch;
use crate::cli::discover::discover;
use crate::cli::status::CommandStatus;
use crate::files::extension;
use crate::report::terminal::dry_run::DryRun;

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    ensure!(
        arguments.explain || arguments.stress || !arguments.search.is_given(),
        "--seed, --inputs and --seconds steer the search for counterexamples; add --explain or --stress"
    );
    match arguments.watch {
        true => watch::repeat(|watch| run_once(arguments, Some(watch))),
        false => run_once(arguments, None),
    }
}

fn run_once(arguments: &Arguments, mut watch: Option<&mut Watch>) -> Result<CommandStatus> {
    let workspace = arguments.common.place.open()?;
    let catalog = workspace.catalog()?;
    let outputs = arguments.reports.open()?;
    outputs.spare(|_, path| {
        workspace.languages.by_extension(path).is_some() || extension(path) == "zip"
    })?;
    let started = Instant::now();
    let paths = match &arguments.paths[..] {
        [] => vec![workspace.submissions()],
        given => given.to_vec(),
    };
    if let Some(watch) = &mut watch {
        watch.add_paths(&paths, &workspace)?;
    }
    let mut found = discover(
        &paths,
        arguments.problem.as_deref(),
        arguments.pattern.as_ref(),
        &workspace,
        &catalog,
    )?;
    if let Some(watch) = watch {
        watch.add_needs(&found.submissions, &catalog, &workspace)?;
    }
    if arguments.dry_run {
        if let Some(share) = arguments.shard {
            share.keep(
                &share.places(found.submissions.iter()),
                &mut found.submissions,
                &mut found.skipped,
            );
        }
        let mapping = DryRun::new(&found.submissions, &found.skipped, &found.errors);
        outputs.publish_dry_run(&mapping, &found.errors)?;
        return Ok(CommandStatus::of(
            found.errors.is_empty(),
            found.skipped.is_empty(),
        ));
    }

    let (mut report, interrupted) =
        round::grade(arguments, &workspace, &catalog, &paths, found, &outputs)?;
    report.elapsed_ms = started.elapsed().as_micros() as f64 / 1000.0;
    Ok(interrupted.max(outputs.publish(&report)?))
}
