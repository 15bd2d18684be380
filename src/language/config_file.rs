//! The format of `grader.toml`, which the built-in `languages.toml` shares. The doc comments of
//! the keys are the file's schema.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use super::recipe::Recipe;
use super::syntax::Syntax;
use crate::files::toml::{Mebibytes, Seconds, Spanned, TomlFile, Words, number_type};
use crate::files::{schema, unknown_name_message};

pub const BUILT_IN: &str = include_str!("languages.toml");

/// The names that may appear between braces in a `build` or `run` command.
const PLACEHOLDERS: [&str; 9] = [
    "source", "program", "folder", "class", "standard", "heap", "heap_hex", "stack", "csc",
];

/// The settings of a workspace, which change the built-in languages or add new ones. The file goes
/// beside `problems/`, and every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "grader.toml")]
pub struct ConfigFile {
    /// The settings for compiling programs.
    pub build: BuildTable,
    /// The settings of the cache of compiled programs and results.
    pub cache: CacheTable,
    /// The languages to change or add. Start each with a line such as `[languages.cpp]`.
    pub languages: BTreeMap<Spanned<String>, RecipeTable>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildTable {
    /// The CPU time for compiling one program, in seconds.
    #[schemars(extend("default" = built_in_value("build", "time_limit")))]
    pub time_limit: Option<Seconds>,
    /// The memory for compiling one program, in MiB.
    #[schemars(extend("default" = built_in_value("build", "memory_limit")))]
    pub memory_limit: Option<Mebibytes>,
    /// The folders in which a problem's own programs find headers such as `testlib.h`. Paths start
    /// at the workspace.
    pub include: Option<Vec<PathBuf>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CacheTable {
    /// The largest size of the cache, in MiB.
    #[schemars(extend("default" = built_in_value("cache", "size_limit")))]
    pub size_limit: Option<Mebibytes>,
}

/// How one language is compiled and run. Each key replaces the built-in value. A new language needs
/// `extensions` and `run`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Language")]
pub struct RecipeTable {
    /// The extensions of the language's source files, such as `["pl"]`. Any other language that has
    /// one of these extensions loses it.
    pub extensions: Option<Words>,
    /// The rules by which the files of a program find one another. Without this key, every file of
    /// a new language is a program by itself.
    syntax: Option<Syntax>,
    /// The command that compiles a program, such as `"gcc {source} -o {program}"`. Give a list of
    /// words, or one string that is split at spaces. No shell is used.
    build: Option<Spanned<Words>>,
    /// The values for `{standard}` in `build`. They are tried in order until the source compiles.
    standards: Option<Words>,
    /// The flags that link a program statically, so that it starts faster. They are added to `build`
    /// if they work on this machine. Set `""` to turn them off.
    #[serde(rename = "static")]
    static_flags: Option<Words>,
    /// The flags that ask a C or C++ compiler for warnings in GCC's format. They never decide
    /// whether a source compiles. Set `""` to turn them off.
    warnings: Option<Words>,
    /// The flags that make a new compiler accept old-style C. They are added to `build` if they
    /// work on this machine. Set `""` to turn them off.
    lenient: Option<Words>,
    /// The flags that compile a C or C++ program with the sanitizers. Set `""` to turn the
    /// sanitizers off.
    sanitize: Option<Spanned<Words>>,
    /// A header that GCC compiles once for all the sources that start with it. Common standard
    /// headers are then precompiled too. Set `""` to turn both off.
    precompile: Option<String>,
    /// The command that starts a program, such as `"perl {folder}/{source}"` or `"{program}"`. Give
    /// a list of words, or one string that is split at spaces. No shell is used.
    run: Option<Spanned<Words>>,
    /// Whether Python's cases start from an interpreter that is already running, and Java's sources
    /// are compiled in batches. Setting `build`, `run` or `env` also turns this off.
    warm_start: Option<bool>,
    /// The arguments that make a tool print its real path or its installation folder, so that the
    /// grader finds it behind a version manager. Paths on further lines are added to `reads`.
    locate: Option<Words>,
    /// Other programs that the language's tools start, such as a linker.
    helpers: Option<Words>,
    /// Environment variables to add for the language's commands.
    env: Option<BTreeMap<String, String>>,
    /// The paths that the tools may read outside their own installations. A path may have `*`, and
    /// starts at the workspace.
    reads: Option<Words>,
    /// Parts of the toolchain whose change makes the grader compile and run programs again. Each
    /// is a path as in `reads`, or an option that makes the first tool print a path.
    watch: Option<Words>,
    /// The number by which a problem's time limit is multiplied for this language.
    time_factor: Option<Factor>,
    /// The seconds that are added to the time limit, after `time_factor` is applied.
    time_extra: Option<Extra>,
    /// The number by which a problem's memory limit is multiplied for this language.
    memory_factor: Option<Factor>,
    /// The MiB that are added to the memory limit, after `memory_factor` is applied.
    memory_extra: Option<Extra>,
    /// The source of a small program that prints `ok`. `grader doctor` runs it. If it does not
    /// compile either, a submission that does not compile gets JE and not CE.
    probe: Option<String>,
    /// The advice to show when the language's tools are not installed.
    install: Option<String>,
    /// A table of these same keys, which applies if the tools of `build` and `run` are not
    /// installed. Setting `build` or `run` drops the built-in fallback.
    fallback: Option<Box<RecipeTable>>,
}

number_type!(Factor, "a factor", 0.01..=100.0);
number_type!(Extra, "an amount", 0.0..=65536.0);

pub fn config_schema() -> Schema {
    schema::of_toml::<ConfigFile>()
}

fn built_in_value(table: &str, key: &str) -> Option<toml::Value> {
    let tables: toml::Table = BUILT_IN.parse().ok()?;
    tables.get(table)?.get(key).cloned()
}

impl RecipeTable {
    /// Fails if a command has an unknown placeholder. `file` is where this table was read from.
    pub fn check_placeholders(&self, file: &TomlFile) -> Result<()> {
        for command in [&self.build, &self.run, &self.sanitize]
            .into_iter()
            .flatten()
        {
            if let Some(name) = unknown_placeholder(command.get_ref()) {
                let cause = unknown_name_message("placeholder", name, &PLACEHOLDERS);
                return Err(file.error_at(command.span().start, &cause));
            }
        }
        let fallback = self.fallback.as_ref();
        fallback.map_or(Ok(()), |table| table.check_placeholders(file))
    }

    /// Changes `recipe` and its fallback. A user's own `build` or `run` is meant for one toolchain,
    /// so it removes the recipe's fallback.
    pub fn apply_to(mut self, recipe: &mut Recipe) {
        let fallback_table = self.fallback.take();
        let sets_commands = self.build.is_some() || self.run.is_some();
        let mut fallback = recipe.fallback.take().filter(|_| !sets_commands);
        if let Some(fallback) = &mut fallback {
            self.clone().override_keys(fallback);
        }
        self.override_keys(recipe);
        if let Some(table) = fallback_table {
            table.override_keys(fallback.get_or_insert_with(|| Box::new(recipe.clone())));
        }
        recipe.fallback = fallback;
    }

    /// Each key that this table gives replaces the recipe's value, except that `env` is merged.
    fn override_keys(self, recipe: &mut Recipe) {
        if let Some(Words(extensions)) = self.extensions {
            recipe.extensions = extensions
                .iter()
                .map(|extension| extension.trim_start_matches('.').to_lowercase())
                .collect();
        }
        if let Some(header) = self.precompile {
            recipe.precompile = (!header.is_empty()).then_some(header);
        }
        // A recipe that the user has changed runs as it is written.
        let is_changed = self.build.is_some() || self.run.is_some() || self.env.is_some();
        recipe.warm_start = self.warm_start.unwrap_or(recipe.warm_start && !is_changed);
        recipe.syntax = self.syntax.or(recipe.syntax);
        recipe.probe = self.probe.or(recipe.probe.take());
        recipe.install = self.install.or(recipe.install.take());
        recipe.env.extend(self.env.unwrap_or_default());

        override_words(&mut recipe.build, self.build.map(Spanned::into_inner));
        override_words(&mut recipe.run, self.run.map(Spanned::into_inner));
        override_words(&mut recipe.standards, self.standards);
        override_words(&mut recipe.static_flags, self.static_flags);
        override_words(&mut recipe.warning_flags, self.warnings);
        override_words(
            &mut recipe.sanitizer_flags,
            self.sanitize.map(Spanned::into_inner),
        );
        override_words(&mut recipe.lenient_flags, self.lenient);
        override_words(&mut recipe.locate, self.locate);
        override_words(&mut recipe.helpers, self.helpers);
        override_words(&mut recipe.reads, self.reads);
        override_words(&mut recipe.watch, self.watch);

        if let Some(Factor(factor)) = self.time_factor {
            recipe.allowance.time_factor = factor;
        }
        if let Some(Extra(seconds)) = self.time_extra {
            recipe.allowance.time_extra_seconds = seconds;
        }
        if let Some(Factor(factor)) = self.memory_factor {
            recipe.allowance.memory_factor = factor;
        }
        if let Some(Extra(mebibytes)) = self.memory_extra {
            recipe.allowance.memory_extra_mib = mebibytes;
        }
    }
}

fn override_words(current: &mut Vec<String>, given: Option<Words>) {
    if let Some(Words(words)) = given {
        *current = words;
    }
}

/// The first `{name}` that is not one of the [`PLACEHOLDERS`]. Braces around anything but letters
/// are ordinary text.
fn unknown_placeholder(Words(command): &Words) -> Option<&str> {
    command
        .iter()
        .flat_map(|word| word.split('{').skip(1))
        .filter_map(|after_brace| after_brace.split_once('}'))
        .map(|(name, _rest)| name)
        .filter(|name| !name.is_empty() && name.chars().all(char::is_alphabetic))
        .find(|name| !PLACEHOLDERS.contains(name))
}
