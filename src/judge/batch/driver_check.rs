//! Tells whether a problem's provided files are to blame for a build that failed.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::PreparedProblems;
use crate::language::{BuildError, Builder};
use crate::model::{Problem, Source};

/// Whether each problem's reference builds with the provided files. Each is tried at most once.
pub struct DriverChecks<'a>(BTreeMap<&'a str, OnceLock<Option<BuildError>>>);

impl<'a> DriverChecks<'a> {
    pub fn new(problems: &PreparedProblems<'a>) -> Self {
        Self(problems.keys().map(|&id| (id, OnceLock::new())).collect())
    }

    /// The fault that takes the place of a CE for `source`, if the reference has the same driver
    /// and does not build with it either.
    pub fn fault(
        &self,
        builder: &Builder,
        id: &str,
        problem: &Problem,
        source: &Source,
    ) -> Option<BuildError> {
        let reference = problem.reference.as_ref()?;
        let has_same_driver = reference.language == source.language && source.files[0].provided;
        // The reference itself keeps its CE, so that `verify` shows the compiler's message.
        if !has_same_driver || reference.path == source.path {
            return None;
        }
        let check = || {
            let source_info = builder.inspect(reference).ok()?;
            Some(match builder.build(&source_info, &[reference]).err()? {
                BuildError::Rejected { .. } => BuildError::Fault(format!(
                    "the reference {} does not compile with the problem's driver either; run `grader verify`, and fix the reference or the driver",
                    reference.path.display()
                )),
                other => other,
            })
        };
        self.0[id].get_or_init(check).clone()
    }
}
