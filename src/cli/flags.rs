//! The groups of flags that several commands share. A doc comment on a flag is its help text.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};

use self::heading::{RUNNING, SEARCH, TIMEOUTS};
use super::console;
use crate::pipeline::{Deadline, Workspace};
use crate::stress::SearchBudget;

/// The headings under which `--help` groups flags. A command's most common flags have none.
pub mod heading {
    pub const FINDING: &str = "Finding submissions";
    pub const REPORTS: &str = "Reports (give `-` as FILE to write to standard output)";
    pub const MARKS: &str = "Marks";
    pub const SEARCH: &str = "Searching for failing inputs";
    pub const TIMEOUTS: &str = "Programs that never end";
    pub const RUNNING: &str = "Running";
}

// The flags of every command that runs a workspace's programs.
#[derive(Args)]
pub struct CommonFlags {
    #[command(flatten)]
    pub workspace: WorkspaceFlag,

    /// Exit with 0 instead of 1 when a submission or a check fails. Errors still exit with 2
    #[arg(long)]
    pub exit_zero: bool,

    #[command(flatten)]
    pub running: RunFlags,
}

#[derive(Args)]
pub struct WorkspaceFlag {
    /// Use the problems in this folder [default: the nearest `problems` folder, here or above]
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
}

impl WorkspaceFlag {
    pub fn open(&self) -> Result<Workspace> {
        let workspace = Workspace::open(self.problems.as_deref())?;
        for warning in workspace.misnamed_settings() {
            console::warning(&warning);
        }
        Ok(workspace)
    }

    /// Prints no warnings, because the search for submissions reports them.
    pub fn open_for_submissions(&self, paths: &[PathBuf]) -> Result<Workspace> {
        Workspace::open_for_submissions(self.problems.as_deref(), paths)
    }
}

#[derive(Args)]
pub struct RunFlags {
    /// Run this many programs at once [default: as many as the cores and the memory allow]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = RUNNING)]
    pub jobs: Option<u16>,

    /// Multiply every time limit by X, for a slow or a fast machine
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_time_factor, help_heading = RUNNING)]
    pub time_factor: f64,

    #[command(flatten)]
    pub cache: CacheFlag,

    /// Compile and run everything again, and save nothing in the cache
    #[arg(long, help_heading = RUNNING)]
    pub no_cache: bool,

    /// Run programs under limits but without the sandbox. Use this only for code that you trust
    #[arg(long, help_heading = RUNNING)]
    pub no_sandbox: bool,
}

impl RunFlags {
    /// The flags for trying each language's tiny test program, which must not come from the cache.
    pub fn for_probes(no_sandbox: bool) -> Self {
        Self {
            jobs: None,
            time_factor: 1.0,
            cache: CacheFlag::default(),
            no_cache: true,
            no_sandbox,
        }
    }
}

fn parse_time_factor(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(factor) if (0.01..=100.0).contains(&factor) => Ok(factor),
        _ => Err("expected a number from 0.01 to 100"),
    }
}

#[derive(Args, Default)]
pub struct CacheFlag {
    /// Keep the cache in this folder [default: $XDG_CACHE_HOME/grader, or ~/.cache/grader]
    #[arg(long, value_name = "DIR", help_heading = RUNNING)]
    cache_dir: Option<PathBuf>,
}

impl CacheFlag {
    /// The cache's folder, or `None` if none was given and the user has no home folder.
    pub fn folder(&self) -> Option<PathBuf> {
        if self.cache_dir.is_some() {
            return self.cache_dir.clone();
        }
        // The XDG specification says that a relative path is to be ignored.
        let user_cache = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
            .or_else(|| Some(home_folder()?.join(".cache")))?;
        Some(user_cache.join("grader"))
    }
}

fn home_folder() -> Option<PathBuf> {
    let is_set = env::var_os("HOME").is_some_and(|home| !home.is_empty());
    // Without HOME, the C library looks the user up, and may load this machine's modules to do so.
    // They can crash a static binary, whose C library is of another version.
    (is_set || !cfg!(target_feature = "crt-static")).then(env::home_dir)?
}

// The flags that bound the time of `grade` and `course`.
#[derive(Args)]
pub struct TimeoutFlags {
    /// Stop a submission after it times out N times. Its remaining test cases score 0
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = TIMEOUTS)]
    pub max_timeouts: Option<u32>,

    /// Stop within this time, and report what was finished. A second run continues from the cache
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..), help_heading = TIMEOUTS)]
    deadline: Option<u32>,
}

impl TimeoutFlags {
    pub fn deadline_from_now(&self) -> Option<Deadline> {
        self.deadline.map(Deadline::from_now)
    }
}

// The flags of the search for counterexamples, in `stress` and in `grade`.
#[derive(Args, Default)]
pub struct SearchFlags {
    /// Generate inputs from this seed. Another seed gives other inputs [default: 1]
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    seed: Option<u32>,

    /// Try at most N inputs [default: 10000 in `stress`, 2000 in `grade`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000), help_heading = SEARCH)]
    inputs: Option<u32>,

    /// Spend at most N seconds on each step, such as trying inputs or shrinking one [default: 60 in `stress`, 10 in `grade`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000), help_heading = SEARCH)]
    seconds: Option<u64>,
}

impl SearchFlags {
    pub fn any_given(&self) -> bool {
        self.seed.is_some() || self.inputs.is_some() || self.seconds.is_some()
    }

    /// The budget of each submission in `grade`, which may have a whole class to search.
    pub fn budget_for_grade(&self) -> SearchBudget {
        self.budget(2_000, 10)
    }

    pub fn budget_for_stress(&self) -> SearchBudget {
        self.budget(10_000, 60)
    }

    fn budget(&self, default_inputs: u32, default_seconds: u64) -> SearchBudget {
        SearchBudget {
            seed: self.seed.unwrap_or(1),
            inputs: self.inputs.unwrap_or(default_inputs),
            time: Duration::from_secs(self.seconds.unwrap_or(default_seconds)),
        }
    }
}
