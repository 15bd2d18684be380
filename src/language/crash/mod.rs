//! Says in a learner's words why a program crashed.
//!
//! A program chooses what it writes to standard error, and could write a hidden input there. A
//! cause is therefore made only of fixed phrases from `messages.rs` and `refusals.rs`, an exit code
//! or signal, and a line number that exists in the source.

mod messages;
mod refusals;
mod trace;

use std::fmt;

use crate::language::build::SourceInfo;
use crate::model::SourceLine;
use crate::sandbox::Measurement;

use messages::signal_meaning;
use refusals::Refused;
pub use trace::{Trace, mentions_uncaught_error, prints_stack_traces, reports_uncaught_error};

/// Why a program crashed. Two runs that crashed in the same way have equal causes.
#[derive(Debug, Clone, PartialEq)]
pub enum CrashCause {
    /// The runtime reported one of the known errors.
    Reported {
        meaning: &'static str,
        location: Option<SourceLine>,
    },
    /// The runtime reported an error that the sandbox caused.
    Refused {
        refused: Refused,
        location: Option<SourceLine>,
    },
    /// The crash does not explain itself, and the sandbox had refused something before it.
    AfterRefusal {
        cause: Box<CrashCause>,
        refused: Refused,
    },
    ExitCode(i32),
    Signal(i32),
}

impl CrashCause {
    /// The cause in the same words for every program that has it. A bare signal or exit code says
    /// too little to count as a cause.
    pub fn without_location(&self) -> Option<String> {
        match self {
            Self::Reported { meaning, .. } => Some((*meaning).to_owned()),
            Self::Refused { refused, .. } | Self::AfterRefusal { refused, .. } => {
                Some(refused.to_string())
            }
            Self::ExitCode(_) | Self::Signal(_) => None,
        }
    }
}

/// What the sandbox refused during a run, whether or not the program crashed.
pub fn refusal_during(source_info: &SourceInfo, measured: &Measurement) -> Option<Refused> {
    refusals::noticed(measured.refusal, &source_info.files).map(Refused::Known)
}

impl fmt::Display for CrashCause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reported { meaning, location } => match location {
                Some(location) => write!(formatter, "{meaning} at {location}"),
                None => formatter.write_str(meaning),
            },
            Self::Refused { refused, location } => match location {
                Some(location) => write!(formatter, "{refused} at {location}"),
                None => write!(formatter, "{refused}"),
            },
            Self::AfterRefusal { cause, refused } => write!(formatter, "{cause}, after {refused}"),
            Self::ExitCode(code) => write!(formatter, "exit code {code}"),
            Self::Signal(signal) => match signal_meaning(*signal) {
                Some(meaning) => formatter.write_str(meaning),
                None => write!(formatter, "ended by signal {signal}"),
            },
        }
    }
}
