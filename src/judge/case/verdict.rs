//! Turns the facts of a run into a verdict and its reason. It runs nothing.

use crate::check::{Difference, Mismatch};
use crate::language::crash::Trace;
use crate::language::{Program, SourceInfo};
use crate::model::{Limits, MIB, Position, Verdict};
use crate::sandbox::{Bound, Exit, Measurement};

pub type Ruling = (Verdict, String);

/// A broken limit, which outranks all else. No reason here holds text of the program's.
pub fn broken_limit(measured: &Measurement, limits: Limits) -> Option<Ruling> {
    let seconds = |time: std::time::Duration| (time.as_secs_f64() * 1000.0).round() / 1000.0;
    let mebibytes = |bytes: u64| (bytes as f64 / MIB as f64 * 1000.0).round() / 1000.0;
    let (time, memory) = (seconds(limits.time), mebibytes(limits.memory));
    Some(match measured.exceeded {
        Some(Bound::Memory) if measured.stack > limits.memory / 4 => (
            Verdict::MemoryLimitExceeded,
            format!("stack overflow: the stack outgrew the {memory} MiB of memory"),
        ),
        Some(Bound::Memory) => (
            Verdict::MemoryLimitExceeded,
            format!("used more than {memory} MiB of memory"),
        ),
        Some(Bound::Output) => (
            Verdict::OutputLimitExceeded,
            format!("printed more than {} MiB", mebibytes(limits.output)),
        ),
        Some(Bound::Files) => (
            Verdict::OutputLimitExceeded,
            "wrote too much to files in its scratch folder".into(),
        ),
        Some(Bound::Tasks) => (Verdict::RuntimeError, "started too many threads".into()),
        _ if measured.cpu > limits.time => (
            Verdict::TimeLimitExceeded,
            format!("used more than {time} s of CPU time"),
        ),
        Some(Bound::Cpu | Bound::Wall) => (
            Verdict::TimeLimitExceeded,
            "passed the wall-clock limit: it slept or was blocked, using little CPU time".into(),
        ),
        None => return None,
    })
}

/// A broken limit, a signal or a nonzero exit, all of which outrank the output.
pub fn failure(
    program: &Program,
    source_info: &SourceInfo,
    measured: &Measurement,
    limits: Limits,
    right_answer: bool,
) -> Option<Ruling> {
    let exit = measured.exit;
    if let Some(ruling) = broken_limit(measured, limits) {
        return Some(ruling);
    }
    if exit == Exit::Code(0) && (right_answer || measured.stderr_end.is_empty()) {
        return None;
    }
    if exit == Exit::Signal(libc::SIGSEGV) && program.is_too_large_to_load() {
        let reason = "its global arrays are larger than all the memory there is".into();
        return Some((Verdict::MemoryLimitExceeded, reason));
    }
    let trace = Trace::new(source_info, measured);
    // Java and Python exit with 0 after an exception in a thread, where many do all their work.
    if exit == Exit::Code(0) && !trace.lost_a_thread() {
        return None;
    }
    if trace.ran_out_of_memory(exit) {
        let reason = "ran out of memory".into();
        return Some((Verdict::MemoryLimitExceeded, reason));
    }
    let cause = trace.cause(exit);
    let reason = if right_answer {
        format!("right answer, but {cause}")
    } else {
        cause.to_string()
    };
    Some((Verdict::RuntimeError, reason))
}

/// `place` is where the output differs, given only if the case's data may be shown.
pub fn wrong_output(difference: &Difference, place: Option<Position>) -> Ruling {
    let at = place.map_or(String::new(), |it| {
        format!(" at line {}, column {}", it.line, it.column)
    });
    match &difference.mismatch {
        Mismatch::Layout => (
            Verdict::PresentationError,
            format!("right values, but other spaces or line breaks{at}"),
        ),
        Mismatch::Bytes => (
            Verdict::WrongAnswer,
            format!("white space differs{at}, and this problem compares that too"),
        ),
        Mismatch::Token { expected, output } => {
            let is_blank = difference.in_output == Position { line: 1, column: 1 };
            let reason = match (expected, output) {
                (_, None) if is_blank => "printed nothing".into(),
                _ if place.is_none() => "wrong answer".into(),
                (Some(expected), Some(output)) => format!("expected {expected}, got {output}{at}"),
                (Some(expected), None) => format!("expected {expected}, but the output ends{at}"),
                (None, output) => {
                    format!(
                        "expected the end, got {}{at}",
                        output.as_deref().unwrap_or_default()
                    )
                }
            };
            (Verdict::WrongAnswer, reason)
        }
    }
}
