//! Tries one submission's counterexample first on the others that fail in the same way.
//!
//! This is the one place where a result depends on which other submissions are in the run, and so
//! on shards. To keep that small, a submission takes another's counterexample only if it also fails
//! on that input just as the other does. The cache holds each submission's own search apart from
//! its runs on others' counterexamples, so nothing depends on who was in an earlier run.

use std::collections::HashMap;

use super::from_cases::FailedCase;
use super::result::SearchResult;
use super::searcher::{SearchError, Subject};
use crate::model::{CaseReport, Mistake};

/// Submissions with different bugs can fail a case in the same way, such as by printing 0. This
/// bounds the runs that each of them spends on the others' counterexamples.
const MAX_EXAMPLES_PER_MISTAKE: usize = 5;

/// The searches that have found a counterexample so far, among the submissions to one problem.
#[derive(Default)]
pub struct SharedExamples<'a> {
    by_mistake: HashMap<Mistake<'a>, Vec<SearchResult>>,
}

impl<'a> SharedExamples<'a> {
    /// Searches the next submission. The order of the calls decides who takes whose counterexample.
    pub fn search(
        &mut self,
        subject: &Subject,
        failed_case: Option<&'a CaseReport>,
    ) -> Result<SearchResult, SearchError> {
        let own_search = || subject.search(failed_case.map(FailedCase::of).as_ref(), &|_| {});
        let Some(mistake) = failed_case.and_then(CaseReport::mistake) else {
            return own_search();
        };
        let earlier_results = self.by_mistake.entry(mistake).or_default();
        for earlier in &*earlier_results {
            if let Some(example) = &earlier.found
                && let Some(found) = subject.failure_on(example)?
                && found.symptom == example.symptom
            {
                // The count of inputs is kept, so that two programs with one fault get the same
                // report whether or not they are in the same shard.
                return Ok(SearchResult {
                    found: Some(found),
                    nothing_inferred: None,
                    ..*earlier
                });
            }
        }
        let result = own_search()?;
        if result.found.is_some() && earlier_results.len() < MAX_EXAMPLES_PER_MISTAKE {
            earlier_results.push(result.clone());
        }
        Ok(result)
    }
}
