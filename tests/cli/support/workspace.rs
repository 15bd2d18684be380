//! A temporary workspace, and ways to run the grader in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use super::{Finished, finish};

/// `GRADER_BINARY` names a copy, for a user who cannot read the build folder.
pub fn binary() -> PathBuf {
    env::var_os("GRADER_BINARY").map_or(env!("CARGO_BIN_EXE_grader").into(), PathBuf::from)
}

pub struct Workspace {
    folder: TempDir,
}

impl Workspace {
    /// Holds the problem `sum`, with one sample and one hidden case.
    pub fn new() -> Self {
        let workspace = Self {
            folder: tempfile::tempdir().unwrap(),
        };
        workspace.case("sample/01", "1 2\n", "3\n");
        workspace.case("hidden/01", "70001 80002\n", "150003\n");
        fs::create_dir(workspace.path("tmp")).unwrap();
        workspace
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut value);
        self.write(name, value.to_string());
    }

    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        (fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))).unwrap();
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(format!("problems/sum/{name}.in"), input);
        self.write(format!("problems/sum/{name}.out"), answer);
    }

    pub fn configure(&self, toml: &str) {
        self.write("problems/sum/problem.toml", toml);
    }

    /// Hands in `source` for `sum`, as `submissions/AUTHOR/sum.EXTENSION`.
    pub fn submit(&self, author: &str, extension: &str, source: impl AsRef<[u8]>) {
        let path = Path::new("submissions").join(author).join("sum");
        self.write(path.with_extension(extension), source);
    }

    /// `program`, with the folder and environment that the grader is given.
    pub fn command_for(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("TMPDIR", self.path("tmp"));
        // A cache of its own, so that each command does its work unless it is told where to look.
        static COMMANDS: AtomicUsize = AtomicUsize::new(0);
        let cache = format!(".caches/{}", COMMANDS.fetch_add(1, Relaxed));
        command.env("XDG_CACHE_HOME", self.path(cache));
        // These tests may run under GitHub Actions, where their findings are not the workflow's.
        for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "GITHUB_ACTIONS"] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.command_for(binary());
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        finish(&mut self.command(arguments))
    }

    /// Grades with the JSON report on standard output, and the terminal's on standard error.
    pub fn grade(&self, arguments: &str) -> Finished {
        self.run(&format!("grade --json - {arguments}"))
    }
}

pub fn put(workspace: &Workspace, files: &[(&str, &str)]) {
    for (name, content) in files {
        workspace.write(format!("problems/sum/{name}"), content);
    }
}

/// Grades each `(author, source, verdict, reason)` in one run, and checks what it got.
#[track_caller]
pub fn expect_verdicts(
    workspace: &Workspace,
    extension: &str,
    table: &[(&str, String, &str, &str)],
) -> Finished {
    for (author, source, ..) in table {
        workspace.submit(author, extension, source);
    }
    let graded = workspace.grade("");
    for (author, _, verdict, reason) in table {
        graded.gave(author, verdict, reason);
    }
    graded
}
