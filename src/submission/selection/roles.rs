//! Reads from a file's name and location whose it is, and how likely it is to be a solution.

use super::Selector;
use crate::model::Author;
use crate::submission::authors::Layout;
use crate::submission::listing::{FoundAs, FoundFile};
use crate::submission::naming::words;
use crate::submission::programs::{EntryRank, FileRole};

/// Sources that a project needs for its structure or its build.
const BOILERPLATE_FILES: [&str; 5] = [
    "__init__.py",
    "package-info.java",
    "module-info.java",
    "build.rs",
    "setup.py",
];
/// These folders mostly hold tests or build products, but a person may keep work in one.
const AUXILIARY_FOLDERS: [&str; 12] = [
    "build", "out", "bin", "obj", "dist", "target", "debug", "release", "test", "tests", "benches",
    "examples",
];
/// A script whose name starts with one of these words only builds or starts a program.
const HELPER_SCRIPT_WORDS: [&str; 7] = [
    "run", "start", "build", "compile", "make", "install", "setup",
];

impl Selector<'_> {
    pub(super) fn role_of(&self, file: &FoundFile) -> FileRole {
        FileRole {
            rank: self.entry_rank(file),
            is_named_after_author: self.is_named_after_author(file),
        }
    }

    fn entry_rank(&self, file: &FoundFile) -> EntryRank {
        if !file.is_runnable() {
            return EntryRank::Ordinary;
        }
        if is_auxiliary(file) {
            return EntryRank::Auxiliary;
        }
        let stem = file.stem().trim_matches('_');
        let is_named_main = stem.eq_ignore_ascii_case("main") || stem == "index";
        if is_named_main
            || self
                .names
                .match_name(file.stem(), &self.group.author.name)
                .has_ids()
        {
            EntryRank::Main
        } else if words::is_generic(stem) {
            EntryRank::Generic
        } else {
            EntryRank::Ordinary
        }
    }

    /// Whether the file's name is a person's, as in `12100/mina.py`.
    pub(super) fn is_named_after_author(&self, file: &FoundFile) -> bool {
        self.group.layout == Layout::SharedFolder
            && file.components.len() == 1
            && !words::is_generic(file.stem())
            && !self.names.match_name(file.stem(), "").is_whole
            && file.name() != "a.out"
    }

    /// Whether the file is named after a problem, or has a name such as `main`.
    pub(super) fn is_named_like_solution(&self, file: &FoundFile) -> bool {
        let stem = file.stem();
        words::is_generic(stem)
            || self
                .names
                .match_name(stem, &self.group.author.name)
                .is_whole
    }

    pub(super) fn author_of(&self, file: &FoundFile) -> Author {
        if self.is_named_after_author(file) {
            Author {
                name: file.stem().into(),
                id: None,
            }
        } else {
            self.group.author.clone()
        }
    }
}

/// Whether a file looks like a test, boilerplate or a build product. A file that the user gave by
/// its own path never does.
pub fn is_auxiliary(file: &FoundFile) -> bool {
    file.found_as != FoundAs::Argument
        && (is_named_like_test(file)
            || BOILERPLATE_FILES.contains(&file.name())
            || is_in_auxiliary_folder(file))
}

/// Whether the name is like `run.sh` or `build_all`.
pub fn is_named_like_helper_script(file: &FoundFile) -> bool {
    words::starts_with_one_of(file.stem(), &HELPER_SCRIPT_WORDS)
}

/// Whether the name is like `test_game` or `GameTest`. A plain `test` may well be a solution.
fn is_named_like_test(file: &FoundFile) -> bool {
    match &words::split(file.stem())[..] {
        [first, .., last] => first.text == "test" || last.text == "test",
        _ => false,
    }
}

fn is_in_auxiliary_folder(file: &FoundFile) -> bool {
    let folders = file.folder();
    folders.iter().enumerate().any(|(index, name)| {
        // Cargo keeps the sources of a project's programs in `src/bin`.
        let is_cargo_bin = name == "bin" && index > 0 && folders[index - 1] == "src";
        AUXILIARY_FOLDERS.contains(&name.to_lowercase().as_str()) && !is_cargo_bin
    })
}
