//! Looks for weak spots in a problem: a jury that takes junk, cases that repeat one another, and a
//! generator that does not repeat itself.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::PreparedProblem;
use super::case_files::Generators;
use crate::cache::Key;
use crate::check::same_bytes;
use crate::judge::case::cache::PreparedCase;
use crate::judge::case::checker_dir::CheckerDir;
use crate::judge::case::data::save;
use crate::judge::error::Abort;
use crate::model::{Case, Credit, ProblemKind, Verdict};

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
/// A generator that is seeded by `time(0)` repeats itself for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);

impl<'a> PreparedProblem<'a> {
    /// What is wrong with how the checker or the interactor takes outputs that make no sense.
    pub fn try_junk(&self) -> Result<Vec<String>, Abort> {
        let (checkers, mut faults) = (&self.checkers, Vec::new());
        let (role, interactor) = match &checkers.kind {
            ProblemKind::Compare => return Ok(faults),
            ProblemKind::Checked(_) => ("checker", None),
            ProblemKind::Interactive { interactor, .. } => ("interactor", Some(interactor)),
        };
        for (what, junk) in JUNK {
            for prepared in self.cases.iter().take(JUNK_CASES) {
                let (case, files) = (prepared.case, prepared.data());
                let wants_nothing = || {
                    files[1]
                        .compare(|| &b""[..], Default::default())
                        .is_ok_and(|it| it.is_none())
                };
                if junk.is_empty() && interactor.is_none() && wants_nothing() {
                    continue;
                }
                let checker_dir = CheckerDir::new(checkers.judge, case, files)?;
                save(junk, &checker_dir.output())?;
                let heard = interactor
                    .map(|seat| checkers.ask(seat, case, &checker_dir, true))
                    .transpose()?;
                let finding = match heard {
                    Some(finding) if finding.verdict != Verdict::Accepted => finding,
                    accepted => checkers.check_docket(case, &checker_dir, accepted)?,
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

    /// Generates the cases again. Each comes with the file that was just made for it.
    pub fn require_repeatable(&self, made: &[(&Case, &Path)]) -> Result<(), Abort> {
        if made.iter().all(|it| it.0.generated.is_none()) {
            return Ok(());
        }
        let generators = Generators::new(self.checkers.judge, self.problem);
        for (case, path) in made {
            let Some(how) = &case.generated else { continue };
            let first = File::open(path).map_err(Abort::work_folder)?;
            let written = first.metadata().and_then(|it| it.modified());
            let age = written.ok().and_then(|it| it.elapsed().ok());
            thread::sleep(CLOCK_TICK.saturating_sub(age.unwrap_or_default()));
            let second = generators.output(how, &case.name)?;
            if !same_bytes(first, second.reader()).map_err(Abort::work_folder)? {
                return Err(Abort::Fault(format!(
                    "{} gives different output on the same arguments, for {}; it must take all its randomness from a seed among them",
                    self.problem.generators[how.generator].path.display(),
                    case.name
                )));
            }
        }
        Ok(())
    }

    /// Each case whose input an earlier one has too, after that one. A link is meant to be so.
    pub fn duplicates(&self) -> Vec<(&'a Case, &'a Case)> {
        let key = |prepared: &PreparedCase| {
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
