//! A built program, ready to be run on any number of inputs.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;
use object::Endianness;
use object::elf::FileHeader64;
use object::read::elf::FileHeader;

use super::bundle::Step;
use super::toolchain::Toolchain;
use crate::files::content;
use crate::language::recipe::Allowance;
use crate::model::{Content, Limits, MIB};
use crate::sandbox::rerun;
use crate::sandbox::{self, Bounds, Children, Input, Job, Measurement, Run, RunError, Sandbox};

/// What a run may keep in its scratch folder.
const SCRATCH_BYTES: u64 = 64 * MIB;
const MAX_OUTPUT_BYTES: u64 = 4096 * MIB;

/// What a runtime such as the JVM needs beside its heap.
const RUNTIME_BYTES: u64 = 64 * MIB;
/// Enough for recursion millions deep. A runtime walks all of it to report an overflow.
const MAX_STACK_BYTES: u64 = 256 * MIB;

pub struct Program {
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) command: Vec<String>,
    pub(super) allowance: Allowance,
    pub(super) time_factor: f64,
    /// Holds a copy of the source and what was built from it. Removed with the program.
    pub(super) folder: PathBuf,
    /// The name there of the file that it starts in.
    pub(super) source: String,
    pub(super) class: String,
}

/// How a program is to be run once.
pub struct RunOptions {
    pub arguments: Vec<String>,
    /// Taken as they are: see [`Program::limits`].
    pub limits: Limits,
    /// How many times its time limit it is let run.
    pub kill_factor: f64,
    pub readable: Option<PathBuf>,
    /// To work in, in place of an empty scratch folder.
    pub folder: Option<PathBuf>,
}

impl RunOptions {
    pub fn under(limits: Limits) -> Self {
        Self {
            arguments: Vec::new(),
            limits,
            kill_factor: rerun::NEAR_MISS_FACTOR,
            readable: None,
            folder: None,
        }
    }
}

impl Program {
    /// What this program is held to, where a problem states `limits`.
    pub fn limits(&self, limits: Limits, with_allowance: bool) -> Limits {
        self.allowance.on(limits, with_allowance, self.time_factor)
    }

    pub fn run(
        &self,
        sandbox: &Sandbox,
        call: &RunOptions,
        input: &Input,
    ) -> Result<Run, RunError> {
        let Run { measured, stdout } = rerun::run(sandbox, &self.job(call), call.limits, input)?;
        Ok(Run {
            measured: self.tidied(measured),
            stdout,
        })
    }

    pub fn job(&self, call: &RunOptions) -> Job {
        let values = [("source", &*self.source), ("output", Step::PROGRAM)];
        let words = (self.command.iter()).map(|word| self.expanded(word, &values, call.limits));
        let words = words.chain(call.arguments.iter().map(OsString::from));
        // A folder that is given holds a whole output already.
        let files = SCRATCH_BYTES + call.folder.as_ref().map_or(0, |_| MAX_OUTPUT_BYTES);
        let mut job = self.job_of(words, rerun::bounds(call.limits, call.kill_factor, files));
        job.readable.extend(call.readable.clone());
        job.folder.clone_from(&call.folder);
        job
    }

    pub fn tidied(&self, mut measured: Measurement) -> Measurement {
        for said in [&mut measured.stderr_start, &mut measured.stderr_end] {
            *said = self.without_folder(said);
        }
        measured
    }

    /// Whether the file that is started is the author's own, and not an interpreter of the host's.
    pub fn starts_itself(&self) -> bool {
        (self.command.first()).is_some_and(|word| !self.toolchain.tools.contains_key(word))
    }

    /// The kernel kills such a program with SIGSEGV before its first instruction.
    pub fn is_too_large_to_load(&self) -> bool {
        let path = self.folder.join(Step::PROGRAM);
        let start = content::read(&Content::File(path), 4096).unwrap_or_default();
        largest_segment(&start).is_some_and(|bytes| bytes > sandbox::host_memory())
    }

    /// The folder has a new name in every run, and means nothing to an author.
    pub(super) fn without_folder(&self, message: &[u8]) -> Vec<u8> {
        match message.is_empty() {
            true => Vec::new(),
            false => message.replace([self.folder.as_os_str().as_bytes(), b"/"].concat(), ""),
        }
    }

    pub(super) fn job_of(&self, mut words: impl Iterator<Item = OsString>, bounds: Bounds) -> Job {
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
            bounds,
        }
    }

    /// In one pass, so that braces in a user's file name stay as they are.
    pub(super) fn expanded(&self, word: &str, values: &[(&str, &str)], limits: Limits) -> OsString {
        let given = |name: &str| Some(values.iter().find(|it| it.0 == name)?.1.as_bytes());
        let mebibytes = |bytes: u64| (bytes / MIB).max(1).to_string().into_bytes();
        let (folder, memory) = (self.folder.as_os_str().as_bytes(), limits.memory);
        let value = |name: &str| {
            Some(match name {
                "folder" => folder.to_vec(),
                "program" => [folder, b"/", given("output")?].concat(),
                "class" => self.class.clone().into_bytes(),
                "heap" => mebibytes(
                    memory
                        .saturating_sub(RUNTIME_BYTES)
                        .max(memory / 2)
                        .max(16 * MIB),
                ),
                "stack" => mebibytes((memory / 4).min(MAX_STACK_BYTES)),
                _ => given(name)?.to_vec(),
            })
        };
        let mut pieces = word.split('{');
        let mut result = Vec::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((value(name)?, rest)))
            {
                Some((value, rest)) => result.extend([&value, rest.as_bytes()].concat()),
                None => result.extend([b"{", piece.as_bytes()].concat()),
            }
        }
        OsString::from_vec(result)
    }
}

/// The memory size of the largest segment, from the start of a 64-bit ELF file.
fn largest_segment(elf: &[u8]) -> Option<u64> {
    let header = FileHeader64::<Endianness>::parse(elf).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, elf).ok()?;
    segments.iter().map(|it| it.p_memsz.get(endian)).max()
}

impl Drop for Program {
    fn drop(&mut self) {
        // Whatever stays goes with the work folder in the end.
        let _ = fs::remove_dir_all(&self.folder);
    }
}
