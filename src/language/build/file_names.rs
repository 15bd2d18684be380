//! Chooses the names that source files get in the build folder.
//!
//! A compiler may require a certain name or extension. Giving the main file a standard name also
//! lets sources that differ only in that name share one build.

use std::collections::HashSet;
use std::path::Path;

use bstr::ByteSlice;

use crate::files::{display_name, extension};
use crate::language::recipe::Recipe;
use crate::language::syntax::{Syntax, is_es_module};

/// The name for the file that a program starts in, in any language but Java.
pub fn main_file_name(name: &str, content: &[u8], recipe: &Recipe) -> String {
    if recipe.syntax == Some(Syntax::JavaScript) {
        // The extension tells Node which kind of module the file is.
        let own_extension = extension(name);
        if own_extension == "mjs" || own_extension == "cjs" {
            return in_same_folder(name, &format!("main.{own_extension}"));
        }
        // Node would recognise an ES module by itself, but would not check its syntax first.
        if is_es_module(&content.to_str_lossy()) {
            return in_same_folder(name, "main.mjs");
        }
    }
    match recipe.extensions.first() {
        Some(extension) => in_same_folder(name, &format!("main.{extension}")),
        None => "main".into(),
    }
}

/// The new name, if any, for another file of the program, in any language but Java. A C or C++ file
/// gets the recipe's extension, so that it is compiled in the program's language.
pub fn other_file_name(name: &str, recipe: &Recipe) -> Option<String> {
    if recipe.syntax != Some(Syntax::C) {
        return None;
    }
    let extension = recipe.extensions.first()?;
    let stem = display_name(Path::new(name).file_stem()?);
    Some(in_same_folder(name, &format!("{stem}.{extension}")))
}

/// Adds `name` to `taken` and returns it. If the name is taken already, it is first made unique
/// with `file_index`.
pub fn reserve_unique(mut name: String, file_index: usize, taken: &mut HashSet<String>) -> String {
    while !taken.insert(name.clone()) {
        name = match name.rsplit_once('.') {
            // A Java file must keep its name, but may lie in any folder.
            Some((_, "java")) => format!("{file_index}/{name}"),
            Some((stem, extension)) => format!("{stem}_{file_index}.{extension}"),
            None => format!("{name}_{file_index}"),
        };
    }
    name
}

fn in_same_folder(path: &str, new_name: &str) -> String {
    display_name(Path::new(path).with_file_name(new_name))
}
