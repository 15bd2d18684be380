//! Runs a recipe's build command under confinement, once for each step of a bundle.

use std::ffi::OsString;
use std::io::Read;

use bstr::ByteSlice;

use super::bundle::{Bundle, Step};
use super::program::{PlaceholderValues, Program};
use super::{es_modules, warm_python};
use crate::language::error::BuildError;
use crate::language::recipe::{Recipe, names_standard};
use crate::language::syntax::Syntax;
use crate::language::{c_standards, diagnostics};
use crate::model::{Limits, MIB};
use crate::sandbox::rerun;
use crate::sandbox::{Bound, ChildProcesses, Input, Job, Measurement, RunError, Sandbox};

/// How much a compiler may write in the build folder.
pub const BUILD_FOLDER_BYTES: u64 = 256 * MIB;
/// How much of a compiler's standard output is added to its message.
const MAX_STDOUT_BYTES: u64 = 8 << 10;

/// What compilers print when a process of theirs is killed, or when the host runs short.
const HOST_TROUBLE_MESSAGES: [&str; 9] = [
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

/// What GCC, its `collect2`, Clang and rustc print when a process of theirs, such as the assembler,
/// is killed for writing too large a file. They then delete that file and exit as after any error.
const FILE_TOO_LARGE_MESSAGES: [&str; 4] = [
    "File size limit exceeded signal terminated program",
    "[File size limit exceeded]",
    "unable to execute command: File size limit exceeded",
    "(SIGXFSZ)",
];

/// Compiles one bundle, whose files are already in the folder of `program`.
pub struct Compiler<'a> {
    pub sandbox: &'a Sandbox,
    pub recipe: &'a Recipe,
    pub limits: Limits,
    pub program: &'a Program,
    pub bundle: &'a Bundle,
    /// The flags that make this compiler accept old-style C, if it needs any.
    pub lenient_flags: &'a [String],
}

/// The settings that may differ between two attempts to compile one source.
pub struct CompileOptions<'a> {
    pub standard: &'a str,
    pub is_static: bool,
    pub asks_for_warnings: bool,
    /// Flags that only shorten the compile.
    pub time_saving_flags: &'a [&'a str],
    /// The build whose folder holds the precompiled header.
    pub header: Option<&'a Program>,
}

impl<'a> CompileOptions<'a> {
    /// The recipe's own command, with none of the flags that save time or give warnings.
    pub fn plain(standard: &'a str) -> Self {
        Self {
            standard,
            is_static: false,
            asks_for_warnings: false,
            time_saving_flags: &[],
            header: None,
        }
    }
}

/// How a compiler that could be started ended.
pub enum CompileOutcome {
    Built {
        /// What the compiler printed on standard error.
        warnings: String,
    },
    Failed(CompileFailure),
}

impl CompileOutcome {
    pub fn is_built(&self) -> bool {
        matches!(self, Self::Built { .. })
    }

    /// Whether the compiler reported an error, as opposed to succeeding or exceeding a limit.
    pub fn is_compile_error(&self) -> bool {
        matches!(self, Self::Failed(failure) if failure.exceeded_limit.is_none())
    }

    /// Whether the compiler reported an error that other flags for the linker might avoid.
    pub fn may_be_link_error(&self) -> bool {
        matches!(self, Self::Failed(failure) if failure.exceeded_limit.is_none()
            && !diagnostics::points_into_source(&failure.message.to_str_lossy()))
    }

    /// Whether the flags for warnings may have caused a failure, or have added to its message. A
    /// compiler that does not know them gives an error that points into no source.
    pub fn may_involve_warnings(&self) -> bool {
        self.may_be_link_error()
            || matches!(self, Self::Failed(failure) if failure.exceeded_limit.is_none()
                && failure.message.contains_str("[-W"))
    }
}

/// Why a compiler did not produce a program.
pub struct CompileFailure {
    /// The limit that the compiler exceeded, in words, if it exceeded one.
    pub exceeded_limit: Option<String>,
    /// The compiler's output.
    pub message: Vec<u8>,
}

