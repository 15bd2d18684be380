//! Remakes a problem's generated inputs and expected outputs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::check::first_unequal_byte;
use crate::files::{atomic::Staged, text};
use crate::judge::{Halt, Judge, Remake};
use crate::model::{Layout, Problem};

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

/// Writes nothing in the problem's folder.
pub fn survey(judge: Judge, problem: &Problem) -> Result<Survey, Halt> {
    let has_reference = problem.reference.is_some();
    let generates = problem.cases.iter().any(|case| case.generated.is_some());
    let remake = if has_reference || generates {
        Remake::Everything
    } else {
        Remake::Nothing
    };
    let mut changes = Vec::new();
    for (case, made) in problem.cases.iter().zip(judge.prepare(problem, remake)?) {
        changes.extend(change(&case.input, &made.input, problem)?);
        changes.extend(change(&case.answer, &made.answer, problem)?);
    }
    Ok(Survey {
        cases: problem.cases.len(),
        changes,
        orphans: problem.orphans.clone(),
        has_reference,
    })
}

impl Survey {
    /// Every file is written beside its place first, so a full disk changes none of them.
    pub fn apply(&self) -> Result<(), Halt> {
        let fault = |change: &Change, error: io::Error| {
            let path = change.path.display();
            Halt::Fault(format!(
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

fn change(path: &Path, fresh: &Path, problem: &Problem) -> Result<Option<Change>, Halt> {
    let missing = !path.exists();
    let is_current = path == fresh
        || !missing
            && same_text(path, fresh, problem.comparison.layout)
                .map_err(|error| Halt::Fault(format!("cannot read {}: {error}", path.display())))?;
    Ok((!is_current).then(|| Change {
        path: path.to_owned(),
        missing,
        fresh: fresh.to_owned(),
    }))
}

/// A checkout with CRLF line ends is not stale, unless the problem compares bytes.
fn same_text(left: &Path, right: &Path, layout: Layout) -> io::Result<bool> {
    if first_unequal_byte(text::open(left)?, text::open(right)?)?.is_none() {
        return Ok(true);
    }
    let clean = |path| -> io::Result<Vec<u8>> {
        let mut clean = Vec::new();
        text::copy_with_unix_lines(text::decoded(text::open(path)?), &mut clean)?;
        Ok(clean)
    };
    Ok(layout != Layout::Exact && clean(left)? == clean(right)?)
}
