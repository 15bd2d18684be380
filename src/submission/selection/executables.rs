//! Leaves out the executables whose authors also handed in a source, because those are mostly old
//! builds. An executable that may be the real work gets a warning.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::files::{display_name, list_names};
use crate::language::EXECUTABLE;
use crate::model::Submission;
use crate::submission::discovery::Discovery;

#[derive(Default)]
pub struct Executables {
    /// The selected executables that are graded only if their author has no source for the problem.
    fallbacks: HashSet<PathBuf>,
    /// The executables that are not graded, although they may be meant to be.
    doubtful: BTreeSet<String>,
}

impl Executables {
    /// Records a selected executable that a source in another group of files would replace.
    pub fn add_fallback(&mut self, path: &Path) {
        self.fallbacks.insert(path.into());
    }

    /// Records an executable that is not graded, and that the warning must name.
    pub fn add_doubtful(&mut self, path: &Path) {
        self.doubtful.insert(display_name(path));
    }

    /// Drops each fallback whose author has a source for its problem in any group, such as another
    /// attempt or another archive. Then adds the warning, if one is needed.
    pub fn finish(mut self, discovery: &mut Discovery) {
        let key = |submission: &Submission| (submission.author.clone(), submission.problem.clone());
        let mut latest_source_times = BTreeMap::<_, Vec<i64>>::new();
        for submission in &discovery.submissions {
            if submission.source.language != EXECUTABLE {
                let latest = latest_source_times.entry(key(submission)).or_default();
                if submission.handed_in > *latest {
                    latest.clone_from(&submission.handed_in);
                }
            }
        }
        discovery.submissions.retain(|submission| {
            let path = &submission.source.path;
            if !self.fallbacks.contains(path) {
                return true;
            }
            let Some(source_time) = latest_source_times.get(&key(submission)) else {
                return true;
            };
            if submission.handed_in > *source_time {
                self.add_doubtful(path);
            }
            false
        });
        if !self.doubtful.is_empty() {
            discovery.warnings.push(format!(
                "these executables were not graded, because their authors also handed in source code for the same problem: {}. To grade a script, add its language's extension to its name; to grade a compiled program, remove the source code",
                list_names(self.doubtful.iter())
            ));
        }
    }
}
