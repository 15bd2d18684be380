//! Why a source did not become a program, and whose fault that is.

use std::io;

/// The ways in which a build can end without a program.
#[derive(Debug, Clone)]
pub enum BuildError {
    /// The source is at fault.
    Rejected {
        /// A short phrase for the report, such as "does not compile".
        reason: String,
        /// The compiler's output, which names files as they are called in the build folder.
        message: Vec<u8>,
    },
    /// The host is at fault. The text includes the remedy.
    Fault(String),
    /// The grader was interrupted.
    Cancelled,
}

impl BuildError {
    /// Rejects a source without any output from a compiler.
    pub fn rejected(reason: impl Into<String>) -> Self {
        Self::Rejected {
            reason: reason.into(),
            message: Vec::new(),
        }
    }

    /// A failure to read or write in the grader's own work folder.
    pub(super) fn work_folder(error: io::Error) -> Self {
        Self::Fault(crate::sandbox::work_folder_error_message(&error))
    }
}
