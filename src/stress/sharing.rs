//! Tries one submission's counterexample first on the others that fail in the same way.
//!
//! This is the one place where a result depends on which other submissions are in the run, and so
//! on shards. To keep that small, a submission takes another's counterexample only if it also fails
//! on that input just as the other does. The cache holds each submission's own search apart from
//! its runs on others' counterexamples, so nothing depends on who was in an earlier run.

use std::collections::HashMap;

use super::result::{Found, SearchResult, Symptom};
use super::search::FailedCase;
use super::searcher::{SearchError, Subject};

/// Submissions with different bugs can fail one case alike, such as by printing 0. This bounds the
/// runs that each of them spends on the others' counterexamples.
const MAX_EXAMPLES_PER_MISTAKE: usize = 5;

/// What the submissions of one group have in common.
#[derive(PartialEq, Eq, Hash)]
enum Mistake {
    Crash(Symptom),
    Timeout { case: String },
    Output { case: String, symptom: Symptom },
}

/// The counterexamples found so far for the submissions to one problem.
#[derive(Default)]
pub struct SharedExamples {
    by_mistake: HashMap<Mistake, Vec<Found>>,
}

impl SharedExamples {
    /// Searches the next submission. The order of the calls decides who takes whose counterexample.
    pub fn search(
        &mut self,
        subject: &Subject,
        failed_case: Option<&FailedCase>,
    ) -> Result<SearchResult, SearchError> {
        let own_search = || subject.search(failed_case, &|_| {});
        let mistake = failed_case.map(|case| mistake(subject, case)).transpose()?;
        let Some(mistake) = mistake.flatten() else {
            return own_search();
        };
        let examples = self.by_mistake.entry(mistake).or_default();
        for example in &*examples {
            let found = subject.failure_on(example)?;
            if let Some(found) = found.filter(|found| found.symptom == example.symptom) {
                return Ok(SearchResult {
                    found: Some(found),
                    ..SearchResult::default()
                });
            }
        }
        let result = own_search()?;
        if examples.len() < MAX_EXAMPLES_PER_MISTAKE {
            examples.extend(result.found.clone());
        }
        Ok(result)
    }
}

/// A report holds no output of a hidden case, so the submission is run on that case again.
fn mistake(subject: &Subject, failed_case: &FailedCase) -> Result<Option<Mistake>, SearchError> {
    let case = failed_case.name.clone();
    if failed_case.is_timeout {
        return Ok(Some(Mistake::Timeout { case }));
    }
    Ok(match subject.symptom_on_case(&case)? {
        Some((symptom, true)) => Some(Mistake::Crash(symptom)),
        Some((symptom, false)) => Some(Mistake::Output { case, symptom }),
        None => None,
    })
}
