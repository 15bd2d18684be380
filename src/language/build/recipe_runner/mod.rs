//! Builds the sources of one language. It decides how a source is compiled, or whether the cache
//! already has the result, and whether a failure is the author's fault or the host's.

mod borrowed_tools;
mod headers;
mod java_batch;
mod probes;
mod problem_checks;
mod retries;
mod sanitized;
mod scripts;
mod testlib;

use std::collections::{HashMap, HashSet};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::bundle::{Bundle, PROGRAM_FILE};
use super::cache_entry::{self, CachedBuild};
use super::compile::{CompileFailure, CompileOptions, CompileOutcome, Compiler};
use super::program::Program;
use super::source_info::SourceInfo;
use super::toolchain::{self, Toolchain};
use super::warm_python;
use crate::cache::{Cache, Key};
use crate::language::c_standards;
use crate::language::call::{Harness, Modules};
use crate::language::config::SCRIPTS;
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::model::Limits;
use crate::sandbox::Sandbox;

/// The build of each list of headers, or `None` if the list does not compile.
type PrecompiledHeaders = HashMap<Vec<String>, Arc<OnceLock<Option<Arc<Program>>>>>;

/// A recipe, with what has been learnt about its toolchain on this host. Each `OnceLock` is filled
/// only when its value is first needed.
pub struct RecipeRunner<'a> {
    pub recipe: &'a Recipe,
    build_limits: Limits,
    sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    workspace: PathBuf,
    /// The user's `--time-factor`.
    pub time_factor: f64,
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
    /// The other languages whose tools this one's programs may use.
    lenders: Vec<&'a Recipe>,
    /// The result of [`Self::check_toolchain`].
    toolchain_check: OnceLock<Result<(), BuildError>>,
    /// The result of [`Self::check_sanitizers`].
    sanitizer_check: OnceLock<Result<(), BuildError>>,
    /// Whether the recipe's static flags work. They are assumed to until this is set.
    links_statically: OnceLock<bool>,
    /// Whether the compiler takes the recipe's lenient flags.
    takes_lenient_flags: OnceLock<Result<bool, BuildError>>,
    precompiled_headers: Mutex<PrecompiledHeaders>,
    /// The folders of the classes that batches have compiled, by build key.
    batch_classes: Mutex<HashMap<Key, PathBuf>>,
    /// The keys of the problems' flags and provided files that are known to compile.
    sound_problem_parts: Mutex<HashSet<Key>>,
}

impl<'a> RecipeRunner<'a> {
    pub fn new(
        recipe: &'a Recipe,
        build_limits: Limits,
        sandbox: &'a Sandbox,
        cache: &'a Cache,
        workspace: &Path,
        time_factor: f64,
    ) -> Self {
        Self {
            recipe,
            build_limits,
            sandbox,
            cache,
            workspace: workspace.to_owned(),
            time_factor,
            toolchain: OnceLock::new(),
            lenders: Vec::new(),
            toolchain_check: OnceLock::new(),
            sanitizer_check: OnceLock::new(),
            links_statically: OnceLock::new(),
            takes_lenient_flags: OnceLock::new(),
            precompiled_headers: Mutex::default(),
            batch_classes: Mutex::default(),
            sound_problem_parts: Mutex::default(),
        }
    }

    /// Whether the recipe's fallback must be used in its place on this host.
    pub fn needs_fallback(&self) -> bool {
        toolchain::needs_fallback(self.recipe, &self.workspace)
    }

    /// Finds the recipe's tools, once. The error states only the cause, without a remedy.
    pub fn find_toolchain(&self) -> Result<Arc<Toolchain>, String> {
        let find = || {
            let own = Toolchain::find(self.recipe, &self.workspace, self.sandbox);
            self.with_borrowed_tools(own).map(Arc::new)
        };
        self.toolchain.get_or_init(find).clone()
    }

    /// The cache key of a build, which covers everything that can change its result.
    pub fn build_key(&self, bundle: &Bundle) -> Result<Key, BuildError> {
        let recipe = self.recipe;
        let commands = (&recipe.build, &recipe.standards, &recipe.static_flags);
        let further_flags = [
            &recipe.warning_flags,
            &recipe.lenient_flags,
            &recipe.sanitizer_flags,
        ];
        let conditions = (&recipe.name, self.build_limits, self.sandbox.protection());
        let toolchain = self.require_toolchain()?.fingerprint;
        Ok(Key::of(&(
            bundle,
            commands,
            further_flags,
            conditions,
            toolchain,
        )))
    }

    pub fn build(&self, bundle: &Bundle, source_info: &SourceInfo) -> Result<Program, BuildError> {
        if self.recipe.name == SCRIPTS {
            return self.build_by_script(bundle);
        }
        let mut program = self.build_with(bundle, |compiler| {
            if self.take_batch_classes(bundle, compiler.program) {
                let warnings = String::new();
                return Ok(CompileOutcome::Built { warnings });
            }
            let header = self.ready_headers(&source_info.leading_headers);
            let outcome = self.compile_with_retries(compiler, header.as_deref())?;

            // Before the author is blamed, the toolchain must prove that it works.
            if !outcome.is_built() || self.lacks_output(compiler.program) {
                self.toolchain_check
                    .get_or_init(|| self.check_toolchain())
                    .clone()?;
                self.check_problem_parts(bundle)?;
            } else if let Some(mismatch) = self.type_mismatch(bundle)? {
                return Ok(CompileOutcome::Failed(mismatch));
            }
            Ok(outcome)
        })?;
        if bundle.needs_sanitized_twin {
            program.sanitized_twin = Some(Box::new(self.build_sanitized_twin(bundle)?));
        }
        Ok(program)
    }

