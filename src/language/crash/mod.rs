//! Says in a learner's words why a program crashed.
//!
//! A program chooses what it writes to standard error, and that could be a hidden input. So a
//! cause is made only of the words in this file, an exit code, and a line that the source has.

use std::{fmt, io};

use bstr::ByteSlice;

use super::SourceInfo;
use crate::check::excerpt;
use crate::model::Excerpt;
use crate::sandbox::{Exit, Measurement};

/// The number of lines of an uncaught error's report that are searched for the error itself.
const REPORT_LINES: usize = 20;
/// How Go, Rust and Node begin the lines that follow the error in such a report.
const REPORT_FOOTERS: [&str; 3] = ["goroutine ", "note: ", "Node.js v"];

/// Why a program crashed. Two runs that crashed in the same way have equal causes.
#[derive(Debug, Clone, PartialEq)]
pub enum CrashCause {
    /// The runtime reported an error that we know.
    Reported {
        meaning: &'static str,
        location: Option<SourceLocation>,
    },
    ExitCode(i32),
    Signal(i32),
}

/// A line of the program's own source.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceLocation {
    /// The file's name, if the program has more than one.
    file: Option<String>,
    line: u64,
}

impl fmt::Display for CrashCause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reported {
                meaning,
                location: None,
            } => formatter.write_str(meaning),
            Self::Reported {
                meaning,
                location: Some(SourceLocation { file, line }),
            } => match file {
                Some(file) => write!(formatter, "{meaning} at line {line} of {file}"),
                None => write!(formatter, "{meaning} at line {line}"),
            },
            Self::ExitCode(code) => write!(formatter, "exit code {code}"),
            Self::Signal(signal) => formatter.write_str(&signal_in_words(*signal)),
        }
    }
}

/// What a runtime said as a program ended.
pub struct Trace<'a> {
    /// The end of standard error, from the start of the report that tells the cause.
    report: Vec<u8>,
    /// Whether that report gives the cause first, and then a long list of calls.
    leads_with_cause: bool,
    lost_a_thread: bool,
    /// Each source file's name and number of lines.
    files: Vec<(&'a str, u64)>,
}

/// How Rust, Java and Go begin a report. The first is the cause of any that follow.
const OPENINGS: [&str; 5] = [
    "thread '",
    "Exception in thread \"",
    "panic: ",
    "fatal error: ",
    "runtime: ",
];
/// In Python the last is the one that was not caught.
const TRACEBACK: &str = "Traceback (most recent call last)";

/// What runtimes print, and what it means. The first that is found counts.
#[rustfmt::skip]
const MESSAGES: &[(&str, &str)] = &[
    ("has overflowed its stack", "stack overflow"),
    ("Cannot fork", NO_PROCESSES),
    ("fork: Function not implemented", NO_PROCESSES),
    ("in _execute_child", NO_PROCESSES),
    ("os.fork()", NO_PROCESSES),
    ("Cannot run program", NO_PROCESSES),
    ("spawnSync", NO_PROCESSES),
    ("Os { code: 38,", NO_PROCESSES),
    ("/multiprocessing/", NO_PROCESSES),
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
    // Java and Kotlin
    ("StackOverflowError", "stack overflow (StackOverflowError)"),
    ("ArithmeticException: / by zero", "division by zero (ArithmeticException)"),
    ("IndexOutOfBoundsException", "index out of bounds (IndexOutOfBoundsException)"),
    ("NullPointerException", "NullPointerException"),
    ("NumberFormatException", "a number could not be parsed (NumberFormatException)"),
    ("InputMismatchException", "a number could not be parsed (InputMismatchException)"),
    ("NoSuchElementException", "nothing was left to take or read (NoSuchElementException)"),
    ("NegativeArraySizeException", "NegativeArraySizeException"),
    ("ConcurrentModificationException", "ConcurrentModificationException"),
    ("FileNotFoundException", "FileNotFoundException"),
    ("Main method not found", NO_MAIN),
    ("Main method is not static", NO_MAIN),
    ("Could not find or load main class", NO_MAIN),
    ("no main manifest attribute", NO_MAIN),
    ("Exception in thread \"", "uncaught exception"),
    // Go
    ("goroutine stack exceeds", "stack overflow"),
    ("integer divide by zero", "division by zero"),
    ("error: index out of range", "index out of range"),
    ("nil pointer dereference", "nil pointer"),
    ("all goroutines are asleep", "deadlock"),
    ("\ngoroutine ", "panic"),
    // JavaScript, which shares some names with Python
    ("Maximum call stack size exceeded", "stack overflow (RangeError)"),
    ("\nRangeError", "RangeError"),
    ("\nReferenceError", "ReferenceError"),
    ("\nSyntaxError", "SyntaxError"),
    ("Cannot find module", "a module is missing"),
    ("Error: ENOENT", "a file is missing (ENOENT)"),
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
    (TRACEBACK, "uncaught exception"),
    ("\nNode.js v", "uncaught exception"),
];

