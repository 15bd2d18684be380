//! Warns once, for the whole class, about programs that are graded for one problem although they
//! are named after another. Such a program could become the attempt that counts.

use std::collections::BTreeSet;
use std::path::Path;

use crate::files::{display_name, list_names};

#[derive(Default)]
pub struct OverruledNames {
    /// Each program's path, and the problem that it is named after.
    programs: BTreeSet<String>,
}

impl OverruledNames {
    pub fn add(&mut self, path: &Path, named_problem: &str) {
        let path = display_name(path);
        self.programs.insert(format!("{path} ({named_problem})"));
    }

    pub fn warning(&self) -> Option<String> {
        (!self.programs.is_empty()).then(|| {
            format!(
                "these programs are named after another problem, but every file is graded for the \
                 one problem that you gave: {}; if they do solve another, leave out --problem, or \
                 list that problem in course.toml too",
                list_names(self.programs.iter())
            )
        })
    }
}
