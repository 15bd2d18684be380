//! The verdicts and their names.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PresentationError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RuntimeError,
    CompileError,
    /// A fault of the grader, the host or the problem, and never of the author.
    JudgeError,
}

impl Verdict {
    /// The verdicts that a submission can earn by itself.
    pub const EARNABLE: [Self; 8] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::PresentationError,
        Self::TimeLimitExceeded,
        Self::MemoryLimitExceeded,
        Self::OutputLimitExceeded,
        Self::RuntimeError,
        Self::CompileError,
    ];

    /// The verdicts of a program that is run and fails.
    pub const FAILURES: [Self; 6] = [
        Self::WrongAnswer,
        Self::PresentationError,
        Self::TimeLimitExceeded,
        Self::MemoryLimitExceeded,
        Self::OutputLimitExceeded,
        Self::RuntimeError,
    ];

    fn all() -> impl Iterator<Item = Self> {
        Self::EARNABLE.into_iter().chain([Self::JudgeError])
    }

    /// Lists verdicts as in "WA or PE", naming each once.
    pub fn join_codes(verdicts: &[Self]) -> String {
        let mut codes = Vec::new();
        for verdict in verdicts {
            if !codes.contains(&verdict.code()) {
                codes.push(verdict.code());
            }
        }
        codes.join(" or ")
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::PresentationError => "PE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.code())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Verdict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        Self::all()
            .find(|verdict| verdict.code() == code)
            .ok_or_else(|| serde::de::Error::custom("unknown verdict"))
    }
}

impl JsonSchema for Verdict {
    fn schema_name() -> Cow<'static, str> {
        "Verdict".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "The code of a verdict. JE is a fault of the grader, the machine or the problem, and never of the author.",
            "type": "string",
            "enum": Vec::from_iter(Self::all().map(Self::code)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{self, *};

    #[test]
    fn a_list_names_each_verdict_once() {
        let verdicts = [
            WrongAnswer,
            OutputLimitExceeded,
            RuntimeError,
            OutputLimitExceeded,
        ];
        assert_eq!(Verdict::join_codes(&verdicts), "WA or OLE or RE");
    }
}