impl CompileFailure {
    /// Whether the source would certainly fail in the same way again.
    ///
    /// A limit may have been exceeded only because the machine was busy, and the host may have
    /// killed the compiler or one of its processes. A source can make a compiler print anything, so
    /// a message that suggests this does not give JE. The failure is only kept out of the cache.
    pub fn is_repeatable(&self) -> bool {
        let suggests_host_trouble = self.message.is_empty()
            || HOST_TROUBLE_MESSAGES
                .iter()
                .any(|text| self.message.contains_str(text));
        self.exceeded_limit.is_none() && !suggests_host_trouble
    }

    /// The exceeded limit, or else the start of the message, on one line.
    pub fn summary(&self) -> String {
        self.limit_reason().unwrap_or_else(|| {
            let message = self.message.to_str_lossy();
            message.lines().take(3).collect::<Vec<_>>().join(" ")
        })
    }

    /// Drops the closing lines of a link with `-flto`, which name only the compiler's own parts.
    pub fn up_to_linker_summary(mut self) -> Self {
        if let Some(start) = self.message.find("\nlto1:") {
            self.message.truncate(start);
        }
        self
    }

    /// The reason to report if the compiler exceeded a limit.
    pub fn limit_reason(&self) -> Option<String> {
        let limit = self.exceeded_limit.as_ref()?;
        Some(format!("the compiler exceeded its {limit}"))
    }
}

impl Compiler<'_> {
    /// Runs the bundle's steps in order, and stops at the first that fails.
    pub fn compile(&self, options: &CompileOptions) -> Result<CompileOutcome, BuildError> {
        let limits = self.limits;
        let input = Input::empty().map_err(BuildError::work_folder)?;
        let mut warnings = Vec::new();
        if warm_python::has_valid_syntax(
            self.sandbox,
            self.recipe,
            self.program,
            self.bundle,
            limits,
        ) {
            return Ok(CompileOutcome::Built {
                warnings: String::new(),
            });
        }
        for step in &self.bundle.steps {
            let job = self.job(step, options);
            let run = rerun::run(self.sandbox, &job, limits, &input)
                .map_err(|error| self.build_error(error))?;
            if wrote_too_much(&run.measured) {
                // The compiler's message would only ask for a bug report.
                return Ok(CompileOutcome::Failed(CompileFailure {
                    exceeded_limit: Some(size_limit()),
                    message: Vec::new(),
                }));
            }
            let exceeded_limit = exceeded_limit(&run.measured, limits);
            if exceeded_limit.is_some() || !run.measured.succeeded() {
                let mut output = run.measured.stderr_start;
                let mut stdout = run.stdout.reader().take(MAX_STDOUT_BYTES);
                stdout
                    .read_to_end(&mut output)
                    .map_err(BuildError::work_folder)?;
                let message = mask_temporary_names(self.program.strip_build_folder(&output));
                return Ok(CompileOutcome::Failed(CompileFailure {
                    exceeded_limit,
                    message: es_modules::with_original_paths(&message),
                }));
            }
            warnings.extend(&run.measured.stderr_start);
            if run.measured.is_stderr_truncated() {
                warnings.push(b'\n');
                warnings.extend(&run.measured.stderr_end);
            }
        }
        let warnings = self.program.strip_build_folder(&warnings);
        Ok(CompileOutcome::Built {
            warnings: warnings.to_str_lossy().into_owned(),
        })
    }

    fn job(&self, step: &Step, options: &CompileOptions) -> Job {
        let bounds = rerun::bounds(self.limits, rerun::NEAR_MISS_FACTOR, BUILD_FOLDER_BYTES);
        let mut job = self
            .program
            .job_for_command(self.command(step, options), bounds);
        job.folder = Some(self.program.folder.clone());
        job.children = ChildProcesses::Supervised;
        if let Some(header) = options.header {
            job.readable.push(header.folder.clone());
        }
        job
    }

    fn command(&self, step: &Step, options: &CompileOptions) -> Vec<OsString> {
        let mut command = Vec::new();
        let mut flags = self.bundle.flags.iter().map(OsString::from);
        let mut lenient_flags = self.lenient_flags.iter().map(OsString::from);
        for word in &self.recipe.build {
            // These come before all other options, so that a teacher's `-Werror=NAME` overrides them.
            if word.starts_with('-') {
                command.extend(&mut lenient_flags);
            }
            // rustc refuses a second edition.
            if self.bundle.has_fixed_standard() && names_standard(word) && word.contains('=') {
                continue;
            }
            // Go takes whatever follows a source for another source.
            if self.recipe.syntax == Some(Syntax::Go) && word.contains("{source}") {
                command.extend(&mut flags);
            }
            // A word with `{source}` is repeated for each source, and any other appears once.
            let repeats = if word.contains("{source}") {
                step.sources.len()
            } else {
                1
            };
            for source in step.sources.iter().take(repeats) {
                let values = PlaceholderValues {
                    source: &as_file_argument(source),
                    output: &step.output,
                    standard: Some(options.standard),
                    memory_limit: self.limits.memory,
                };
                command.push(self.program.expand_placeholders(word, &values));
            }
        }
        command.extend(lenient_flags);
        let draft_flags = c_standards::flags_for_draft(self.recipe, options.standard);
        command.extend(draft_flags.iter().map(OsString::from));
        if options.asks_for_warnings {
            command.extend(self.recipe.warning_flags.iter().map(OsString::from));
        }
        command.extend(options.time_saving_flags.iter().map(OsString::from));
        command.extend(flags);
        if self.bundle.is_sanitized {
            let values = PlaceholderValues {
                source: &self.program.main_file,
                output: &step.output,
                standard: Some(options.standard),
                memory_limit: self.limits.memory,
            };
            let flags = self.recipe.sanitizer_flags.iter();
            command.extend(flags.map(|word| self.program.expand_placeholders(word, &values)));
        }
        command.extend(step.extra_arguments.iter().map(OsString::from));
        if options.is_static {
            command.extend(self.recipe.static_flags.iter().map(OsString::from));
        }
        if let Some(header) = options.header {
            command.extend(["-I".into(), header.folder.clone().into()]);
        }
        command
    }

    fn build_error(&self, error: RunError) -> BuildError {
        match error {
            RunError::Cancelled => BuildError::Cancelled,
            RunError::NotExecutable(_) => self.recipe.toolchain_fault(&error.to_string()),
            RunError::Host(message) => BuildError::Fault(message),
        }
    }
}

