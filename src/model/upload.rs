//! What a course platform's file names say about an upload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Canvas,
    Blackboard,
}

/// The upload to a course platform that a file was part of.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct UploadRecord {
    /// The course platform that the download came from.
    pub platform: Platform,
    /// The time on the platform's clock, such as `2026-03-01T10:00:00`. Only Blackboard gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// Canvas's number for one of the upload's files, which the name of a feedback file must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attachment: Option<u64>,
}
