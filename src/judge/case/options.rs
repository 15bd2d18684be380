//! Turns a test case into the options for one run. Submissions and the reference are run alike.

use crate::language::RunOptions;
use crate::model::{Case, Limits};
use crate::sandbox::JobFiles;

/// The options that give a program the arguments and files of `case`. No expected value is in them.
pub fn for_case(case: &Case, limits: Limits) -> RunOptions {
    RunOptions {
        arguments: case.rules.program_arguments.clone(),
        files: JobFiles {
            provided: case.provided_files.clone(),
            collected: case
                .expected_files
                .iter()
                .map(|file| file.name.clone())
                .collect(),
        },
        ..RunOptions::with_limits(limits)
    }
}
