//! `grader stress` on every known wrong solution of the bundled problems, without their hidden cases.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use walkdir::WalkDir;

use crate::measure::{Sample, time_of};

const SEEDS: [&str; 5] = ["1", "2", "3", "4", "5"];

pub struct Problem {
    pub id: &'static str,
    /// What `size` counts.
    pub unit: &'static str,
    /// Measures a counterexample in the problem's own terms.
    pub size: fn(&str) -> usize,
}

pub const PROBLEMS: [Problem; 2] = [
    Problem {
        id: "12100",
        unit: "tiles",
        size: |input| {
            let cells = input.split_whitespace().skip(1);
            cells.filter(|cell| *cell != "0").count()
        },
    },
    Problem {
        id: "14891",
        unit: "turns",
        size: |input| input.lines().skip(5).count(),
    },
];

/// Nothing is cached, so each run builds the solution and the reference. The floor only builds
/// those two.
pub fn known_solutions() -> Result<()> {
    println!(
        "\nFinding and shrinking a counterexample, empty cache ({} seeds)",
        SEEDS.len()
    );
    let scratch = tempfile::tempdir()?;
    let mut medians = Vec::new();
    for Problem { id, unit, size } in PROBLEMS {
        let bundled = bundled_problems().join(id);
        let problem = scratch.path().join("problems").join(id);
        copy_without_hidden_cases(&bundled, &problem)?;
        for solution in wrong_solutions(&bundled)? {
            let floor = build_time([&solution, &bundled.join("reference.rs")], scratch.path())?;
            let mut times = Vec::new();
            let mut sizes = Vec::new();
            for seed in SEEDS {
                let (time, input) = search(scratch.path(), id, &solution, seed)?;
                times.push(time);
                sizes.extend(input.as_deref().map(size));
            }
            times.sort();
            sizes.sort();
            let median = times[times.len() / 2];
            println!(
                "  {id} {:<32} found {} of {}  {:>5.1}x  {median:>7.2?} (at most {:.2?})  {unit}: {sizes:?}",
                solution.file_stem().unwrap_or_default().display(),
                sizes.len(),
                SEEDS.len(),
                median.div_duration_f64(floor),
                times[times.len() - 1],
            );
            medians.push(Sample {
                time: median,
                floor,
            });
        }
    }
    medians.sort_by(|left, right| left.ratio().total_cmp(&right.ratio()));
    let overall = medians[medians.len() / 2];
    println!(
        "  the median of {}: {:.1}x, {:.2?}",
        medians.len(),
        overall.ratio(),
        overall.time
    );
    Ok(())
}

pub fn bundled_problems() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("problems")
}

fn copy_without_hidden_cases(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.join("sample"))?;
    let samples = fs::read_dir(from.join("sample"))?
        .flatten()
        .map(|entry| entry.path());
    for file in samples.chain(["reference.rs", "input.spec"].map(|name| from.join(name))) {
        fs::copy(&file, to.join(file.strip_prefix(from)?))?;
    }
    let mut manifest: toml::Table = fs::read_to_string(from.join("problem.toml"))?.parse()?;
    manifest.remove("generate");
    Ok(fs::write(to.join("problem.toml"), manifest.to_string())?)
}

pub fn wrong_solutions(problem: &Path) -> Result<Vec<PathBuf>> {
    let all = WalkDir::new(problem.join("solutions"))
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let accepted = problem.join("solutions/accepted");
    Ok(all
        .filter(|solution| !solution.starts_with(&accepted))
        .collect())
}

fn build_time(sources: [&Path; 2], scratch: &Path) -> Result<Duration> {
    let build = |source| {
        time_of(
            Command::new("rustc")
                .args(["-O", "--edition=2021", "--out-dir"])
                .args([scratch, source]),
        )
    };
    sources.into_iter().map(build).sum()
}

/// Runs `grader stress` once, and returns its duration and the counterexample, if it found one.
fn search(
    workspace: &Path,
    id: &str,
    solution: &Path,
    seed: &str,
) -> Result<(Duration, Option<String>)> {
    let out = tempfile::tempdir()?;
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.current_dir(workspace);
    grader.args([
        "stress",
        "--no-cache",
        "--exit-zero",
        "--problem",
        id,
        "--seed",
        seed,
        "--out",
    ]);
    grader.args([out.path(), solution]);
    let time = time_of(&mut grader)?;
    Ok((
        time,
        fs::read_to_string(out.path().join("counterexample.in")).ok(),
    ))
}
