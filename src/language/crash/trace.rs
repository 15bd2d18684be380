//! Reads the report that a runtime writes to standard error when a program crashes.

use std::io;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::CrashCause;
use super::messages::{
    DOTNET_HEADER, MESSAGES, MONO_HEADER, OUT_OF_MEMORY, OUT_OF_MEMORY_BEFORE_ABORT,
    PYTHON_TRACEBACK, RUBY_MESSAGES, VAGUE_MEANINGS,
};
use super::refusals::{self, Refused};
use crate::check::excerpt;
use crate::files::text::constant_regex;
use crate::language::build::{FileInfo, SourceInfo};
use crate::model::{Excerpt, SourceLine};
use crate::sandbox::{Exit, Measurement, Refusal};

/// How Rust, Java, Go and C# begin a report.
const REPORT_HEADERS: [&str; 7] = [
    DOTNET_HEADER,
    MONO_HEADER,
    "thread '",
    "Exception in thread \"",
    "panic: ",
    "fatal error: ",
    "runtime: ",
];
/// How Go, Rust and Node begin the lines that follow the error in a report.
const REPORT_FOOTERS: [&str; 3] = ["goroutine ", "note: ", "Node.js v"];
/// How Python, Java, Node, Go and C# begin a line that they print only for an uncaught error.
const UNCAUGHT_ERROR_MARKERS: [&str; 6] = [
    DOTNET_HEADER,
    MONO_HEADER,
    PYTHON_TRACEBACK,
    "Exception in thread \"",
    "Node.js v",
    "goroutine 1 [",
];
/// How many lines of a report are searched for the error itself.
const SEARCHED_LINES: usize = 20;

/// What a runtime reported as a program ended.
pub struct Trace<'a> {
    /// The report that explains the crash, or all that was kept of standard error if no report was
    /// recognised.
    report: Vec<u8>,
    /// Whether the report states the cause first, followed by a long list of calls.
    starts_with_cause: bool,
    has_thread_exception: bool,
    refusal: Option<Refusal>,
    source_files: &'a [FileInfo],
}

/// A place where a report names a line of the program's own source. Mentions are ordered by their
/// position in the report.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mention<'a> {
    offset: usize,
    file: &'a str,
    line: u64,
}

impl<'a> Trace<'a> {
    pub fn new(source_info: &'a SourceInfo, measured: &Measurement) -> Self {
        // Only the start and the end of standard error are kept. A list of calls can be long enough
        // to push its own header out of the end.
        let header_is_only_in_start = first_report_start(&measured.stderr_end).is_none()
            && first_report_start(&measured.stderr_start).is_some();
        let stderr = if header_is_only_in_start {
            &measured.stderr_start
        } else {
            &measured.stderr_end
        };
        let stderr = source_info.with_original_file_names(stderr);
        Self {
            refusal: refusals::noticed(measured.refusal, &source_info.files),
            ..Self::parse(&stderr, &source_info.files)
        }
    }

    fn parse(stderr: &[u8], source_files: &'a [FileInfo]) -> Self {
        let mut report = stderr;
        let mut starts_with_cause = false;
        if let Some(start) = stderr.rfind(PYTHON_TRACEBACK) {
            // Of Python's tracebacks, the last is for the exception that was not caught.
            report = &stderr[start..];
        } else if let Some(start) = first_report_start(stderr) {
            // In the other languages, the first report is the cause of any that follow.
            report = &stderr[start..];
            // Mono prints its report twice.
            for next_report in ["\nthread '", "\n[ERROR] FATAL UNHANDLED"] {
                report = &report[..report.find(next_report).unwrap_or(report.len())];
            }
            starts_with_cause = true;
        }
        Self {
            report: without_thread_ids(report),
            starts_with_cause,
            has_thread_exception: stderr
                .lines()
                .any(|line| line.starts_with(b"Exception in thread ")),
            refusal: None,
            source_files,
        }
    }

    /// Whether an exception ended a Java or Python thread. The program may still exit with 0.
    pub fn has_thread_exception(&self) -> bool {
        self.has_thread_exception
    }

    pub fn ran_out_of_memory(&self, exit: Exit) -> bool {
        let reports_any = |texts: &[&str]| texts.iter().any(|text| self.report.contains_str(text));
        let aborted = matches!(exit, Exit::Signal(libc::SIGABRT | libc::SIGTRAP));
        reports_any(&OUT_OF_MEMORY) || (aborted && reports_any(&OUT_OF_MEMORY_BEFORE_ABORT))
    }

