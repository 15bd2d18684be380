//! Shows the pipeline's events as a progress bar for each stage.

use std::sync::{Mutex, PoisonError};

use crate::pipeline::{GradeEvent, Stage};
use crate::report::Progress;

/// Holds the progress bar of the stage that is under way, if there is one.
#[derive(Default)]
pub struct StageProgress {
    current: Mutex<Option<Progress>>,
}

impl StageProgress {
    pub fn show(&self, event: GradeEvent) {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        match (event, &*current) {
            (
                GradeEvent::StageStarted {
                    stage,
                    submissions,
                    steps,
                },
                _,
            ) => {
                let verb = match stage {
                    Stage::Grading => "Grading",
                    Stage::Searching => "Stressing",
                    Stage::Sanitizing => "Sanitizing",
                };
                *current = Some(Progress::start(verb, submissions, "submission", steps));
            }
            (GradeEvent::Advanced { steps }, Some(progress)) => progress.advance(steps),
            (GradeEvent::SubmissionDone, Some(progress)) => progress.item_done(),
            (GradeEvent::StageEnded, _) | (_, None) => *current = None,
        }
    }
}
