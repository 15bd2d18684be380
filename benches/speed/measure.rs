//! Times work against a floor, and runs commands.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};

/// Something to measure. It returns its own duration, so that it can leave out its setup.
pub type Work<'a> = Box<dyn Fn() -> Result<Duration> + 'a>;

/// The work that is compared with a floor, under the name that is printed for it.
pub type Contenders<'a> = Vec<(&'static str, Work<'a>)>;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// One contender's time in one round.
#[derive(Clone, Copy)]
pub struct Sample {
    pub time: Duration,
    pub floor: Duration,
}

impl Sample {
    pub fn ratio(&self) -> f64 {
        self.time.div_duration_f64(self.floor)
    }
}

/// Prints the median and the range of each contender's ratio to the floor. The floor and the
/// contenders take turns, so that a slow period of the machine affects all of them.
pub fn compare(title: &str, rounds: usize, floor: Work, contenders: Contenders) -> Result<()> {
    let mut samples_by_contender = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        let floor = floor()?;
        for ((_, work), samples) in contenders.iter().zip(&mut samples_by_contender) {
            let time = work()?;
            samples.push(Sample { time, floor });
        }
    }
    println!("\n{title} ({rounds} rounds)");
    for ((name, _), mut samples) in contenders.iter().zip(samples_by_contender) {
        samples.sort_by(|left, right| left.ratio().total_cmp(&right.ratio()));
        let median = samples[rounds / 2];
        let Sample { time, floor } = median;
        let ratio = median.ratio();
        let min = samples[0].ratio();
        let max = samples[rounds - 1].ratio();
        println!(
            "  {name:<32} {ratio:>8.4}x ({min:.4} to {max:.4})  {time:.2?} against {floor:.2?}"
        );
    }
    Ok(())
}

pub fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed())
}

/// Runs `command` with its stdout discarded, and fails unless it succeeds.
pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Times `command`, which must succeed, with all of its output discarded.
pub fn time_of(command: &mut Command) -> Result<Duration> {
    timed(|| succeed(command.stderr(Stdio::null())))
}

/// Calls `work` on every item, using `jobs` threads.
pub fn in_parallel<T: Sync>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let process_items =
        || std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed))).try_for_each(&work);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(process_items)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}

/// Runs `command` and prints the peak resident memory of its own process, as last sampled before it
/// ended.
pub fn print_peak_memory(name: &str, command: &mut Command) -> Result<()> {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak_kib = 0.0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let high_water_mark = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak_kib = high_water_mark.map_or(Ok(peak_kib), |text| {
            text.trim_end_matches("kB").trim().parse()
        })?;
        thread::sleep(Duration::from_millis(1));
    }
    println!("  {name:<32} {:>8.1} MiB at its peak", peak_kib / 1024.0);
    Ok(())
}
