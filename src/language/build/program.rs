//! A built program, ready to be run on any number of inputs.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bstr::ByteSlice;
use object::Endianness;
use object::elf::FileHeader64;
use object::read::elf::FileHeader;

use super::bundle::{Bundle, PROGRAM_FILE};
use super::source_info::SourceInfo;
use super::toolchain::{Toolchain, placeholders};
use super::warnings;
use crate::files::content;
use crate::language::call::{CallRequest, ES_MODULE_EXPORT, Harness, Modules};
use crate::language::recipe::Allowance;
use crate::model::{CompilerWarning, Content, Limits, MIB};
use crate::sandbox::rerun;
use crate::sandbox::{
    self, Bounds, ChildProcesses, Input, Job, JobFiles, Measurement, Run, RunError, Sandbox,
    WarmStart,
};

/// How much a run may write in its scratch folder.
const SCRATCH_BYTES: u64 = 64 * MIB;
/// The size of the largest output that a working folder may already hold.
const MAX_OUTPUT_BYTES: u64 = 4096 * MIB;

/// The files in which a program finds its own memory usage.
const USAGE_FILES: [&str; 3] = ["/proc/self/stat", "/proc/self/statm", "/proc/self/status"];

/// The variable from which `sanitizer_support.c` takes the size of the stack.
const STACK_VARIABLE: &str = "GRADER_STACK_BYTES";

/// The limits of a tool that examines a built program.
const EXAMINATION_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 1024 * MIB,
    output: 4 * MIB,
};

/// How much of an ELF file is read to find its program headers.
const ELF_HEADER_BYTES: u64 = 4096;

/// A build folder and the command that starts what is in it.
pub struct Program {
    pub(super) toolchain: Arc<Toolchain>,
    /// The recipe's `run` command, with its placeholders not yet expanded.
    pub(super) command: Vec<String>,
    pub(super) allowance: Allowance,
    /// The user's `--time-factor`.
    pub(super) time_factor: f64,
    /// The build folder, which holds a copy of the source and what was built from it. It is removed
    /// when the program is dropped.
    pub(super) folder: PathBuf,
    /// The file that the program starts in, relative to `folder`.
    pub(super) main_file: String,
    /// The class that a Java program starts in.
    pub(super) main_class: String,
    /// Whether the program may read [`USAGE_FILES`]. Allowing them costs time on each run.
    pub(super) reads_own_usage: bool,
    /// The harness that can call the program's functions, if its language has one.
    pub(super) harness: Option<Harness>,
    pub(super) warm_start: Option<WarmStart>,
    /// The files that the harness could load.
    pub(super) modules: Modules,
    /// The first call adds the harness to the build folder. The error is a message for the user.
    pub(super) harness_installed: OnceLock<Result<(), String>>,
    /// What the compiler printed while it built the program.
    pub(super) compiler_warnings: String,
    /// The same source built with the sanitizers, if its problem has `sanitize = true`.
    pub(super) sanitized_twin: Option<Box<Program>>,
    /// Whether the program is a problem's `run` script, which may start processes.
    pub(super) is_scripted: bool,
}

/// The settings for one run of a program.
#[derive(Clone)]
pub struct RunOptions {
    pub arguments: Vec<String>,
    /// The final limits. To include the language's allowance, get them from [`Program::limits`].
    pub limits: Limits,
    /// The program is killed after this multiple of its time limit.
    pub kill_factor: f64,
    /// One more path that the program may read.
    pub readable: Option<PathBuf>,
    /// A working folder to use in place of an empty scratch folder.
    pub folder: Option<PathBuf>,
    pub files: JobFiles,
    /// The call to evaluate, in place of starting the program.
    pub call: Option<CallRequest>,
    /// The size of the stack. Only a sanitized program obeys this.
    pub stack_bytes: Option<u64>,
}

impl RunOptions {
    /// A run under `limits`, with no arguments and no further access to files.
    pub fn with_limits(limits: Limits) -> Self {
        Self {
            arguments: Vec::new(),
            limits,
            kill_factor: rerun::NEAR_MISS_FACTOR,
            readable: None,
            folder: None,
            files: JobFiles::default(),
            call: None,
            stack_bytes: None,
        }
    }
}

/// The values of the placeholders that differ from one command of a program to another.
pub(super) struct PlaceholderValues<'a> {
    pub source: &'a str,
    /// The file in the build folder that `{program}` stands for.
    pub output: &'a str,
    /// Only a build command has a standard.
    pub standard: Option<&'a str>,
    /// The limit in bytes from which `{heap}` and `{stack}` are derived.
    pub memory_limit: u64,
}

impl Program {
    /// The limits that this program runs under when its problem states `limits`.
    pub fn limits(&self, limits: Limits, with_allowance: bool) -> Limits {
        self.allowance
            .effective_limits(limits, with_allowance, self.time_factor)
    }

