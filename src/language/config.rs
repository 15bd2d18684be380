//! The known languages: the built-in recipes, as changed by `grader.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::config_file::{BUILT_IN, ConfigFile, RecipeTable};
use super::recipe::Recipe;
use super::syntax::Syntax;
use crate::files::toml::{Mebibytes, Seconds, Spanned, TomlFile};
use crate::files::{extension, unknown_name_message};
use crate::model::{Limits, MIB};

/// The name of the language of programs that are submitted already built.
pub const EXECUTABLE: &str = "executable";
/// The name of the language of a problem's programs that have `build` and `run` scripts.
pub const SCRIPTS: &str = "scripts";
/// The name of the language of input validators in `.ctd` files.
pub const CHECKTESTDATA: &str = "checktestdata";

/// The recipe of every language, and the other settings of `grader.toml`.
pub struct Languages {
    pub(super) recipes: BTreeMap<String, Recipe>,
    /// The limits that compilers run under.
    pub build_limits: Limits,
    /// Folders in which a problem's own programs find headers such as testlib.h.
    pub include_folders: Vec<PathBuf>,
    /// The size limit of the cache, in bytes. It is kept here because the same file sets it.
    pub cache_limit: u64,
}

impl Languages {
    /// Reads the built-in recipes and then the file at `config_path`, which need not exist.
    pub fn load(config_path: &Path) -> Result<Self> {
        // The built-in file replaces each of these zeros.
        let mut languages = Self {
            recipes: BTreeMap::new(),
            build_limits: Limits {
                time: Duration::ZERO,
                memory: 0,
                output: 64 * MIB,
            },
            include_folders: Vec::new(),
            cache_limit: 0,
        };
        let built_in = BUILT_IN.to_owned();
        languages.apply_file(&TomlFile::from_text(Path::new("languages.toml"), built_in))?;
        languages.apply_file(&TomlFile::read(config_path)?)?;

        let config_folder = config_path.with_file_name("");
        for folder in &mut languages.include_folders {
            *folder = config_folder.join(&folder);
        }
        Ok(languages)
    }

    /// The settings that a verdict can depend on, except those that name folders on this machine.
    pub fn verdict_settings(&self) -> impl Serialize {
        (&self.recipes, self.build_limits)
    }

    /// The language that has the extension of `file_name`.
    pub fn by_extension(&self, file_name: impl AsRef<Path>) -> Option<&Recipe> {
        let extension = extension(file_name);
        let mut recipes = self.recipes.values();
        recipes.find(|recipe| recipe.extensions.contains(&extension))
    }

    /// The language that a teacher means by `name`, such as `C++` or `python3`. The error suggests
    /// a known name.
    pub fn by_common_name(&self, name: &str) -> Result<&Recipe, String> {
        let lower_case = name.to_lowercase();
        let usual_name = match lower_case.as_str() {
            "python3" | "python 3" => "python",
            "node" | "nodejs" | "node.js" => "javascript",
            "golang" => "go",
            "c#" => "csharp",
            other => other,
        };
        let mut recipes = self.recipes.values();
        (self.recipes.get(name).or(self.recipes.get(usual_name)))
            .or_else(|| recipes.find(|recipe| recipe.extensions.contains(&lower_case)))
            .ok_or_else(|| unknown_name_message("language", name, &self.source_languages()))
    }

    /// The names of the languages that have source files, which leaves out executables.
    pub fn source_languages(&self) -> Vec<&str> {
        self.recipes
            .values()
            .filter(|recipe| !recipe.extensions.is_empty())
            .map(|recipe| recipe.name.as_str())
            .collect()
    }

    /// The extensions of all languages.
    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.recipes
            .values()
            .flat_map(|recipe| &recipe.extensions)
            .map(String::as_str)
    }

    pub fn syntax_of(&self, language: &str) -> Option<Syntax> {
        self.recipes.get(language)?.syntax
    }

    /// Overrides the current settings with those that `file` gives.
    fn apply_file(&mut self, file: &TomlFile) -> Result<()> {
        let config: ConfigFile = file.parse()?;
        if let Some(folders) = config.build.include {
            self.include_folders = folders;
        }
        if let Some(Seconds(time)) = config.build.time_limit {
            self.build_limits.time = time;
        }
        if let Some(Mebibytes(bytes)) = config.build.memory_limit {
            self.build_limits.memory = bytes;
        }
        if let Some(Mebibytes(bytes)) = config.cache.size_limit {
            self.cache_limit = bytes;
        }
        for (name, table) in config.languages {
            self.apply_recipe_table(file, name, table)?;
        }
        Ok(())
    }

    /// Changes the language `name`, or adds it if it is new.
    fn apply_recipe_table(
        &mut self,
        file: &TomlFile,
        name: Spanned<String>,
        table: RecipeTable,
    ) -> Result<()> {
        table.check_placeholders(file)?;
        let name_offset = name.span().start;
        let name = name.into_inner();

        let existing = self.recipes.remove(&name);
        let is_new = existing.is_none();
        let sets_extensions = table.extensions.is_some();
        let mut recipe = existing.unwrap_or_default();
        recipe.name.clone_from(&name);
        table.apply_to(&mut recipe);

        let fallback = recipe.fallback.as_deref();
        if recipe.run.is_empty() || fallback.is_some_and(|fallback| fallback.run.is_empty()) {
            if !is_new {
                return Err(file.error_at(name_offset, "`run` is empty; give it a command"));
            }
            // The name may be a misspelling of a known language.
            let known: Vec<_> = self.recipes.keys().map(String::as_str).collect();
            let unknown = unknown_name_message("language", &name, &known);
            let cause = format!("a language of your own needs a `run` command; {unknown}");
            return Err(file.error_at(name_offset, &cause));
        }
        // An extension belongs to one language only: the last that lists it.
        if sets_extensions {
            for other in self.recipes.values_mut() {
                other
                    .extensions
                    .retain(|extension| !recipe.extensions.contains(extension));
            }
        }
        self.recipes.insert(name, recipe);
        Ok(())
    }
}
