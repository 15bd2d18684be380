//! A scratch workspace with the one problem `sum`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use crate::measure::{succeed, time_of};

/// A workspace in a temporary folder.
pub struct Course {
    folder: TempDir,
    /// Each case's input file. Its answer is the `.out` file beside it.
    pub inputs: Vec<PathBuf>,
    /// Each submission's file, in the order of submission.
    pub sources: Vec<PathBuf>,
}

impl Course {
    /// Creates `case_count` hidden cases. `make_case` returns the input and the answer for a case
    /// number.
    pub fn new(case_count: usize, make_case: impl Fn(usize) -> (String, String)) -> Result<Self> {
        let mut course = Self {
            folder: tempfile::tempdir()?,
            inputs: Vec::new(),
            sources: Vec::new(),
        };
        for number in 0..case_count {
            let (input, answer) = make_case(number);
            course.write(format!("problems/sum/hidden/{number}.out"), answer)?;
            let path = course.write(format!("problems/sum/hidden/{number}.in"), input)?;
            course.inputs.push(path);
        }
        Ok(course)
    }

    /// Creates cases that each ask for the sum of two numbers.
    pub fn of_sums(case_count: usize) -> Result<Self> {
        Self::new(case_count, |number| {
            (format!("{number} 1\n"), format!("{}\n", number + 1))
        })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(&path, content)?;
        Ok(path)
    }

    /// Writes `source` as `file` in the folder of a new author.
    pub fn submit(&mut self, file: &str, source: impl AsRef<[u8]>) -> Result<()> {
        let path = self.write(
            format!("submissions/s{}/{file}", self.sources.len()),
            source,
        )?;
        self.sources.push(path);
        Ok(())
    }

    /// Compiles a C source to a static executable, submits that, and returns its path.
    pub fn submit_built(&mut self, source: &str) -> Result<PathBuf> {
        let source = self.write("source.c", source)?;
        let program = self.path("program");
        succeed(
            Command::new("cc")
                .args(["-O2", "-static", "-o"])
                .args([&program, &source]),
        )?;
        self.submit("sum", fs::read(&program)?)?;
        Ok(program)
    }

    /// A `grade` command, which succeeds only if every case of every submission is AC.
    pub fn grader(&self, jobs: usize) -> Command {
        let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
        grader.current_dir(self.path(""));
        grader.args(["grade", "--cache-dir", "cache", "--jobs", &jobs.to_string()]);
        grader
    }

    /// Empties the cache and returns a `grade` command.
    pub fn cold_grader(&self, jobs: usize) -> Result<Command> {
        if self.path("cache").exists() {
            fs::remove_dir_all(self.path("cache"))?;
        }
        Ok(self.grader(jobs))
    }

    /// Times grading with an empty cache.
    pub fn grade_cold(&self, jobs: usize) -> Result<Duration> {
        time_of(&mut self.cold_grader(jobs)?)
    }
}
