//! Finds the programs that come with a problem, and the files that they need from elsewhere.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use bstr::ByteSlice;

use crate::files::content;
use crate::language::syntax::{Outline, Syntax};
use crate::language::{EXECUTABLE, Languages, MAX_SOURCE_BYTES};
use crate::model::{Content, Source, SourceFile};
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

pub fn file(path: &Path, name: String, compiled: bool) -> SourceFile {
    SourceFile {
        path: path.to_owned(),
        name,
        content: Content::File(path.to_owned()),
        compiled,
    }
}

pub fn text_of(file: &SourceFile) -> String {
    let text = content::read_text(&file.content, MAX_SOURCE_BYTES).unwrap_or_default();
    text.to_str_lossy().into_owned()
}
