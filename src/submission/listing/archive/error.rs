//! Separates faults in an archive from faults of the machine that unpacks it.

use std::fmt::Display;
use std::io;

use zip::result::ZipError;

use crate::sandbox::work_folder_error_message;

/// Why an archive, or one entry of it, was not unpacked.
pub enum UnpackError {
    /// The archive is damaged or exceeds a limit, which is the fault of whoever made it. The text
    /// completes a sentence that starts with the path.
    Rejected(String),
    /// The archive is a rar or the like.
    UnsupportedFormat,
    /// A temporary file could not be written, for example because the disk is full.
    WorkFolder(io::Error),
}

impl UnpackError {
    pub fn unreadable(cause: impl Display) -> Self {
        Self::Rejected(format!(
            "cannot be unpacked ({cause}); ask for a plain zip, or unpack it yourself"
        ))
    }

    /// Completes a sentence that starts with the path.
    pub fn reason(&self) -> String {
        match self {
            Self::Rejected(reason) => reason.clone(),
            Self::UnsupportedFormat => {
                "is an archive in a format other than zip, tar or tar.gz; unpack it yourself".into()
            }
            Self::WorkFolder(error) => {
                format!("was not unpacked: {}", work_folder_error_message(error))
            }
        }
    }
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> Self {
        Self::unreadable(error)
    }
}
