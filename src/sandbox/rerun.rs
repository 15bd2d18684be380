//! Reruns a job that may have failed because the machine was busy, so that its result does not
//! depend on what else is running.

use std::time::Duration;

use super::runner::Scheduling;
use super::{Bound, Bounds, Exit, Input, Job, Measurement, Run, RunError, Sandbox};
use crate::model::Limits;

/// A run that exceeds its time limit by no more than this factor is a near miss.
///
/// On a busy machine the same work takes more CPU time, because caches and cores are shared. So a
/// program may run this far past its limit, to distinguish a near miss from a clear timeout.
pub const NEAR_MISS_FACTOR: f64 = 1.5;

/// The number of threads and processes that a job may have at one time.
const MAX_TASKS: u64 = 2048;
/// The JVM catches SIGTERM and exits with this code.
const TERMINATED_JVM: Exit = Exit::Code(128 + libc::SIGTERM);

/// The bounds that enforce `limits`. The program is killed at `kill_factor` times its time limit,
/// and may write `file_bytes` to its working folder.
pub fn bounds(limits: Limits, kill_factor: f64, file_bytes: u64) -> Bounds {
    Bounds {
        cpu: limits.time.mul_f64(kill_factor),
        wall: limits.time.mul_f64(kill_factor + 0.5) + Duration::from_secs(1),
        memory: limits.memory,
        output: limits.output,
        files: file_bytes,
        tasks: MAX_TASKS,
    }
}

/// Runs `job`. If load may explain a failure, runs it again with the machine to itself, and
/// returns the second result.
pub fn run(sandbox: &Sandbox, job: &Job, limits: Limits, input: &Input) -> Result<Run, RunError> {
    let first = sandbox.run(job, input, Scheduling::Shared)?;
    if !needs_rerun(&first.measured, limits) {
        return Ok(first);
    }
    // The first run's output is held in memory, so it is freed before the second run.
    drop(first);
    sandbox.run(job, input, Scheduling::Exclusive)
}

/// Whether the run may have failed only because the machine was busy or was being reclaimed.
pub fn needs_rerun(measured: &Measurement, limits: Limits) -> bool {
    match measured.exceeded {
        Some(Bound::Wall) => !was_idle(measured),
        Some(_) => false,
        None if measured.cpu > limits.time => measured.cpu <= limits.time.mul_f64(NEAR_MISS_FACTOR),
        None => may_be_killed_by_host(measured.exit),
    }
}

/// Whether the program is known to have hardly wanted a core. Such a program was asleep or
/// blocked, and would be again in a rerun.
fn was_idle(measured: &Measurement) -> bool {
    // The threshold is low, because the waiting time of threads that have ended is not known.
    let threshold = measured.wall / 50;
    measured
        .core_wait
        .is_some_and(|core_wait| core_wait + measured.cpu <= threshold)
}

/// A SIGKILL that the sandbox did not send may come from the kernel, when the machine is out of
/// memory. A SIGTERM may come from a job scheduler, and can reach a program before the grader.
fn may_be_killed_by_host(exit: Exit) -> bool {
    matches!(
        exit,
        Exit::Signal(libc::SIGKILL | libc::SIGTERM) | TERMINATED_JVM
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_failures_that_load_can_explain_are_rerun() {
        let limits = Limits {
            time: Duration::from_secs(1),
            memory: 1,
            output: 1,
        };
        let exited = Exit::Code(0);
        let killed = Exit::Signal(libc::SIGKILL);
        for (exit, exceeded, cpu_ms, starved_ms, expected) in [
            (exited, None, 900, None, false),
            (exited, None, 1100, None, true),
            (killed, Some(Bound::Cpu), 1510, None, false),
            (killed, Some(Bound::Memory), 1100, None, false),
            (killed, Some(Bound::Wall), 1, Some(2), false),
            (killed, Some(Bound::Wall), 1, Some(900), true),
            (killed, Some(Bound::Wall), 95, Some(0), true),
            (killed, Some(Bound::Wall), 1, None, true),
            (killed, None, 5, None, true),
            (TERMINATED_JVM, None, 5, None, true),
            (Exit::Signal(libc::SIGSEGV), None, 5, None, false),
        ] {
            let measured = Measurement {
                exit,
                exceeded,
                cpu: Duration::from_millis(cpu_ms),
                wall: Duration::from_secs(3),
                core_wait: starved_ms.map(Duration::from_millis),
                ..Measurement::default()
            };
            assert_eq!(needs_rerun(&measured, limits), expected, "{measured:?}");
        }
    }
}
