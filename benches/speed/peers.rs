//! Measures the same work in online-judge-tools (`oj`) and BAPCtools (`bt`), if they are on PATH.
//! Neither confines what it runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::course::Course;
use crate::measure::{self, Contenders, Work, cores, in_parallel, succeed, time_of, timed};

/// Compares the peers with the floor. One round is enough, because they are slow and the gap is
/// wide.
pub fn compare(title: &str, floor: Work, peers: Contenders) -> Result<()> {
    if peers.is_empty() {
        return Ok(());
    }
    measure::compare(title, 1, floor, peers)
}

/// The installed peers, each set to grade `program`, which was built from the course's `source.c`.
pub fn on_program<'a>(course: &'a Course, program: &'a Path) -> Result<Contenders<'a>> {
    let mut peers: Contenders = Vec::new();
    if prepare_oj(course)? {
        peers.push((
            "online-judge-tools",
            Box::new(|| time_of(&mut oj(course, program))),
        ));
    }
    if which::which("bt").is_ok() {
        write_package(course, &[course.path("source.c")])?;
        peers.push(("BAPCtools", Box::new(|| time_of(&mut bt(course, 1)))));
    }
    Ok(peers)
}

/// The installed peers, each set to build and grade all of the course's C++ sources.
pub fn on_cpp_sources(course: &Course) -> Result<Contenders<'_>> {
    let mut peers: Contenders = Vec::new();
    if prepare_oj(course)? {
        // `oj` takes one program at a time, and does not compile it.
        let grade = |source: &PathBuf| {
            let author = source.parent().and_then(Path::file_name);
            let program = course.path(author.unwrap_or_default());
            succeed(
                Command::new("g++")
                    .args(["-O2", "-o"])
                    .args([&program, source]),
            )?;
            succeed(&mut oj(course, &program))
        };
        let work = move || timed(|| in_parallel(cores(), &course.sources, grade));
        peers.push(("online-judge-tools", Box::new(work)));
    }
    if which::which("bt").is_ok() {
        write_package(course, &course.sources)?;
        for name in ["BAPCtools", "BAPCtools, nothing changed"] {
            peers.push((name, Box::new(|| time_of(&mut bt(course, cores())))));
        }
    }
    Ok(peers)
}

/// Returns whether `oj` is installed. `oj` asks PyPI for updates unless it has cached a recent
/// answer, so this also writes such an answer.
fn prepare_oj(course: &Course) -> Result<bool> {
    let cached_answer = serde_json::json!({ "time": u32::MAX, "version": "0.0.0" });
    let update_cache = serde_json::json!({ "online-judge-tools": cached_answer, "online-judge-api-client": cached_answer });
    course.write(
        "peers/online-judge-tools/pypi.json",
        update_cache.to_string(),
    )?;
    Ok(which::which("oj").is_ok())
}

fn oj(course: &Course, program: &Path) -> Command {
    let mut oj = Command::new("oj");
    oj.current_dir(course.path(""))
        .env("XDG_CACHE_HOME", course.path("peers"));
    oj.args([
        "test",
        "--ignore-spaces",
        "--directory",
        "problems/sum/hidden",
        "--command",
    ])
    .arg(program);
    oj
}

fn bt(course: &Course, jobs: usize) -> Command {
    let mut bt = Command::new("bt");
    bt.current_dir(course.path("package"))
        .env("TMPDIR", course.path(""));
    bt.args([
        "run",
        "--no-generate",
        "--no-bar",
        "--no-test-case-sanity-checks",
        "--jobs",
        &jobs.to_string(),
    ]);
    bt
}

/// Copies the course into a Kattis package for `bt`, with `sources` as its accepted submissions.
fn write_package(course: &Course, sources: &[PathBuf]) -> Result<()> {
    let manifest =
        "problem_format_version: 2025-09\nname: Sum\nuuid: 8d5f8a3e-6c1b-4f0e-9a57-2b7c4d1e0f63
limits:\n  time_limit: 10\n  output: 128\n";
    course.write("package/problem.yaml", manifest)?;
    course.write("package/statement/problem.en.tex", "\\problemname{Sum}\n")?;
    for (number, input) in course.inputs.iter().enumerate() {
        let name = format!("package/data/secret/{number:04}");
        course.write(format!("{name}.in"), fs::read(input)?)?;
        course.write(
            format!("{name}.ans"),
            fs::read(input.with_extension("out"))?,
        )?;
    }
    for (number, source) in sources.iter().enumerate() {
        let extension = source.extension().unwrap_or_default().display();
        course.write(
            format!("package/submissions/accepted/s{number}.{extension}"),
            fs::read(source)?,
        )?;
    }
    Ok(())
}
