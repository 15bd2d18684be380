//! Runs a job so that its result does not depend on what else is running.

use std::time::Duration;

use super::{Bound, Bounds, Exit, Input, Job, Measurement, Run, RunError, Sandbox};
use crate::model::Limits;

/// A busy machine makes the same work take more CPU time, through shared caches and cores.
/// A program is let run this far past its limit, to tell a near miss from a clear one.
pub const NEAR_MISS_FACTOR: f64 = 1.5;

const TASKS: u64 = 2048;
const TERMINATED_JVM: Exit = Exit::Code(128 + libc::SIGTERM);

pub fn bounds(limits: Limits, kill_factor: f64, files: u64) -> Bounds {
    Bounds {
        cpu: limits.time.mul_f64(kill_factor),
        wall: limits.time.mul_f64(kill_factor + 0.5) + Duration::from_secs(1),
        memory: limits.memory,
        output: limits.output,
        files,
        tasks: TASKS,
    }
}

/// A failure that contention may explain is run again alone, and that run stands.
pub fn run(sandbox: &Sandbox, job: &Job, limits: Limits, input: &Input) -> Result<Run, RunError> {
    let first = sandbox.run(job, input, false)?;
    if !needs_rerun(&first.measured, limits) {
        return Ok(first);
    }
    drop(first);
    sandbox.run(job, input, true)
}

/// Whether the run may have failed only because the machine was busy, or wanted back.
pub fn needs_rerun(measured: &Measurement, limits: Limits) -> bool {
    match measured.exceeded {
        // One that hardly wanted a core was asleep or blocked, and would be again. The bar is low,
        // because what threads that have ended waited is not known.
        Some(Bound::Wall) => {
            (measured.starved).is_none_or(|starved| starved + measured.cpu > measured.wall / 50)
        }
        Some(_) => false,
        None if measured.cpu > limits.time => measured.cpu <= limits.time.mul_f64(NEAR_MISS_FACTOR),
        // SIGKILL that was not ours may be the kernel's, when the machine is out of memory.
        // SIGTERM may be a scheduler's, which can reach a program before it reaches the grader.
        None => matches!(
            measured.exit,
            Exit::Signal(libc::SIGKILL | libc::SIGTERM) | TERMINATED_JVM
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_load_can_explain_is_doubted() {
        let limits = Limits {
            time: Duration::from_secs(1),
            memory: 1,
            output: 1,
        };
        let (ended, killed) = (Exit::Code(0), Exit::Signal(libc::SIGKILL));
        for (exit, passed, cpu_ms, starved_ms, doubtful) in [
            (ended, None, 900, None, false),
            (ended, None, 1100, None, true),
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
                exceeded: passed,
                cpu: Duration::from_millis(cpu_ms),
                wall: Duration::from_secs(3),
                starved: starved_ms.map(Duration::from_millis),
                ..Measurement::default()
            };
            assert_eq!(needs_rerun(&measured, limits), doubtful, "{measured:?}");
        }
    }
}
