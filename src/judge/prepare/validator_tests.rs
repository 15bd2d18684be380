//! Runs a problem's tests of its own validators and checkers, such as Kattis's `invalid_input/`.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::PreparedProblem;
use super::validate::Validators;
use crate::files::text;
use crate::judge::case::data::{CaseData, DataFile};
use crate::judge::error::Abort;
use crate::model::{Case, ValidatorTest, Verdict};
use crate::spec::Spec;

/// What is wrong with the validators and checkers, and what could not be tested. Nothing in it quotes
/// a test's data.
#[derive(Default)]
pub struct ValidatorFindings {
    pub faults: Vec<String>,
    pub notes: Vec<String>,
}

enum Outcome {
    Passed,
    Failed(String),
    /// The test needs a validator that cannot be run on this machine.
    Undecided,
}

impl PreparedProblem<'_> {
    pub fn run_validator_tests(&self) -> Result<ValidatorFindings, Abort> {
        let mut findings = ValidatorFindings::default();
        let tests = &self.problem.validator_tests;
        if tests.is_empty() {
            return Ok(findings);
        }
        let validators = Validators::new(self.judge, self.problem)?;
        let spec = self.problem.spec.as_deref().map(Spec::load).transpose()?;
        // Building first keeps the threads from blocking on a build.
        self.checkers.build()?;
        for validator in &validators.runnable {
            validator.program.built()?;
        }
        let run_test = |test: &ValidatorTest| match test {
            ValidatorTest::InvalidInput(case) => {
                test_invalid_input(case, spec.as_ref(), &validators)
            }
            ValidatorTest::Output {
                case,
                output,
                is_right,
            } => self.test_output(case, output, *is_right, &validators),
        };
        let outcomes: Vec<_> = tests.par_iter().map(run_test).collect();
        let mut undecided_count = 0;
        for outcome in outcomes {
            match outcome? {
                Outcome::Passed => {}
                Outcome::Failed(fault) => findings.faults.push(fault),
                Outcome::Undecided => undecided_count += 1,
            }
        }
        if undecided_count > 0 {
            findings.notes.push(format!(
                "{undecided_count} of the invalid inputs could not be tested: the validators that were run accept them, but another validator cannot run on this machine"
            ));
        }
        Ok(findings)
    }

    fn test_output(
        &self,
        case: &Case,
        output: &Path,
        is_right: bool,
        validators: &Validators,
    ) -> Result<Outcome, Abort> {
        let is_judged = (self.cases.iter()).any(|judged| judged.case.input == case.input);
        if !is_judged && let Some(validator) = rejecting_validator(case, validators)? {
            return Ok(Outcome::Failed(format!(
                "{} is rejected by {validator}, and a test of an output needs a valid input",
                case.input.display()
            )));
        }
        let bytes = fs::read(output)
            .map_err(|error| Abort::Fault(text::unreadable_message(output, &error)))?;
        let answer = DataFile::on_disk(&case.answer);
        let shown = output.display();
        let is_accepted = if self.checkers.kind.uses_builtin_comparison() {
            answer.compare_stdout(|| &bytes[..], case)?.is_none()
        } else {
            let data = CaseData::of_streams(DataFile::on_disk(&case.input), answer);
            let result = self.checkers.check(case, data, &bytes[..])?;
            if result.verdict == Verdict::JudgeError {
                return Ok(Outcome::Failed(format!("given {shown}, {}", result.fault)));
            }
            // An output that is accepted for a part of the points has a credit, and is not AC.
            result.verdict == Verdict::Accepted || result.credit.is_some()
        };
        Ok(match (is_right, is_accepted) {
            (true, false) => Outcome::Failed(format!(
                "{shown} is a valid output, but the output validator rejects it"
            )),
            (false, true) => Outcome::Failed(format!(
                "{shown} is an invalid output, but the output validator accepts it"
            )),
            _ => Outcome::Passed,
        })
    }
}

fn test_invalid_input(
    case: &Case,
    spec: Option<&Spec>,
    validators: &Validators,
) -> Result<Outcome, Abort> {
    if let Some(spec) = spec {
        let input = DataFile::on_disk(&case.input).stdin_bytes(&case.rules)?;
        if spec.read(&String::from_utf8_lossy(&input)).is_err() {
            return Ok(Outcome::Passed);
        }
    }
    Ok(match rejecting_validator(case, validators)? {
        Some(_) => Outcome::Passed,
        None if !validators.skipped.is_empty() => Outcome::Undecided,
        None => Outcome::Failed(format!(
            "{} is an invalid input, but no validator rejects it",
            case.input.display()
        )),
    })
}

/// The name of the first validator that rejects the input of `case`.
fn rejecting_validator<'a>(
    case: &Case,
    validators: &Validators<'a>,
) -> Result<Option<&'a str>, Abort> {
    for runnable in &validators.runnable {
        let input = DataFile::on_disk(&case.input);
        if runnable.rejection(case, input)?.is_some() {
            return Ok(Some(&runnable.validator.name));
        }
    }
    Ok(None)
}
