//! Chooses the class to start when a Java file has several with a `main` method.

use std::collections::{BTreeSet, HashMap, HashSet};

/// Only this many classes with a `main` are compared. No real file comes near it.
const MAX_CANDIDATES: usize = 32;

/// A type that has a `main` method.
#[derive(Debug)]
pub struct MainType {
    /// The binary name, such as `Main$Cell`. It is empty for a `main` outside any type.
    pub name: String,
    /// Whether the method is static and takes strings. Only recent JVMs start any other.
    pub is_classic: bool,
}

/// The words in the declaration of each type, by the type's simple name.
pub type WordsByType = HashMap<String, BTreeSet<String>>;

/// Returns the type that no other candidate uses, since the others' `main` methods are likely to be
/// self-tests. Of several such types, the one that the file is named after is preferred, then
/// `Main`, then any that is not nested.
pub fn choose<'a>(types: &'a [MainType], words: &WordsByType, file_stem: &str) -> Option<&'a str> {
    let mut candidates: Vec<_> = types.iter().filter(|main| !main.name.is_empty()).collect();
    keep_if_any(&mut candidates, |main| main.is_classic);
    // A test class uses the solution, so the rule below would take the test for the program.
    keep_if_any(&mut candidates, |main| {
        !is_test_name(simple_name(&main.name))
    });
    candidates.truncate(MAX_CANDIDATES);

    let names = candidates.iter().map(|main| simple_name(&main.name));
    let uses: HashMap<_, _> = names.map(|name| (name, used_types(name, words))).collect();
    // Two types that use each other tell nothing about which of them is the program.
    let is_helper = |name: &str| {
        uses.iter()
            .any(|(other, used)| used.contains(name) && !uses[name].contains(other))
    };
    let names = candidates.into_iter().map(|main| main.name.as_str());
    names.min_by_key(|&name| {
        let is_nested = name.contains('$');
        (
            is_helper(simple_name(name)),
            name != file_stem,
            name != "Main",
            is_nested,
        )
    })
}

/// The last part of a binary name.
pub fn simple_name(binary_name: &str) -> &str {
    binary_name.rsplit('$').next().unwrap_or(binary_name)
}

/// Keeps only the preferred candidates, unless there are none.
fn keep_if_any(candidates: &mut Vec<&MainType>, is_preferred: impl Fn(&MainType) -> bool) {
    if candidates.iter().any(|main| is_preferred(main)) {
        candidates.retain(|main| is_preferred(main));
    }
}

fn is_test_name(name: &str) -> bool {
    name.starts_with("Test")
        || ["Test", "Tests", "Tester"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// The file's types that `start` names, directly or through other types.
fn used_types<'a>(start: &'a str, words: &'a WordsByType) -> HashSet<&'a str> {
    let mut used = HashSet::new();
    let mut pending = vec![start];
    while let Some(name) = pending.pop() {
        for word in words.get(name).into_iter().flatten() {
            if words.contains_key(word) && used.insert(word.as_str()) {
                pending.push(word);
            }
        }
    }
    used
}
