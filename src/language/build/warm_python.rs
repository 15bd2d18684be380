//! Decides which Python programs may be forked from a warm interpreter, and checks their syntax there.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;

use super::bundle::Bundle;
use super::program::Program;
use crate::language::call::Harness;
use crate::language::recipe::Recipe;
use crate::model::Limits;
use crate::sandbox::{Input, Sandbox, Scheduling, WarmStart, rerun};

/// The commands whose work a warm interpreter can do. Any others run as they are written.
const RUN: [&str; 3] = ["python3", "-B", "{folder}/{source}"];
const BUILD: [&str; 5] = ["python3", "-I", "-m", "py_compile", "{source}"];

const SYNTAX_CHECK: &str = "import sys
for path in sys.argv[1:]:
    with open(path, 'rb') as file:
        compile(file.read(), path, 'exec', dont_inherit=True)
";

pub fn start_for(recipe: &Recipe, bundle: &Bundle) -> Option<WarmStart> {
    if !recipe.warm_start || recipe.run != RUN {
        return None;
    }
    let parts = bundle.files.iter().flat_map(|file| file.name.split('/'));
    let names: BTreeSet<_> = parts.filter_map(|part| part.split('.').next()).collect();
    Some(WarmStart {
        precompiled: Harness::Python.script().into(),
        module_names: names.into_iter().map(String::from).collect(),
    })
}

/// Whether a warm interpreter has compiled every source without a message. If not, the recipe's own
/// command must decide, so that its message is the one that is shown.
pub fn has_valid_syntax(
    sandbox: &Sandbox,
    recipe: &Recipe,
    program: &Program,
    bundle: &Bundle,
    limits: Limits,
) -> bool {
    if program.warm_start.is_none() || recipe.build != BUILD || !bundle.flags.is_empty() {
        return false;
    }
    let sources = bundle.steps.iter().flat_map(|step| &step.sources);
    let paths = sources.map(|name| program.folder.join(name).into_os_string());
    let command = [RUN[0], RUN[1], "/dev/stdin"]
        .map(OsString::from)
        .into_iter()
        .chain(paths);
    let mut job = program.job_for_command(command, rerun::bounds(limits, 1.0, 0));
    job.warm_start.clone_from(&program.warm_start);
    let Ok(script) = Input::written_by(|file| file.write_all(SYNTAX_CHECK.as_bytes())) else {
        return false;
    };
    let run = sandbox.run(&job, &script, Scheduling::Shared);
    run.is_ok_and(|run| run.measured.succeeded() && run.measured.stderr_start.is_empty())
}
