//! The search: tries inputs in order until one fails, and has that one shrunk.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::generate::distribution::OPENING;
use super::hidden_inputs::HiddenInputs;
use super::input_source::InputSource;
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::shrink::{SMALL_BYTES, Shrinker, Shrunk};
use crate::check::excerpt;
use crate::judge::{Abort, BuiltSubmission, Oracle, PreparedProblem, in_order};
use crate::model::{CaseReport, Counterexample, Excerpt, Problem, Verdict, Visibility};

/// So many examples, if small, are kept for the next submission.
const KEPT_EXAMPLES: usize = 10_000;
/// The search looks at its clock between runs, and keeps only this many results at a time.
const BATCH: u32 = 500;
/// Inputs that are drawn in search of a smaller failure than the first.
const SECOND_LOOK: u32 = 300;
const INPUT_LINES: usize = 200;
const ANSWER_LINES: usize = 7;

#[derive(Clone, Copy)]
pub struct SearchBudget {
    pub seed: u32,
    pub inputs: u32,
    /// For the search, and as much again for the shrinking.
    pub time: Duration,
}

pub enum Event {
    Tried,
    Shrinking { bytes: usize },
}

pub struct SearchResult {
    /// Legal inputs that were run, up to the first failure.
    pub tried: u32,
    pub ran_out_of_time: bool,
    /// Whether it failed on the input of a hidden case, which the search then went past.
    pub failed_in_secret: bool,
    pub found: Option<Found>,
}

pub struct Found {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The size of the first input that failed.
    pub first_bytes: usize,
    pub shrunk: Shrunk,
    pub counterexample: Counterexample,
}

struct Example {
    input: Vec<u8>,
    answer: Vec<u8>,
}

struct FailingInput(Arc<Example>, CaseReport);

enum Attempt {
    Passed,
    /// With why there was no legal input.
    Skipped(String),
    Failed(FailingInput),
    FailedInSecret,
    TooLate,
}

/// One problem's means of testing, for any number of submissions.
pub struct Stress<'a> {
    problem: &'a Problem,
    pub oracle: Oracle<'a>,
    supply: InputSource,
    secrets: HiddenInputs,
    effort: SearchBudget,
    examples: Vec<OnceLock<Arc<Example>>>,
}

