//! The command line: flags in, exit code out. The commands are in `commands/`, and the other files
//! hold what they share.

mod commands;
mod console;
mod flags;
mod github_actions;
mod jobs;
mod mistyped_flag;
mod outputs;
mod progress;
mod runtime;

mod signals;
mod status;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::commands::{
    cache, course, doctor, grade, init, kit, manual, merge, new, regen, spec, stress, verify,
};
use self::github_actions::Annotation;
use self::status::CommandStatus;
use crate::report::text::sanitize;

/// Grades programs against problems, as an online judge does.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    after_help = "Examples:\n  grader init course\n  grader grade submissions"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Grade(Box<grade::Arguments>),
    Course(course::Arguments),
    Stress(stress::Arguments),
    Merge(merge::Arguments),
    Regen(regen::Arguments),
    Spec(spec::Arguments),
    Verify(verify::Arguments),
    Init(init::Arguments),
    New(new::Arguments),
    Kit(kit::Arguments),
    Doctor(doctor::Arguments),
    Cache(cache::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn run() -> ExitCode {
    let (status, exit_zero) = match parse_or_exit().command {
        Command::Grade(arguments) => (grade::run(&arguments), arguments.common.exit_zero),
        Command::Course(arguments) => (course::run(&arguments), false),
        Command::Stress(arguments) => (stress::run(&arguments), arguments.common.exit_zero),
        Command::Merge(arguments) => (merge::run(&arguments), arguments.exit_zero),
        Command::Regen(arguments) => (regen::run(&arguments), arguments.common.exit_zero),
        Command::Spec(arguments) => (spec::run(&arguments), arguments.common.exit_zero),
        Command::Verify(arguments) => (verify::run(&arguments), arguments.common.exit_zero),
        Command::Init(arguments) => (init::run(&arguments), false),
        Command::New(arguments) => (new::run(&arguments), false),
        Command::Kit(arguments) => (kit::run(&arguments), false),
        Command::Doctor(arguments) => (doctor::run(&arguments), false),
        Command::Cache(arguments) => (cache::run(&arguments), false),
        Command::Completions(arguments) => (manual::completions(&arguments, Cli::command()), false),
        Command::Man(arguments) => (manual::man(&arguments, Cli::command()), false),
    };
    let status = status.unwrap_or_else(|error| {
        let message = format!("{error:#}");
        console::error(&message);
        github_actions::announce_errors(&[Annotation {
            title: "The grader stopped".into(),
            text: sanitize(&message),
        }]);
        CommandStatus::Incomplete
    });
    ExitCode::from(status.exit_code(exit_zero))
}

fn parse_or_exit() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        if let Some(name) = env::args_os().nth(1)
            && let Some(command) = Cli::command().find_subcommand(name)
        {
            mistyped_flag::add_suggestion(&mut error, command);
        }
        error.exit()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_examples_and_they_parse() {
        let grader = Cli::command();
        for command in grader.get_subcommands().chain([&grader]) {
            let examples = command.get_after_help().unwrap().to_string();
            assert!(
                examples.contains(&format!("{} ", command.get_name()))
                    || examples.ends_with(command.get_name())
            );
            for line in examples.lines().skip(1) {
                let words = shlex::split(line.split(['>', '|']).next().unwrap()).unwrap();
                assert!(Cli::try_parse_from(words).is_ok(), "{line}");
            }
        }
    }
}
