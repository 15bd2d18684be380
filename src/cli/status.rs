//! How a command ended, and the exit code for that.

/// How a command ended. The variants are ordered from best to worst, so `max` combines two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommandStatus {
    AsExpected,
    /// The job was done, and found something wrong.
    Findings,
    /// The job could not be done in full.
    Incomplete,
    Interrupted {
        signal: u8,
    },
}

impl CommandStatus {
    pub fn of(is_complete: bool, is_as_expected: bool) -> Self {
        match (is_complete, is_as_expected) {
            (false, _) => Self::Incomplete,
            (true, false) => Self::Findings,
            (true, true) => Self::AsExpected,
        }
    }

    /// With `exit_zero`, which is the `--exit-zero` flag, findings do not count as a failure.
    pub fn exit_code(self, exit_zero: bool) -> u8 {
        match self {
            Self::AsExpected => 0,
            Self::Findings => u8::from(!exit_zero),
            Self::Incomplete => 2,
            Self::Interrupted { signal } => 128 + signal,
        }
    }
}
