//! Has Node check the syntax of an imported ES module whose name ends in `.js`.
//!
//! `node --check` reads such a file as CommonJS, and checks nothing after its first `import` or
//! `export`. The file cannot be renamed to `.mjs`, because it is imported by its name. So a copy
//! is checked, in a folder whose package.json declares ES modules.

use bstr::ByteSlice;

use super::bundle::{Bundle, BundleFile, Step};
use crate::files::extension;
use crate::language::syntax::is_es_module;

const COPIES_FOLDER: &str = ".grader-modules/";

/// Adds a copy of each such module to `bundle`, and a step that checks the copy.
pub fn add_checks(bundle: &mut Bundle) {
    let is_unchecked = |file: &&BundleFile| {
        file.is_compiled
            && extension(&file.name) == "js"
            && is_es_module(&file.content.to_str_lossy())
    };
    let modules = bundle.files.iter().filter(is_unchecked);
    let copies: Vec<_> = modules
        .map(|module| file_among_copies(&module.name, &module.content))
        .collect();
    if copies.is_empty() {
        return;
    }
    let checks = copies
        .iter()
        .map(|copy| Step::building_program(vec![copy.name.clone()]));
    bundle.steps.extend(checks);
    bundle.files.extend(copies);
    let manifest = file_among_copies("package.json", br#"{"type": "module"}"#);
    bundle.files.push(manifest);
}

/// Makes a compiler's message name the author's files, and not their copies.
pub fn with_original_paths(message: &[u8]) -> Vec<u8> {
    message.replace(COPIES_FOLDER, "")
}

fn file_among_copies(name: &str, content: &[u8]) -> BundleFile {
    BundleFile {
        name: format!("{COPIES_FOLDER}{name}"),
        content: content.to_vec(),
        is_compiled: false,
        is_provided: false,
    }
}
