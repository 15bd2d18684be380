//! A scratch workspace with the one problem `sum`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use crate::measure::{succeed, time_of};

pub struct Course {
    folder: TempDir,
    /// Each has its `.out` beside it.
    pub inputs: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
}

impl Course {
    /// `case` gives an input and its answer.
    pub fn new(cases: usize, case: impl Fn(usize) -> (String, String)) -> Result<Self> {
        let mut course = Self {
            folder: tempfile::tempdir()?,
            inputs: Vec::new(),
            sources: Vec::new(),
        };
        for number in 0..cases {
            let (input, answer) = case(number);
            course.write(format!("problems/sum/hidden/{number}.out"), answer)?;
            let path = course.write(format!("problems/sum/hidden/{number}.in"), input)?;
            course.inputs.push(path);
        }
        Ok(course)
    }

    pub fn of_sums(cases: usize) -> Result<Self> {
        Self::new(cases, |number| {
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

    /// As `file` in the folder of a new author.
    pub fn submit(&mut self, file: &str, source: impl AsRef<[u8]>) -> Result<()> {
        let path = self.write(
            format!("submissions/s{}/{file}", self.sources.len()),
            source,
        )?;
        self.sources.push(path);
        Ok(())
    }

    /// Hands in a C source as a static executable, and returns that.
    pub fn submit_built(&mut self, source: &str) -> Result<PathBuf> {
        let (source, program) = (self.write("source.c", source)?, self.path("program"));
        succeed(
            Command::new("cc")
                .args(["-O2", "-static", "-o"])
                .args([&program, &source]),
        )?;
        self.submit("sum", fs::read(&program)?)?;
        Ok(program)
    }

    /// It succeeds only if every case of every submission is AC.
    pub fn grader(&self, jobs: usize) -> Command {
        let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
        grader.current_dir(self.path(""));
        grader.args(["grade", "--cache-dir", "cache", "--jobs", &jobs.to_string()]);
        grader
    }

    /// The same, with nothing in its cache.
    pub fn cold_grader(&self, jobs: usize) -> Result<Command> {
        if self.path("cache").exists() {
            fs::remove_dir_all(self.path("cache"))?;
        }
        Ok(self.grader(jobs))
    }

    pub fn grade_cold(&self, jobs: usize) -> Result<Duration> {
        time_of(&mut self.cold_grader(jobs)?)
    }
}
