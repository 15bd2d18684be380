//! The entry point for building: it reads a source and passes it to the runner of its language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::assignment::{messages, restrictions};
use super::bundle::Bundle;
use super::program::Program;
use super::recipe_runner::RecipeRunner;
use super::source_info::SourceInfo;
use crate::cache::{Cache, Key};
use crate::language::config::Languages;
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::model::{Limits, Source};
use crate::sandbox::Sandbox;

/// Builds sources of every language. Methods that take a language's name panic if it is unknown.
pub struct Builder<'a> {
    /// The runners of each language, by the language's name.
    runners: BTreeMap<&'a str, Runners<'a>>,
    /// A digest of the properties of this machine that can change a run's result.
    host_key: Key,
}

/// The runners of one language's recipe and of its fallback.
struct Runners<'a> {
    preferred: RecipeRunner<'a>,
    fallback: Option<RecipeRunner<'a>>,
    /// This is decided when the language is first used, because deciding may start a tool.
    uses_fallback: OnceLock<bool>,
}

impl<'a> Builder<'a> {
    pub fn new(
        languages: &'a Languages,
        sandbox: &'a Sandbox,
        cache: &'a Cache,
        workspace: &Path,
        time_factor: f64,
    ) -> Self {
        let limits = languages.build_limits;
        let runner_for = |recipe: &'a Recipe| {
            let mut runner =
                RecipeRunner::new(recipe, limits, sandbox, cache, workspace, time_factor);
            runner.borrow_toolchains_from(languages);
            runner
        };
        let mut runners = BTreeMap::new();
        for (name, recipe) in &languages.recipes {
            let of_language = Runners {
                preferred: runner_for(recipe),
                fallback: recipe.fallback.as_deref().map(runner_for),
                uses_fallback: OnceLock::new(),
            };
            runners.insert(name.as_str(), of_language);
        }
        Self {
            runners,
            host_key: Key::of(&crate::sandbox::host_fingerprint()),
        }
    }

    /// The runner of the recipe that `language` uses on this machine.
    fn runner(&self, language: &str) -> &RecipeRunner<'a> {
        let Runners {
            preferred,
            fallback,
            uses_fallback,
        } = &self.runners[language];
        match fallback {
            Some(fallback) if *uses_fallback.get_or_init(|| preferred.needs_fallback()) => fallback,
            _ => preferred,
        }
    }

    /// The limits that a program in `language` runs under when its problem states `limits`.
    pub fn limits(&self, language: &str, limits: Limits, with_allowance: bool) -> Limits {
        let runner = self.runner(language);
        let allowance = runner.recipe.allowance;
        allowance.effective_limits(limits, with_allowance, runner.time_factor)
    }

    pub fn recipe(&self, language: &str) -> &Recipe {
        self.runner(language).recipe
    }

    /// The path of the compiler or the interpreter, if the recipe names one. The error says why the
    /// language's tools were not found.
    pub fn first_tool(&self, language: &str) -> Result<Option<PathBuf>, String> {
        let runner = self.runner(language);
        let toolchain = runner.find_toolchain()?;
        let first_name = runner.recipe.tools().next();
        Ok(first_name.and_then(|name| toolchain.tools.get(name).cloned()))
    }

    /// Fails, with a message that says so, if `language` is not installed.
    pub fn require(&self, language: &str) -> Result<(), String> {
        match self.runner(language).find_toolchain() {
            Ok(_) => Ok(()),
            Err(_) => Err(format!("{language} is not installed")),
        }
    }

    /// Reads and summarises `source` without building it. A source that breaks its problem's
    /// restrictions is rejected.
    pub fn inspect(&self, source: &Source) -> Result<SourceInfo, BuildError> {
        let runner = self.runner(&source.language);
        restrictions::check_language(source)?;
        restrictions::check_sanitizable(source)?;
        let bundle = Bundle::read(source, runner.recipe)?;
        restrictions::check_names(source, &bundle, runner.recipe)?;
        let build_key = runner.build_key(&bundle)?;
        // The settings hold floats, which have no `Hash`, so their text is hashed.
        let settings = format!("{:?}", (runner.recipe, runner.time_factor));
        let run_conditions = Key::of(&(settings, self.host_key));
        SourceInfo::new(source, &bundle, runner.recipe, build_key, run_conditions)
            .with_working_files(source)
    }

    /// Builds the program that `source_info` describes. All of `sources` matched it when they were
    /// inspected; the first that has not changed since then is built.
    pub fn build(
        &self,
        source_info: &SourceInfo,
        sources: &[&Source],
    ) -> Result<Program, BuildError> {
        let (runner, bundle) = self.read_unchanged(source_info, sources)?;
        runner
            .build(&bundle, source_info)
            .map_err(|error| messages::explain(error, &bundle, runner.recipe.syntax))
            .map_err(|error| with_advice(error, &bundle, source_info))
    }

    /// Whether the recipe of `language` has flags for the sanitizers, whether or not they work here.
    pub fn has_sanitizers(&self, language: &str) -> bool {
        !self.recipe(language).sanitizer_flags.is_empty()
    }

    /// Like [`Self::build`], with the sanitizers. It is a fault if they do not work on this host.
    pub fn build_sanitized(
        &self,
        source_info: &SourceInfo,
        source: &Source,
    ) -> Result<Program, BuildError> {
        let (runner, bundle) = self.read_unchanged(source_info, &[source])?;
        runner.build_sanitized(&bundle)
    }

    /// Reads the first of `sources` that still matches `source_info`.
    fn read_unchanged(
        &self,
        source_info: &SourceInfo,
        sources: &[&Source],
    ) -> Result<(&RecipeRunner<'a>, Bundle), BuildError> {
        for source in sources {
            let runner = self.runner(&source.language);
            if let Ok(bundle) = Bundle::read(source, runner.recipe)
                && runner.build_key(&bundle)? == source_info.build_key
            {
                return Ok((runner, bundle));
            }
        }
        let message = "the source changed while it was being graded; grade it again";
        Err(BuildError::Fault(message.into()))
    }

    pub fn is_build_cached(&self, language: &str, source_info: &SourceInfo) -> bool {
        self.runner(language).cache.has_blob(source_info.build_key)
    }

    pub fn are_headers_cached(&self, language: &str, headers: &[String]) -> bool {
        self.runner(language).are_headers_cached(headers)
    }

    /// Precompiles `headers`, so that later builds of sources that start with them can use them.
    pub fn precompile_headers(&self, language: &str, headers: &[String]) {
        self.runner(language).precompiled(headers);
    }

    /// Whether `source` may be given to [`Self::compile_batch`].
    pub fn can_compile_in_batch(&self, source: &Source) -> bool {
        source.flags.is_empty() && self.runner(&source.language).batch_jvm().is_some()
    }

    /// Compiles `sources` in one process, so that building them later takes no time. Whatever goes
    /// wrong here is left for those builds to find and to report.
    pub fn compile_batch(&self, language: &str, sources: &[&Source]) {
        let runner = self.runner(language);
        let bundles = (sources.iter()).flat_map(|source| Bundle::read(source, runner.recipe));
        let _ = runner.compile_batch(&bundles.collect::<Vec<_>>());
    }
}

/// Adds a likely explanation, if one is known, to the reason for rejecting a source.
fn with_advice(mut error: BuildError, bundle: &Bundle, source_info: &SourceInfo) -> BuildError {
    if let BuildError::Rejected { reason, message } = &mut error {
        if let Some(name) = source_info.pitfalls.windows_only
            && message.to_ascii_lowercase().contains_str(name)
        {
            *reason += &format!("; {name} exists only on Windows");
        } else if let Some(advice) = &bundle.advice {
            *reason += &format!("; {advice}");
        }
    }
    error
}
