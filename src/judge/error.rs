//! The error that stops the work on a problem.

use std::{fmt, io};

use crate::language::BuildError;
use crate::model::{Case, Problem};

/// Why the work on a problem stopped. A submission is never the cause.
#[derive(Debug, Clone)]
pub enum Abort {
    /// The problem, the host or the grader is at fault. The text gives the cause and the remedy.
    Fault(String),
    /// The user interrupted the command.
    Cancelled,
}

impl Abort {
    pub fn no_reference(problem: &Problem) -> Self {
        let folder = problem.folder.display();
        Self::Fault(format!(
            "{folder} has no reference in a known language; add one, such as {folder}/reference.rs"
        ))
    }

    pub(super) fn work_folder(error: io::Error) -> Self {
        Self::Fault(crate::sandbox::work_folder_error_message(&error))
    }

    pub(super) fn no_answer(problem: &Problem, case: &Case) -> Self {
        let input = case.input.display();
        let answer = case.answer.display();
        let folder = problem.folder.display();
        let mut message = format!("{input} has no answer; add {answer}");
        if problem.is_native {
            message += &format!(", or a reference such as {folder}/reference.rs");
        }
        Self::Fault(message)
    }
}

impl From<anyhow::Error> for Abort {
    fn from(error: anyhow::Error) -> Self {
        Self::Fault(format!("{error:#}"))
    }
}

impl fmt::Display for Abort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fault(reason) => formatter.write_str(reason),
            Self::Cancelled => formatter.write_str("interrupted"),
        }
    }
}

impl From<Abort> for BuildError {
    fn from(abort: Abort) -> Self {
        match abort {
            Abort::Fault(reason) => Self::Fault(reason),
            Abort::Cancelled => Self::Cancelled,
        }
    }
}
