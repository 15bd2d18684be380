//! Checks the shape of `src/`: imports point one way, and no folder is a heap of files.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

/// A folder with more files than this needs subfolders.
const MAX_FILES_IN_FOLDER: usize = 15;

fn project_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn rust_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
}

/// The module that a file or folder under `src/` is, such as `["judge", "case", "runner"]`.
fn module_path(path: &Path) -> Vec<String> {
    let relative = path
        .strip_prefix(project_folder("src"))
        .unwrap()
        .with_extension("");
    let names = relative
        .iter()
        .map(|name| name.to_str().unwrap().to_owned());
    names
        .filter(|name| name != "mod" && name != "main")
        .collect()
}

/// Flattens a path that may hold groups: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn flatten(text: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    let mut path = Vec::new();
    let mut prefix_lengths = Vec::new();
    for token in Regex::new(r"\w+|[{},]").unwrap().find_iter(text) {
        match token.as_str() {
            "{" => prefix_lengths.push(path.len()),
            end @ ("," | "}") => {
                paths.push(path.clone());
                path.truncate(*prefix_lengths.last().unwrap());
                if end == "}" {
                    prefix_lengths.pop();
                }
            }
            name => path.push(name.to_owned()),
        }
    }
    paths.push(path);
    paths
}

/// Each path that a file names through `crate::` or `super::`, spelled from the crate's root.
fn imports(file: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(file).unwrap();
    // In a file's own test module, `super` is the file itself, so that part is not read.
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mention = Regex::new(r"\b(?:crate|super)::(?:\w+::)*(?:\w+|\{[^;]*\})").unwrap();
    let mut imports = Vec::new();
    for path in mention
        .find_iter(code)
        .flat_map(|found| flatten(found.as_str()))
    {
        let mut absolute = module_path(file);
        for name in path {
            match &*name {
                "crate" => absolute.clear(),
                "super" => _ = absolute.pop(),
                _ => absolute.push(name),
            }
        }
        imports.push(absolute);
    }
    imports
}

/// The subfolders that a `main.rs` or `mod.rs` declares, in its order, which is from the highest
/// layer to the lowest.
fn layers(index_file: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(index_file).unwrap();
    let declaration = Regex::new(r"(?m)^(?:pub\S* )?mod (\w+);").unwrap();
    let modules = declaration
        .captures_iter(&text)
        .map(|found| index_file.with_file_name(&found[1]));
    modules.filter(|path| path.is_dir()).collect()
}

#[test]
fn no_folder_imports_one_that_is_listed_above_it() {
    let src = project_folder("src");
    for index_file in ["main.rs", "judge/mod.rs"] {
        assert!(
            layers(&src.join(index_file)).len() > 1,
            "{index_file} has no layers"
        );
    }
    let mut upward = Vec::new();
    for index_file in
        rust_files(&src).filter(|path| path.ends_with("mod.rs") || path.ends_with("main.rs"))
    {
        let layers = layers(&index_file);
        for (index, layer) in layers.iter().enumerate() {
            let higher: Vec<_> = layers[..index]
                .iter()
                .map(|folder| module_path(folder))
                .collect();
            for file in rust_files(layer) {
                for import in imports(&file) {
                    if higher.iter().any(|module| import.starts_with(module)) {
                        upward.push(format!("{}: {}", file.display(), import.join("::")));
                    }
                }
            }
        }
    }
    assert!(upward.is_empty(), "these imports point up: {upward:#?}");
}

#[test]
fn only_the_command_line_uses_clap() {
    let src = project_folder("src");
    let users: Vec<_> = rust_files(&src)
        .filter(|file| !file.starts_with(src.join("cli")))
        .filter(|file| fs::read_to_string(file).unwrap().contains("clap::"))
        .collect();
    assert!(users.is_empty(), "these use clap: {users:#?}");
}

#[test]
fn no_folder_is_a_heap_of_files() {
    let mut heaps = Vec::new();
    for root in ["src", "tests/cli", "benches"] {
        for entry in WalkDir::new(project_folder(root)) {
            let path = entry.unwrap().into_path();
            let children = fs::read_dir(&path).into_iter().flatten();
            let file_count = children
                .filter(|child| child.as_ref().unwrap().path().is_file())
                .count();
            if file_count > MAX_FILES_IN_FOLDER {
                heaps.push(format!("{}: {file_count} files", path.display()));
            }
        }
    }
    assert!(heaps.is_empty(), "these need subfolders: {heaps:#?}");
}