impl<'a> Stress<'a> {
    /// What must be added to the problem first, if anything.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        InputSource::missing_requirement(problem).or_else(|| Oracle::missing_requirement(problem))
    }

    pub fn new(
        ready: &'a PreparedProblem<'a>,
        effort: SearchBudget,
        visibility: Visibility,
    ) -> Result<Self, Abort> {
        let problem = ready.problem;
        Self::missing_requirement(problem).map_or(Ok(()), |it| Err(Abort::Fault(it)))?;
        let oracle = Oracle::new(ready)?;
        Ok(Self {
            problem,
            supply: InputSource::new(problem, &oracle)?,
            secrets: HiddenInputs::of(&oracle, visibility)?,
            oracle,
            effort,
            examples: (0..KEPT_EXAMPLES).map(|_| OnceLock::new()).collect(),
        })
    }

    pub fn hunt(
        &self,
        contender: &BuiltSubmission,
        on_event: &(dyn Fn(Event) + Sync),
    ) -> Result<SearchResult, Abort> {
        let deadline = Instant::now() + self.effort.time;
        let attempt = |index: u32| {
            if index > 0 && Instant::now() > deadline {
                return Ok(Attempt::TooLate);
            }
            let attempt = match self.example(index)? {
                Ok(example) => match self.failure(contender, example)? {
                    None => Attempt::Passed,
                    Some(it) if self.secrets.include(&it.0.input) => Attempt::FailedInSecret,
                    Some(it) => Attempt::Failed(it),
                },
                Err(obstacle) => Attempt::Skipped(obstacle),
            };
            on_event(Event::Tried);
            Ok::<_, Abort>(attempt)
        };
        let (mut hunt, mut obstacle) = (
            SearchResult {
                tried: 0,
                ran_out_of_time: false,
                failed_in_secret: false,
                found: None,
            },
            String::new(),
        );
        for first in (0..self.effort.inputs).step_by(BATCH as usize) {
            let count = BATCH.min(self.effort.inputs - first) as usize;
            let stops = |it: &_| matches!(it, Err(_) | Ok(Attempt::Failed(_) | Attempt::TooLate));
            for result in in_order(count, |index| attempt(first + index as u32), stops) {
                match result? {
                    Attempt::Passed => hunt.tried += 1,
                    Attempt::FailedInSecret => {
                        (hunt.tried, hunt.failed_in_secret) = (hunt.tried + 1, true)
                    }
                    Attempt::Skipped(why) => obstacle = why,
                    Attempt::TooLate => hunt.ran_out_of_time = true,
                    Attempt::Failed(failure) => {
                        let found = Some(self.minimise(contender, failure, on_event)?);
                        return Ok(SearchResult {
                            tried: hunt.tried + 1,
                            found,
                            ..hunt
                        });
                    }
                }
            }
            if hunt.tried == 0 {
                let source = self
                    .problem
                    .spec
                    .as_ref()
                    .unwrap_or(&self.problem.folder)
                    .display();
                return Err(Abort::Fault(format!(
                    "{source} gave no legal input: {obstacle}; mend that, or narrow the ranges in input.spec"
                )));
            }
            if hunt.ran_out_of_time {
                break;
            }
        }
        Ok(hunt)
    }

    fn input(&self, index: u32) -> Result<Result<Vec<u8>, String>, Abort> {
        self.supply
            .input(self.problem, &self.oracle, self.effort.seed, index)
    }

    fn example(&self, index: u32) -> Result<Result<Arc<Example>, String>, Abort> {
        let kept = self.examples.get(index as usize);
        if let Some(example) = kept.and_then(OnceLock::get) {
            return Ok(Ok(Arc::clone(example)));
        }
        let example = self
            .input(index)?
            .map_or_else(|it| Ok(Err(it)), |it| self.answered(it))?;
        if let (Some(kept), Ok(example)) = (kept, &example)
            && example.input.len() + example.answer.len() <= SMALL_BYTES
        {
            let _ = kept.set(Arc::clone(example));
        }
        Ok(example)
    }

    fn answered(&self, input: Vec<u8>) -> Result<Result<Arc<Example>, String>, Abort> {
        if let Some(validation_error) = self.oracle.validation_error(&input)? {
            return Ok(Err(validation_error));
        }
        let answer = self.oracle.answer(&input)?;
        Ok(Ok(Arc::new(Example { input, answer })))
    }

    fn failure(
        &self,
        contender: &BuiltSubmission,
        example: Arc<Example>,
    ) -> Result<Option<FailingInput>, Abort> {
        let report = contender.run(&example.input, &example.answer)?;
        if report.verdict == Verdict::Accepted {
            return Ok(None);
        }
        self.oracle.check_jury(&example.input, &example.answer)?;
        Ok(Some(FailingInput(example, report)))
    }

    fn minimise(
        &self,
        contender: &BuiltSubmission,
        first: FailingInput,
        on_event: &(dyn Fn(Event) + Sync),
    ) -> Result<Found, Abort> {
        let (first_bytes, way) = (first.0.input.len(), way_of(&first.1));
        on_event(Event::Shrinking { bytes: first_bytes });
        let fails = |input: &[u8]| {
            if self.secrets.include(input) {
                return Ok(None);
            }
            let failure = self
                .answered(input.to_vec())
                .and_then(|it| it.map_or(Ok(None), |it| self.failure(contender, it)));
            match failure {
                // What the problem's own programs cannot take is no counterexample.
                Err(Abort::Fault(_)) => Ok(None),
                other => Ok(other?.filter(|it| way_of(&it.1) == way)),
            }
        };
        let shrinker = Shrinker {
            fails: &|text| fails(text.as_bytes()),
            is_slow: way.0 == Verdict::TimeLimitExceeded,
            deadline: Instant::now() + self.effort.time,
            on_step: &|text| on_event(Event::Shrinking { bytes: text.len() }),
        };
        let mut best = first;
        let mut shrunk = self.shrink(&shrinker, &mut best)?;

        // No edit may lead from one failure to a smaller one that lies elsewhere.
        let (deadline, bytes) = (shrinker.deadline, best.0.input.len());
        if !shrinker.is_slow {
            let smaller = |at| {
                let input = (Instant::now() < deadline).then(|| self.small_input(at))?;
                input.filter(|it| it.len() < bytes)
            };
            let mut smaller: Vec<_> = (0..SECOND_LOOK)
                .into_par_iter()
                .filter_map(smaller)
                .collect();
            smaller.sort_by_key(Vec::len);
            let attempt = |at: usize| {
                if Instant::now() < deadline {
                    fails(&smaller[at])
                } else {
                    Ok(None)
                }
            };
            let results = in_order(smaller.len(), attempt, |it| !matches!(it, Ok(None)));
            if let Some(better) = results.into_iter().last().transpose()?.flatten() {
                best = better;
                shrunk = self.shrink(&shrinker, &mut best)?;
            }
        }
        found(best, self.effort.seed, first_bytes, shrunk)
    }

    fn small_input(&self, at: u32) -> Option<Vec<u8>> {
        let (seed, index) = match self.supply {
            InputSource::Spec(_) => (
                self.effort.seed.wrapping_add(1 + at / OPENING),
                at % OPENING,
            ),
            InputSource::Generators { .. } => (self.effort.seed, at),
        };
        self.supply
            .input(self.problem, &self.oracle, seed, index)
            .ok()?
            .ok()
    }

    fn shrink(
        &self,
        shrinker: &Shrinker<FailingInput>,
        best: &mut FailingInput,
    ) -> Result<Shrunk, Abort> {
        let Ok(text) = String::from_utf8(best.0.input.clone()) else {
            return Ok(Shrunk::Not);
        };
        match &self.supply {
            InputSource::Spec(spec) => {
                SpecInput::new(spec, text).map_or(Ok(Shrunk::Not), |it| shrinker.shrink(it, best))
            }
            InputSource::Generators { .. } if self.oracle.has_validator() => {
                shrinker.shrink(RawInput(text), best)
            }
            InputSource::Generators { .. } => Ok(Shrunk::Not),
        }
    }
}