/// Puts `./` before a file name that a compiler would read as an option (`-`) or as a file of
/// options (`@`).
fn as_file_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}

/// Turns a name such as `ccAb12Cd.o` into `ccXXXXXX.o`. GCC names its temporary objects at random,
/// which would make each report of the same linker error differ.
fn mask_temporary_names(mut message: Vec<u8>) -> Vec<u8> {
    let name_ends: Vec<_> = message.find_iter(".o:").collect();
    for end in name_ends {
        if let Some(start) = end.checked_sub(" ccXXXXXX".len())
            && let [b' ' | b'\n', b'c', b'c', random @ ..] = &mut message[start..end]
        {
            random.fill(b'X');
        }
    }
    message
}

/// Whether the compiler, or a process of its own, was stopped by the bound on its files.
fn wrote_too_much(measured: &Measurement) -> bool {
    let reports_large_file = |output: &[u8]| {
        (FILE_TOO_LARGE_MESSAGES.iter()).any(|message| output.contains_str(message))
    };
    match measured.exceeded {
        Some(bound) => bound == Bound::Files,
        None => {
            !measured.succeeded()
                && (reports_large_file(&measured.stderr_start)
                    || reports_large_file(&measured.stderr_end))
        }
    }
}

fn size_limit() -> String {
    format!(
        "size limit of {} MiB; a large array is stored in the program if it has an initial value other than zero",
        BUILD_FOLDER_BYTES / MIB
    )
}

/// Describes the limit that the compiler exceeded, if it exceeded one.
fn exceeded_limit(measured: &Measurement, limits: Limits) -> Option<String> {
    let description = match measured.exceeded {
        None if measured.cpu <= limits.time => return None,
        None | Some(Bound::Cpu | Bound::Wall) => {
            format!("time limit of {} s", limits.time.as_secs_f64())
        }
        Some(Bound::Memory) => format!("memory limit of {} MiB", limits.memory / MIB),
        Some(Bound::Files) => size_limit(),
        Some(Bound::Output) => "output limit".to_owned(),
        Some(Bound::Tasks) => "limit on processes".to_owned(),
    };
    Some(description)
}
