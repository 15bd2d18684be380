//! Tries a problem's own parts: its inputs against its validators, and its jury against junk.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::data::{Data, save};
use super::docket::Docket;
use super::halt::Halt;
use super::helper::Helper;
use super::prepare::GENEROUS;
use super::ready::Ready;
use super::results::Prepared;
use crate::cache::Key;
use crate::check::excerpt;
use crate::language::Call;
use crate::model::{Case, Credit, SPEC_NAME, Validator, Verdict};
use crate::sandbox::Exit;
use crate::spec::Spec;

/// Outputs that no problem wants, tried on its first few cases.
const JUNK: [(&str, &[u8]); 3] = [
    ("an empty output", b""),
    (
        "junk text",
        b"@junk (((( 99999999999999999999999999 -- nan %s\n",
    ),
    ("junk bytes", b"\x00\xff\xfe\x01\x80\n"),
];
const JUNK_CASES: usize = 3;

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

impl<'a> Ready<'a> {
    pub fn validate(&self) -> Result<Validation<'a>, Halt> {
        let judge = self.bench.judge;
        let one = |(at, validator): (usize, &'a Validator)| match judge.runnable(&validator.source)
        {
            Ok(source) => self
                .validate_with(&Helper::new(judge, source)?, validator, at)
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
        helper: &Helper,
        validator: &'a Validator,
        at: usize,
    ) -> Result<Vec<Invalid<'a>>, Halt> {
        helper.program()?;
        self.invalid(&validator.name, |case, input| {
            objection(helper, validator, at, case, input)
        })
    }

    fn validate_by_spec(&self, path: &Path) -> Result<Vec<Invalid<'a>>, Halt> {
        let spec = Spec::load(path)?;
        self.invalid(SPEC_NAME, |case, input| {
            let mut bytes = Vec::new();
            let input = input.as_input(case.rules.comparison)?;
            input
                .reader()
                .read_to_end(&mut bytes)
                .map_err(Halt::work_folder)?;
            Ok(spec
                .read(&bytes.to_str_lossy())
                .err()
                .map(|it| it.to_string()))
        })
    }

    fn invalid(
        &self,
        validator: &'a str,
        objection: impl Fn(&Case, Data) -> Result<Option<String>, Halt> + Sync,
    ) -> Result<Vec<Invalid<'a>>, Halt> {
        let verdicts = self.cases.par_iter().map(|prepared| {
            let case = prepared.case;
            let message = objection(case, prepared.data()[0])?;
            Ok(message.map(|message| Invalid {
                case,
                validator,
                message,
            }))
        });
        let verdicts: Vec<_> = verdicts.collect();
        verdicts.into_iter().filter_map(Result::transpose).collect()
    }

    /// What is wrong with how the checker or the interactor takes outputs that make no sense.
    pub fn try_junk(&self) -> Result<Vec<String>, Halt> {
        let (bench, mut faults) = (&self.bench, Vec::new());
        if bench.interactor.is_none() && !bench.has_checker() {
            return Ok(faults);
        }
        for (what, junk) in JUNK {
            for prepared in self.cases.iter().take(JUNK_CASES) {
                let (case, files) = (prepared.case, prepared.data());
                let wants_nothing = || {
                    files[1]
                        .compare(|| &b""[..], Default::default())
                        .is_ok_and(|it| it.is_none())
                };
                if junk.is_empty() && bench.interactor.is_none() && wants_nothing() {
                    continue;
                }
                let docket = Docket::new(bench.judge, case, files)?;
                save(junk, &docket.output())?;
                let heard = bench
                    .interactor
                    .as_ref()
                    .map(|seat| bench.ask(seat, case, &docket, true))
                    .transpose()?;
                let finding = match heard {
                    Some(finding) if finding.verdict != Verdict::Accepted => finding,
                    accepted => bench.check_docket(case, &docket, accepted)?,
                };
                let role = if bench.interactor.is_some() {
                    "interactor"
                } else {
                    "checker"
                };
                faults.push(match finding.verdict {
                    Verdict::Accepted => format!("the {role} accepts {what} on {}", case.name),
                    Verdict::JudgeError => format!("given {what}, {}", finding.fault),
                    _ if matches!(finding.credit, Some(Credit::Share(share)) if share > 0.0) => {
                        format!("the {role} gives credit for {what} on {}", case.name)
                    }
                    _ => continue,
                });
                break;
            }
        }
        Ok(faults)
    }

    /// Each case whose input an earlier one has too, after that one. A link is meant to be so.
    pub fn duplicates(&self) -> Vec<(&'a Case, &'a Case)> {
        let key = |prepared: &Prepared| {
            let rules = &prepared.case.rules;
            let input = prepared.data()[0].as_input(rules.comparison).ok()?;
            Some(Key::of(&(
                Key::of_stream(input.reader()).ok()?,
                &rules.program_arguments,
                &rules.checker_arguments,
            )))
        };
        let mut first_with = HashMap::new();
        let own = self.cases.iter().filter(|it| !it.case.input.is_symlink());
        own.filter_map(|it| {
            let first = *first_with.entry(key(it)?).or_insert(it.case);
            (first.name != it.case.name).then_some((first, it.case))
        })
        .collect()
    }
}

/// What the problem's validator at `at` says against an input, if it rejects it.
pub(super) fn objection(
    helper: &Helper,
    validator: &Validator,
    at: usize,
    case: &Case,
    input: Data,
) -> Result<Option<String>, Halt> {
    let call = Call {
        arguments: case
            .validator_arguments
            .get(at)
            .cloned()
            .unwrap_or_default(),
        ..Call::under(helper.program()?.limits(GENEROUS, true))
    };
    let run = helper.run(&call, &input.as_input(case.rules.comparison)?, &case.name)?;
    let measured = &run.measured;
    if measured.passed.is_some() {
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
        false => excerpt::end(&helper.draft.in_authors_terms(&measured.stderr_end), 1),
    };
    Ok(Some(
        said.map_err(Halt::work_folder)?.text.trim().to_owned(),
    ))
}
