//! The list in which `regen` records the cases that it generated. Without it, the files of a key
//! that was renamed or removed would look like a case that was written by hand.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::files::atomic::StagedFile;
use crate::files::text;
use crate::judge::{Abort, PreparedProblem};
use crate::model::Case;

/// The list's path in a problem's folder.
const GENERATED_LIST: &str = "hidden/.generated";
/// The message that follows the path of a file whose key was removed from `[generate]`.
pub const LEFTOVER_ADVICE: &str = "its key is no longer in [generate]; delete the file, or keep it by removing its line from hidden/.generated";
const HEADING: &str =
    "# The cases that `grader regen` generated. Remove a line to keep that case without its key.\n";

pub struct GeneratedList {
    pub path: PathBuf,
    /// The files of the cases that were generated once, and no longer have a key.
    pub leftovers: Vec<PathBuf>,
    /// What the list must hold from now on, if it does not already.
    new_text: Option<String>,
}

impl GeneratedList {
    /// `prepared` holds the inputs that were just generated.
    pub(super) fn compare(prepared: &PreparedProblem) -> Result<Self, Abort> {
        let problem = prepared.problem;
        let path = problem.folder.join(GENERATED_LIST);
        let stored = text::read_settings(&path)?;
        let listed: BTreeSet<_> = (stored.split(['\n', '\r']).map(str::trim))
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .collect();
        // If the problem has no list yet, a renamed key is recognised by an old file that has the
        // same content as the input of a new key.
        let unwritten_inputs: HashSet<_> = (problem.cases.iter().zip(prepared.case_paths()))
            .filter(|(case, _)| stored.is_empty() && case.generated.is_some())
            .filter(|(case, _)| !case.input.exists())
            .filter_map(|(_, regenerated)| digest(&regenerated.input))
            .collect();
        let is_leftover = |case: &Case| {
            let has_renamed_input = || {
                !unwritten_inputs.is_empty()
                    && digest(&case.input).is_some_and(|key| unwritten_inputs.contains(&key))
            };
            case.hidden
                && case.generated.is_none()
                && case.inline_input.is_none()
                && (listed.contains(case.name.as_str()) || has_renamed_input())
        };

        let mut leftovers = Vec::new();
        let mut names = BTreeSet::new();
        for case in &problem.cases {
            if is_leftover(case) {
                leftovers.push(case.input.clone());
                let has_answer_file = case.has_answer && case.inline_answer.is_none();
                leftovers.extend(has_answer_file.then(|| case.answer.clone()));
            } else if case.generated.is_none() {
                continue;
            }
            names.insert(case.name.as_str());
        }
        let lines = names.iter().flat_map(|&name| [name, "\n"]);
        Ok(Self {
            new_text: (names != listed).then(|| [HEADING].into_iter().chain(lines).collect()),
            path,
            leftovers,
        })
    }

    pub fn has_changed(&self) -> bool {
        self.new_text.is_some()
    }

    /// Stages the list's new content, if it has any.
    pub(super) fn stage(&self) -> io::Result<Option<StagedFile>> {
        let stage =
            |text: &String| StagedFile::new(&self.path, |file| file.write_all(text.as_bytes()));
        self.new_text.as_ref().map(stage).transpose()
    }
}

/// A digest of a text file, whatever its line ends are.
fn digest(path: &Path) -> Option<Key> {
    Some(Key::of(&text::read_normalized(path).ok()?))
}
