//! A temporary workspace, and ways to run the grader in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use super::{Finished, run_command};

/// The grader under test. `GRADER_BINARY` names a copy, for a user who cannot read the build
/// folder.
pub fn binary() -> PathBuf {
    env::var_os("GRADER_BINARY").map_or(env!("CARGO_BIN_EXE_grader").into(), PathBuf::from)
}

/// The folders of the PATH, with those of version managers last. Starting a tool through a manager's
/// shim would take most of a short test's time.
pub fn tool_folders() -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
    folders.sort_by_key(|folder| folder.ends_with("shims"));
    folders
}

/// A temporary folder to run the grader in. Its methods take paths relative to that folder.
pub struct Workspace {
    folder: TempDir,
}

impl Workspace {
    /// Creates a workspace with the problem `sum`, which has one sample and one hidden case.
    pub fn new() -> Self {
        let workspace = Self {
            folder: tempfile::tempdir().unwrap(),
        };
        workspace.write_case("sample/01", "1 2\n", "3\n");
        workspace.write_case("hidden/01", "70001 80002\n", "150003\n");
        fs::create_dir(workspace.path("tmp")).unwrap();
        workspace
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, creating its parent folders.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Saves a file as editors do, by writing under another name and then renaming.
    pub fn save(&self, name: impl AsRef<Path>, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::rename(self.write(".saving", text).path(".saving"), path).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut value);
        self.write(name, value.to_string());
    }

    /// Removes a file, or a folder with its contents.
    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        if fs::remove_file(&path).is_err() {
            fs::remove_dir_all(&path).unwrap();
        }
    }

    /// Adds a case to `sum`, or replaces one. `name` includes the folder, as in `hidden/02`.
    pub fn write_case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(format!("problems/sum/{name}.in"), input);
        self.write(format!("problems/sum/{name}.out"), answer);
    }

    /// Replaces the `problem.toml` of `sum`.
    pub fn configure(&self, toml: &str) {
        self.write("problems/sum/problem.toml", toml);
    }

    /// Writes each `(name, content)` into the folder of `sum`.
    pub fn write_problem_files(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            self.write(format!("problems/sum/{name}"), content);
        }
    }

    /// Writes `source` as `submissions/AUTHOR/sum.EXTENSION`. The extension may be empty.
    pub fn submit(&self, author: &str, extension: &str, source: impl AsRef<[u8]>) {
        let path = Path::new("submissions").join(author).join("sum");
        self.write(path.with_extension(extension), source);
    }

    /// A command for `program`, with the working folder and environment that the grader gets.
    pub fn command_for(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("PATH", env::join_paths(tool_folders()).unwrap())
            .env("TMPDIR", self.path("tmp"));
        // Each command gets an empty cache, so nothing is reused unless a test passes --cache-dir.
        static COMMAND_COUNT: AtomicUsize = AtomicUsize::new(0);
        let cache = format!(".caches/{}", COMMAND_COUNT.fetch_add(1, Relaxed));
        command.env("XDG_CACHE_HOME", self.path(cache));
        // The host must not decide on colour. Under GitHub Actions, the failures that these tests
        // provoke must not become annotations of the real workflow.
        for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "GITHUB_ACTIONS"] {
            command.env_remove(name);
        }
        command
    }

    /// A command for the grader. `arguments` is split at white space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.command_for(binary());
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        run_command(&mut self.command(arguments))
    }

    /// Runs `grade`, with the JSON report on stdout and the terminal report on stderr.
    pub fn grade(&self, arguments: &str) -> Finished {
        self.run(&format!("grade --json - {arguments}"))
    }
}

/// Submits each `(author, source, verdict, reason)` of `table`, grades them in one run, and asserts
/// each verdict and reason.
#[track_caller]
pub fn assert_verdicts(
    workspace: &Workspace,
    extension: &str,
    table: &[(&str, String, &str, &str)],
) -> Finished {
    for (author, source, ..) in table {
        workspace.submit(author, extension, source);
    }
    let graded = workspace.grade("");
    for (author, _, verdict, reason) in table {
        graded.assert_verdict(author, verdict, reason);
    }
    graded
}
