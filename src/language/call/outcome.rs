//! Reads the file in which a harness says what came of a call.
//!
//! The file holds the returned value as a literal, or `!`, a keyword and any names. The submission
//! runs in the harness's process and can write the file too, so its content is never trusted.

use std::io::{self, Read};

use crate::check::value::MAX_BYTES;

/// What came of a call.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The text of the value. It is not a valid literal if the value cannot be compared.
    Returned(String),
    /// The names of the exception's class and of its base classes.
    Raised(Vec<String>),
    /// The call uses this name, which is not defined.
    Missing(String),
    /// The function ended the program.
    Exited,
    /// A promise was still pending when nothing was left to run.
    Unsettled,
    ExitedOnLoad,
    ReadInputOnLoad,
    FailedOnLoad,
    /// The call is not an expression in the submission's language.
    BadCall,
    /// The problem's set-up code raised an exception.
    BadSetup,
    /// The program ended without writing the file, or wrote something else to it.
    Unknown,
}

impl Outcome {
    pub fn read(file: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.take(MAX_BYTES as u64 + 2).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.strip_suffix('\n').unwrap_or(&text);
        let Some(report) = text.strip_prefix('!') else {
            return Ok(Self::Returned(text.into()));
        };
        let (keyword, names) = report.split_once(' ').unwrap_or((report, ""));
        Ok(match keyword {
            "raised" => Self::Raised(names.split(' ').take(32).map(String::from).collect()),
            "missing" => Self::Missing(names.into()),
            "exited" => Self::Exited,
            "unsettled" => Self::Unsettled,
            "exited-on-load" => Self::ExitedOnLoad,
            "read-on-load" => Self::ReadInputOnLoad,
            "failed-on-load" => Self::FailedOnLoad,
            "bad-call" => Self::BadCall,
            "bad-setup" => Self::BadSetup,
            _ => Self::Unknown,
        })
    }
}
