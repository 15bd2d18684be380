//! The command line: flags in, exit code out. One file for each command.

mod console;
mod grade;
mod jobs;
mod regen;
mod runtime;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    Regen(regen::Arguments),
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

pub fn run() -> ExitCode {
    let (outcome, common) = match Cli::parse().command {
        Command::Grade(arguments) => (grade::run(&arguments), arguments.common),
        Command::Regen(arguments) => (regen::run(&arguments), arguments.common),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        console::error(&format!("{error:#}"));
        Outcome::Incomplete
    });
    ExitCode::from(match outcome {
        Outcome::AsExpected => 0,
        Outcome::Findings => u8::from(!common.exit_zero),
        Outcome::Incomplete => 2,
        Outcome::Interrupted { signal } => 128 + signal,
    })
}
