//! Runs a recipe's build command under confinement, once for each step of a bundle.

use std::ffi::OsString;
use std::io::Read;

use bstr::ByteSlice;

use super::bundle::{Bundle, Step};
use super::program::Program;
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::model::{Limits, MIB};
use crate::sandbox::rerun;
use crate::sandbox::{Bound, Children, Input, Job, Measurement, RunError, Sandbox};

const BUILD_FOLDER_BYTES: u64 = 256 * MIB;

pub struct Compiler<'a> {
    pub sandbox: &'a Sandbox,
    pub recipe: &'a Recipe,
    pub limits: Limits,
    pub program: &'a Program,
    pub bundle: &'a Bundle,
}

/// What may differ between two tries at one source.
#[derive(Default)]
pub struct Attempt<'a> {
    pub standard: &'a str,
    pub is_static: bool,
    /// A folder that holds the precompiled header.
    pub header: Option<&'a Program>,
}

pub struct CompileFailure {
    /// The limit that the compiler passed, if it did.
    pub limit: Option<String>,
    pub message: Vec<u8>,
}

impl CompileFailure {
    /// Whether the host may have ended the compiler, or a part of it. A source can make a compiler
    /// say anything, so this is no ground for JE, only for trying again another time.
    pub fn may_be_hosts(&self) -> bool {
        let signs = [
            "Killed",
            "with signal",
            "SIGKILL",
            "signal: killed",
            "Terminated",
            "SIGTERM",
            "signal: terminated",
            "No space left",
            "Cannot allocate memory",
        ];
        self.message.is_empty() || signs.iter().any(|it| self.message.contains_str(it))
    }
}

impl Compiler<'_> {
    pub fn attempt(&self, attempt: &Attempt) -> Result<Option<CompileFailure>, BuildError> {
        // A strict factor is for the programs, and must not turn a right one into CE.
        let time = self.limits.time.mul_f64(self.program.time_factor.max(1.0));
        let limits = Limits {
            time,
            ..self.limits
        };
        let input = Input::empty().map_err(BuildError::work_folder)?;
        for step in &self.bundle.steps {
            let mut job = Job {
                folder: Some(self.program.folder.clone()),
                children: Children::Supervised,
                ..(self.program).job_of(
                    self.command(step, attempt).into_iter(),
                    rerun::bounds(limits, rerun::NEAR_MISS_FACTOR, BUILD_FOLDER_BYTES),
                )
            };
            job.readable
                .extend(attempt.header.map(|it| it.folder.clone()));
            let run =
                rerun::run(self.sandbox, &job, limits, &input).map_err(|error| match error {
                    RunError::Cancelled => BuildError::Cancelled,
                    RunError::NotExecutable(_) => self.recipe.unusable(&error.to_string()),
                    RunError::Host(message) => BuildError::Fault(message),
                })?;
            let limit = passed_limit(&run.measured, limits);
            if limit.is_some() || !run.measured.succeeded() {
                let mut said = run.measured.stderr_start;
                let mut stdout = run.stdout.reader().take(8 << 10);
                (stdout.read_to_end(&mut said)).map_err(BuildError::work_folder)?;
                let message = without_temporary_names(self.program.without_folder(&said));
                return Ok(Some(CompileFailure { limit, message }));
            }
        }
        Ok(None)
    }

    fn command(&self, step: &Step, attempt: &Attempt) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in &self.recipe.build {
            let count = if word.contains("{source}") {
                usize::MAX
            } else {
                1
            };
            for source in step.sources.iter().take(count) {
                // Or it would be read as an option, or as a file of options.
                let lead = if source.starts_with(['-', '@']) {
                    "./"
                } else {
                    ""
                };
                let values = [
                    ("source", &*format!("{lead}{source}")),
                    ("output", &step.output),
                    ("standard", attempt.standard),
                ];
                words.push(self.program.expanded(word, &values, self.limits));
            }
        }
        words.extend(step.extra.iter().map(OsString::from));
        if attempt.is_static {
            words.extend(self.recipe.static_flags.iter().map(OsString::from));
        }
        if let Some(header) = attempt.header {
            words.extend(["-I".into(), header.folder.clone().into()]);
        }
        words
    }
}

/// GCC's linker names objects as `ccAb12Cd.o`, which would make each report of one error differ.
fn without_temporary_names(mut message: Vec<u8>) -> Vec<u8> {
    for end in message.find_iter(".o:").collect::<Vec<_>>() {
        if let Some([b' ' | b'\n', b'c', b'c', random @ ..]) =
            message.get_mut(end.wrapping_sub(9)..end)
        {
            random.fill(b'X');
        }
    }
    message
}

fn passed_limit(measured: &Measurement, limits: Limits) -> Option<String> {
    Some(match measured.exceeded {
        None if measured.cpu <= limits.time => return None,
        None | Some(Bound::Cpu | Bound::Wall) => {
            format!("time limit of {} s", limits.time.as_secs_f64())
        }
        Some(Bound::Memory) => format!("memory limit of {} MiB", limits.memory / MIB),
        Some(Bound::Output | Bound::Files) => "limit on what it may write".to_owned(),
        Some(Bound::Tasks) => "limit on processes".to_owned(),
    })
}
