//! Holds a problem's inputs against its `input.spec` and its validators.

use std::path::Path;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::PreparedProblem;
use super::case_files::GENEROUS;
use crate::check::excerpt;
use crate::judge::case::data::{Data, bytes_of};
use crate::judge::case::program::ProblemProgram;
use crate::judge::error::Abort;
use crate::language::RunOptions;
use crate::model::{Case, SPEC_NAME, Validator};
use crate::sandbox::Exit;
use crate::spec::Spec;

#[derive(Default)]
pub struct Validation<'a> {
    pub invalid: Vec<Invalid<'a>>,
    /// Validators, each with the reason.
    pub not_run: Vec<(&'a str, String)>,
}

pub struct Invalid<'a> {
    pub case: &'a Case,
    pub validator: &'a str,
    /// It may quote the input.
    pub message: String,
}

impl<'a> PreparedProblem<'a> {
    pub fn validate(&self) -> Result<Validation<'a>, Abort> {
        let judge = self.checkers.judge;
        let one = |(at, validator): (usize, &'a Validator)| match judge.runnable(&validator.source)
        {
            Ok(source) => self
                .validate_with(&ProblemProgram::new(judge, source)?, validator, at)
                .map(Ok),
            Err(reason) => Ok(Err((&*validator.name, reason))),
        };
        let mut validation = Validation::default();
        if let Some(path) = &self.problem.spec {
            validation.invalid = self.validate_by_spec(path)?;
        }
        for result in self
            .problem
            .validators
            .par_iter()
            .enumerate()
            .map(one)
            .collect::<Vec<_>>()
        {
            match result? {
                Ok(invalid) => validation.invalid.extend(invalid),
                Err(reason) => validation.not_run.push(reason),
            }
        }
        Ok(validation)
    }

    fn validate_with(
        &self,
        helper: &ProblemProgram,
        validator: &'a Validator,
        at: usize,
    ) -> Result<Vec<Invalid<'a>>, Abort> {
        helper.program()?;
        self.invalid(&validator.name, |case, input| {
            validation_error(helper, validator, at, case, input)
        })
    }

    fn validate_by_spec(&self, path: &Path) -> Result<Vec<Invalid<'a>>, Abort> {
        let spec = Spec::load(path)?;
        self.invalid(SPEC_NAME, |case, input| {
            let bytes = bytes_of(input.as_input(case.rules.comparison)?.reader())?;
            Ok(spec
                .read(&bytes.to_str_lossy())
                .err()
                .map(|it| it.to_string()))
        })
    }

    fn invalid(
        &self,
        validator: &'a str,
        validation_error: impl Fn(&Case, Data) -> Result<Option<String>, Abort> + Sync,
    ) -> Result<Vec<Invalid<'a>>, Abort> {
        let verdicts = self.cases.par_iter().map(|prepared| {
            let case = prepared.case;
            let message = validation_error(case, prepared.data()[0])?;
            Ok(message.map(|message| Invalid {
                case,
                validator,
                message,
            }))
        });
        let verdicts: Vec<_> = verdicts.collect();
        verdicts.into_iter().filter_map(Result::transpose).collect()
    }
}

/// What the problem's validator at `at` says against an input, if it rejects it.
pub(in crate::judge) fn validation_error(
    helper: &ProblemProgram,
    validator: &Validator,
    at: usize,
    case: &Case,
    input: Data,
) -> Result<Option<String>, Abort> {
    let call = RunOptions {
        arguments: case
            .validator_arguments
            .get(at)
            .cloned()
            .unwrap_or_default(),
        ..RunOptions::under(helper.program()?.limits(GENEROUS, true))
    };
    let run = helper.run(&call, &input.as_input(case.rules.comparison)?, &case.name)?;
    let measured = &run.measured;
    if measured.exceeded.is_some() {
        let reason = helper.failure(measured, &call)?.unwrap_or_default();
        return Err(helper.fails(&case.name, &reason));
    }
    if validator
        .valid_exits
        .iter()
        .any(|&code| measured.exit == Exit::Code(code))
    {
        return Ok(None);
    }
    let said = match measured.stderr_end.trim().is_empty() {
        true => excerpt::start(run.stdout.reader(), 1),
        false => excerpt::end(
            &helper
                .source_info
                .with_original_file_names(&measured.stderr_end),
            1,
        ),
    };
    Ok(Some(
        said.map_err(Abort::work_folder)?.text.trim().to_owned(),
    ))
}
