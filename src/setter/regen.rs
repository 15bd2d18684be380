//! Remakes a problem's generated inputs and expected outputs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::check::same_bytes;
use crate::files::atomic::Staged;
use crate::files::text;
use crate::judge::{
    Abort, JudgeContext, PreparedProblem, Regenerate, SkippedValidator, Validation,
};
use crate::model::{Problem, Visibility};

/// How a problem's files differ from what its programs make.
#[derive(Default)]
pub struct Survey {
    pub cases: usize,
    pub changes: Vec<Change>,
    pub orphans: Vec<PathBuf>,
    /// With no reference, the outputs are the setter's own and cannot be checked.
    pub has_reference: bool,
}

pub struct Change {
    pub path: PathBuf,
    /// Otherwise it is there, and stale.
    pub missing: bool,
    fresh: PathBuf,
}

/// Writes nothing in the problem's folder. An invalid input leaves nothing to write.
pub fn survey(
    judge: JudgeContext,
    problem: &Problem,
    visibility: Visibility,
) -> Result<Survey, Abort> {
    let ready = PreparedProblem::new(judge, problem, regeneration_for(problem))?;
    let validation = ready.validate()?;
    if let Some(SkippedValidator { name, reason }) = validation.skipped.first() {
        return Err(Abort::Fault(format!(
            "{name} cannot be run: {reason}; install that, or remove it"
        )));
    }
    match &complaints(&validation, visibility)[..] {
        [] => compare(&ready),
        [only] => Err(Abort::Fault(only.clone())),
        [first, others @ ..] => Err(Abort::Fault(format!(
            "{first} ({} more are invalid; `grader verify` lists them)",
            others.len()
        ))),
    }
}

pub(super) fn regeneration_for(problem: &Problem) -> Regenerate {
    match problem.reference.is_some() || problem.cases.iter().any(|case| case.generated.is_some()) {
        true => Regenerate::Everything,
        false => Regenerate::Nothing,
    }
}

pub(super) fn complaints(validation: &Validation, visibility: Visibility) -> Vec<String> {
    let complaints = validation.invalid.iter().map(|invalid| {
        let is_told = visibility.shows(invalid.case) && !invalid.message.is_empty();
        let message = if is_told {
            format!(": {}", invalid.message)
        } else if !invalid.message.is_empty() {
            "; --reveal says why".into()
        } else {
            String::new()
        };
        let name = if invalid.case.generated.is_some() {
            invalid.case.name.clone()
        } else {
            invalid.case.input.display().to_string()
        };
        format!("{name} is rejected by {}{message}", invalid.validator)
    });
    complaints.collect()
}

pub(super) fn compare(ready: &PreparedProblem) -> Result<Survey, Abort> {
    let (problem, mut changes) = (ready.problem, Vec::new());
    let mut stale = Vec::new();
    for (case, made) in problem.cases.iter().zip(ready.case_paths()) {
        let is_verbatim = case.rules.comparison.is_verbatim;
        let input = change(&case.input, &made.input, is_verbatim)?;
        if input.as_ref().is_some_and(|it| !it.missing) {
            stale.push((case, &*made.input));
        }
        changes.extend(input);
        if !made.answer_is_placeholder {
            changes.extend(change(&case.answer, &made.answer, is_verbatim)?);
        }
    }
    // Rewriting what a random generator made would leave it stale for ever.
    ready.require_deterministic_generators(&stale)?;
    Ok(Survey {
        cases: problem.cases.len(),
        changes,
        orphans: problem.orphans.clone(),
        has_reference: problem.reference.is_some(),
    })
}

impl Survey {
    /// Every file is written beside its place first, so a full disk changes none of them.
    pub fn apply(&self) -> Result<(), Abort> {
        let fault = |change: &Change, error: io::Error| {
            let path = change.path.display();
            Abort::Fault(format!(
                "cannot write {path}: {error}; check its folder and the disk"
            ))
        };
        let stage = |change: &Change| {
            fs::create_dir_all(change.path.parent().unwrap_or(Path::new(".")))?;
            let mut fresh = fs::File::open(&change.fresh)?;
            Staged::new(&change.path, |file| io::copy(&mut fresh, file).map(drop))
        };
        let staged = (self.changes.iter())
            .map(|change| stage(change).map_err(|error| fault(change, error)))
            .collect::<Result<Vec<_>, _>>()?;
        for (change, file) in self.changes.iter().zip(staged) {
            file.commit().map_err(|error| fault(change, error))?;
        }
        Ok(())
    }
}

fn change(path: &Path, fresh: &Path, is_verbatim: bool) -> Result<Option<Change>, Abort> {
    let missing = !path.exists();
    let is_current = path == fresh
        || !missing
            && same_text(path, fresh, is_verbatim).map_err(|error| {
                Abort::Fault(format!("cannot read {}: {error}", path.display()))
            })?;
    Ok((!is_current).then(|| Change {
        path: path.to_owned(),
        missing,
        fresh: fresh.to_owned(),
    }))
}

/// A checkout with CRLF line ends is not stale, unless the problem compares bytes.
fn same_text(left: &Path, right: &Path, is_verbatim: bool) -> io::Result<bool> {
    if same_bytes(text::open(left)?, text::open(right)?)? {
        return Ok(true);
    }
    let clean = |path| -> io::Result<Vec<u8>> {
        let mut clean = Vec::new();
        text::copy_with_unix_lines(text::decoded(text::open(path)?), &mut clean)?;
        Ok(clean)
    };
    Ok(!is_verbatim && clean(left)? == clean(right)?)
}
