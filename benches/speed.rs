//! Measures the grader beside a floor in the same run. Run it with `cargo bench`, on an idle machine.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const CASES: usize = 2000;
const ROUNDS: usize = 9;

const ADDER: &str = r#"#include <stdio.h>
int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0; }
"#;

/// One static program, and many cases that take it no time.
struct TinyCases {
    root: PathBuf,
    program: PathBuf,
    inputs: Vec<PathBuf>,
}

impl TinyCases {
    fn create(root: &Path) -> Result<Self> {
        let cases = root.join("problems/sum/hidden");
        fs::create_dir_all(&cases)?;
        let mut inputs = Vec::new();
        for number in 0..CASES {
            let input = cases.join(format!("{number}.in"));
            fs::write(&input, format!("{number} 1\n"))?;
            fs::write(input.with_extension("out"), format!("{}\n", number + 1))?;
            inputs.push(input);
        }
        let (source, program) = (root.join("adder.c"), root.join("sum"));
        fs::write(&source, ADDER)?;
        succeed(
            Command::new("cc")
                .args(["-O2", "-static", "-o"])
                .args([&program, &source]),
        )?;
        Ok(Self {
            root: root.to_owned(),
            program,
            inputs,
        })
    }

    /// Spawns and waits, with no limits, no confinement, and the output thrown away.
    fn floor(&self, jobs: usize) -> Result<()> {
        let run_share = |inputs: &[PathBuf]| {
            inputs.iter().try_for_each(|input| {
                succeed(
                    Command::new(&self.program)
                        .env_clear()
                        .stdin(File::open(input)?),
                )
            })
        };
        thread::scope(|scope| {
            let shares = self.inputs.chunks(CASES.div_ceil(jobs));
            let workers: Vec<_> = shares
                .map(|it| scope.spawn(move || run_share(it)))
                .collect();
            workers
                .into_iter()
                .try_for_each(|it| it.join().expect("a worker panicked"))
        })
    }

    /// The whole command, which succeeds only if every case is AC.
    fn grade(&self, jobs: usize) -> Result<()> {
        let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
        grader.current_dir(&self.root).stderr(Stdio::null());
        succeed(grader.args(["grade", "sum", "--jobs", &jobs.to_string()]))
    }
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed())
}

/// Floor and grader take turns, so that a slow spell of the machine touches both.
fn compare(
    name: &str,
    floor: impl Fn() -> Result<()>,
    ours: impl Fn() -> Result<()>,
) -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (floor, ours) = (timed(&floor)?, timed(&ours)?);
        rounds.push((ours.div_duration_f64(floor), floor, ours));
    }
    rounds.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (ratio, floor, ours) = rounds[ROUNDS / 2];
    let (least, most) = (rounds[0].0, rounds[ROUNDS - 1].0);
    println!(
        "{name:<28} floor {floor:>7.2?}  grader {ours:>7.2?}  {ratio:.2}x ({least:.2} to {most:.2})"
    );
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let tiny = TinyCases::create(folder.path())?;
    println!("Median of {ROUNDS} rounds, with the range of the ratios");
    for jobs in [1, thread::available_parallelism()?.get()] {
        let name = format!("{CASES} tiny cases, --jobs {jobs}");
        compare(&name, || tiny.floor(jobs), || tiny.grade(jobs))?;
    }
    Ok(())
}
