//! What the rest of the grader asks for programs: it reads a source, and has its language build it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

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

pub struct Builder<'a> {
    languages: BTreeMap<&'a str, RecipeRunner<'a>>,
    /// What about this machine can change a run's result.
    host: Key,
}

impl<'a> Builder<'a> {
    pub fn new(
        languages: &'a Languages,
        sandbox: &'a Sandbox,
        cache: &'a Cache,
        workspace: &Path,
        time_factor: f64,
    ) -> Self {
        let at_work = |recipe| {
            RecipeRunner::new(
                recipe,
                languages.build_limits,
                sandbox,
                cache,
                workspace,
                time_factor,
            )
        };
        let recipes = languages.recipes.iter();
        Self {
            languages: recipes.map(|(name, it)| (&**name, at_work(it))).collect(),
            host: Key::of(&crate::sandbox::host_traits()),
        }
    }

    /// What a program in `language` is held to, where a problem states `limits`.
    pub fn limits(&self, language: &str, limits: Limits, with_allowance: bool) -> Limits {
        let language = &self.languages[language];
        language
            .recipe
            .allowance
            .on(limits, with_allowance, language.time_factor)
    }

    pub fn recipe(&self, language: &str) -> &Recipe {
        self.languages[language].recipe
    }

    /// The compiler or the interpreter. The error says why the language's tools were not found.
    pub fn first_tool(&self, language: &str) -> Result<Option<PathBuf>, String> {
        let language = &self.languages[language];
        let toolchain = language.find_toolchain()?;
        let first = language.recipe.tools().next();
        Ok(first.and_then(|name| toolchain.tools.get(name).cloned()))
    }

    /// The error says that the language is not installed.
    pub fn require(&self, language: &str) -> Result<(), String> {
        (self.first_tool(language).map(drop)).map_err(|_| format!("{language} is not installed"))
    }

    /// Reads the source, and builds nothing.
    pub fn inspect(&self, source: &Source) -> Result<SourceInfo, BuildError> {
        let language = &self.languages[&*source.language];
        let bundle = Bundle::read(source, language.recipe)?;
        let conditions = format!("{:?}", (language.recipe, language.time_factor));
        let conditions = Key::of(&(conditions, self.host));
        let build_key = language.key(&bundle)?;
        Ok(SourceInfo::new(
            source,
            &bundle,
            language.recipe,
            build_key,
            conditions,
        ))
    }

    /// The program that `source_info` stands for, from the first of `sources` that still is that.
    pub fn build(
        &self,
        source_info: &SourceInfo,
        sources: &[&Source],
    ) -> Result<Program, BuildError> {
        for source in sources {
            let language = &self.languages[&*source.language];
            if let Ok(bundle) = Bundle::read(source, language.recipe)
                && language.key(&bundle)? == source_info.build_key
            {
                return language
                    .build(&bundle, source_info)
                    .map_err(|error| with_advice(error, &bundle, source_info));
            }
        }
        let changed = "the source changed while it was being graded; grade it again";
        Err(BuildError::Fault(changed.into()))
    }

    /// Whether precompiling a language's header saves time on the sources of `source_infos`.
    ///
    /// It takes as long as two plain builds, and saves two thirds of each later one. The sources
    /// that the other jobs take up meanwhile gain nothing.
    pub fn header_pays(&self, language: &str, source_infos: &[&SourceInfo], jobs: usize) -> bool {
        let language = &self.languages[language];
        let unbuilt = source_infos
            .iter()
            .filter(|it| !language.cache.has(it.build_key));
        unbuilt.count() >= 2 * jobs + 2 && !language.has_stored_header()
    }

    pub fn precompile_header(&self, language: &str) {
        self.languages[language].header();
    }
}

fn with_advice(mut error: BuildError, bundle: &Bundle, source_info: &SourceInfo) -> BuildError {
    if let BuildError::Rejected { reason, message } = &mut error {
        let blamed = (source_info.pitfalls.windows_only)
            .filter(|it| message.to_ascii_lowercase().contains_str(it));
        let advice = blamed.map(|it| format!("{it} exists only on Windows"));
        if let Some(advice) = advice.as_ref().or(bundle.advice.as_ref()) {
            *reason += &format!("; {advice}");
        }
    }
    error
}
