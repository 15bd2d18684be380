//! The one rule for which test data may be recorded in a result.
//!
//! Data that is never recorded cannot reach a report, the cache or a message by mistake. What each
//! reader sees of a recorded result is decided in `report/redact.rs`.

use super::Case;

/// The cases whose input, output and checker messages may be recorded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Visibility {
    SamplesOnly,
    /// Hidden cases too, as `--reveal` asks.
    All,
}

impl Visibility {
    pub fn from_reveal_flag(reveal: bool) -> Self {
        if reveal { Self::All } else { Self::SamplesOnly }
    }

    pub fn shows(self, case: &Case) -> bool {
        self == Self::All || !case.hidden
    }
}
