//! Why work on a problem stops short: a fault that is not a submission's, or an interrupt.

use std::{fmt, io};

use crate::language::BuildError;
use crate::model::{Case, Problem};

#[derive(Debug, Clone)]
pub enum Abort {
    Fault(String),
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
        Self::Fault(crate::sandbox::work_folder_fault(&error))
    }

    pub(super) fn no_answer(problem: &Problem, case: &Case) -> Self {
        let (input, answer) = (case.input.display(), case.answer.display());
        let or = format!(
            ", or a reference such as {}/reference.rs",
            problem.folder.display()
        );
        Self::Fault(format!(
            "{input} has no answer; add {answer}{}",
            if problem.is_native { &or } else { "" }
        ))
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
