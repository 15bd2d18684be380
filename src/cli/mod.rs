//! The command line: flags in, exit code out. One file for each command.

mod actions;
mod cache;
mod console;
mod discover;
mod grade;
mod jobs;
mod merge;
mod outputs;
mod regen;
mod runtime;
mod stress;
mod texts;
mod verify;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report::text::plain;

/// Grades programs against problems, as an online judge does.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    after_help = "Example:\n  grader grade submissions"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Arguments),
    Stress(stress::Arguments),
    Merge(merge::Arguments),
    Regen(regen::Arguments),
    Verify(verify::Arguments),
    Cache(cache::Arguments),
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    AsExpected,
    /// The job was done, and found something wrong.
    Findings,
    /// The job could not be done in full.
    Incomplete,
    Interrupted {
        signal: u8,
    },
}

impl Outcome {
    fn of(is_complete: bool, is_as_expected: bool) -> Self {
        match (is_complete, is_as_expected) {
            (false, _) => Self::Incomplete,
            (true, false) => Self::Findings,
            (true, true) => Self::AsExpected,
        }
    }
}

pub fn run() -> ExitCode {
    let (outcome, exit_zero) = match Cli::parse().command {
        Command::Grade(arguments) => (grade::run(&arguments), arguments.common.exit_zero),
        Command::Stress(arguments) => (stress::run(&arguments), arguments.common.exit_zero),
        Command::Merge(arguments) => (merge::run(&arguments), arguments.exit_zero),
        Command::Regen(arguments) => (regen::run(&arguments), arguments.common.exit_zero),
        Command::Verify(arguments) => (verify::run(&arguments), arguments.common.exit_zero),
        Command::Cache(arguments) => (cache::run(&arguments), false),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        let message = format!("{error:#}");
        console::error(&message);
        actions::announce_errors([("The grader stopped".into(), plain(&message))]);
        Outcome::Incomplete
    });
    ExitCode::from(match outcome {
        Outcome::AsExpected => 0,
        Outcome::Findings => u8::from(!exit_zero),
        Outcome::Incomplete => 2,
        Outcome::Interrupted { signal } => 128 + signal,
    })
}
