//! Lends other languages' tools to a problem's scripts, and Python to a Checktestdata validator.

use super::RecipeRunner;
use crate::language::build::toolchain::Toolchain;
use crate::language::config::{CHECKTESTDATA, Languages, SCRIPTS};
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;

/// Kattis's format promises the first three of these to scripts, and older packages use Java too.
const LANGUAGES_OF_SCRIPTS: [&str; 4] = ["python", "c", "cpp", "java"];

impl<'a> RecipeRunner<'a> {
    pub fn borrow_toolchains_from(&mut self, languages: &'a Languages) {
        let names: &[&str] = match self.recipe.name.as_str() {
            SCRIPTS => &LANGUAGES_OF_SCRIPTS,
            CHECKTESTDATA => &["python"],
            _ => &[],
        };
        let recipes = names.iter().filter_map(|name| languages.recipes.get(*name));
        self.lenders = recipes.collect();
    }

    /// Completes the recipe's `own` toolchain. A lender that is not installed is left out.
    pub(super) fn with_borrowed_tools(
        &self,
        own: Result<Toolchain, String>,
    ) -> Result<Toolchain, String> {
        let find = |recipe: &Recipe| Toolchain::find(recipe, &self.workspace, self.sandbox).ok();
        if self.recipe.name != CHECKTESTDATA {
            let borrowed = self.lenders.iter().filter_map(|recipe| find(recipe));
            return Ok(borrowed.fold(own?, Toolchain::joined_with));
        }
        own.or_else(|cause| {
            let with_module = |python: &&Recipe| {
                let (workspace, sandbox) = (&self.workspace, self.sandbox);
                find(python)?.with_python_module(python, CHECKTESTDATA, workspace, sandbox)
            };
            self.lenders.iter().find_map(with_module).ok_or(cause)
        })
    }

    /// The recipe's `run`. If the checktestdata program is missing, its Python module is run instead.
    pub(super) fn run_command(&self) -> Result<Vec<String>, BuildError> {
        let mut command = self.recipe.run.clone();
        if self.recipe.name == CHECKTESTDATA
            && !self.require_toolchain()?.tools.contains_key(&command[0])
            && let Some(python) = self.lenders.iter().find_map(|recipe| recipe.tools().next())
        {
            // With -I, Python would ignore the PYTHONPATH that leads to the module.
            let start = [python, "-B", "-m", CHECKTESTDATA];
            command.splice(..1, start.map(String::from));
        }
        Ok(command)
    }
}
