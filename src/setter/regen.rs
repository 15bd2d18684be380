//! Regenerates a problem's generated inputs and its expected outputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::generated_list::GeneratedList;
use crate::check::same_bytes;
use crate::files::atomic::StagedFile;
use crate::files::text;
use crate::judge::{
    Abort, InvalidInput, JudgeContext, PreparedProblem, Regenerate, SkippedValidator, build_ahead,
};
use crate::model::{Case, Problem, Visibility};

/// How a problem's files differ from what its generators and its reference produce.
pub struct RegenPlan {
    pub case_count: usize,
    pub changes: Vec<Change>,
    /// Expected outputs that have no input.
    pub orphans: Vec<PathBuf>,
    pub generated_list: GeneratedList,
    /// Without a reference, the outputs are the setter's own and cannot be checked.
    pub has_reference: bool,
}

/// A file of the problem that has to be written.
pub struct Change {
    pub path: PathBuf,
    /// True if the file does not exist, and false if it exists but is stale.
    pub is_missing: bool,
    /// The file in the work folder that has the right content.
    regenerated: PathBuf,
}

/// Finds out what has to be written, and writes nothing in the problem's folder. An invalid input
/// is an error, so that no answer is ever written for one.
pub fn plan(
    judge: JudgeContext,
    problem: &Problem,
    visibility: Visibility,
) -> Result<RegenPlan, Abort> {
    if let Some(fault) = problem.tool_fault() {
        return Err(Abort::Fault(fault));
    }
    build_ahead(judge, problem);
    let prepared = regenerate(judge, problem)?;
    prepared.require_readable_cases()?;
    let extract_faults = prepared.extract_faults()?;
    if !extract_faults.is_empty() {
        return Err(Abort::Fault(extract_faults.join(". ")));
    }
    let validation = prepared.validate()?;
    if let Some(SkippedValidator { name, reason }) = validation.skipped.first() {
        return Err(Abort::Fault(format!(
            "{name} cannot be run: {reason}; install what it needs, or remove the validator"
        )));
    }
    let Some((first, others)) = validation.invalid.split_first() else {
        return compare_with_stored(&prepared);
    };
    let mut message = describe_invalid_input(first, visibility);
    if !others.is_empty() {
        message += &format!(
            " ({} more inputs are invalid; `grader verify` lists them)",
            others.len()
        );
    }
    Err(Abort::Fault(message))
}

/// Generates every file that the problem's programs can produce, into the work folder.
pub(super) fn regenerate<'a>(
    judge: JudgeContext<'a>,
    problem: &'a Problem,
) -> Result<PreparedProblem<'a>, Abort> {
    let has_generated_input = problem.cases.iter().any(|case| case.generated.is_some());
    let files = if problem.reference.is_some() || has_generated_input {
        Regenerate::Everything
    } else {
        Regenerate::Nothing
    };
    PreparedProblem::new(judge, problem, files)
}

pub(super) fn describe_invalid_input(invalid: &InvalidInput, visibility: Visibility) -> String {
    let InvalidInput {
        case,
        validator,
        message,
    } = invalid;
    let name = match case.generated {
        Some(_) => case.name.clone(),
        None => case.input.display().to_string(),
    };
    if message.is_empty() {
        format!("{name} is rejected by {validator}")
    } else if visibility.shows(case) {
        format!("{name} is rejected by {validator}: {message}")
    } else {
        format!("{name} is rejected by {validator}; --reveal says why")
    }
}

/// Compares the files that [`regenerate`] produced with those in the problem's folder.
pub(super) fn compare_with_stored(prepared: &PreparedProblem) -> Result<RegenPlan, Abort> {
    let problem = prepared.problem;
    let mut changes = Vec::new();
    let mut stale_inputs = Vec::new();
    for (case, regenerated) in problem.cases.iter().zip(prepared.case_paths()) {
        // Texts in `cases.toml` are never rewritten.
        if case.inline_input.is_none()
            && let Some(change) = needed_change(case, &case.input, &regenerated.input)?
        {
            if !change.is_missing {
                stale_inputs.push((case, &*regenerated.input));
            }
            changes.push(change);
        }
        if !regenerated.answer_is_placeholder && case.inline_answer.is_none() {
            changes.extend(needed_change(case, &case.answer, &regenerated.answer)?);
        }
        for (stored, regenerated) in case.expected_files.iter().zip(&regenerated.expected_files) {
            changes.extend(needed_change(case, &stored.path, &regenerated.path)?);
        }
    }
    require_one_content_for_each_file(prepared, &changes)?;
    // The output of a random generator would be stale again at once, however often it is rewritten.
    prepared.require_deterministic_generators(&stale_inputs)?;
    Ok(RegenPlan {
        case_count: problem.cases.len(),
        changes,
        orphans: problem.orphans.clone(),
        generated_list: GeneratedList::compare(prepared)?,
        has_reference: problem.reference.is_some(),
    })
}

