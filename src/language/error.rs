//! Why a source did not become a program, and whose fault that is.

use std::io;

#[derive(Debug, Clone)]
pub enum BuildError {
    /// The source is at fault.
    Rejected {
        reason: String,
        /// The compiler's, with the file names of the build folder.
        message: Vec<u8>,
    },
    /// The host is at fault. The text has the remedy.
    Fault(String),
    Cancelled,
}

impl BuildError {
    pub fn rejected(reason: impl Into<String>) -> Self {
        Self::Rejected {
            reason: reason.into(),
            message: Vec::new(),
        }
    }

    pub(super) fn work_folder(error: io::Error) -> Self {
        Self::Fault(crate::sandbox::work_folder_fault(&error))
    }
}
