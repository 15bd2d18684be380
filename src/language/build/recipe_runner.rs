//! One language at work: decides how a source is built, or whether it need be, and tells the
//! author's faults from the host's.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::bundle::{Bundle, Step};
use super::cache_entry;
use super::cache_entry::Stored;
use super::compile::{Attempt, CompileFailure, Compiler};
use super::program::Program;
use super::source_info::SourceInfo;
use super::toolchain::Toolchain;
use crate::cache::{Cache, Key};
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::model::Limits;
use crate::sandbox::Sandbox;

/// A recipe at work. What is in a `OnceLock` is found out only when it is first needed.
pub struct RecipeRunner<'a> {
    pub recipe: &'a Recipe,
    limits: Limits,
    sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    workspace: PathBuf,
    pub time_factor: f64,
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
    works: OnceLock<Result<(), BuildError>>,
    links_statically: OnceLock<bool>,
    header: OnceLock<Option<Program>>,
}

impl<'a> RecipeRunner<'a> {
    /// `limits` are the compiler's.
    pub fn new(
        recipe: &'a Recipe,
        limits: Limits,
        sandbox: &'a Sandbox,
        cache: &'a Cache,
        workspace: &Path,
        time_factor: f64,
    ) -> Self {
        Self {
            recipe,
            limits,
            sandbox,
            cache,
            workspace: workspace.to_owned(),
            time_factor,
            toolchain: OnceLock::new(),
            works: OnceLock::new(),
            links_statically: OnceLock::new(),
            header: OnceLock::new(),
        }
    }

    pub fn find_toolchain(&self) -> Result<Arc<Toolchain>, String> {
        let find = || Toolchain::find(self.recipe, &self.workspace, self.sandbox).map(Arc::new);
        self.toolchain.get_or_init(find).clone()
    }

    fn toolchain(&self) -> Result<Arc<Toolchain>, BuildError> {
        (self.find_toolchain()).map_err(|cause| self.recipe.unusable(&cause))
    }

    pub fn key(&self, bundle: &Bundle) -> Result<Key, BuildError> {
        let recipe = self.recipe;
        let commands = (&recipe.build, &recipe.standards, &recipe.static_flags);
        let conditions = (&recipe.name, self.limits, self.sandbox.protection());
        Ok(Key::of(&(
            bundle,
            commands,
            conditions,
            self.toolchain()?.fingerprint,
        )))
    }

    pub fn build(&self, bundle: &Bundle, source_info: &SourceInfo) -> Result<Program, BuildError> {
        self.through_cache(bundle, |compiler| {
            // A header that is still being made is not waited for.
            let is_ready = || self.header.get().is_some() || self.has_stored_header();
            let header = (source_info.wants_header && is_ready()).then(|| self.header());
            let failure = self.compile(compiler, header.flatten())?;
            let folder = &compiler.program.folder;
            let made_nothing =
                self.recipe.run[0] == "{program}" && !folder.join(Step::PROGRAM).is_file();
            if failure.is_some() || made_nothing {
                self.works.get_or_init(|| self.check_toolchain()).clone()?;
            }
            Ok(failure)
        })
    }