    fn lacks_output(&self, program: &Program) -> bool {
        self.recipe.run[0] == "{program}" && !program.folder.join(PROGRAM_FILE).is_file()
    }

    fn require_toolchain(&self) -> Result<Arc<Toolchain>, BuildError> {
        self.find_toolchain()
            .map_err(|cause| self.recipe.toolchain_fault(&cause))
    }

    /// Turns `bundle` into a program. `compile` is called only if the recipe has a build command
    /// and the cache does not have its result.
    fn build_with(
        &self,
        bundle: &Bundle,
        compile: impl FnOnce(&Compiler) -> Result<CompileOutcome, BuildError>,
    ) -> Result<Program, BuildError> {
        let mut program = self.unbuilt_program(bundle)?;
        if !self.recipe.build.is_empty() {
            let key = self.build_key(bundle)?;
            let outcome = match self.restore_from_cache(key, &program)? {
                Some(outcome) => outcome,
                None => {
                    let outcome = compile(&self.compiler(&program, bundle)?)?;
                    self.save_to_cache(key, &outcome, &program, bundle);
                    outcome
                }
            };
            match outcome {
                CompileOutcome::Built { warnings } => program.compiler_warnings = warnings,
                CompileOutcome::Failed(failure) => {
                    return Err(BuildError::Rejected {
                        reason: failure.limit_reason().unwrap_or("does not compile".into()),
                        message: failure.message,
                    });
                }
            }
        }
        make_executable(&program).map_err(BuildError::work_folder)?;
        Ok(program)
    }

    fn restore_from_cache(
        &self,
        key: Key,
        program: &Program,
    ) -> Result<Option<CompileOutcome>, BuildError> {
        let cached = cache_entry::restore(self.cache, key, &program.folder)
            .map_err(BuildError::work_folder)?;
        Ok(cached.map(|build| match build {
            CachedBuild::Built { warnings, .. } => CompileOutcome::Built { warnings },
            CachedBuild::Rejected { message } => CompileOutcome::Failed(CompileFailure {
                exceeded_limit: None,
                message,
            }),
        }))
    }

    fn save_to_cache(
        &self,
        key: Key,
        outcome: &CompileOutcome,
        program: &Program,
        bundle: &Bundle,
    ) {
        match outcome {
            CompileOutcome::Built { warnings } => {
                cache_entry::save_built(self.cache, key, &program.folder, bundle, warnings)
            }
            CompileOutcome::Failed(failure) if failure.is_repeatable() => {
                cache_entry::save_rejected(self.cache, key, &failure.message);
            }
            CompileOutcome::Failed(_) => {}
        }
    }

    /// The limits of one compile. A time factor below 1 is meant for running programs, and must not
    /// give CE to a correct source, so it is ignored here.
    fn compile_limits(&self) -> Limits {
        let time = self.build_limits.time.mul_f64(self.time_factor.max(1.0));
        Limits {
            time,
            ..self.build_limits
        }
    }

    /// The plain command with the recipe's first standard.
    fn default_options(&self) -> CompileOptions<'a> {
        CompileOptions::plain(self.recipe.standards_to_try(None)[0])
    }

    /// A program whose new build folder holds only the files of `bundle` so far.
    fn unbuilt_program(&self, bundle: &Bundle) -> Result<Program, BuildError> {
        let own_sources = bundle.files[1..]
            .iter()
            .filter(|file| file.is_compiled && !file.is_provided);
        let modules = bundle.files[..1].iter().chain(own_sources);
        let program = Program {
            toolchain: self.require_toolchain()?,
            command: self.run_command()?,
            allowance: self.recipe.allowance,
            time_factor: self.time_factor,
            folder: self.sandbox.new_folder().map_err(BuildError::work_folder)?,
            main_file: bundle.files[0].name.clone(),
            main_class: bundle.main_class.clone(),
            harness: Harness::for_syntax(self.recipe.syntax),
            modules: Modules::new(modules.map(|file| file.name.clone()).collect()),
            harness_installed: OnceLock::new(),
            warm_start: warm_python::start_for(self.recipe, bundle),
            reads_own_usage: super::program::mentions_own_usage(bundle),
            compiler_warnings: String::new(),
            sanitized_twin: None,
            is_scripted: self.recipe.name == SCRIPTS,
        };
        bundle.write_to(&program.folder)?;
        for (name, text) in &program.toolchain.support_files {
            fs::write(program.folder.join(name), text).map_err(BuildError::work_folder)?;
        }
        Ok(program)
    }

    fn compiler<'b>(
        &'b self,
        program: &'b Program,
        bundle: &'b Bundle,
    ) -> Result<Compiler<'b>, BuildError> {
        let mut compiler = self.strict_compiler(program, bundle);
        if !c_standards::is_strict(self.recipe, &bundle.flags) {
            compiler.lenient_flags = self.lenient_flags()?;
        }
        Ok(compiler)
    }

    /// A compiler that gets none of the recipe's lenient flags.
    fn strict_compiler<'b>(&'b self, program: &'b Program, bundle: &'b Bundle) -> Compiler<'b> {
        Compiler {
            lenient_flags: &[],
            sandbox: self.sandbox,
            recipe: self.recipe,
            limits: self.compile_limits(),
            program,
            bundle,
        }
    }
}

/// Locks `mutex`, even if another thread panicked while holding it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the compiler's output and the main file executable, if they exist. The grader has to do
/// this, because a confined linker cannot change a file's mode.
fn make_executable(program: &Program) -> io::Result<()> {
    for name in [PROGRAM_FILE, &program.main_file] {
        let path = program.folder.join(name);
        if let Err(error) = fs::set_permissions(path, Permissions::from_mode(0o700))
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error);
        }
    }
    Ok(())
}
