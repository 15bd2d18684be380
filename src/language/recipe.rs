//! How one language is built and run.

use std::collections::BTreeMap;
use std::time::Duration;

use super::error::BuildError;
use super::syntax::Syntax;
use crate::model::{Limits, MIB};

#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub name: String,
    /// In lower case. The first is the one that the source is given for building.
    pub extensions: Vec<String>,
    /// With none, every file is a program by itself.
    pub syntax: Option<Syntax>,
    /// Empty if there is nothing to build.
    pub build: Vec<String>,
    /// What `{standard}` stands for, tried in turn until one builds.
    pub standards: Vec<String>,
    /// Added to `build` where they work, since a static program starts faster.
    pub static_flags: Vec<String>,
    /// A header that is worth compiling once for all the sources that start with it.
    pub precompile: Option<String>,
    pub run: Vec<String>,
    /// Arguments on which a tool prints its real path or its installation, to get past shims.
    pub locate: Vec<String>,
    /// Other programs that the tools start.
    pub helpers: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Patterns of paths that the tools need beside their installations.
    pub reads: Vec<String>,
    /// More parts of the toolchain: patterns of paths, or options on which the first tool prints one.
    pub watch: Vec<String>,
    pub allowance: Allowance,
    /// A correct source that prints `ok`. If even this does not build, the toolchain is at fault.
    pub probe: Option<String>,
    pub install: Option<String>,
}

impl Recipe {
    /// The programs that the commands start by name.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let firsts = [self.build.first(), self.run.first()].into_iter().flatten();
        firsts.filter(|word| !word.contains('{'))
    }

    /// Never empty.
    pub(super) fn standards_for<'a>(&'a self, asked_for: Option<&'a str>) -> Vec<&'a str> {
        let matters = self.build.iter().any(|word| word.contains("{standard}"));
        let usual = self
            .standards
            .iter()
            .map(String::as_str)
            .filter(|it| Some(*it) != asked_for);
        let all: Vec<_> = asked_for.into_iter().chain(usual).collect();
        if matters && !all.is_empty() {
            all
        } else {
            vec![""]
        }
    }

    /// For a toolchain that is missing or broken.
    pub fn remedy(&self) -> String {
        let install = (self.install.as_ref()).map_or(String::new(), |it| format!("{it}, or "));
        format!("{install}mend [languages.{}] in grader.toml", self.name)
    }

    pub(super) fn unusable(&self, cause: &str) -> BuildError {
        let (name, remedy) = (&self.name, self.remedy());
        BuildError::Fault(format!("cannot use {name}: {cause}; {remedy}"))
    }
}

/// What a language gets beyond a problem's limits.
#[derive(Debug, Clone, Copy)]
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
    /// `machine` is the factor for time that the user gave.
    pub fn on(&self, limits: Limits, is_granted: bool, machine: f64) -> Limits {
        let mut limits = if is_granted {
            self.applied_to(limits)
        } else {
            limits
        };
        limits.time = limits.time.mul_f64(machine);
        limits
    }

    fn applied_to(&self, limits: Limits) -> Limits {
        let extra_time = Duration::from_secs_f64(self.time_extra_seconds);
        let memory = limits.memory as f64 * self.memory_factor + self.memory_extra_mib * MIB as f64;
        Limits {
            time: limits.time.mul_f64(self.time_factor) + extra_time,
            memory: memory as u64,
            output: limits.output,
        }
    }
}
