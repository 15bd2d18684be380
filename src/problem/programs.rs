//! Finds the programs that come with a problem, and the files that they need from elsewhere.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;

use crate::files::{content, is_litter, spelled};
use crate::language::syntax::{Outline, Syntax};
use crate::language::{EXECUTABLE, Languages, MAX_SOURCE_BYTES};
use crate::model::{Content, Problem, Source, SourceFile};
use crate::submission::program_at;

pub struct Programs<'a> {
    pub languages: &'a Languages,
    /// Where headers such as testlib.h are looked for, in order.
    include: Vec<PathBuf>,
}

impl<'a> Programs<'a> {
    /// `own` are the package's folders of headers, which come before those of grader.toml.
    pub fn new(languages: &'a Languages, mut own: Vec<PathBuf>) -> Self {
        own.extend(languages.include.iter().cloned());
        Self {
            languages,
            include: own,
        }
    }

    /// The error says why it cannot be run.
    pub fn optional(&self, path: &Path, entry: Option<&str>) -> Result<Source, String> {
        let mut source =
            program_at(path, entry, self.languages).map_err(|cause| format!("it {cause}"))?;
        let text = text_of(&source.files[0]);
        let first_line = text.lines().next().unwrap_or_default();
        if first_line.starts_with("#!") && first_line.contains("python2") {
            return Err("Python 2 is not supported".into());
        }
        let mut command = first_line
            .strip_prefix("#!")
            .unwrap_or_default()
            .split_whitespace();
        if let Some(tool) = command.find(|it| !it.ends_with("/env") && !it.starts_with('-'))
            && source.language == EXECUTABLE
            && which::which(tool).is_err()
        {
            return Err(format!("{tool} is not installed"));
        }
        if self.languages.syntax_of(&source.language) == Some(Syntax::C) {
            for name in Outline::of(&text, Syntax::C)
                .imports
                .iter()
                .filter(|it| !it.contains("..") && !it.starts_with('/'))
            {
                // There, both `"testlib.h"` and `<testlib.h>` find it.
                let folders = path
                    .parent()
                    .into_iter()
                    .chain(self.include.iter().map(|it| &**it));
                let found = folders
                    .map(|folder| folder.join(name))
                    .find(|it| it.is_file());
                let name = format!("include/{name}");
                let is_new = source.files.iter().all(|it| it.name != name);
                source.files.extend(
                    found
                        .filter(|_| is_new)
                        .map(|path| file(&path, name, false)),
                );
            }
        }
        Ok(source)
    }

    /// For one that judging cannot do without.
    pub fn required(&self, path: &Path) -> Result<Source> {
        self.optional(path, None).map_err(|cause| {
            anyhow!(
                "{} cannot be run: {cause}; add its language to grader.toml, or replace it",
                path.display()
            )
        })
    }
}

/// In the order of their bytes. A folder that is not there has none.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !is_litter(path.file_name().unwrap_or_default()));
    paths.sort();
    Ok(paths)
}

pub fn name_of(path: &Path) -> String {
    spelled(path.file_name().unwrap_or_default())
}

pub fn file(path: &Path, name: String, compiled: bool) -> SourceFile {
    SourceFile {
        path: path.to_owned(),
        name,
        content: Content::File(path.to_owned()),
        compiled,
    }
}

fn text_of(file: &SourceFile) -> String {
    let text = content::read_text(&file.content, MAX_SOURCE_BYTES).unwrap_or_default();
    text.to_str_lossy().into_owned()
}

/// Adds the files that a problem gives every submission. One with a `main` is where it then starts.
pub fn add_included(problem: &Problem, source: &mut Source, languages: &Languages) {
    let own = problem.included.get(&Some(source.language.clone()));
    let Some(included) = own.or(problem.included.get(&None)) else {
        return;
    };
    let syntax = languages.syntax_of(&source.language);
    let outline = |file: &SourceFile| {
        syntax
            .map(|it| Outline::of(&text_of(file), it))
            .unwrap_or_default()
    };
    source
        .files
        .retain(|file| included.iter().all(|it| it.name != file.name));
    for file in included {
        let is_source = languages
            .by_extension(&file.name)
            .is_some_and(|it| it.1 == syntax);
        let is_driver = is_source
            && match syntax {
                Some(Syntax::Python | Syntax::JavaScript) => {
                    file.name.trim_matches('_').starts_with("main")
                }
                _ => outline(file).has_main,
            };
        let at = if is_driver { 0 } else { source.files.len() };
        source.files.insert(
            at,
            SourceFile {
                compiled: is_source,
                ..file.clone()
            },
        );
    }
    // What another file asks for by name is not given to the compiler as well.
    if matches!(syntax, Some(Syntax::C | Syntax::Rust)) {
        let imports: Vec<_> = source
            .files
            .iter()
            .flat_map(|it| outline(it).imports)
            .collect();
        for file in &mut source.files[1..] {
            file.compiled &= syntax == Some(Syntax::C) && !imports.contains(&file.name);
        }
    }
}
