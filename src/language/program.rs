//! A built program, ready to be run on any number of inputs.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use super::fair;
use super::recipe::Allowance;
use super::toolchain::Toolchain;
use crate::model::{Limits, MIB};
use crate::sandbox::{Children, Input, Job, Run, RunError, Sandbox};

/// What a run may keep in its scratch folder.
const SCRATCH_BYTES: u64 = 64 * MIB;
const BUILD_FOLDER_BYTES: u64 = 256 * MIB;

/// The name of a compiler's output, in the build folder.
pub(super) const PROGRAM: &str = "program";

pub struct Program {
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) command: Vec<String>,
    pub(super) allowance: Allowance,
    pub(super) time_factor: f64,
    /// Holds a copy of the source and what was built from it. Removed with the program.
    pub(super) folder: PathBuf,
    /// The copy's name. It is ours, so no file name of a user's reaches a command line.
    pub(super) source: String,
    /// The name that its author knows it by.
    pub file_name: String,
    pub source_lines: u64,
}

impl Program {
    /// What this program is held to, where a problem states `limits`.
    pub fn limits(&self, limits: Limits) -> Limits {
        self.on_this_machine(self.allowance.applied_to(limits))
    }

    /// `limits` are taken as they are: see [`Program::limits`].
    pub fn run(
        &self,
        sandbox: &Sandbox,
        arguments: &[String],
        limits: Limits,
        input: &Input,
    ) -> Result<Run, RunError> {
        let mut job = self.job(&self.command, limits);
        job.args.extend(arguments.iter().map(OsString::from));
        fair::run(sandbox, &job, limits, input)
    }

    /// Whether the file that is started is the author's own, and not an interpreter of the host's.
    pub fn starts_itself(&self) -> bool {
        (self.command.first()).is_some_and(|word| !self.toolchain.tools.contains_key(word))
    }

    pub(super) fn compile(
        &self,
        sandbox: &Sandbox,
        command: &[String],
        limits: Limits,
        input: &Input,
    ) -> Result<Run, RunError> {
        let job = Job {
            folder: Some(self.folder.clone()),
            children: Children::Supervised,
            bounds: fair::bounds(limits, BUILD_FOLDER_BYTES),
            ..self.job(command, limits)
        };
        fair::run(sandbox, &job, limits, input)
    }

    pub(super) fn on_this_machine(&self, limits: Limits) -> Limits {
        Limits {
            time: limits.time.mul_f64(self.time_factor),
            ..limits
        }
    }

    /// A compiler's or a runtime's message, with the author's name for the file in place of ours.
    pub fn in_authors_terms(&self, message: &[u8]) -> Vec<u8> {
        let folder = [self.folder.as_os_str().as_bytes(), b"/"].concat();
        let message = message.replace(folder, "");
        // An executable's copy is plain `main`, which is a common word.
        match self.source.contains('.') {
            true => message.replace(&self.source, &self.file_name),
            false => message,
        }
    }

    fn job(&self, command: &[String], limits: Limits) -> Job {
        let mut words = command.iter().map(|word| self.expanded(word));
        let first = words.next().unwrap_or_default();
        let tool = (first.to_str()).and_then(|name| self.toolchain.tools.get(name));
        let mut readable = self.toolchain.readable.clone();
        readable.push(self.folder.clone());
        Job {
            program: tool.cloned().unwrap_or_else(|| self.folder.join(first)),
            args: words.collect(),
            env: self.toolchain.env.clone(),
            readable,
            folder: None,
            children: Children::Refused,
            bounds: fair::bounds(limits, SCRATCH_BYTES),
        }
    }

    fn expanded(&self, word: &str) -> OsString {
        let word = word
            .replace("{source}", &self.source)
            .replace("{program}", &format!("{{folder}}/{PROGRAM}"));
        let folder = self.folder.as_os_str().as_bytes();
        OsString::from_vec(word.as_bytes().replace("{folder}", folder))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Whatever stays goes with the work folder in the end.
        let _ = fs::remove_dir_all(&self.folder);
    }
}