/// Its verdict and, for a crash, the cause and the line, less what is said of the output.
fn way_of(report: &CaseReport) -> (Verdict, String) {
    let cause = report
        .reason
        .trim_start_matches("right answer, but ")
        .split("; ")
        .next();
    let cause = cause.filter(|_| report.verdict == Verdict::RuntimeError);
    (report.verdict, cause.unwrap_or_default().to_owned())
}

fn found(
    FailingInput(example, report): FailingInput,
    seed: u32,
    first_bytes: usize,
    shrunk: Shrunk,
) -> Result<Found, Abort> {
    let start = |text: &[u8], lines| excerpt::start(text, lines).map_err(anyhow::Error::from);
    let mut detail = report.detail.map(|it| *it).unwrap_or_default();
    detail.input = match example.input.len() {
        ..=SMALL_BYTES => excerpt::whole(&example.input),
        _ => Excerpt {
            truncated: true,
            ..start(&example.input, INPUT_LINES)?
        },
    };
    let mut expected = start(&example.answer, ANSWER_LINES)?;
    if let Some(diff) = &detail.diff {
        (expected, detail.output) = (diff.expected.clone(), Some(diff.output.clone()));
    }
    Ok(Found {
        input: example.input.clone(),
        answer: example.answer.clone(),
        first_bytes,
        shrunk,
        counterexample: Counterexample {
            seed,
            verdict: report.verdict,
            reason: report.reason,
            expected,
            detail,
        },
    })
}
