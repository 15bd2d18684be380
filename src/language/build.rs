//! Builds a source under confinement, and tells the author's faults from the host's.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::config::Languages;
use super::program::{PROGRAM, Program};
use super::recipe::Recipe;
use super::toolchain::Toolchain;
use crate::check::excerpt;
use crate::files::text;
use crate::model::{Excerpt, Limits, MIB, Source};
use crate::sandbox::{Bound, Input, Measurement, RunError, Sandbox};

const MESSAGE_LINES: usize = 20;
const MAX_SOURCE_BYTES: u64 = 16 * MIB;
const MAX_EXECUTABLE_BYTES: u64 = 512 * MIB;

#[derive(Debug, Clone)]
pub enum BuildError {
    /// The source is at fault.
    Rejected {
        reason: String,
        message: Option<Excerpt>,
    },
    /// The host is at fault. The text has the remedy.
    Fault(String),
    Cancelled,
}

pub struct Builder<'a> {
    languages: &'a Languages,
    sandbox: &'a Sandbox,
    workspace: PathBuf,
    time_factor: f64,
    known: BTreeMap<&'a str, Findings>,
}

/// What has been found out about a language, each only when it is first needed.
#[derive(Default)]
struct Findings {
    toolchain: OnceLock<Result<Arc<Toolchain>, BuildError>>,
    probe: OnceLock<Result<(), BuildError>>,
}

impl<'a> Builder<'a> {
    pub fn new(
        languages: &'a Languages,
        sandbox: &'a Sandbox,
        workspace: &Path,
        time_factor: f64,
    ) -> Self {
        let names = languages.recipes.keys();
        Self {
            languages,
            sandbox,
            workspace: workspace.to_owned(),
            time_factor,
            known: names.map(|name| (&**name, Findings::default())).collect(),
        }
    }

    pub fn build(&self, source: &Source) -> Result<Program, BuildError> {
        let language = source.language.as_str();
        let content = read(source, &self.languages.recipes[language])?;
        let file_name = source.path.file_name().unwrap_or_default();
        let built = self.build_text(language, &content, &file_name.to_string_lossy());
        if matches!(built, Err(BuildError::Rejected { .. })) {
            (self.known[language]
                .probe
                .get_or_init(|| self.probe(language)))
            .clone()?;
        }
        built
    }

    fn probe(&self, language: &str) -> Result<(), BuildError> {
        let recipe = &self.languages.recipes[language];
        let Some(probe) = &recipe.probe else {
            return Ok(());
        };
        match self.build_text(language, probe.as_bytes(), "probe") {
            Err(BuildError::Rejected { reason, message }) => {
                let cause = message.map_or(reason, |message| message.text);
                let cause = cause.lines().take(3).collect::<Vec<_>>().join(" ");
                let cause = format!("even an empty program does not build ({cause})");
                Err(unusable(language, recipe, &cause))
            }
            other => other.map(drop),
        }
    }

    fn build_text(
        &self,
        language: &str,
        content: &[u8],
        file_name: &str,
    ) -> Result<Program, BuildError> {
        let recipe = &self.languages.recipes[language];
        let toolchain = self.known[language].toolchain.get_or_init(|| {
            let found = Toolchain::find(recipe, &self.workspace, self.sandbox);
            (found.map(Arc::new)).map_err(|cause| unusable(language, recipe, &cause))
        });
        let program = Program {
            toolchain: toolchain.clone()?,
            command: recipe.run.clone(),
            allowance: recipe.allowance,
            time_factor: self.time_factor,
            folder: self.sandbox.new_folder().map_err(work_folder_fault)?,
            source: (recipe.extensions.first()).map_or("main".into(), |it| format!("main.{it}")),
            file_name: file_name.to_owned(),
            source_lines: content.lines().count() as u64,
        };
        let copy = program.folder.join(&program.source);
        (fs::write(&copy, content).and_then(|()| make_executable(&copy)))
            .map_err(work_folder_fault)?;
        if !recipe.build.is_empty() {
            self.compile(&program, language, recipe)?;
        }
        Ok(program)
    }

    fn compile(
        &self,
        program: &Program,
        language: &str,
        recipe: &Recipe,
    ) -> Result<(), BuildError> {
        let limits = program.on_this_machine(self.languages.build_limits);
        let input = Input::empty().map_err(work_folder_fault)?;
        let run =
            (program.compile(self.sandbox, &recipe.build, limits, &input)).map_err(|error| {
                match error {
                    RunError::Cancelled => BuildError::Cancelled,
                    RunError::NotExecutable(_) => unusable(language, recipe, &error.to_string()),
                    RunError::Host(message) => BuildError::Fault(message),
                }
            })?;

        let Some(reason) = failure(&run.measured, limits) else {
            // A confined linker cannot change a file's mode.
            return match make_executable(&program.folder.join(PROGRAM)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    Err(work_folder_fault(error))
                }
                _ => Ok(()),
            };
        };
        let mut said = run.measured.stderr_start;
        (run.stdout.reader().take(8 << 10).read_to_end(&mut said)).map_err(work_folder_fault)?;
        let said = program.in_authors_terms(&said);
        let message = excerpt::start(said.trim_end(), MESSAGE_LINES).map_err(work_folder_fault)?;
        let message = (!message.text.is_empty()).then_some(message);
        Err(BuildError::Rejected { reason, message })
    }
}

fn read(source: &Source, recipe: &Recipe) -> Result<Vec<u8>, BuildError> {
    let is_text = !recipe.extensions.is_empty();
    let limit = if is_text {
        MAX_SOURCE_BYTES
    } else {
        MAX_EXECUTABLE_BYTES
    };
    let fault = |error| {
        let path = source.path.display();
        BuildError::Fault(format!(
            "cannot read {path}: {error}; check the file and its permissions"
        ))
    };
    let mut file = text::open(&source.path).map_err(fault)?;
    if file.metadata().map_err(fault)?.len() > limit {
        return Err(BuildError::Rejected {
            reason: format!("the file is larger than {} MiB, the limit", limit / MIB),
            message: None,
        });
    }
    let mut content = Vec::new();
    match is_text {
        true => text::decoded(file).read_to_end(&mut content),
        false => file.read_to_end(&mut content),
    }
    .map_err(fault)?;
    Ok(content)
}

fn failure(measured: &Measurement, limits: Limits) -> Option<String> {
    let limit = match measured.passed {
        None if measured.cpu <= limits.time => {
            return (!measured.succeeded()).then(|| "does not compile".to_owned());
        }
        None | Some(Bound::Cpu | Bound::Wall) => {
            format!("time limit of {} s", limits.time.as_secs_f64())
        }
        Some(Bound::Memory) => format!("memory limit of {} MiB", limits.memory / MIB),
        Some(Bound::Output | Bound::Files) => "limit on what it may write".to_owned(),
        Some(Bound::Tasks) => "limit on processes".to_owned(),
    };
    Some(format!("the compiler passed its {limit}"))
}

fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

fn unusable(language: &str, recipe: &Recipe, cause: &str) -> BuildError {
    let install = (recipe.install.as_ref()).map_or(String::new(), |it| format!("{it}, or "));
    BuildError::Fault(format!(
        "cannot use {language}: {cause}; {install}mend [languages.{language}] in grader.toml"
    ))
}

fn work_folder_fault(error: io::Error) -> BuildError {
    BuildError::Fault(crate::sandbox::work_folder_fault(&error))
}
