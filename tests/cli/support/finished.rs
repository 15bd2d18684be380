//! The output of a command that has finished, and assertions about it.

use std::process::{Command, Output};

use serde_json::Value;

const PANIC_EXIT_CODE: i32 = 101;

/// Runs `command` to its end and captures its output.
pub fn run_command(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

/// A command that has exited. The `assert_` methods return `self`, so that they can be chained.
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
        assert_ne!(finished.code, PANIC_EXIT_CODE, "{}", finished.stderr);
        finished
    }
}

impl Finished {
    /// Parses stdout as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    pub fn submissions(&self) -> Vec<Value> {
        self.json()["submissions"].as_array().unwrap().clone()
    }

    /// The first submission by `author` in the JSON report.
    pub fn submission_by(&self, author: &str) -> Value {
        let found = self
            .submissions()
            .into_iter()
            .find(|submission| submission["author"] == author);
        found.unwrap_or_else(|| panic!("nothing by {author}:\n{}", self.stderr))
    }

    /// Asserts that `author` got `verdict`, with a reason that contains `reason`.
    #[track_caller]
    pub fn assert_verdict(&self, author: &str, verdict: &str, reason: &str) -> &Self {
        let submission = self.submission_by(author);
        let has_reason = submission["reason"].as_str().unwrap().contains(reason);
        assert!(
            submission["verdict"] == verdict && has_reason,
            "wanted {verdict} with {reason:?}: {submission:#}"
        );
        self
    }

    #[track_caller]
    pub fn assert_exit(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr contains `text`.
    #[track_caller]
    pub fn assert_printed(&self, text: &str) -> &Self {
        assert!(
            self.output_contains(text),
            "wanted {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that neither stdout nor stderr contains `text`.
    #[track_caller]
    pub fn assert_not_printed(&self, text: &str) -> &Self {
        assert!(
            !self.output_contains(text),
            "found {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    fn output_contains(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

/// Removes times and memory use from a report, since they differ from run to run.
pub fn remove_measurements(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_measurements),
        Value::Object(fields) => {
            fields.retain(|name, _| {
                !name.ends_with("_ms") && !matches!(&**name, "memory_kib" | "memory_below_kib")
            });
            fields.values_mut().for_each(remove_measurements);
        }
        _ => {}
    }
}
