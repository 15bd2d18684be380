//! The ways in which a problem decides whether an output is right.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Limits, MIB, Source};

/// The limits of a checker or an interactor, unless the problem states its own.
pub const DEFAULT_CHECKER_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 2048 * MIB,
    output: 64 * MIB,
};

/// How a problem's outputs are judged.
///
/// A loader describes each program with a [`CheckerSpec`]. The judge maps those to programs that it
/// can run, with [`ProblemKind::try_map`].
#[derive(Debug, Clone)]
pub enum ProblemKind<Checker = CheckerSpec> {
    /// The grader itself compares the output with the answer.
    Compare,
    /// Checkers read the output. There is at least one, and all must accept.
    Checked(Vec<Checker>),
    /// The submission talks to an interactor. Any checkers then read what the interactor wrote.
    Interactive {
        interactor: Checker,
        checkers: Vec<Checker>,
    },
}

/// A checker or an interactor, as a problem describes it.
#[derive(Debug, Clone)]
pub struct CheckerSpec {
    pub source: Source,
    pub protocol: Protocol,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// With `"testlib"`, the arguments are the input, the output and the answer, and exit code 0
    /// accepts.
    Testlib,
    /// With `"kattis"`, the arguments are the input, the answer and a feedback folder, and exit
    /// code 42 accepts.
    Kattis,
    /// With `"cms"`, the arguments are the input, the answer and the output, and the checker prints
    /// a score from 0 to 1.
    Cms,
}

impl<Checker> ProblemKind<Checker> {
    /// The kind of a problem that has these programs.
    pub fn new(checkers: Vec<Checker>, interactor: Option<Checker>) -> Self {
        match interactor {
            Some(interactor) => Self::Interactive {
                interactor,
                checkers,
            },
            None if checkers.is_empty() => Self::Compare,
            None => Self::Checked(checkers),
        }
    }

    pub fn uses_builtin_comparison(&self) -> bool {
        matches!(self, Self::Compare)
    }

    /// Whether a case needs an answer. An interactor needs none, unless a checker compares what the
    /// interactor wrote.
    pub fn uses_answers(&self) -> bool {
        self.interactor().is_none() || !self.checkers().is_empty()
    }

    pub fn checkers(&self) -> &[Checker] {
        match self {
            Self::Compare => &[],
            Self::Checked(checkers) | Self::Interactive { checkers, .. } => checkers,
        }
    }

    pub fn interactor(&self) -> Option<&Checker> {
        match self {
            Self::Compare | Self::Checked(_) => None,
            Self::Interactive { interactor, .. } => Some(interactor),
        }
    }

    /// The checkers, and then the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &Checker> {
        self.checkers().iter().chain(self.interactor())
    }

    /// The same kind with each program converted. `convert` is also given the program's role,
    /// which is "checker" or "interactor".
    pub fn try_map<'a, Converted, Error>(
        &'a self,
        convert: impl Fn(&'a Checker, &'static str) -> Result<Converted, Error>,
    ) -> Result<ProblemKind<Converted>, Error> {
        let checkers = self.checkers().iter();
        let checkers = checkers.map(|checker| convert(checker, "checker"));
        let checkers = checkers.collect::<Result<_, _>>()?;
        let interactor = self.interactor();
        let interactor = interactor.map(|interactor| convert(interactor, "interactor"));
        Ok(ProblemKind::new(checkers, interactor.transpose()?))
    }
}
