//! Finds the author's own line among the calls that a sanitizer's report lists.

use std::collections::BTreeMap;

use super::causes::DEEP_RECURSION;
use super::report::Report;
use crate::language::build::{Program, SourceInfo};
use crate::model::SourceLine;
use crate::sandbox::{RunError, Sandbox};

/// The program of binutils that turns addresses into lines. Whoever has a C compiler has it too.
const ADDRESS_TOOL: &str = "addr2line";

/// A call that a stack holds this many times is part of a recursion.
const MIN_REPEATS: usize = 5;

/// The innermost of the author's lines that led to the fault. For a recursion it is the first line
/// that recurses, because where the stack happens to run out differs from run to run.
pub fn own_line(
    sandbox: &Sandbox,
    program: &Program,
    source_info: &SourceInfo,
    report: &Report,
) -> Result<Option<SourceLine>, RunError> {
    if let Some((path, line)) = &report.named_line
        && let Some(line) = source_info.own_line(path, *line)
    {
        return Ok(Some(line));
    }
    let lines_of = |calls: &[u64]| own_lines(sandbox, program, source_info, calls);
    Ok(if report.cause == DEEP_RECURSION {
        lines_of(&repeated(&report.calls))?.into_iter().min()
    } else {
        lines_of(&report.calls)?.into_iter().next()
    })
}

fn repeated(calls: &[u64]) -> Vec<u64> {
    let mut counts = BTreeMap::<u64, usize>::new();
    for &address in calls {
        *counts.entry(address).or_default() += 1;
    }
    counts.retain(|_, count| *count >= MIN_REPEATS);
    counts.into_keys().collect()
}

/// The author's lines at the addresses of `calls`, in that order. An inlined call gives several.
fn own_lines(
    sandbox: &Sandbox,
    program: &Program,
    source_info: &SourceInfo,
    calls: &[u64],
) -> Result<Vec<SourceLine>, RunError> {
    if calls.is_empty() {
        return Ok(Vec::new());
    }
    let mut arguments = Vec::from_iter(["-i", "-e", "{program}"].map(String::from));
    arguments.extend(calls.iter().map(|address| format!("{address:#x}")));
    let output = program.examine_with(sandbox, ADDRESS_TOOL, &arguments)?;
    // A line of output is `FILE:LINE`, which ` (discriminator N)` may follow.
    let as_own_line = |text: &str| {
        let (path, rest) = text.rsplit_once(':')?;
        source_info.own_line(path, rest.split(' ').next()?.parse().ok()?)
    };
    Ok(output.lines().filter_map(as_own_line).collect())
}
