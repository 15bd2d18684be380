//! Separates faults in an archive from faults of the machine that unpacks it.

use std::io;

use zip::result::ZipError;

/// Why an archive, or one entry of it, was not unpacked.
pub enum UnpackError {
    /// The archive is damaged or exceeds a limit, which is the fault of whoever made it. The text
    /// completes a sentence that starts with the path.
    Rejected(String),
    /// A temporary file could not be written, for example because the disk is full.
    WorkFolder(io::Error),
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> Self {
        Self::Rejected(format!(
            "cannot be unpacked ({error}); ask for a plain zip, or unpack it yourself"
        ))
    }
}
