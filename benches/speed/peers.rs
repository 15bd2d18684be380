//! The same work by online-judge-tools (`oj`) and BAPCtools (`bt`), where they are on PATH.
//! Neither confines what it runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::course::Course;
use crate::measure::{self, Work, cores, in_parallel, succeed, time_of, timed};

type Contenders<'a> = Vec<(&'static str, Work<'a>)>;

/// One round: they are slow, and the gap is wide.
pub fn compare(title: &str, floor: Work, peers: Contenders) -> Result<()> {
    match peers.is_empty() {
        true => Ok(()),
        false => measure::compare(title, 1, floor, peers),
    }
}

/// `program` is built from the course's `source.c`.
pub fn on_program<'a>(course: &'a Course, program: &'a Path) -> Result<Contenders<'a>> {
    let mut peers: Contenders = Vec::new();
    if has_oj(course)? {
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

pub fn on_cpp_sources(course: &Course) -> Result<Contenders<'_>> {
    let mut peers: Contenders = Vec::new();
    if has_oj(course)? {
        // It takes one program at a time, and does not compile.
        let grade = |source: &PathBuf| {
            let program = course.path(
                source
                    .ancestors()
                    .nth(1)
                    .and_then(Path::file_name)
                    .unwrap_or_default(),
            );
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

/// It asks PyPI for updates unless it has noted a recent answer, so one is noted for it.
fn has_oj(course: &Course) -> Result<bool> {
    let noted = serde_json::json!({ "time": u32::MAX, "version": "0.0.0" });
    let notes =
        serde_json::json!({ "online-judge-tools": noted, "online-judge-api-client": noted });
    course.write("peers/online-judge-tools/pypi.json", notes.to_string())?;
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