    pub fn cause(&self, exit: Exit) -> CrashCause {
        // A runtime that reports an error goes on to exit or abort. After any other signal, the
        // text on standard error is not about the crash.
        let may_have_reported = matches!(exit, Exit::Code(_) | Exit::Signal(libc::SIGABRT));
        if may_have_reported && let Some(refused) = refusals::reported(&self.report, self.refusal) {
            return CrashCause::Refused {
                refused,
                location: self.location(),
            };
        }
        let meaning = self.known_meaning().filter(|_| may_have_reported);
        let cause = match (meaning, exit) {
            (Some(meaning), _) => CrashCause::Reported {
                meaning,
                location: self.location(),
            },
            (None, Exit::Code(code)) => CrashCause::ExitCode(code),
            (None, Exit::Signal(signal)) => CrashCause::Signal(signal),
        };
        // A refused `system("cls")` does not explain a later division by zero.
        let explains_itself = exit == Exit::Signal(libc::SIGFPE)
            || meaning.is_some_and(|meaning| !VAGUE_MEANINGS.contains(&meaning));
        match self.refusal {
            Some(refusal) if !explains_itself => CrashCause::AfterRefusal {
                cause: Box::new(cause),
                refused: Refused::Known(refusal),
            },
            _ => cause,
        }
    }

    /// The line of the report that holds the uncaught error: the last one that is neither a call
    /// nor a footer.
    pub fn uncaught_error(&self) -> Option<String> {
        let report = self.excerpt(SEARCHED_LINES).ok()?.text;
        let is_footer = |line: &str| REPORT_FOOTERS.iter().any(|footer| line.starts_with(footer));
        report
            .lines()
            .take_while(|line| !is_footer(line))
            .filter(|line| line.starts_with(char::is_alphabetic))
            .last()
            .map(String::from)
    }

    /// The lines at whichever end of the report states the cause. Calls inside Node itself are left
    /// out, because they say nothing about the program.
    pub fn excerpt(&self, max_lines: usize) -> io::Result<Excerpt> {
        let is_node_call = |line: &[u8]| line.starts_with(b"    at ") && line.contains_str("node:");
        let lines = self.report.lines_with_terminator();
        let text = bstr::concat(lines.filter(|line| !is_node_call(line)));
        if !self.starts_with_cause {
            return excerpt::last_lines(&text, max_lines);
        }
        Ok(Excerpt {
            truncated: false,
            ..excerpt::first_lines(text.trim_end(), max_lines)?
        })
    }

    fn known_meaning(&self) -> Option<&'static str> {
        if starts_ruby_report(&self.report) {
            let first_line = self.report.lines().next()?;
            let known = RUBY_MESSAGES
                .iter()
                .find(|(text, _)| first_line.ends_with_str(text));
            return Some(known.map_or("uncaught exception", |&(_, meaning)| meaning));
        }
        MESSAGES
            .iter()
            .find_map(|&(text, meaning)| self.report.contains_str(text).then_some(meaning))
    }

    fn is_python(&self) -> bool {
        self.report.starts_with_str(PYTHON_TRACEBACK)
    }

    /// The innermost call in the program's own files. Python lists that call last, and the other
    /// runtimes list it first.
    fn location(&self) -> Option<SourceLine> {
        let mentions = self
            .source_files
            .iter()
            .flat_map(|file| self.mentions_of(file));
        let innermost = if self.is_python() {
            mentions.max()?
        } else {
            mentions.min()?
        };
        Some(SourceLine {
            file: (self.source_files.len() != 1).then(|| innermost.file.to_owned()),
            line: innermost.line,
        })
    }

    /// Finds each `name:7`, .NET's `name:line 7` or Python's `name", line 7`. A number that is not a
    /// line of the file is ignored, because the program may have printed it to leak data.
    fn mentions_of(&self, file: &'a FileInfo) -> Vec<Mention<'a>> {
        let separator = if self.is_python() {
            "\", line "
        } else if self.report.contains_str(DOTNET_HEADER) {
            ":line "
        } else {
            ":"
        };
        let marker = format!("{}{separator}", file.name);
        let mut mentions = Vec::new();
        for offset in self.report.find_iter(&marker) {
            let previous_byte = self.report[..offset].last();
            let is_whole_name = previous_byte.is_none_or(|byte| b" \t\n\"(/".contains(byte));
            if is_whole_name
                && let Some(line) = leading_number(&self.report[offset + marker.len()..])
                && (1..=file.lines).contains(&line)
            {
                mentions.push(Mention {
                    offset,
                    file: &file.name,
                    line,
                });
            }
        }
        mentions
    }
}

