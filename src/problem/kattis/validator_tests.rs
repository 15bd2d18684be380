//! Reads the tests of a package's own validators: `data/invalid_input/`, `data/invalid_output/`,
//! `data/valid_output/`, and the `NAME.out` that a case may have.

use anyhow::{Result, ensure};

use super::data;
use super::names::entries;
use super::package::{Package, Version};
use super::tree::Folder;
use crate::model::{Case, Problem, ValidatorTest};
use crate::problem::listing::file_name;

/// Adds the tests to `problem`, whose cases were read as the tree `root`.
pub fn read(package: &Package, root: &Folder, problem: &mut Problem) -> Result<()> {
    // One file cannot represent a dialogue, or the outputs of several passes.
    let has_single_output = problem.kind.interactor().is_none() && !package.has_type("multi-pass");
    if has_single_output && package.version == Version::Current {
        let shows_output =
            |case: &&Case| case.has_answer && case.input.with_extension("out").is_file();
        for case in problem.cases.iter().filter(shows_output) {
            problem
                .validator_tests
                .push(output_test(case.clone(), true)?);
        }
    }
    for path in entries(&package.folder.join("data"))? {
        let name = file_name(&path);
        // Drafts of the format had these names in the plural, and called the first one `bad`.
        let is_right_output = match name.strip_suffix('s').unwrap_or(&name) {
            _ if !path.is_dir() => continue,
            "invalid_input" | "bad" => None,
            "invalid_output" if has_single_output => Some(false),
            "valid_output" if has_single_output => Some(true),
            other => {
                let reason = match other {
                    "invalid_output" | "valid_output" => "the problem is interactive or multi-pass",
                    "invalid_answer" => "answer validators are not supported",
                    _ => continue,
                };
                let warning = format!("the tests in {} are not run: {reason}", path.display());
                problem.warnings.push(warning);
                continue;
            }
        };
        for case in read_cases(package, &name, root, problem)? {
            problem.validator_tests.push(match is_right_output {
                None => ValidatorTest::InvalidInput(case),
                Some(is_right) => output_test(case, is_right)?,
            });
        }
    }
    Ok(())
}

/// Reads a folder of tests as if they were cases, without adding them to the cases of `problem`.
fn read_cases(
    package: &Package,
    name: &str,
    root: &Folder,
    problem: &mut Problem,
) -> Result<Vec<Case>> {
    let mut tests = Problem {
        kind: problem.kind.clone(),
        validators: problem.validators.clone(),
        ..Problem::default()
    };
    data::read_folder(package, name, &root.settings, &mut tests)?;
    problem.warnings.extend(tests.warnings);
    problem.tool_faults.extend(tests.tool_faults);
    Ok(tests.cases)
}

fn output_test(case: Case, is_right: bool) -> Result<ValidatorTest> {
    let output = case.input.with_extension("out");
    for path in [&case.answer, &output] {
        ensure!(
            path.is_file(),
            "{} is missing; a test of the output validator needs NAME.in, NAME.ans and NAME.out",
            path.display()
        );
    }
    Ok(ValidatorTest::Output {
        case,
        output,
        is_right,
    })
}