const NO_PROCESSES: &str = "tried to start another process, which is not allowed";

const NO_MAIN: &str = "it has no main method to start in";

/// What runtimes print when their heap is full, or when the kernel refuses a very large request.
const OUT_OF_MEMORY: [&str; 4] = [
    "\nMemoryError",
    "java.lang.OutOfMemoryError",
    "runtime: out of memory",
    "Array buffer allocation failed",
];
/// These go on to abort.
const ABORTS_OUT_OF_MEMORY: [&str; 4] = [
    " bytes failed\n",
    "'std::bad_alloc'",
    "heap out of memory",
    "invalid size error",
];

impl<'a> Trace<'a> {
    pub fn new(source_info: &'a SourceInfo, measured: &Measurement) -> Self {
        let (start, end) = (&measured.stderr_start, &measured.stderr_end);
        // A list of calls can be long enough to push its own opening out of the end.
        let said = match opening(end).is_none() && opening(start).is_some() {
            true => start,
            false => end,
        };
        let files = source_info.files.iter().map(|it| (&*it.name, it.lines));
        Self::of(&source_info.with_original_file_names(said), files.collect())
    }

    fn of(stderr: &[u8], files: Vec<(&'a str, u64)>) -> Self {
        let traceback = stderr.rfind(TRACEBACK);
        let opening = opening(stderr).filter(|_| traceback.is_none());
        let report = &stderr[traceback.or(opening).unwrap_or(0)..];
        let next = opening.and_then(|_| report.find("\nthread '"));
        Self {
            report: without_thread_ids(&report[..next.unwrap_or(report.len())]),
            leads_with_cause: opening.is_some(),
            lost_a_thread: stderr
                .lines()
                .any(|it| it.starts_with(b"Exception in thread ")),
            files,
        }
    }

    pub fn lost_a_thread(&self) -> bool {
        self.lost_a_thread
    }

    pub fn ran_out_of_memory(&self, exit: Exit) -> bool {
        let says = |text: &&str| self.report.contains_str(text);
        let aborted = matches!(exit, Exit::Signal(libc::SIGABRT | libc::SIGTRAP));
        OUT_OF_MEMORY.iter().any(says) || aborted && ABORTS_OUT_OF_MEMORY.iter().any(says)
    }

    pub fn cause(&self, exit: Exit) -> CrashCause {
        // A runtime that reports an error goes on to exit or abort; other signals come unannounced.
        let announced = matches!(exit, Exit::Code(_) | Exit::Signal(libc::SIGABRT));
        let known = (MESSAGES.iter()).find(|(text, _)| self.report.contains_str(text));
        match (known.filter(|_| announced), exit) {
            (Some((_, meaning)), _) => CrashCause::Reported {
                meaning,
                location: self.place(),
            },
            (None, Exit::Code(code)) => CrashCause::ExitCode(code),
            (None, Exit::Signal(signal)) => CrashCause::Signal(signal),
        }
    }

    /// The line of the report that holds the uncaught error: the last one that is neither a call
    /// nor a footer.
    pub fn uncaught_error(&self) -> Option<String> {
        let report = self.excerpt(REPORT_LINES).ok()?.text;
        let is_footer = |line: &str| REPORT_FOOTERS.iter().any(|footer| line.starts_with(footer));
        let lines = report.lines().take_while(|line| !is_footer(line));
        lines
            .filter(|line| line.starts_with(char::is_alphabetic))
            .last()
            .map(String::from)
    }

    /// The lines that tell most. Node's own calls tell nothing.
    pub fn excerpt(&self, lines: usize) -> io::Result<Excerpt> {
        let is_nodes = |line: &&[u8]| line.starts_with(b"    at ") && line.contains_str("node:");
        let kept = self
            .report
            .lines_with_terminator()
            .filter(|it| !is_nodes(it));
        let text = kept.collect::<Vec<_>>().concat();
        match self.leads_with_cause {
            true => Ok(Excerpt {
                truncated: false,
                ..excerpt::start(text.trim_end(), lines)?
            }),
            false => excerpt::end(&text, lines),
        }
    }

    /// The innermost call in the program's own files. Python lists it last, and the others first.
    fn place(&self) -> Option<SourceLocation> {
        let is_python = self.report.starts_with(TRACEBACK.as_bytes());
        let mentions = self.files.iter().flat_map(|&(name, lines)| {
            let marker = if is_python {
                format!("{name}\", line ")
            } else {
                format!("{name}:")
            };
            let line_at = |at: usize| {
                let (before, rest) = (&self.report[..at], &self.report[at + marker.len()..]);
                let digits = rest.iter().take_while(|it| it.is_ascii_digit()).count();
                let line = rest[..digits].to_str().ok()?.parse().ok()?;
                let is_whole = before.last().is_none_or(|it| b" \t\n\"(/".contains(it));
                (is_whole && (1..=lines).contains(&line)).then_some((at, name, line))
            };
            self.report
                .find_iter(&marker)
                .filter_map(line_at)
                .collect::<Vec<_>>()
        });
        let (_, name, line) = if is_python {
            mentions.max()
        } else {
            mentions.min()
        }?;
        Some(SourceLocation {
            file: (self.files.len() != 1).then(|| name.to_owned()),
            line,
        })
    }
}

/// Whether programs in `language` report an uncaught error with a stack trace. C and C++ do not, so
/// a trace in a checker of theirs is only quoted from the submission's output.
pub fn prints_stack_traces(language: &str) -> bool {
    !["c", "cpp"].contains(&language)
}

/// Whether a runtime reported an uncaught error.
pub fn is_announced(measured: &Measurement) -> bool {
    let reports = |line: &[u8]| {
        [
            TRACEBACK,
            "Exception in thread \"",
            "Node.js v",
            "goroutine 1 [",
        ]
        .iter()
        .any(|it| line.starts_with(it.as_bytes()))
            || line.starts_with(b"thread '") && line.contains_str("panicked at")
    };
    measured.stderr_end.lines().any(reports)
}

fn opening(stderr: &[u8]) -> Option<usize> {
    let mut starts = std::iter::once(0).chain(stderr.find_iter("\n").map(|at| at + 1));
    starts.find(|&at| {
        OPENINGS
            .iter()
            .any(|it| stderr[at..].starts_with(it.as_bytes()))
    })
}

/// Rust names a thread as `'main' (4711)`. The number would make each report of a crash differ.
fn without_thread_ids(stderr: &[u8]) -> Vec<u8> {
    let cleaned = |line: &[u8]| {
        let (name, rest) = line.strip_prefix(b"thread '")?.split_once_str("' (")?;
        let (id, rest) = rest.split_once_str(")")?;
        (id.iter().all(u8::is_ascii_digit)).then(|| [b"thread '", name, b"'", rest].concat())
    };
    (stderr.lines_with_terminator())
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

#[cfg(test)]
mod tests {
    use super::*;

    fn cause_of(stderr: &str) -> String {
        Trace::of(stderr.as_bytes(), vec![("a.rs", 20)])
            .cause(Exit::Code(101))
            .to_string()
    }

    #[test]
    fn a_cause_holds_nothing_that_the_program_chose() {
        assert_eq!(cause_of("panicked at a.rs:7:5:\n2 4 8"), "panic at line 7");
        assert_eq!(cause_of("panicked at a.rs:1024:5:\n"), "panic");
        assert_eq!(cause_of("\nSecret248Error: 2 4 8"), "exit code 101");
    }

    #[test]
    fn of_several_reports_the_one_that_tells_the_cause_is_read() {
        let joined = "thread '<unnamed>' panicked at a.rs:3:1:\nreached\n\n\
                      thread 'main' panicked at a.rs:9:1:\ncalled `Result::unwrap()` on an `Err` value";
        assert_eq!(cause_of(joined), "panic at line 3");
        let chained = format!(
            "{TRACEBACK}:\n  File \"a.rs\", line 2\nIndexError\n\n{TRACEBACK}:\n  File \"a.rs\", line 4\nValueError"
        );
        assert_eq!(cause_of(&chained), "ValueError at line 4");
        let debug_line = Trace::of(b"memory allocation of 5 bytes failed\n", Vec::new());
        assert!(!debug_line.ran_out_of_memory(Exit::Code(1)));
    }
}