/// Whether programs in `language` report an uncaught error with a stack trace. C and C++ do not, so
/// a trace in a checker of theirs is only quoted from the submission's output.
pub fn prints_stack_traces(language: &str) -> bool {
    !["c", "cpp"].contains(&language)
}

/// Whether a runtime reported an uncaught error at the end of standard error.
pub fn reports_uncaught_error(measured: &Measurement) -> bool {
    measured.stderr_end.lines().any(|line| {
        let is_rust_panic = line.starts_with(b"thread '") && line.contains_str("panicked at");
        is_rust_panic || starts_ruby_report(line) || starts_with_any(line, &UNCAUGHT_ERROR_MARKERS)
    })
}

/// Like [`reports_uncaught_error`], but the report may begin in the middle of a line, as it does
/// after a message of the program's own that has no line end. That suits a submission. It does not
/// suit a checker, which may quote such a report from a submission's output.
pub fn mentions_uncaught_error(measured: &Measurement) -> bool {
    let stderr = &measured.stderr_end;
    stderr.contains_str("panicked at")
        || stderr.lines().any(starts_ruby_report)
        || UNCAUGHT_ERROR_MARKERS
            .iter()
            .any(|marker| stderr.contains_str(marker))
}

/// The offset of the first line that begins a report.
fn first_report_start(stderr: &[u8]) -> Option<usize> {
    let later_line_starts = stderr.find_iter("\n").map(|newline| newline + 1);
    std::iter::once(0).chain(later_line_starts).find(|&start| {
        starts_with_any(&stderr[start..], &REPORT_HEADERS) || starts_ruby_report(&stderr[start..])
    })
}

/// Ruby has no header. Its report starts with a line such as `a.rb:3:in 'f': text (KeyError)`, and the
/// calls that follow are indented.
fn starts_ruby_report(text: &[u8]) -> bool {
    static FIRST_LINE: LazyLock<Regex> = LazyLock::new(|| {
        constant_regex(
            r"^\S[^:]*(:[^:]*>)?:\d+:in [`'].*': .*(\([A-Z][\w:]*\)|unhandled exception)$",
        )
    });
    let line = text.lines().next().unwrap_or_default();
    line.contains_str(":in ") && FIRST_LINE.is_match(&line.to_str_lossy())
}

fn starts_with_any(text: &[u8], prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with_str(prefix))
}

fn leading_number(text: &[u8]) -> Option<u64> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    text[..digits].to_str().ok()?.parse().ok()
}

/// Rust names a thread as `'main' (4711)`. The number is dropped, because it would make each report
/// of the same crash differ.
fn without_thread_ids(report: &[u8]) -> Vec<u8> {
    let without_id = |line: &[u8]| {
        let (name, rest) = line.strip_prefix(b"thread '")?.split_once_str("' (")?;
        let (id, rest) = rest.split_once_str(")")?;
        let is_id = id.iter().all(u8::is_ascii_digit);
        is_id.then(|| [b"thread '", name, b"'", rest].concat())
    };
    report
        .lines_with_terminator()
        .flat_map(|line| without_id(line).unwrap_or_else(|| line.to_vec()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause_of(stderr: &str) -> String {
        let file = FileInfo {
            built_as: "main.rs".into(),
            name: "a.rs".into(),
            lines: 20,
            is_provided: false,
        };
        Trace::parse(stderr.as_bytes(), &[file])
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
    fn of_several_reports_the_one_with_the_cause_is_read() {
        let joined = "thread '<unnamed>' panicked at a.rs:3:1:\nreached\n\n\
                      thread 'main' panicked at a.rs:9:1:\ncalled `Result::unwrap()` on an `Err` value";
        assert_eq!(cause_of(joined), "panic at line 3");
        let chained = format!(
            "{PYTHON_TRACEBACK}:\n  File \"a.rs\", line 2\nIndexError\n\n{PYTHON_TRACEBACK}:\n  File \"a.rs\", line 4\nValueError"
        );
        assert_eq!(cause_of(&chained), "ValueError at line 4");
        let debug_line = Trace::parse(b"memory allocation of 5 bytes failed\n", &[]);
        assert!(!debug_line.ran_out_of_memory(Exit::Code(1)));
    }
}
