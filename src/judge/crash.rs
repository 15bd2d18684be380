//! Says in a learner's words why a program crashed.
//!
//! A program chooses what it writes to standard error, and that could be a hidden input. So a
//! cause is made only of the words in this file, an exit code, and a line that the source has.

use bstr::ByteSlice;

use crate::sandbox::Exit;

pub struct Trace<'a> {
    /// The end of standard error.
    pub stderr: &'a [u8],
    pub file_name: &'a str,
    pub source_lines: u64,
}

/// What runtimes print, and what it means. The first that is found counts.
#[rustfmt::skip]
const MESSAGES: &[(&str, &str)] = &[
    ("has overflowed its stack", "stack overflow"),
    ("Cannot fork", NO_PROCESSES),
    ("fork: Function not implemented", NO_PROCESSES),
    ("in _execute_child", NO_PROCESSES),
    ("os.fork()", NO_PROCESSES),
    // Rust
    ("attempt to divide by zero", "division by zero"),
    ("with a divisor of zero", "division by zero"),
    ("index out of bounds", "index out of bounds"),
    ("out of range for slice", "slice range out of bounds"),
    ("with overflow", "arithmetic overflow"),
    ("unwrap()` on a `None` value", "unwrap of None"),
    ("ParseIntError", "a number could not be parsed"),
    ("ParseFloatError", "a number could not be parsed"),
    ("unwrap()` on an `Err` value", "unwrap of an error"),
    ("entered unreachable code", "reached unreachable!()"),
    ("assertion failed", "assertion failed"),
    ("assertion `left", "assertion failed"),
    ("panicked at", "panic"),
    // C and C++
    (": Assertion `", "assertion failed"),
    ("stack smashing detected", "a local array was overrun"),
    ("double free", "heap corrupted"),
    ("free(): invalid", "heap corrupted"),
    ("malloc(): ", "heap corrupted"),
    ("'std::out_of_range'", "uncaught std::out_of_range"),
    ("'std::length_error'", "uncaught std::length_error"),
    ("'std::invalid_argument'", "uncaught std::invalid_argument"),
    ("'std::bad_array_new_length'", "uncaught std::bad_array_new_length"),
    ("'std::logic_error'", "uncaught std::logic_error"),
    ("'std::runtime_error'", "uncaught std::runtime_error"),
    ("terminate called", "uncaught exception"),
    ("error while loading shared libraries", "a shared library is missing"),
    // Python
    ("\nRecursionError", "stack overflow (RecursionError)"),
    ("\nZeroDivisionError", "division by zero (ZeroDivisionError)"),
    ("\nIndexError", "index out of range (IndexError)"),
    ("\nEOFError", "read past the end of the input (EOFError)"),
    ("\nKeyError", "KeyError"),
    ("\nValueError", "ValueError"),
    ("\nTypeError", "TypeError"),
    ("\nNameError", "NameError"),
    ("\nUnboundLocalError", "UnboundLocalError"),
    ("\nAttributeError", "AttributeError"),
    ("\nAssertionError", "AssertionError"),
    ("\nOverflowError", "OverflowError"),
    ("\nStopIteration", "StopIteration"),
    ("\nModuleNotFoundError", "ModuleNotFoundError"),
    ("\nImportError", "ImportError"),
    ("\nFileNotFoundError", "FileNotFoundError"),
    ("\nPermissionError", "PermissionError"),
    ("Traceback (most recent call last)", "uncaught exception"),
];

const NO_PROCESSES: &str = "tried to start another process, which is not allowed";

/// What runtimes print when the kernel refuses one very large request outright.
const OUT_OF_MEMORY: [&str; 3] = ["memory allocation of ", "'std::bad_alloc'", "\nMemoryError"];

pub fn ran_out_of_memory(trace: &Trace) -> bool {
    OUT_OF_MEMORY.iter().any(|it| trace.stderr.contains_str(it))
}

pub fn cause(exit: Exit, trace: &Trace) -> String {
    // A runtime that reports an error goes on to exit or abort; other signals come unannounced.
    let announced = matches!(exit, Exit::Code(_) | Exit::Signal(libc::SIGABRT));
    let known = MESSAGES
        .iter()
        .find(|(text, _)| trace.stderr.contains_str(text));
    match (known.filter(|_| announced), exit) {
        (Some((_, meaning)), _) => match line(trace) {
            Some(line) => format!("{meaning} at line {line}"),
            None => (*meaning).to_owned(),
        },
        (None, Exit::Code(code)) => format!("exit code {code}"),
        (None, Exit::Signal(signal)) => signal_in_words(signal),
    }
}

/// Rust names a thread as `'main' (4711)`. The number would make each report of a crash differ.
pub fn without_thread_ids(stderr: &[u8]) -> Vec<u8> {
    let cleaned = |line: &[u8]| {
        let (name, rest) = line.strip_prefix(b"thread '")?.split_once_str("' (")?;
        let (id, rest) = rest.split_once_str(")")?;
        (id.iter().all(u8::is_ascii_digit)).then(|| [b"thread '", name, b"'", rest].concat())
    };
    let lines = stderr
        .trim_start_with(|it| it == '\n')
        .lines_with_terminator();
    lines
        .flat_map(|line| cleaned(line).unwrap_or_else(|| line.to_vec()))
        .collect()
}

fn signal_in_words(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "segmentation fault (SIGSEGV): a bad index or pointer",
        libc::SIGFPE => "division by zero, or a division that overflows (SIGFPE)",
        libc::SIGABRT => "aborted (SIGABRT)",
        libc::SIGBUS => "bus error (SIGBUS): a bad pointer",
        libc::SIGILL => "illegal instruction (SIGILL): often a function that lacks a return",
        libc::SIGTRAP => "trap (SIGTRAP): often undefined behaviour",
        libc::SIGPIPE => "wrote to a closed pipe (SIGPIPE)",
        libc::SIGKILL => "killed (SIGKILL)",
        libc::SIGSYS => "made a system call of another architecture (SIGSYS)",
        other => return format!("ended by signal {other}"),
    }
    .to_owned()
}

fn line(trace: &Trace) -> Option<u64> {
    let (stderr, file) = (trace.stderr, trace.file_name);
    let after_first = |marker: String| Some(stderr.split_once_str(&marker)?.1);
    // Python lists the innermost call last.
    let after_last = |marker: String| Some(stderr.rsplit_once_str(&marker)?.1);
    let rest = after_first(format!("panicked at {file}:"))
        .or_else(|| after_last(format!("{file}\", line ")))
        .or_else(|| after_last(format!(": {file}:")))?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let line = rest[..digits].to_str().ok()?.parse().ok()?;
    (1..=trace.source_lines).contains(&line).then_some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_holds_nothing_that_the_program_chose() {
        let cause_of = |stderr: &str| {
            let trace = Trace {
                stderr: stderr.as_bytes(),
                file_name: "a.rs",
                source_lines: 20,
            };
            cause(Exit::Code(101), &trace)
        };
        assert_eq!(cause_of("panicked at a.rs:7:5:\n2 4 8"), "panic at line 7");
        assert_eq!(cause_of("panicked at a.rs:1024:5:\n"), "panic");
        assert_eq!(cause_of("\nSecret248Error: 2 4 8"), "exit code 101");
    }
}
