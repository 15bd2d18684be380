//! Looks for weak spots in a problem: a checker that accepts junk or rejects an answer, a generator
//! whose output changes from run to run, and cases that have the same input.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::PreparedProblem;
use super::generators::Generators;
use crate::cache::Key;
use crate::check::same_bytes;
use crate::files::truncate;
use crate::judge::case::checker_dir::CheckerDir;
use crate::judge::case::checkers::CheckerResult;
use crate::judge::case::data::{CaseData, DataFile, write_work_file};
use crate::judge::case::prepared::PreparedCase;
use crate::judge::error::Abort;
use crate::model::{Case, Comparison, Credit, ProblemKind, Verdict, Visibility};

/// Outputs that no checker should accept, each with its description.
const JUNK_OUTPUTS: [(&str, &[u8]); 3] = [
    ("an empty output", b""),
    (
        "junk text",
        b"@junk (((( 99999999999999999999999999 -- nan %s\n",
    ),
    ("junk bytes", b"\x00\xff\xfe\x01\x80\n"),
];
/// Each junk output is tried on this many of the first cases, and on the largest of the others.
const JUNK_CASES: usize = 3;
/// A generator that is seeded with `time(0)` repeats its output for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);

/// Two cases that have the same input and arguments.
pub struct DuplicateCase<'a> {
    pub first: &'a Case,
    pub later: &'a Case,
}

impl<'a> PreparedProblem<'a> {
    /// Gives junk outputs to the checker or the interactor, and describes each wrong reaction.
    pub fn junk_output_faults(&self) -> Result<Vec<String>, Abort> {
        let role = match self.problem.kind {
            ProblemKind::Compare => return Ok(Vec::new()),
            ProblemKind::Checked(_) => "checker",
            ProblemKind::Interactive { .. } => "interactor",
        };
        let input_size =
            |prepared: &&PreparedCase| prepared.paths.input.metadata().map_or(0, |file| file.len());
        let largest = self.cases.iter().skip(JUNK_CASES).max_by_key(input_size);
        let mut faults = Vec::new();
        for (description, junk) in JUNK_OUTPUTS {
            for prepared in self.cases.iter().take(JUNK_CASES).chain(largest) {
                let Some(result) = self.check_junk(prepared, junk)? else {
                    continue;
                };
                let name = &prepared.case.name;
                faults.push(match (result.verdict, result.credit) {
                    (Verdict::Accepted, _) => format!("the {role} accepts {description} on {name}"),
                    (Verdict::JudgeError, _) => format!("given {description}, {}", result.fault),
                    (_, Some(Credit::Share(share))) if share > 0.0 => {
                        format!("the {role} gives credit for {description} on {name}")
                    }
                    _ => continue,
                });
                break;
            }
        }
        Ok(faults)
    }

    /// Has `junk` judged as a submission's output. Returns `None` if it is not junk for this case,
    /// because the case checks no output, or both `junk` and the answer are empty.
    fn check_junk(
        &self,
        prepared: &PreparedCase,
        junk: &[u8],
    ) -> Result<Option<CheckerResult>, Abort> {
        let case = prepared.case;
        let data = prepared.data();
        let interactor = self.checkers.kind.interactor();
        if case.rules.ignores_stdout {
            return Ok(None);
        }
        if junk.is_empty()
            && interactor.is_none()
            && matches!(
                data.answer.compare(|| junk, Comparison::default()),
                Ok(None)
            )
        {
            return Ok(None);
        }
        let check_pass = |data: CaseData| {
            let dir = CheckerDir::new(self.judge, case, data)?;
            write_work_file(junk, &dir.output())?;
            let Some(interactor) = interactor else {
                return self.checkers.check_dir(case, &dir);
            };
            let result = self
                .checkers
                .run_with_output_on_stdin(interactor, case, &dir)?;
            self.checkers.check_after_interactor(case, &dir, result)
        };
        // In a multi-pass problem, only a later pass may show that an output was junk.
        let mut result = check_pass(data)?;
        for _ in 1..case.rules.max_passes.unwrap_or(1) {
            let Some(dir) = result
                .next_pass
                .take()
                .filter(|_| result.verdict == Verdict::Accepted)
            else {
                break;
            };
            result = check_pass(CaseData {
                input: DataFile::on_disk(&dir.next_input()),
                earlier_feedback: Some(&dir.feedback()),
                ..data
            })?;
        }
        Ok(result.next_pass.is_none().then_some(result))
    }

