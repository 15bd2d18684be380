//! Runs a problem's generators, which print test inputs.

use std::time::Duration;

use crate::judge::case::program::ProblemProgram;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::model::{GeneratorCall, Limits, MIB, Problem};
use crate::sandbox::{Input, Output};

/// The limits for programs that the problem's own limits do not bind, such as generators and validators.
pub const GENEROUS_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2048 * MIB,
    output: 1024 * MIB,
};

/// A problem's generators. A broken one is reported only when it is needed.
pub struct Generators<'a> {
    programs: Vec<Result<ProblemProgram<'a>, Abort>>,
}

impl<'a> Generators<'a> {
    pub fn new(judge: JudgeContext<'a>, problem: &'a Problem) -> Self {
        let sources = problem.generators.iter();
        Self {
            programs: sources
                .map(|source| ProblemProgram::new(judge, source))
                .collect(),
        }
    }

    /// The generator that `call` names.
    pub fn program(&self, call: &GeneratorCall) -> Result<&ProblemProgram<'a>, Abort> {
        self.programs[call.generator].as_ref().map_err(Abort::clone)
    }

    /// Runs a generator, whatever the cache holds, and returns what it printed.
    pub fn run(&self, call: &GeneratorCall, case_name: &str) -> Result<Output, Abort> {
        let stdin = Input::empty().map_err(Abort::work_folder)?;
        self.program(call)?
            .output(&call.arguments, GENEROUS_LIMITS, &stdin, case_name)
    }
}
