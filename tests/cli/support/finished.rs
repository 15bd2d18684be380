//! The output of a command that has finished, and assertions about it.

use std::process::{Command, Output};

use serde_json::Value;

pub fn finish(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let finished = Self {
            code: output.status.code().expect("the grader died of a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert_ne!(finished.code, 101, "{}", finished.stderr);
        finished
    }
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    pub fn submissions(&self) -> Vec<Value> {
        self.json()["submissions"].as_array().unwrap().clone()
    }

    pub fn by(&self, author: &str) -> Value {
        let found = self
            .submissions()
            .into_iter()
            .find(|it| it["author"] == author);
        found.unwrap_or_else(|| panic!("nothing by {author}:\n{}", self.stderr))
    }

    /// The author got `verdict`, for a reason that holds `reason`.
    #[track_caller]
    pub fn gave(&self, author: &str, verdict: &str, reason: &str) -> &Self {
        let submission = self.by(author);
        let has_reason = submission["reason"].as_str().unwrap().contains(reason);
        assert!(
            submission["verdict"] == verdict && has_reason,
            "wanted {verdict} with {reason:?}: {submission:#}"
        );
        self
    }

    #[track_caller]
    pub fn exited(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn said(&self, text: &str) -> &Self {
        assert!(
            self.mentions(text),
            "wanted {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_said(&self, text: &str) -> &Self {
        assert!(
            !self.mentions(text),
            "found {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

/// Removes what differs from run to run.
pub fn without_measurements(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(without_measurements),
        Value::Object(fields) => {
            fields.retain(|name, _| !name.ends_with("_ms") && name != "memory_kib");
            fields.values_mut().for_each(without_measurements);
        }
        _ => {}
    }
}
