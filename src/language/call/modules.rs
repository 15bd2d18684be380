//! Chooses the file that a harness loads for a call. A program may start in a script that only
//! tries out the functions of another file.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use bstr::ByteSlice;

use crate::language::syntax::{
    Syntax, called_names, defined_names, imports_all_names, plain_names,
};

/// The files of a program that a harness could load.
pub struct Modules {
    /// The file that the program starts in, and then the author's other sources.
    file_names: Vec<String>,
    /// What each of those files names. The first call reads them.
    names: OnceLock<Vec<ModuleNames>>,
}

struct ModuleNames {
    defined: HashSet<String>,
    /// These include the names that the file imports or assigns.
    mentioned: HashSet<String>,
    imports_all: bool,
}

impl Modules {
    /// `file_names` starts with the file that the program starts in.
    pub fn new(file_names: Vec<String>) -> Self {
        Self {
            file_names,
            names: OnceLock::new(),
        }
    }

    pub(super) fn file_names(&self) -> &[String] {
        &self.file_names
    }

    /// The file in the build `folder` that defines what `expression` calls. The first file is
    /// preferred if it may have such a name, even by importing it.
    pub fn file_for_call(&self, expression: &str, syntax: Syntax, folder: &Path) -> &str {
        if let [only] = self.file_names.as_slice() {
            return only;
        }
        let read = |name: &String| ModuleNames::read(&folder.join(name), syntax);
        let modules = self
            .names
            .get_or_init(|| self.file_names.iter().map(read).collect());
        let mut wanted = called_names(expression, syntax);
        wanted.retain(|name| modules.iter().any(|module| module.defined.contains(*name)));
        let entry = &modules[0];
        if entry.imports_all || wanted.iter().any(|name| entry.mentioned.contains(*name)) {
            return &self.file_names[0];
        }
        let count_missing = |index: &usize| {
            let is_missing = |name: &&&str| !modules[*index].defined.contains(**name);
            wanted.iter().filter(is_missing).count()
        };
        &self.file_names[(0..modules.len()).min_by_key(count_missing).unwrap_or(0)]
    }
}

impl ModuleNames {
    fn read(path: &Path, syntax: Syntax) -> Self {
        let bytes = fs::read(path).unwrap_or_default();
        let source = bytes.to_str_lossy();
        let to_set = |names: Vec<&str>| names.into_iter().map(String::from).collect();
        Self {
            defined: to_set(defined_names(&source, syntax)),
            mentioned: to_set(plain_names(&source, syntax)),
            imports_all: imports_all_names(&source, syntax),
        }
    }
}
