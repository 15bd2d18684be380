//! The known languages: the built-in recipes, as changed by `grader.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::recipe::Recipe;
use super::syntax::Syntax;
use crate::files::toml::{Mebibytes, Seconds, TomlFile, Words, number_in};
use crate::files::{extension, unknown_name_message};
use crate::model::{Limits, MIB};

pub const EXECUTABLE: &str = "executable";
const PLACEHOLDERS: [&str; 7] = [
    "source", "program", "folder", "class", "standard", "heap", "stack",
];

pub struct Languages {
    pub(super) recipes: BTreeMap<String, Recipe>,
    pub build_limits: Limits,
    /// Folders in which a problem's own programs find headers such as testlib.h.
    pub include: Vec<PathBuf>,
    /// In bytes. It is here because it is set in the same file.
    pub cache_limit: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    build: BuildTable,
    cache: CacheTable,
    languages: BTreeMap<Spanned<String>, RecipeTable>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct BuildTable {
    time_limit: Option<Seconds>,
    memory_limit: Option<Mebibytes>,
    include: Option<Vec<PathBuf>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct CacheTable {
    size_limit: Option<Mebibytes>,
}

/// Each key that is given replaces the one that the language had.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeTable {
    extensions: Option<Words>,
    syntax: Option<Syntax>,
    build: Option<Spanned<Words>>,
    standards: Option<Words>,
    #[serde(rename = "static")]
    static_flags: Option<Words>,
    precompile: Option<String>,
    run: Option<Spanned<Words>>,
    locate: Option<Words>,
    helpers: Option<Words>,
    env: Option<BTreeMap<String, String>>,
    reads: Option<Words>,
    watch: Option<Words>,
    time_factor: Option<Factor>,
    time_extra: Option<Extra>,
    memory_factor: Option<Factor>,
    memory_extra: Option<Extra>,
    probe: Option<String>,
    install: Option<String>,
}

struct Factor(f64);

impl<'de> Deserialize<'de> for Factor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.01..=100.0, "a factor").map(Self)
    }
}

struct Extra(f64);

impl<'de> Deserialize<'de> for Extra {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0..=65536.0, "an amount").map(Self)
    }
}

impl Languages {
    /// All of the configuration that a verdict can depend on, and that names no place on the disk.
    pub fn rules(&self) -> impl std::fmt::Debug {
        (&self.recipes, self.build_limits)
    }

    /// `config` need not exist.
    pub fn load(config: &Path) -> Result<Self> {
        let mut languages = Self {
            recipes: BTreeMap::new(),
            build_limits: Limits {
                time: std::time::Duration::ZERO,
                memory: 0,
                output: 64 * MIB,
            },
            include: Vec::new(),
            cache_limit: 0,
        };
        let built_in = include_str!("languages.toml").to_owned();
        languages.apply(&TomlFile::from_text(Path::new("languages.toml"), built_in))?;
        languages.apply(&TomlFile::read(config)?)?;
        for folder in &mut languages.include {
            *folder = config.with_file_name("").join(&folder);
        }
        Ok(languages)
    }

    /// The language that has the file's extension, and its syntax.
    pub fn by_extension(&self, name: impl AsRef<Path>) -> Option<(&str, Option<Syntax>)> {
        let extension = extension(name);
        let mut recipes = self.recipes.values();
        let recipe = recipes.find(|recipe| recipe.extensions.contains(&extension))?;
        Some((&recipe.name, recipe.syntax))
    }

