//! Describes how one language is built and run. The recipes themselves are in `languages.toml`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::error::BuildError;
use super::syntax::Syntax;
use crate::model::{Limits, MIB};

/// One `[languages.NAME]` table, after `grader.toml` has been applied to the built-in one.
/// [`RecipeTable`](super::config_file::RecipeTable) says what each field means.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Recipe {
    pub name: String,
    /// The extensions are in lower case. A source is renamed to the first of them for building.
    pub extensions: Vec<String>,
    pub syntax: Option<Syntax>,
    /// The command is empty if there is nothing to build.
    pub build: Vec<String>,
    pub standards: Vec<String>,
    pub static_flags: Vec<String>,
    pub warning_flags: Vec<String>,
    pub lenient_flags: Vec<String>,
    pub sanitizer_flags: Vec<String>,
    pub precompile: Option<String>,
    pub run: Vec<String>,
    pub warm_start: bool,
    pub locate: Vec<String>,
    pub helpers: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub reads: Vec<String>,
    pub watch: Vec<String>,
    pub allowance: Allowance,
    pub probe: Option<String>,
    pub install: Option<String>,
    pub fallback: Option<Box<Recipe>>,
}

impl Recipe {
    /// The programs that the build and run commands start by name, in that order.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        [self.build.first(), self.run.first()]
            .into_iter()
            .flatten()
            .filter(|program| !program.contains('{'))
    }

    /// The standards to try, in order, starting with `preferred`. The list is never empty: if there
    /// is no standard to choose, it holds one empty string.
    pub(super) fn standards_to_try<'a>(&'a self, preferred: Option<&'a str>) -> Vec<&'a str> {
        let others = self
            .standards
            .iter()
            .map(String::as_str)
            .filter(|&standard| Some(standard) != preferred);
        let standards: Vec<_> = preferred.into_iter().chain(others).collect();
        let uses_standard = self.build.iter().any(|word| word.contains("{standard}"));
        if uses_standard && !standards.is_empty() {
            standards
        } else {
            vec![""]
        }
    }

    /// Whether the build makes a program, and does not only check a script's syntax.
    pub fn is_compiled(&self) -> bool {
        !self.build.is_empty() && !self.syntax.is_some_and(Syntax::is_script)
    }

    /// Whether to ask for warnings, when a problem adds `flags`. Where warnings are errors, the
    /// teacher has chosen which ones count.
    pub(super) fn asks_for_warnings(&self, flags: &[String]) -> bool {
        let mut words = self.build.iter().chain(flags);
        !self.warning_flags.is_empty() && !words.any(|word| word == "-Werror")
    }

    /// What the user can do about a toolchain that is missing or broken.
    pub fn remedy(&self) -> String {
        let configure = format!("fix [languages.{}] in grader.toml", self.name);
        match &self.install {
            Some(install) => format!("{install}, or {configure}"),
            None => configure,
        }
    }

    /// The error for a toolchain that is missing or broken because of `cause`.
    pub(super) fn toolchain_fault(&self, cause: &str) -> BuildError {
        BuildError::Fault(format!(
            "cannot use {}: {cause}; {}",
            self.name,
            self.remedy()
        ))
    }
}

/// Whether a compiler's `flag` chooses the language's standard.
pub(super) fn names_standard(flag: &str) -> bool {
    let name = flag.split('=').next().unwrap_or(flag);
    ["-std", "--std", "-ansi", "--ansi", "--edition"].contains(&name)
}

/// The time and memory that a language gets beyond a problem's limits. Each limit is multiplied by
/// its factor, and then the extra amount is added.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Allowance {
    pub time_factor: f64,
    pub time_extra_seconds: f64,
    pub memory_factor: f64,
    pub memory_extra_mib: f64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            time_factor: 1.0,
            time_extra_seconds: 0.0,
            memory_factor: 1.0,
            memory_extra_mib: 0.0,
        }
    }
}

impl Allowance {
    /// The limits that a program runs under when its problem states `limits`. `host_time_factor` is
    /// the user's `--time-factor`, which applies even to a problem that grants no allowance.
    pub fn effective_limits(
        &self,
        mut limits: Limits,
        with_allowance: bool,
        host_time_factor: f64,
    ) -> Limits {
        if with_allowance {
            let extra_time = Duration::from_secs_f64(self.time_extra_seconds);
            let extra_memory = self.memory_extra_mib * MIB as f64;
            limits.time = limits.time.mul_f64(self.time_factor) + extra_time;
            limits.memory = (limits.memory as f64 * self.memory_factor + extra_memory) as u64;
        }
        limits.time = limits.time.mul_f64(host_time_factor);
        limits
    }
}
