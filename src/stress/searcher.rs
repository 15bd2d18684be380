//! Answers questions about the submissions to one problem, from the cache where it can. Programs
//! are built and run only for an answer that is not cached.

use std::hash::Hash;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::SearchCache;
use super::from_cases::FailedCase;
use super::input_source::InputSource;
use super::result::{Found, Origin, SearchResult};
use super::search::search;
use super::shrink::ShrinkOutcome;
use super::trial::{SearchBudget, SearchEvent, Setup, Trial};
use crate::cache::Key;
use crate::judge::{Abort, BuildOutcome, BuiltSubmission, CompileError, Oracle, PreparedProblem};
use crate::model::{Problem, Source, Visibility};

/// Why a search has no result.
pub enum SearchError {
    CompileError(CompileError),
    /// No submission to this problem can be searched.
    Setup(Abort),
    Abort(Abort),
}

impl From<Abort> for SearchError {
    fn from(abort: Abort) -> Self {
        Self::Abort(abort)
    }
}

/// Searches for counterexamples to any number of submissions to one problem.
pub struct Searcher<'a> {
    problem: &'a Problem,
    pub oracle: Oracle<'a>,
    budget: SearchBudget,
    visibility: Visibility,
    cache: SearchCache<'a>,
    setup: OnceLock<Result<Setup, Abort>>,
}

impl<'a> Searcher<'a> {
    /// What must be added to the problem before it can be searched, if anything.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        Oracle::unsupported(problem)
            .or_else(|| InputSource::missing_requirement(problem))
            .or_else(|| Oracle::missing_requirement(problem))
    }

    /// `visibility` says whether a counterexample may give a hidden case away.
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        budget: SearchBudget,
        visibility: Visibility,
    ) -> Result<Self, Abort> {
        let problem = prepared.problem;
        if let Some(missing) = Self::missing_requirement(problem) {
            return Err(Abort::Fault(missing));
        }
        let oracle = Oracle::new(prepared)?;
        Ok(Self {
            problem,
            cache: SearchCache::open(prepared.judge.cache, problem, &oracle, budget, visibility),
            oracle,
            budget,
            visibility,
            setup: OnceLock::new(),
        })
    }

    /// Says what the problem needs, if `result` has no counterexample because no input could be inferred.
    pub fn nothing_inferred_message(&self, result: &SearchResult) -> Option<String> {
        let reason = result
            .nothing_inferred
            .as_ref()
            .filter(|_| result.found.is_none())?;
        Some(InputSource::nothing_inferred_message(
            self.problem,
            &self.oracle,
            reason,
        ))
    }

    /// Returns a message if the reference gets one of the problem's own cases wrong. A
    /// counterexample may then be the reference's mistake, and must not become a case.
    pub fn wrong_reference_message(&self) -> Result<Option<String>, Abort> {
        let key = self
            .cache
            .problem_key("case that contradicts the reference");
        let case = match key.and_then(|key| self.cache.find(key)) {
            Some(case) => case,
            None => {
                let case = self.oracle.case_that_contradicts_reference()?;
                if let Some(key) = key {
                    self.cache.store(key, &case, &self.oracle);
                }
                case
            }
        };
        Ok(case.map(|case| {
            format!(
                "the reference of {} gives a wrong answer on {case}, so a counterexample may be its mistake and not the submission's; fix the reference or that case",
                self.problem.folder.display()
            )
        }))
    }

    pub fn subject(&'a self, source: &'a Source) -> Subject<'a> {
        Subject {
            searcher: self,
            source,
            key: self.oracle.submission_key(source),
            built: OnceLock::new(),
        }
    }

    fn setup(&self) -> Result<&Setup, SearchError> {
        let new = || Setup::new(self.problem, &self.oracle, self.visibility);
        let setup = self.setup.get_or_init(new).as_ref();
        setup.map_err(|abort| SearchError::Setup(abort.clone()))
    }
}