    /// The names of those that have sources, which leaves out executables.
    pub fn with_sources(&self) -> Vec<&str> {
        let recipes = self.recipes.values().filter(|it| !it.extensions.is_empty());
        recipes.map(|it| &*it.name).collect()
    }

    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        let extensions = self.recipes.values().flat_map(|it| &it.extensions);
        extensions.map(String::as_str)
    }

    pub fn syntax_of(&self, language: &str) -> Option<Syntax> {
        self.recipes.get(language)?.syntax
    }

    fn apply(&mut self, file: &TomlFile) -> Result<()> {
        let ConfigFile {
            build,
            cache,
            languages,
        } = file.parse()?;
        replace(&mut self.include, build.include);
        replace(&mut self.cache_limit, cache.size_limit.map(|it| it.0));
        replace(&mut self.build_limits.time, build.time_limit.map(|it| it.0));
        replace(
            &mut self.build_limits.memory,
            build.memory_limit.map(|it| it.0),
        );
        for (name, table) in languages {
            for command in [&table.build, &table.run].into_iter().flatten() {
                check_placeholders(command.get_ref())
                    .map_err(|cause| file.error_at(command.span().start, &cause))?;
            }
            let mut recipe = self.recipes.remove(name.get_ref()).unwrap_or_default();
            recipe.name.clone_from(name.get_ref());
            let is_new = recipe.run.is_empty();
            let claims_extensions = table.extensions.is_some();
            table.apply_to(&mut recipe);
            if recipe.run.is_empty() && !is_new {
                return Err(file.error_at(name.span().start, "`run` is empty; give it a command"));
            } else if recipe.run.is_empty() {
                let known: Vec<_> = self.recipes.keys().map(String::as_str).collect();
                let unknown = unknown_name_message("language", name.get_ref(), &known);
                let cause = format!("a language of your own needs a `run` command; {unknown}");
                return Err(file.error_at(name.span().start, &cause));
            }
            for other in self.recipes.values_mut().filter(|_| claims_extensions) {
                other
                    .extensions
                    .retain(|it| !recipe.extensions.contains(it));
            }
            self.recipes.insert(name.into_inner(), recipe);
        }
        Ok(())
    }
}

impl RecipeTable {
    fn apply_to(self, recipe: &mut Recipe) {
        let bare = |word: &String| word.trim_start_matches('.').to_lowercase();
        let extensions = self.extensions.map(|it| it.0.iter().map(bare).collect());
        replace(&mut recipe.extensions, extensions);
        replace(&mut recipe.build, self.build.map(|it| it.into_inner().0));
        replace(&mut recipe.syntax, self.syntax.map(Some));
        replace(&mut recipe.standards, self.standards.map(|it| it.0));
        replace(&mut recipe.static_flags, self.static_flags.map(|it| it.0));
        let header = self.precompile.map(|it| (!it.is_empty()).then_some(it));
        replace(&mut recipe.precompile, header);
        replace(&mut recipe.reads, self.reads.map(|it| it.0));
        replace(&mut recipe.watch, self.watch.map(|it| it.0));
        replace(&mut recipe.run, self.run.map(|it| it.into_inner().0));
        replace(&mut recipe.locate, self.locate.map(|it| it.0));
        replace(&mut recipe.helpers, self.helpers.map(|it| it.0));
        recipe.env.extend(self.env.unwrap_or_default());
        replace(&mut recipe.probe, self.probe.map(Some));
        replace(&mut recipe.install, self.install.map(Some));
        let allowance = &mut recipe.allowance;
        replace(&mut allowance.time_factor, self.time_factor.map(|it| it.0));
        replace(
            &mut allowance.time_extra_seconds,
            self.time_extra.map(|it| it.0),
        );
        replace(
            &mut allowance.memory_factor,
            self.memory_factor.map(|it| it.0),
        );
        replace(
            &mut allowance.memory_extra_mib,
            self.memory_extra.map(|it| it.0),
        );
    }
}

fn replace<T>(slot: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *slot = value;
    }
}

fn check_placeholders(command: &Words) -> Result<(), String> {
    let after_braces = command.0.iter().flat_map(|word| word.split('{').skip(1));
    let mut names = after_braces.filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_name = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
    match names.find(|name| is_name(name) && !PLACEHOLDERS.contains(name)) {
        Some(name) => Err(unknown_name_message("placeholder", name, &PLACEHOLDERS)),
        None => Ok(()),
    }
}
