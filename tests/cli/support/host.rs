//! Skips tests that need something that this machine lacks.

use std::io::Write;
use std::sync::LazyLock;
use std::{env, io};

use super::Workspace;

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