/// Fails if a change would overwrite a file whose current content a case needs. `creates` can name
/// any file, even one that is another case's input or answer.
fn require_one_content_for_each_file(
    prepared: &PreparedProblem,
    changes: &[Change],
) -> Result<(), Abort> {
    let changes_by_path: HashMap<_, _> = changes
        .iter()
        .map(|change| (&change.path, change))
        .collect();
    for (case, regenerated) in prepared.problem.cases.iter().zip(prepared.case_paths()) {
        let mut needed_contents = vec![
            (&case.input, &regenerated.input),
            (&case.answer, &regenerated.answer),
        ];
        needed_contents.extend(
            case.provided_files
                .iter()
                .map(|file| (&file.path, &file.path)),
        );
        let expected_files = case.expected_files.iter().zip(&regenerated.expected_files);
        needed_contents
            .extend(expected_files.map(|(stored, regenerated)| (&stored.path, &regenerated.path)));
        for (path, content) in needed_contents {
            if let Some(change) = changes_by_path.get(path)
                && change.regenerated != *content
                && !same_text(case, content, &change.regenerated).unwrap_or(false)
            {
                return Err(Abort::Fault(format!(
                    "{} uses {}, which the reference would overwrite with other content; give each file in `creates` a path of its own",
                    case.name,
                    path.display()
                )));
            }
        }
    }
    Ok(())
}

impl RegenPlan {
    pub fn is_up_to_date(&self) -> bool {
        self.changes.is_empty()
            && self.orphans.is_empty()
            && self.generated_list.leftovers.is_empty()
    }

    /// Writes the changes. All are staged before any replaces a file, so a full disk changes none.
    pub fn apply(&self) -> Result<(), Abort> {
        let mut staged = Vec::new();
        for change in &self.changes {
            let path = &change.path;
            staged.push((
                path,
                change.stage().map_err(|error| write_error(path, &error))?,
            ));
        }
        let list = &self.generated_list;
        let staged_list = (list.stage()).map_err(|error| write_error(&list.path, &error))?;
        staged.extend(staged_list.map(|file| (&list.path, file)));
        for (path, file) in staged {
            file.commit().map_err(|error| write_error(path, &error))?;
        }
        Ok(())
    }
}

impl Change {
    fn stage(&self) -> io::Result<StagedFile> {
        fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
        let mut content = fs::File::open(&self.regenerated)?;
        StagedFile::new(&self.path, |file| io::copy(&mut content, file).map(drop))
    }
}

fn write_error(path: &Path, error: &io::Error) -> Abort {
    Abort::Fault(text::unwritable_message(path, error))
}

/// The change that one of `case`'s files needs, or `None` if the stored file is up to date.
fn needed_change(case: &Case, stored: &Path, regenerated: &Path) -> Result<Option<Change>, Abort> {
    if stored == regenerated {
        return Ok(None);
    }
    let is_missing = !stored.exists();
    let read_error = |error| Abort::Fault(format!("cannot read {}: {error}", stored.display()));
    if !is_missing && same_text(case, stored, regenerated).map_err(read_error)? {
        return Ok(None);
    }
    Ok(Some(Change {
        path: stored.to_owned(),
        is_missing,
        regenerated: regenerated.to_owned(),
    }))
}

/// A checkout with CRLF line ends is not stale, unless the case is compared byte for byte.
fn same_text(case: &Case, left: &Path, right: &Path) -> io::Result<bool> {
    if same_bytes(text::open(left)?, text::open(right)?)? {
        return Ok(true);
    }
    Ok(!case.rules.comparison.is_verbatim
        && text::read_normalized(left)? == text::read_normalized(right)?)
}