    pub fn run(
        &self,
        sandbox: &Sandbox,
        options: &RunOptions,
        input: &Input,
    ) -> Result<Run, RunError> {
        if options.call.is_some() {
            self.install_harness().map_err(RunError::Host)?;
        }
        let run = rerun::run(sandbox, &self.job(options), options.limits, input)?;
        Ok(Run {
            measured: self.strip_build_folder_from_stderr(run.measured),
            ..run
        })
    }

    pub fn sanitized_twin(&self) -> Option<&Self> {
        self.sanitized_twin.as_deref()
    }

    /// The compiler's warnings that may explain a failure. `source_info` describes the source.
    pub fn useful_warnings(&self, source_info: &SourceInfo) -> Vec<CompilerWarning> {
        warnings::useful(&self.compiler_warnings, source_info)
    }

    /// Runs `tool` confined, with the right to read the build folder, and returns what it printed.
    /// The text is empty if the tool is not installed. `arguments` may hold placeholders.
    pub fn examine_with(
        &self,
        sandbox: &Sandbox,
        tool: &str,
        arguments: &[String],
    ) -> Result<String, RunError> {
        let Some(tool) = self.toolchain.find_companion(tool) else {
            return Ok(String::new());
        };
        let values = PlaceholderValues {
            source: &self.main_file,
            output: PROGRAM_FILE,
            standard: None,
            memory_limit: EXAMINATION_LIMITS.memory,
        };
        let arguments = (arguments.iter()).map(|word| self.expand_placeholders(word, &values));
        let bounds = rerun::bounds(EXAMINATION_LIMITS, rerun::NEAR_MISS_FACTOR, SCRATCH_BYTES);
        let job = self.job_for_command([tool.into()].into_iter().chain(arguments), bounds);
        let input = Input::empty().map_err(RunError::work_folder)?;
        let run = rerun::run(sandbox, &job, EXAMINATION_LIMITS, &input)?;
        let mut output = Vec::new();
        (run.stdout.reader().read_to_end(&mut output)).map_err(RunError::work_folder)?;
        Ok(output.to_str_lossy().into_owned())
    }

    /// The folder of a program that has a `run` script, with all that its `build` script made.
    pub fn scripts_folder(&self) -> Option<&Path> {
        self.is_scripted.then_some(&self.folder)
    }

    pub fn harness(&self) -> Option<Harness> {
        self.harness
    }

    /// The text of the file that the program starts in.
    pub fn main_source(&self) -> String {
        let bytes = fs::read(self.folder.join(&self.main_file)).unwrap_or_default();
        let text = bytes.to_str_lossy();
        text.trim_end_matches(ES_MODULE_EXPORT).to_owned()
    }

    fn install_harness(&self) -> Result<(), String> {
        let names_source = self.command.iter().any(|word| word.contains("{source}"));
        let Some(harness) = self.harness.filter(|_| names_source) else {
            return Err(
                "a `call` needs Python or JavaScript, with {source} in the recipe's `run`".into(),
            );
        };
        let install = || {
            let installed = harness.install(&self.folder, &self.modules);
            installed.map_err(|error| sandbox::work_folder_error_message(&error))
        };
        self.harness_installed.get_or_init(install).clone()
    }

    /// The sandbox job for one run.
    pub fn job(&self, options: &RunOptions) -> Job {
        let harness = self.harness.filter(|_| options.call.is_some());
        let call_arguments = options
            .call
            .iter()
            .zip(harness)
            .flat_map(|(call, harness)| {
                let file =
                    self.modules
                        .file_for_call(&call.expression, harness.syntax(), &self.folder);
                call.arguments(file)
            });
        let values = PlaceholderValues {
            source: harness.map_or(&self.main_file, |harness| harness.file_name()),
            output: PROGRAM_FILE,
            standard: None,
            memory_limit: options.limits.memory,
        };
        let command = self
            .command
            .iter()
            .map(|word| self.expand_placeholders(word, &values))
            .chain(call_arguments.map(OsString::from))
            .chain(options.arguments.iter().map(OsString::from));
        let max_file_bytes = match options.folder {
            // A folder that the caller provides may hold a whole output already.
            Some(_) => SCRATCH_BYTES + MAX_OUTPUT_BYTES,
            None => SCRATCH_BYTES + options.files.provided_bytes(),
        };
        let bounds = rerun::bounds(options.limits, options.kill_factor, max_file_bytes);
        let mut job = self.job_for_command(command, bounds);
        job.readable.extend(options.readable.clone());
        if self.reads_own_usage {
            job.readable.extend(USAGE_FILES.map(PathBuf::from));
        }
        if let Some(bytes) = options.stack_bytes {
            job.env
                .push((STACK_VARIABLE.into(), bytes.to_string().into()));
        }
        if self.is_scripted {
            job.children = ChildProcesses::Supervised;
        }
        job.folder.clone_from(&options.folder);
        job.files.clone_from(&options.files);
        job.warm_start.clone_from(&self.warm_start);
        job
    }