    /// Has the checkers judge each answer as if a submission had printed it, and describes each
    /// that they do not accept in full.
    pub fn rejected_answer_faults(
        &self,
        visibility: Visibility,
        is_checked: impl Fn(&Case) -> bool + Sync,
    ) -> Result<Vec<String>, Abort> {
        if self.checkers.kind.checkers().is_empty() {
            return Ok(Vec::new());
        }
        // Building them first keeps the other threads from blocking on the build.
        self.checkers.build()?;
        let results: Vec<_> = (self.cases.par_iter())
            .filter(|prepared| is_checked(prepared.case))
            .map(|prepared| self.rejected_answer_fault(prepared, visibility))
            .collect();
        results.into_iter().filter_map(Result::transpose).collect()
    }

    fn rejected_answer_fault(
        &self,
        prepared: &PreparedCase,
        visibility: Visibility,
    ) -> Result<Option<String>, Abort> {
        let case = prepared.case;
        // No one file holds the outputs of several passes, or of a dialogue.
        let has_no_output = case.rules.ignores_stdout
            || case.rules.must_raise()
            || case.rules.max_passes.is_some()
            || self.checkers.kind.interactor().is_some();
        if prepared.paths.answer_is_placeholder || has_no_output {
            return Ok(None);
        }
        let data = prepared.data();
        let answer = data.answer.to_text(case.rules.comparison)?;
        let result = self.checkers.check(case, data, answer.reader())?;
        let subject = if case.has_answer && case.inline_answer.is_none() {
            case.answer.display().to_string()
        } else {
            format!("the answer to {}", case.name)
        };
        let objection = match (result.verdict, result.credit) {
            (Verdict::JudgeError, _) => {
                return Ok(Some(format!(
                    "given {subject} as the output, {}",
                    result.fault
                )));
            }
            (_, Some(Credit::Share(share))) if share > 0.0 && share < 1.0 => {
                "gives only partial credit for"
            }
            (Verdict::Accepted, _) => return Ok(None),
            _ => "rejects",
        };
        let message = result.message.trim().lines().next().unwrap_or_default();
        let detail = match message.to_str_lossy() {
            message if message.is_empty() => String::new(),
            message if visibility.shows(case) => format!(": {}", truncate(&message, 200)),
            _ => "; --reveal says why".into(),
        };
        Ok(Some(format!("the checker {objection} {subject}{detail}")))
    }

    /// Fails if a generator's second run differs from its first. `first_runs` pairs each case with
    /// the input that was just generated for it.
    pub fn require_deterministic_generators(
        &self,
        first_runs: &[(&Case, &Path)],
    ) -> Result<(), Abort> {
        if first_runs.iter().all(|(case, _)| case.generated.is_none()) {
            return Ok(());
        }
        let generators = Generators::new(self.judge, self.problem);
        for (case, path) in first_runs {
            let Some(call) = &case.generated else {
                continue;
            };
            let first = File::open(path).map_err(Abort::work_folder)?;
            let written = first.metadata().and_then(|metadata| metadata.modified());
            let age = written.ok().and_then(|time| time.elapsed().ok());
            thread::sleep(CLOCK_TICK.saturating_sub(age.unwrap_or_default()));
            let second = generators.run(call, &case.name)?;
            if !same_bytes(first, second.reader()).map_err(Abort::work_folder)? {
                return Err(Abort::Fault(format!(
                    "{} gives different output on the same arguments, for {}; seed its random numbers from one of its arguments",
                    self.problem.generators[call.generator].path.display(),
                    case.name
                )));
            }
        }
        Ok(())
    }

    /// Lists the cases that repeat an earlier one. A symbolic link repeats a case on purpose, so it
    /// is not listed.
    pub fn duplicate_cases(&self) -> Vec<DuplicateCase<'a>> {
        let mut first_by_key = HashMap::new();
        let mut duplicates = Vec::new();
        for prepared in &self.cases {
            let later = prepared.case;
            if !later.input.is_symlink()
                && let Some(key) = input_key(prepared)
            {
                let first = *first_by_key.entry(key).or_insert(later);
                if first.name != later.name {
                    duplicates.push(DuplicateCase { first, later });
                }
            }
        }
        duplicates
    }
}

/// A digest of all that a case gives to a program, or `None` if the input cannot be read.
fn input_key(prepared: &PreparedCase) -> Option<Key> {
    let rules = &prepared.case.rules;
    let stdin = prepared.data().input.to_stdin(rules).ok()?;
    let input = Key::of_stream(stdin.reader()).ok()?;
    let mut files = Vec::new();
    for file in &prepared.case.provided_files {
        files.push((
            &file.name,
            Key::of_stream(File::open(&file.path).ok()?).ok()?,
        ));
    }
    let call = rules.call.as_ref().map(|call| &call.expression);
    Some(Key::of(&(
        input,
        files,
        call,
        &rules.program_arguments,
        &rules.checker_arguments,
    )))
}