/// A submission that is being searched. One problem's subjects must be asked one at a time.
pub struct Subject<'a> {
    searcher: &'a Searcher<'a>,
    source: &'a Source,
    key: Option<Key>,
    built: OnceLock<Box<BuiltSubmission<'a>>>,
}

/// What can be asked about a submission. It is part of the answer's key in the cache.
#[derive(Hash)]
enum Question<'a> {
    FirstFailedCase,
    Search(Option<&'a FailedCase>),
    FailureOnInput(&'a [u8]),
    FailsOnEach(Vec<&'a [u8]>),
}

impl<'a> Subject<'a> {
    /// The first of the problem's cases that the submission fails. It is used for a submission that
    /// was not graded.
    pub fn first_failed_case(&self) -> Result<Option<FailedCase>, SearchError> {
        self.ask(Question::FirstFailedCase, &|_| {}, |trial| {
            let failure = trial.submission.first_failed_case()?;
            let failure = failure.inspect(|result| trial.rely_on(result));
            Ok(failure.map(|result| FailedCase::of(&result.report)))
        })
    }

    pub fn search(
        &self,
        failed_case: Option<&FailedCase>,
        on_event: &(dyn Fn(SearchEvent) + Sync),
    ) -> Result<SearchResult, SearchError> {
        self.ask(Question::Search(failed_case), on_event, |trial| {
            search(trial, failed_case)
        })
    }

    /// Tries the submission on another submission's counterexample. Returns `None` if it passes.
    pub(super) fn failure_on(&self, other: &Found) -> Result<Option<Found>, SearchError> {
        self.ask(Question::FailureOnInput(&other.input), &|_| {}, |trial| {
            let failure = trial.failure_on(other.case())?;
            failure
                .map(|failure| {
                    trial.found(failure, Origin::OtherSubmission, ShrinkOutcome::Partial)
                })
                .transpose()
        })
    }

    /// Says for each of `examples` whether the submission fails on it.
    pub fn fails_on_each(&self, examples: &[&Found]) -> Result<Vec<bool>, SearchError> {
        let inputs = examples.iter().map(|example| &example.input[..]).collect();
        self.ask(Question::FailsOnEach(inputs), &|_| {}, |trial| {
            let fails_on = |example: &&Found| {
                let failure = trial.failure_on(example.case())?;
                Ok(failure
                    .inspect(|failure| trial.rely_on(&failure.result))
                    .is_some())
            };
            examples.par_iter().map(fails_on).collect()
        })
    }

    /// Returns the cached answer to `question`, or else calls `work` and stores what that returns.
    fn ask<Answer: Serialize + DeserializeOwned>(
        &self,
        question: Question,
        on_event: &(dyn Fn(SearchEvent) + Sync),
        work: impl FnOnce(&Trial) -> Result<Answer, Abort>,
    ) -> Result<Answer, SearchError> {
        let Searcher { cache, oracle, .. } = self.searcher;
        let key = self.key.and_then(|key| cache.key(key, &question));
        if let Some(answer) = key.and_then(|key| cache.find(key)) {
            return Ok(answer);
        }
        let (submission, setup) = rayon::join(|| self.built(), || self.searcher.setup());
        let trial = Trial {
            problem: self.searcher.problem,
            oracle,
            setup: setup?,
            budget: self.searcher.budget,
            submission: submission?,
            on_event,
            is_cacheable: true.into(),
        };
        let answer = work(&trial)?;
        // The key is that of what was built, since the source may have been edited since the look-up.
        if let Some(key) = cache.key(trial.submission.key(), &question)
            && trial.is_cacheable.into_inner()
        {
            cache.store(key, &answer, oracle);
        }
        Ok(answer)
    }

    fn built(&self) -> Result<&BuiltSubmission<'a>, SearchError> {
        if let Some(built) = self.built.get() {
            return Ok(built);
        }
        match self.searcher.oracle.build_submission(self.source)? {
            BuildOutcome::Built(built) => Ok(self.built.get_or_init(|| built)),
            BuildOutcome::CompileError(error) => Err(SearchError::CompileError(error)),
        }
    }
}