    /// Removes the path of the build folder from the standard error in `measured`.
    pub fn strip_build_folder_from_stderr(&self, mut measured: Measurement) -> Measurement {
        measured.stderr_start = self.strip_build_folder(&measured.stderr_start);
        measured.stderr_end = self.strip_build_folder(&measured.stderr_end);
        measured
    }

    /// Whether the file that is executed is the author's own, and not an interpreter on the host.
    pub fn runs_own_executable(&self) -> bool {
        let is_tool = |name: &String| self.toolchain.tools.contains_key(name);
        self.command.first().is_some_and(|name| !is_tool(name))
    }

    /// Whether the executable has a segment that is larger than the host's memory. The kernel kills
    /// such a program with SIGSEGV before its first instruction.
    pub fn is_too_large_to_load(&self) -> bool {
        let executable = Content::File(self.folder.join(PROGRAM_FILE));
        let headers = content::read(&executable, ELF_HEADER_BYTES).unwrap_or_default();
        largest_segment(&headers).is_some_and(|bytes| bytes > sandbox::host_memory())
    }

    /// Removes the path of the build folder from `message`. That path is different every time, and
    /// means nothing to an author.
    pub(super) fn strip_build_folder(&self, message: &[u8]) -> Vec<u8> {
        if message.is_empty() {
            return Vec::new();
        }
        message.replace([self.folder.as_os_str().as_bytes(), b"/"].concat(), "")
    }

    /// A job that can read the toolchain and the build folder. The first word of `command` names
    /// either a tool or a file in the build folder.
    pub(super) fn job_for_command(
        &self,
        command: impl IntoIterator<Item = OsString>,
        bounds: Bounds,
    ) -> Job {
        let mut words = command.into_iter();
        let executable = words.next().unwrap_or_default();
        let tool = executable
            .to_str()
            .and_then(|name| self.toolchain.tools.get(name));
        let mut readable = self.toolchain.readable.clone();
        readable.push(self.folder.clone());
        Job {
            program: tool
                .cloned()
                .unwrap_or_else(|| self.folder.join(executable)),
            args: words.collect(),
            env: self.environment(bounds.memory),
            readable,
            folder: None,
            files: JobFiles::default(),
            children: ChildProcesses::Refused,
            bounds,
            warm_start: None,
        }
    }

    /// The toolchain's variables, for a job that may use `memory_limit` bytes.
    fn environment(&self, memory_limit: u64) -> Vec<(OsString, OsString)> {
        let mut env = self.toolchain.env.clone();
        for (_, value) in &mut env {
            if let Some(text) = value.to_str().filter(|text| text.contains('{')) {
                *value =
                    placeholders::expand(text, |name| placeholders::memory(name, memory_limit));
            }
        }
        env
    }

    /// Replaces each known `{name}` in one word of a command.
    pub(super) fn expand_placeholders(&self, word: &str, values: &PlaceholderValues) -> OsString {
        placeholders::expand(word, |name| self.placeholder_value(name, values))
    }

    fn placeholder_value(&self, name: &str, values: &PlaceholderValues) -> Option<Vec<u8>> {
        let folder = self.folder.as_os_str().as_bytes();
        let value = match name {
            "source" => values.source.into(),
            "standard" => values.standard?.into(),
            "folder" => folder.into(),
            "program" => [folder, b"/", values.output.as_bytes()].concat(),
            "class" => self.main_class.as_str().into(),
            "csc" => self.toolchain.csc.as_ref()?.as_os_str().as_bytes().into(),
            _ => placeholders::memory(name, values.memory_limit)?,
        };
        Some(value)
    }
}

/// Whether a source seems to ask for its own memory usage. A mention in a comment does no harm.
pub(super) fn mentions_own_usage(bundle: &Bundle) -> bool {
    let words = ["memoryUsage", "/proc/self/stat"];
    let mut files = bundle.files.iter();
    files.any(|file| words.iter().any(|word| file.content.contains_str(word)))
}

/// The memory size of the largest segment, from the start of a 64-bit ELF file.
fn largest_segment(elf: &[u8]) -> Option<u64> {
    let header = FileHeader64::<Endianness>::parse(elf).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, elf).ok()?;
    segments
        .iter()
        .map(|segment| segment.p_memsz.get(endian))
        .max()
}

impl Drop for Program {
    fn drop(&mut self) {
        // Anything that cannot be removed now is removed later with the whole work folder.
        let _ = fs::remove_dir_all(&self.folder);
    }
}
