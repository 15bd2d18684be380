//! Skips the runs of a submission that are unlikely to fail.
//!
//! Where a fault is rare, an edit that changes the reference's answer nearly always loses the
//! failure as well. The submission is often much slower than the reference, so once edits stop
//! working, it is run only on the edits that keep the answer. Where every value counts toward the
//! answer, as in a sum, no edit keeps the answer, and the filter is soon dropped.

/// The filter starts after this many tries in a row that pass.
const PASSES_TO_START: usize = 16;
/// It is dropped after this many edits in a row that change the answer.
const CHANGES_TO_DROP: usize = 96;

/// What came of trying an input.
pub enum Attempt<Failure> {
    Failed(Failure),
    Passed,
    /// The submission was not run, because the filter is on and the answer has changed.
    AnswerChanged,
}

pub(super) enum AnswerFilter {
    Waiting { passes: usize },
    On { changes: usize },
    Dropped,
}

impl AnswerFilter {
    pub fn new() -> Self {
        Self::Waiting { passes: 0 }
    }

    pub fn is_on(&self) -> bool {
        matches!(self, Self::On { .. })
    }

    pub fn record<Failure>(&mut self, attempt: &Attempt<Failure>) {
        *self = match (&*self, attempt) {
            (Self::Dropped, _) => Self::Dropped,
            (Self::Waiting { passes }, Attempt::Passed) if passes + 1 < PASSES_TO_START => {
                Self::Waiting { passes: passes + 1 }
            }
            (Self::Waiting { .. }, Attempt::Failed(_)) => Self::new(),
            (Self::On { changes }, Attempt::AnswerChanged) if changes + 1 < CHANGES_TO_DROP => {
                Self::On {
                    changes: changes + 1,
                }
            }
            (Self::On { .. }, Attempt::AnswerChanged) => Self::Dropped,
            _ => Self::On { changes: 0 },
        };
    }
}
