//! Loads the programs that come with a problem, such as its checker, and the headers they include.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use bstr::ByteSlice;
use walkdir::WalkDir;

use super::listing::file_name;
use crate::files::{content, display_name, is_junk_file};
use crate::language::syntax::{Outline, Syntax};
use crate::language::{EXECUTABLE, Languages, MAX_FILES, MAX_SOURCE_BYTES};
use crate::model::{Content, Source, SourceFile};
use crate::submission::load_program;

/// How the name of a header starts among a program's files, if the header was found outside the
/// program. In this folder, both `"testlib.h"` and `<testlib.h>` find it.
pub const HEADER_PREFIX: &str = "include/";
/// The most files that a problem may add to a program. The other half is left for the submission.
pub const MAX_PROVIDED_FILES: usize = MAX_FILES / 2;

/// Turns the path of a problem's program into a [`Source`].
pub struct ProgramLoader<'a> {
    pub languages: &'a Languages,
    /// The folders that are searched for headers such as testlib.h, in order.
    header_folders: Vec<PathBuf>,
    /// Whether the problem's format ignores a file or folder of this name.
    pub ignores: fn(&str) -> bool,
}

impl<'a> ProgramLoader<'a> {
    /// The problem's own `header_folders` are searched before those that grader.toml names.
    pub fn new(languages: &'a Languages, mut header_folders: Vec<PathBuf>) -> Self {
        header_folders.extend(languages.include_folders.iter().cloned());
        Self {
            languages,
            header_folders,
            ignores: |_| false,
        }
    }

    /// Loads a program that judging can do without. The error says why it cannot be run.
    pub fn load(&self, path: &Path) -> Result<Source, String> {
        self.load_with_entry_point(path, None)
    }

    /// Like [`Self::load`], for a program whose problem may say where it starts.
    pub fn load_with_entry_point(
        &self,
        path: &Path,
        entry_point: Option<&str>,
    ) -> Result<Source, String> {
        let mut source = load_program(path, entry_point, self.ignores, self.languages)
            .map_err(|cause| format!("it {cause}"))?;
        let text = source_text(&source.files[0]);
        check_shebang(&text, &source.language)?;
        if self.languages.syntax_of(&source.language) == Some(Syntax::C) {
            self.add_headers(path, &text, &mut source);
        }
        Ok(source)
    }

    /// Loads a program that judging cannot do without.
    pub fn load_required(&self, path: &Path) -> Result<Source> {
        self.load(path)
            .map_err(|cause| unrunnable_error(path, &cause))
    }

    /// Adds the headers that `text` includes, from beside `path` or from the header folders.
    fn add_headers(&self, path: &Path, text: &str, source: &mut Source) {
        for header in Outline::of(text, Syntax::C).imports {
            if header.contains("..") || header.starts_with('/') {
                continue;
            }
            let name = format!("{HEADER_PREFIX}{header}");
            if source.files.iter().any(|file| file.name == name) {
                continue;
            }
            let header_path = path
                .parent()
                .into_iter()
                .chain(self.header_folders.iter().map(PathBuf::as_path))
                .map(|folder| folder.join(&header))
                .find(|candidate| candidate.is_file());
            if let Some(header_path) = header_path {
                source.files.push(uncompiled_file(&header_path, name));
            }
        }
    }
}

/// The error for a program that judging needs, and that cannot be loaded.
pub fn unrunnable_error(path: &Path, cause: &str) -> anyhow::Error {
    let path = path.display();
    anyhow!("{path} cannot be run: {cause}; add its language to grader.toml, or replace it")
}

/// Refuses a script whose `#!` line names Python 2, or an interpreter that is not installed.
fn check_shebang(text: &str, language: &str) -> Result<(), String> {
    let first_line = text.lines().next().unwrap_or_default();
    let Some(command) = first_line.strip_prefix("#!") else {
        return Ok(());
    };
    if command.contains("python2") {
        return Err("Python 2 is not supported".into());
    }
    let interpreter = command
        .split_whitespace()
        .find(|word| !word.ends_with("/env") && !word.starts_with('-'));
    if let Some(interpreter) = interpreter
        && language == EXECUTABLE
        && which::which(interpreter).is_err()
    {
        return Err(format!("{interpreter} is not installed"));
    }
    Ok(())
}

/// A file that a program gets under `name`, but that is not passed to the compiler.
pub fn uncompiled_file(path: &Path, name: String) -> SourceFile {
    SourceFile {
        path: path.to_owned(),
        name,
        content: Content::File(path.to_owned()),
        compiled: false,
        provided: false,
    }
}

/// An [`uncompiled_file`] for each file at any depth in `folder`, named by its path from there.
/// Junk files are skipped, and so are the files and folders whose names `ignores` returns true for.
pub fn uncompiled_files(
    folder: &Path,
    ignores: fn(&str) -> bool,
) -> impl Iterator<Item = Result<SourceFile>> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| {
            !is_junk_file(entry.file_name()) && !ignores(&display_name(entry.file_name()))
        });
    walk.filter_map(move |entry| match entry {
        Ok(entry) => {
            let path = entry.path();
            let name = display_name(path.strip_prefix(folder).unwrap_or(path));
            path.is_file().then(|| Ok(uncompiled_file(path, name)))
        }
        // The walk reports a dangling symlink as an error before the filter sees its name.
        Err(error) if error.path().is_some_and(|path| ignores(&file_name(path))) => None,
        Err(error) => Some(Err(error.into())),
    })
}

/// The text of a source file, or an empty string if it cannot be read.
pub fn source_text(file: &SourceFile) -> String {
    let text = content::read_text(&file.content, MAX_SOURCE_BYTES).unwrap_or_default();
    text.to_str_lossy().into_owned()
}
