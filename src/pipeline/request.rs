//! The request that a caller gives the pipeline, and the progress events that it gets back.

use std::time::Instant;

use super::deadline::Deadline;
use crate::judge::CaseSelection;
use crate::model::{AttemptPolicy, Visibility};
use crate::shard::ShardSelector;
use crate::stress::SearchBudget;

/// How the submissions are to be graded.
///
/// A setting that can change a result must also be listed in `shard_settings`, in `plan.rs`.
pub struct GradeRequest {
    pub selection: CaseSelection,
    /// After this many time-outs, a submission's other cases are not run.
    pub max_timeouts: Option<u32>,
    /// The deadline changes no result. A submission that it interrupts gets no result at all.
    pub deadline: Option<Deadline>,
    pub visibility: Visibility,
    /// Whether answers come from the reference even where the problem stores them.
    pub against_reference: bool,
    pub attempt_policy: AttemptPolicy,
    /// The factor on every time limit. It is only recorded here, for shards to compare: the builder
    /// in the `JudgeContext` applies it.
    pub time_factor: f64,
    pub search_scope: SearchScope,
    pub search_budget: SearchBudget,
    /// Whether counterexamples to accepted submissions become cases. A shard never saves any.
    pub saves_cases: bool,
    /// The part of the run to grade, or `None` for all of it.
    pub shard: Option<ShardSelector>,
    /// Whether the report gets sources and statements. They are read only if an output shows them.
    pub includes_texts: bool,
    /// The moment from which the report's elapsed time counts.
    pub started: Instant,
}

/// The submissions for which a counterexample is sought.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchScope {
    Nothing,
    Failed,
    /// Failed and accepted submissions. A counterexample to an accepted one shows that the test
    /// cases miss a bug.
    All,
}

/// The progress of a run. Each [`Stage`] starts, advances and ends in turn.
pub enum GradeEvent {
    StageStarted {
        stage: Stage,
        submissions: usize,
        /// The sum of the steps that `Advanced` events will report.
        steps: u64,
    },
    Advanced {
        steps: u64,
    },
    SubmissionDone,
    StageEnded,
}

#[derive(Clone, Copy)]
pub enum Stage {
    Grading,
    Searching,
    Sanitizing,
}

/// Receives events, from any thread.
pub type EventSink<'a> = &'a (dyn Fn(GradeEvent) + Sync);
