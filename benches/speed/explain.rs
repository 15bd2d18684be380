//! `grade --explain` on a class that consists of the bundled problems' wrong solutions.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::measure::{Contenders, Sample, compare, time_of};
use crate::stress::{PROBLEMS, bundled_problems, wrong_solutions};

/// A solution to 12100 that is slow, and whose fault is rare: it never pushes the same way twice running.
const SLOW_PYTHON: &str = "def push(line):
    tiles, out = [tile for tile in line if tile], []
    while tiles:
        tile = tiles.pop(0)
        out.append(tile + tiles.pop(0) if tiles and tiles[0] == tile else tile)
    return out + [0] * (len(line) - len(out))

def slide(board, way):
    lines = zip(*board) if way > 1 else board
    step = -1 if way % 2 else 1
    lines = [push(line[::step])[::step] for line in lines]
    return list(zip(*lines)) if way > 1 else lines

def best(board, left, previous):
    if not left:
        return max(map(max, board))
    return max(best(slide(board, way), left - 1, way) for way in range(4) if way != previous)

print(best([list(map(int, input().split())) for _ in range(int(input()))], 5, None))
";

pub fn class() -> Result<()> {
    let workspace = tempfile::tempdir()?;
    let workspace = workspace.path();
    let mut paths = Vec::new();
    for problem in PROBLEMS {
        for solution in wrong_solutions(&bundled_problems().join(problem.id))? {
            let author = solution.file_stem().unwrap_or_default().display();
            let name = format!("{author}/{}.rs", problem.id);
            paths.push(submit(workspace, &name, &fs::read_to_string(&solution)?)?);
        }
    }
    paths.push(submit(workspace, "slow_python/12100.py", SLOW_PYTHON)?);
    explain_each(workspace, &paths)?;

    time_of(grade(workspace).arg("--explain"))?;
    let second_explain: Contenders = vec![(
        "grade --explain, nothing changed",
        Box::new(|| time_of(grade(workspace).arg("--explain"))),
    )];
    compare(
        &format!("{} wrong programs, against a cached grade", paths.len()),
        21,
        Box::new(|| time_of(&mut grade(workspace))),
        second_explain,
    )
}

/// The floor builds and grades one program. The time is that of the search alone, which follows.
fn explain_each(workspace: &Path, paths: &[PathBuf]) -> Result<()> {
    println!("\nExplaining each wrong program, against building and grading it");
    let mut samples = Vec::new();
    let mut explained_count = 0;
    for path in paths {
        let floor = time_of(grade(workspace).arg(path))?;
        let flags = ["--explain", "--json", "report.json"];
        let time = time_of(grade(workspace).arg(path).args(flags))?;
        let report: Value = serde_json::from_slice(&fs::read(workspace.join("report.json"))?)?;
        let submission = &report["submissions"][0];
        let problem = (PROBLEMS.iter())
            .find(|problem| submission["problem"] == problem.id)
            .context("the report is of another problem")?;
        let input = submission["counterexample"]["input"]["text"].as_str();
        explained_count += usize::from(input.is_some());
        let size = input.map_or("no counterexample".into(), |input| {
            format!("{}: {}", problem.unit, (problem.size)(input))
        });
        let sample = Sample { time, floor };
        println!(
            "  {:<56} {:>5.1}x  {time:>7.2?}  {size}",
            path.display(),
            sample.ratio()
        );
        samples.push(sample);
    }
    let middle = samples.len() / 2;
    samples.sort_by(|left, right| left.ratio().total_cmp(&right.ratio()));
    let ratio = samples[middle].ratio();
    samples.sort_by_key(|sample| sample.time);
    println!(
        "  explained {explained_count} of {}; the median takes {:.2?}, and the median ratio is {ratio:.1}x",
        paths.len(),
        samples[middle].time
    );
    Ok(())
}

/// Writes a submission, and returns its path within the workspace.
fn submit(workspace: &Path, name: &str, source: &str) -> Result<PathBuf> {
    let path = Path::new("submissions").join(name);
    fs::create_dir_all(workspace.join(path.parent().unwrap_or(&path)))?;
    fs::write(workspace.join(&path), source)?;
    Ok(path)
}

fn grade(workspace: &Path) -> Command {
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.current_dir(workspace);
    grader.args(["grade", "--exit-zero", "--cache-dir", "cache", "--problems"]);
    grader.arg(bundled_problems());
    grader
}