    fn through_cache(
        &self,
        bundle: &Bundle,
        compile: impl FnOnce(&Compiler) -> Result<Option<CompileFailure>, BuildError>,
    ) -> Result<Program, BuildError> {
        let program = self.lay_out(bundle)?;
        let (cache, folder) = (self.cache, &program.folder);
        if !self.recipe.build.is_empty() {
            let key = self.key(bundle)?;
            let failure =
                match cache_entry::restore(cache, key, folder).map_err(BuildError::work_folder)? {
                    Some(Stored::Built(_)) => None,
                    Some(Stored::Rejected { message }) => Some(CompileFailure {
                        limit: None,
                        message,
                    }),
                    None => {
                        let failure = compile(&self.compiler(&program, bundle))?;
                        match &failure {
                            None => cache_entry::keep_built(cache, key, folder, bundle),
                            Some(failure) if failure.limit.is_none() && !failure.may_be_hosts() => {
                                cache_entry::keep_rejected(cache, key, &failure.message)
                            }
                            // A limit may have been passed for want of a quiet machine.
                            Some(_) => {}
                        }
                        failure
                    }
                };
            if let Some(CompileFailure { limit, message }) = failure {
                let passed = limit.map(|limit| format!("the compiler passed its {limit}"));
                let reason = passed.unwrap_or("does not compile".into());
                return Err(BuildError::Rejected { reason, message });
            }
        }
        // A confined linker cannot change a file's mode.
        for name in [Step::PROGRAM, &program.source] {
            match fs::set_permissions(folder.join(name), Permissions::from_mode(0o700)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(BuildError::work_folder(error));
                }
                _ => {}
            }
        }
        Ok(program)
    }

    /// A shortcut never decides a verdict: if it fails, the plain command has the say. After that
    /// come the recipe's other standards, and the message is that of the first.
    fn compile(
        &self,
        compiler: &Compiler,
        header: Option<&Program>,
    ) -> Result<Option<CompileFailure>, BuildError> {
        let standards = self
            .recipe
            .standards_for(compiler.bundle.standard.as_deref());
        let plainly = |standard| {
            compiler.attempt(&Attempt {
                standard,
                ..Attempt::default()
            })
        };
        let standard = standards[0];
        let is_static =
            !self.recipe.static_flags.is_empty() && self.links_statically.get() != Some(&false);

        let mut failure = compiler.attempt(&Attempt {
            standard,
            is_static,
            header,
        })?;
        if (failure.as_ref()).is_some_and(|it| header.is_some() || is_static && it.limit.is_none())
        {
            failure = plainly(standard)?;
            if failure.is_none() && is_static {
                self.links_statically
                    .get_or_init(|| matches!(self.probe(true), Ok(None)));
            }
        }
        if failure.as_ref().is_some_and(|it| it.limit.is_none()) {
            for other in &standards[1..] {
                if plainly(other)?.is_none() {
                    return Ok(None);
                }
            }
        }
        Ok(failure)
    }

    fn check_toolchain(&self) -> Result<(), BuildError> {
        let names_it = |words: &[String]| words.iter().any(|it| it.contains("{program}"));
        if names_it(&self.recipe.run) && !names_it(&self.recipe.build) {
            return Err(self
                .recipe
                .unusable("`build` does not write the {program} that `run` starts"));
        }
        let Some(CompileFailure { limit, message }) = self.probe(false)? else {
            return Ok(());
        };
        let said = message.to_str_lossy();
        let cause = limit.map_or_else(
            || said.lines().take(3).collect::<Vec<_>>().join(" "),
            |limit| format!("the compiler passed its {limit}"),
        );
        let cause = format!("even a tiny program does not build ({cause})");
        Err(self.recipe.unusable(&cause))
    }

    fn probe(&self, is_static: bool) -> Result<Option<CompileFailure>, BuildError> {
        let Some(probe) = &self.recipe.probe else {
            return Ok(None);
        };
        let bundle = Bundle::new(
            vec![("probe".into(), probe.clone().into(), true)],
            self.recipe,
        )?;
        let attempt = Attempt {
            standard: self.recipe.standards_for(None)[0],
            is_static,
            header: None,
        };
        self.compiler(&self.lay_out(&bundle)?, &bundle)
            .attempt(&attempt)
    }

    pub fn has_stored_header(&self) -> bool {
        let key = header_bundle(self.recipe).and_then(|bundle| self.key(&bundle).ok());
        key.is_some_and(|key| self.cache.has(key))
    }

    pub fn header(&self) -> Option<&Program> {
        let attempt = Attempt {
            standard: self.recipe.standards_for(None)[0],
            ..Attempt::default()
        };
        let make =
            || (self.through_cache(&header_bundle(self.recipe)?, |it| it.attempt(&attempt))).ok();
        self.header.get_or_init(make).as_ref()
    }

    fn lay_out(&self, bundle: &Bundle) -> Result<Program, BuildError> {
        let program = Program {
            toolchain: self.toolchain()?,
            command: self.recipe.run.clone(),
            allowance: self.recipe.allowance,
            time_factor: self.time_factor,
            folder: self.sandbox.new_folder().map_err(BuildError::work_folder)?,
            source: bundle.files[0].name.clone(),
            class: bundle.class.clone(),
        };
        bundle.write_to(&program.folder)?;
        Ok(program)
    }

    fn compiler<'b>(&'b self, program: &'b Program, bundle: &'b Bundle) -> Compiler<'b> {
        Compiler {
            sandbox: self.sandbox,
            recipe: self.recipe,
            limits: self.limits,
            program,
            bundle,
        }
    }
}

/// GCC looks for `NAME.gch` in each include folder just before `NAME`, and passes over one that
/// does not fit. The plain header beside it serves a source that includes it twice.
fn header_bundle(recipe: &Recipe) -> Option<Bundle> {
    let header = recipe.precompile.as_ref()?;
    let files = vec![
        (
            "header".into(),
            format!("#include <{header}>\n").into(),
            true,
        ),
        (
            header.clone(),
            format!("#include_next <{header}>\n").into(),
            false,
        ),
    ];
    let mut bundle = Bundle::new(files, recipe).ok()?;
    bundle.files[0].name = "precompiled.h".into();
    bundle.steps = vec![Step {
        sources: vec![bundle.files[0].name.clone()],
        output: format!("{header}.gch"),
        extra: vec!["-c".into()],
    }];
    Some(bundle)
}
