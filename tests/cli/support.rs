//! A scratch workspace, a way to run the grader in it, and checks for what the machine has.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs, io};

use serde_json::Value;
use tempfile::TempDir;

/// Ends the test, saying so, unless the machine can confine programs and has the named tools.
macro_rules! needs {
    ($($tool:literal),*) => {
        if !$crate::support::has_all(&[$($tool),*]) {
            return;
        }
    };
}

pub fn has_all(tools: &[&str]) -> bool {
    static CONFINES: LazyLock<bool> = LazyLock::new(|| {
        let attempt = Workspace::new().run("regen");
        !attempt.stderr.contains("cannot confine programs")
    });
    let has = |tool: &&str| available(tool, which::which(tool).is_ok());
    available("Landlock and seccomp", *CONFINES) && tools.iter().all(has)
}

/// Passes `present` on. What is absent is reported, or under `CI=true` fails the test.
pub fn available(what: &str, present: bool) -> bool {
    if !present {
        assert!(env::var("CI").as_deref() != Ok("true"), "CI needs {what}");
        let thread = std::thread::current();
        // Not `eprintln!`, which the test runner would swallow.
        let _ = writeln!(
            io::stderr(),
            "skipped {}: needs {what}",
            thread.name().unwrap_or("?")
        );
    }
    present
}

/// `GRADER_BINARY` names a copy, for a user who cannot read the build folder.
pub fn binary() -> PathBuf {
    env::var_os("GRADER_BINARY").map_or(env!("CARGO_BIN_EXE_grader").into(), PathBuf::from)
}

/// A C program that has read the two numbers `a` and `b` before `body`.
pub fn c(body: &str) -> String {
    c_with("", body)
}

pub fn c_with(definitions: &str, body: &str) -> String {
    let headers = [
        "errno",
        "fcntl",
        "pthread",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "sys/mman",
        "sys/stat",
        "sys/syscall",
        "sys/wait",
        "time",
        "unistd",
    ];
    let includes = headers
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    format!(
        "#define _GNU_SOURCE\n{includes}
        static inline void burn(double seconds) {{
            struct timespec t;
            do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_sec + t.tv_nsec / 1e9 < seconds);
        }}
        static inline void touch(volatile char *memory, long mib) {{
            for (long i = 0; i < mib << 20; i += 4096) memory[i] = 1;
        }}
        {definitions}
        int main(void) {{
            int a, b;
            if (scanf(\"%d %d\", &a, &b) != 2) return 99;
            {body}
        }}\n"
    )
}

/// Prints the right answer to the problem `sum`.
pub const ANSWER: &str = r#"printf("%d\n", a + b);"#;

/// A right solution to `sum` that needs no compiler.
pub const SCRIPT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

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
