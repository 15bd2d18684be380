//! Times work against a floor, and runs commands.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};

pub type Work<'a> = Box<dyn Fn() -> Result<Duration> + 'a>;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The floor and the contenders take turns, so that a slow spell of the machine touches all.
pub fn compare(
    title: &str,
    rounds: usize,
    floor: Work,
    contenders: Vec<(&str, Work)>,
) -> Result<()> {
    let mut results = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        let floor = floor()?;
        for ((_, work), results) in contenders.iter().zip(&mut results) {
            let time = work()?;
            results.push((time.div_duration_f64(floor), time, floor));
        }
    }
    println!("\n{title} ({rounds} rounds)");
    for ((name, _), mut results) in contenders.iter().zip(results) {
        results.sort_by(|left, right| left.0.total_cmp(&right.0));
        let (ratio, time, floor) = results[rounds / 2];
        let (least, most) = (results[0].0, results[rounds - 1].0);
        println!(
            "  {name:<32} {ratio:>8.4}x ({least:.4} to {most:.4})  {time:.2?} against {floor:.2?}"
        );
    }
    Ok(())
}

pub fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed())
}

/// With its output thrown away.
pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

pub fn time_of(command: &mut Command) -> Result<Duration> {
    timed(|| succeed(command.stderr(Stdio::null())))
}

pub fn in_parallel<T: Sync>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take = || std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed))).try_for_each(&work);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(take)).collect();
        (workers.into_iter()).try_for_each(|it| it.join().expect("a worker panicked"))
    })
}

/// The resident peak of the command's own process, as last seen before it ended.
pub fn print_peak_memory(name: &str, command: &mut Command) -> Result<()> {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak = 0.0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let figure = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = figure.map_or(Ok(peak), |it| it.trim_end_matches("kB").trim().parse())?;
        thread::sleep(Duration::from_millis(1));
    }
    println!("  {name:<32} {:>8.1} MiB at its peak", peak / 1024.0);
    Ok(())
}
