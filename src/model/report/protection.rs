//! How the programs of a run were confined.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the programs of a run were confined.
#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Protection {
    /// Whether programs were confined, and did not only run under limits.
    pub confined: bool,
    /// The sandbox's back end. A report of version 0.1 does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backend: Option<BackendKind>,
    /// The version of Landlock that was used, or null if none was.
    pub landlock: Option<u32>,
    /// Whether a seccomp filter restricted the programs' system calls.
    pub seccomp: bool,
}

/// The sandbox's back ends, from the weakest to the strongest.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum BackendKind {
    Portable,
    Unconfined,
    UserId,
    Namespaces,
    Landlock,
}

impl Protection {
    pub fn of(backend: BackendKind, landlock: Option<u32>) -> Self {
        let confined = backend > BackendKind::Unconfined;
        Self {
            confined,
            backend: Some(backend),
            landlock,
            seccomp: confined,
        }
    }

    /// The protection of a run that was spread over two machines. It is that of the weaker machine.
    pub fn weaker(self, other: Self) -> Self {
        Self {
            confined: self.confined && other.confined,
            backend: self.backend.min(other.backend),
            landlock: self.landlock.min(other.landlock),
            seccomp: self.seccomp && other.seccomp,
        }
    }
}

impl BackendKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Unconfined => "unconfined",
            Self::UserId => "user-id",
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
        }
    }
}
