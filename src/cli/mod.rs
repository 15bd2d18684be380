//! The command line: flags in, exit code out. The commands are in `commands/`, and the other files
//! hold what they share.

mod commands;
mod completion;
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
    cache, completions, course, doctor, grade, init, kit, man, merge, new, regen, schema, spec,
    stress, verify,
};
use self::github_actions::Annotation;
use self::status::CommandStatus;
use crate::report::text::sanitize;

/// Grade programs against test cases, as an online judge does
#[derive(Parser)]
#[command(name = "grader", version, after_help = WHERE_TO_START)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const WHERE_TO_START: &str = "Where to start:
  # Create an example workspace, and grade the submissions in it.
  grader init course
  cd course
  grader grade
  # Grade one solution, and find a small input that it fails on.
  grader grade submissions/amara/14891.py --explain
  # Write a problem of your own, and check it.
  grader new two-sum
  grader verify two-sum
  # See the flags of a command, with examples.
  grader help grade";

// `--help` lists the commands in this order: grading, writing problems, and setting up.
#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Grade(Box<grade::Arguments>),
    Stress(stress::Arguments),
    Course(course::Arguments),
    Merge(merge::Arguments),
    New(new::Arguments),
    Regen(regen::Arguments),
    Verify(verify::Arguments),
    Spec(spec::Arguments),
    Kit(kit::Arguments),
    Doctor(doctor::Arguments),
    Cache(cache::Arguments),
    Schema(schema::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

pub fn run() -> ExitCode {
    if completion::answer_if_asked(Cli::command) {
        return ExitCode::SUCCESS;
    }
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
        Command::Schema(arguments) => (schema::run(&arguments), false),
        Command::Completions(arguments) => (completions::run(&arguments, Cli::command()), false),
        Command::Man(arguments) => (man::run(&arguments, Cli::command()), false),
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
            let mut has_own_example = false;
            for line in examples.lines().skip(1) {
                let words = shlex::split(line.split(['>', '|']).next().unwrap()).unwrap();
                if words.first().is_some_and(|program| program == "grader") {
                    has_own_example |= words[..2].contains(&command.get_name().into());
                    let error = Cli::try_parse_from(words).err();
                    assert!(error.is_none_or(|error| !error.use_stderr()), "{line}");
                }
            }
            assert!(has_own_example, "{examples}");
        }
    }
}
