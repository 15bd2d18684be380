//! Says in a learner's words what the sanitizers found in a C or C++ program, and on which line.
//!
//! A sanitizer's report quotes values and indices that come from the input. A finding's cause is
//! therefore one of the fixed phrases of `causes.rs`, and its line is one that exists in the source.
//! Only its message quotes the report.

mod causes;
mod lines;
mod report;

use self::report::Report;
use crate::language::build::{Program, SourceInfo};
use crate::language::crash::{CrashCause, Trace};
use crate::model::SourceLine;
use crate::sandbox::{Exit, Measurement, RunError, Sandbox};

/// How the run of a sanitized program ended.
pub enum SanitizedEnd {
    /// The program exited by itself, with any code.
    Clean,
    Stopped(Stop),
    /// The program was killed, or the sanitizers themselves failed, before anything was found.
    Unfinished,
}

/// Why and where the sanitizers stopped a program.
pub struct Stop {
    pub cause: &'static str,
    pub location: Option<SourceLine>,
    /// The sanitizer's own words, which may quote the input.
    pub message: Option<String>,
    /// Whether the program broke a rule of the language. Otherwise it aborted or ran out of memory,
    /// which the sanitizers themselves may have brought about.
    pub is_undefined_behaviour: bool,
}

/// Reads how the sanitized `program` ended in the run that `measured` describes.
pub fn read_end(
    sandbox: &Sandbox,
    program: &Program,
    source_info: &SourceInfo,
    measured: &Measurement,
) -> Result<SanitizedEnd, RunError> {
    let report = match measured.exit {
        Exit::Code(_) if measured.exceeded.is_none() => return Ok(SanitizedEnd::Clean),
        Exit::Signal(libc::SIGABRT) => Report::parse(&measured.stderr_end),
        Exit::Code(_) | Exit::Signal(_) => None,
    };
    let Some(report) = report else {
        return Ok(SanitizedEnd::Unfinished);
    };
    let mut cause = report.cause;
    // The C and C++ libraries say why they abort, as they do without the sanitizers.
    if cause == causes::ABORTED {
        let trace = Trace::new(source_info, measured);
        if trace.ran_out_of_memory(measured.exit) {
            cause = causes::OUT_OF_MEMORY;
        } else if let CrashCause::Reported { meaning, .. } = trace.cause(measured.exit) {
            cause = meaning;
        }
    }
    Ok(SanitizedEnd::Stopped(Stop {
        cause,
        location: lines::own_line(sandbox, program, source_info, &report)?,
        is_undefined_behaviour: causes::is_undefined_behaviour(report.cause),
        message: report.message.filter(|message| message != cause),
    }))
}
