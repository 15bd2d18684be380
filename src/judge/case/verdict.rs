//! Turns the facts of a run into a verdict and its reason. Nothing here runs a program.

use super::checker_dir::CheckerDir;
use crate::check::{Difference, Mismatch};
use crate::language::crash::{self, CrashCause, Trace};
use crate::language::{Program, SourceInfo};
use crate::model::{Credit, ExpectedExit, Limits, MIB, Position, Verdict};
use crate::sandbox::{Bound, Exit, Measurement};

/// The cause of a run whose stack outgrew the memory limit.
pub const STACK_OVERFLOW: &str = "stack overflow";

/// A verdict on one run, with the reason for it.
pub struct Judgement {
    pub verdict: Verdict,
    /// The explanation for the author. It is empty for AC.
    pub reason: String,
    /// The partial score that a checker gave, if any.
    pub credit: Option<Credit>,
    pub crash: Option<CrashCause>,
    /// See [`CaseReport::cause`](crate::model::CaseReport::cause).
    pub cause: Option<String>,
    /// See [`CheckerResult::next_pass`](super::checkers::CheckerResult::next_pass).
    pub next_pass: Option<CheckerDir>,
}

impl Judgement {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            credit: None,
            crash: None,
            cause: None,
            next_pass: None,
        }
    }

    fn with_cause(self, cause: &str) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }
}

/// The judgement on a run that exceeded a limit, which outranks every other failure.
///
/// These reasons quote nothing that the program printed, so they are safe for hidden cases.
pub fn exceeded_limit(measured: &Measurement, limits: Limits) -> Option<Judgement> {
    let to_three_places = |number: f64| (number * 1000.0).round() / 1000.0;
    let mebibytes = |bytes: u64| to_three_places(bytes as f64 / MIB as f64);
    let seconds = to_three_places(limits.time.as_secs_f64());
    let memory = mebibytes(limits.memory);
    let (verdict, reason) = match measured.exceeded {
        Some(Bound::Memory) if measured.stack > limits.memory / 4 => {
            let reason = format!("stack overflow: the stack outgrew the {memory} MiB of memory");
            return Some(
                Judgement::new(Verdict::MemoryLimitExceeded, reason).with_cause(STACK_OVERFLOW),
            );
        }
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
            format!("used more than {seconds} s of CPU time"),
        ),
        Some(Bound::Cpu | Bound::Wall) => {
            let reason =
                "exceeded the wall-clock limit: it slept or was blocked, using little CPU time";
            return Some(
                Judgement::new(Verdict::TimeLimitExceeded, reason)
                    .with_cause("it slept or was blocked"),
            );
        }
        None => return None,
    };
    Some(Judgement::new(verdict, reason))
}

/// The judgement on a run that exceeded a limit, died of a signal or exited with an error. Each of
/// those outranks the output. `right_answer` says whether the output was correct nonetheless.
pub fn run_failure(
    program: &Program,
    source_info: &SourceInfo,
    measured: &Measurement,
    limits: Limits,
    right_answer: bool,
) -> Option<Judgement> {
    if let Some(exceeded) = exceeded_limit(measured, limits) {
        return Some(exceeded);
    }
    let exit = measured.exit;
    if exit == Exit::Code(0) && (right_answer || measured.stderr_end.is_empty()) {
        return None;
    }
    if exit == Exit::Signal(libc::SIGSEGV) && program.is_too_large_to_load() {
        let reason = "its global arrays are larger than all the memory there is";
        return Some(Judgement::new(Verdict::MemoryLimitExceeded, reason).with_cause(reason));
    }
    let trace = Trace::new(source_info, measured);
    // Java and Python exit with 0 after an exception in a thread, and many programs do all their
    // work in a thread to get a larger stack.
    if exit == Exit::Code(0) && !trace.has_thread_exception() {
        return None;
    }
    if trace.ran_out_of_memory(exit) {
        return Some(Judgement::new(
            Verdict::MemoryLimitExceeded,
            "ran out of memory",
        ));
    }
    let cause = trace.cause(exit);
    let reason = if right_answer {
        format!("right answer, but {cause}")
    } else {
        cause.to_string()
    };
    Some(Judgement {
        cause: cause.without_location(),
        crash: Some(cause),
        ..Judgement::new(Verdict::RuntimeError, reason)
    })
}

/// Whether a program chose its own nonzero exit code, in a case that allows such codes. Such a run
/// is not a crash. An uncaught exception is a crash, whatever code it ends with.
pub fn is_deliberate_exit(measured: &Measurement, limits: Limits, expected: ExpectedExit) -> bool {
    expected != ExpectedExit::SUCCESS
        && matches!(measured.exit, Exit::Code(1..))
        && exceeded_limit(measured, limits).is_none()
        && !crash::mentions_uncaught_error(measured)
}

/// The judgement on a run that did not crash, if its exit code is not the expected one.
pub fn wrong_exit(exit: Exit, expected: ExpectedExit, is_shown: bool) -> Option<Judgement> {
    let (Exit::Code(code), ExpectedExit::Code(expected)) = (exit, expected) else {
        return None;
    };
    let reason = if is_shown {
        format!("expected exit code {expected}, got {code}")
    } else {
        "wrong exit code".into()
    };
    (code != expected).then(|| Judgement::new(Verdict::WrongAnswer, reason))
}

/// The judgement on an output that differs from the answer.
///
/// `position` is where the output differs. It is `None` if the case's data may not be shown, and
/// the reason then quotes neither the answer nor the output.
pub fn wrong_output(difference: &Difference, position: Option<Position>) -> Judgement {
    let at_position = position.map_or(String::new(), |Position { line, column }| {
        format!(" at line {line}, column {column}")
    });
    match &difference.mismatch {
        Mismatch::Layout => Judgement::new(
            Verdict::PresentationError,
            format!("right values, but other spaces or line breaks{at_position}"),
        )
        .with_cause("right values, but other spaces or line breaks"),
        Mismatch::Bytes => Judgement::new(
            Verdict::WrongAnswer,
            format!("white space differs{at_position}, and this problem requires an exact match"),
        ),
        Mismatch::NoCapture => Judgement::new(
            Verdict::WrongAnswer,
            "the output has no answer in the required format",
        ),
        Mismatch::MissingCapture | Mismatch::ExtraCapture if position.is_none() => {
            Judgement::new(Verdict::WrongAnswer, "wrong answer")
        }
        Mismatch::MissingCapture => Judgement::new(
            Verdict::WrongAnswer,
            "the output has too few values in the required format",
        ),
        Mismatch::ExtraCapture => Judgement::new(
            Verdict::WrongAnswer,
            format!("the output has an extra value{at_position}"),
        ),
        Mismatch::Token { expected, output } => {
            let differs_at_start = difference.in_output == Position { line: 1, column: 1 };
            let reason = match (expected, output) {
                (_, None) if differs_at_start => "printed nothing".into(),
                _ if position.is_none() => "wrong answer".into(),
                (Some(expected), Some(output)) => {
                    format!("expected {expected}, got {output}{at_position}")
                }
                (Some(expected), None) => {
                    format!("expected {expected}, but the output ends{at_position}")
                }
                (None, output) => {
                    let output = output.as_deref().unwrap_or_default();
                    format!("expected the end of the output, got {output}{at_position}")
                }
            };
            Judgement::new(Verdict::WrongAnswer, reason)
        }
    }
}
