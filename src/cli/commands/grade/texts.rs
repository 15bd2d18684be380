//! Adds to a report what is there only to be read: titles, statements and sources.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use crate::files::display_name;
use crate::judge::{Abort, GradeItem};
use crate::model::{Problem, Report, SourceText};
use crate::{problem, submission};

/// Each submission's sources by its path. None if no report shows sources or statements.
pub struct Texts(Option<HashMap<String, Vec<SourceText>>>);

impl Texts {
    /// Call it before a problem's own files are added to the entries.
    pub fn read(items: &[GradeItem], are_shown: bool) -> Self {
        let sources = items.par_iter().map(|it| &it.submission.source);
        let texts = sources.map(|it| (display_name(&it.path), submission::texts(it)));
        Self(are_shown.then(|| texts.collect()))
    }

    pub fn add_to(self, report: &mut Report, problems: &BTreeMap<String, Result<Problem, Abort>>) {
        for described in &mut report.problems {
            if let Some(Ok(loaded)) = problems.get(&described.id) {
                described.title = problem::title(loaded);
                if self.0.is_some() {
                    described.statements = problem::statements(loaded);
                }
            }
        }
        let mut sources = self.0.unwrap_or_default();
        for graded in &mut report.submissions {
            graded.sources = sources.remove(&graded.path).unwrap_or_default();
        }
    }
}
