//! What is known about a source before it is built: its cache keys, and what is needed to explain
//! errors in its author's terms.

use std::path::Path;

use bstr::ByteSlice;

use super::assignment::working_files;
use super::bundle::Bundle;
use crate::cache::Key;
use crate::check::excerpt;
use crate::files::display_name;
use crate::language::c_standards;
use crate::language::call::SETUP_FILE;
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::language::syntax::{Pitfalls, UndefinedBy, first_header, leading_standard_headers};
use crate::model::{Excerpt, Source, SourceLine, WorkingFile};

/// How many lines of a compiler's message are shown.
const MESSAGE_LINES: usize = 20;

/// A summary of a source. Apart from `working_files` it holds none of the source's text, so that many
/// thousands can be kept in memory.
pub struct SourceInfo {
    /// This key is equal for sources that build to the same program.
    pub build_key: Key,
    /// This key is equal for sources whose programs are also run and explained alike.
    pub run_key: Key,
    pub files: Vec<FileInfo>,
    /// The pitfalls of the main file.
    pub pitfalls: Pitfalls,
    /// The headers at the start of the source that may be precompiled, in order.
    pub leading_headers: Vec<String>,
    /// Whether the problem added set-up code for calls.
    pub has_setup: bool,
    /// Whether the compiler's warnings are shown beside a failure.
    pub shows_warnings: bool,
    /// The source's files that each run finds in its working folder. For most problems there are none.
    pub working_files: Vec<WorkingFile>,
}

/// One file of a source. Both of its names are without folders.
#[derive(Hash)]
pub struct FileInfo {
    /// The name in the build folder.
    pub built_as: String,
    /// The name that the author gave it.
    pub name: String,
    /// The number of lines, or 0 if the language has no known syntax.
    pub lines: u64,
    /// Whether the file is the problem's, and not the author's.
    pub is_provided: bool,
}

impl SourceInfo {
    /// `run_conditions` is a digest of everything but the source that can change a run's result.
    pub(super) fn new(
        source: &Source,
        bundle: &Bundle,
        recipe: &Recipe,
        build_key: Key,
        run_conditions: Key,
    ) -> Self {
        let files: Vec<_> = std::iter::zip(&source.files, &bundle.files)
            .map(|(original, bundled)| FileInfo {
                built_as: base_name(&bundled.name),
                name: base_name(&original.name),
                lines: match recipe.syntax {
                    Some(_) => bundled.content.lines().count() as u64,
                    None => 0,
                },
                is_provided: original.provided,
            })
            .collect();

        let mut pitfalls = Pitfalls::default();
        let mut leading_headers = Vec::new();
        if let (Some(main_file), Some(syntax)) = (bundle.files.first(), recipe.syntax) {
            let text = main_file.content.to_str_lossy();
            pitfalls = Pitfalls::of(&text, syntax);
            pitfalls.undefined_exit_code.take_if(|undefined| {
                undefined.cause == UndefinedBy::MissingReturn
                    && !c_standards::is_c89(recipe, &bundle.flags)
            });
            // In a source with several files, the header could be one of the author's own. The
            // header is precompiled without a problem's flags, which may change what it means.
            if files.len() == 1
                && bundle.flags.is_empty()
                && let Some(header) = &recipe.precompile
            {
                leading_headers = if first_header(&text) == Some(header) {
                    vec![header.clone()]
                } else {
                    leading_standard_headers(&text)
                };
            }
        }
        let has_setup = source
            .files
            .iter()
            .any(|file| file.provided && file.name == SETUP_FILE);
        Self {
            build_key,
            run_key: Key::of(&(build_key, run_conditions, &files, has_setup)),
            has_setup,
            shows_warnings: !recipe.warning_flags.is_empty(),
            files,
            pitfalls,
            leading_headers,
            working_files: Vec::new(),
        }
    }

    /// Adds the files that `source` wants in its working folder, under their own names.
    pub(super) fn with_working_files(mut self, source: &Source) -> Result<Self, BuildError> {
        if source.is_in_working_folder {
            self.working_files = working_files::read(source)?;
            self.run_key = Key::of(&(self.run_key, &self.working_files));
        }
        Ok(self)
    }

    /// The author's own line that a compiler or a sanitizer means by `path` and `line`. Returns `None`
    /// for the system's files, the problem's, and a number that is no line of the file.
    pub fn own_line(&self, path: &str, line: u64) -> Option<SourceLine> {
        if Path::new(path).is_absolute() {
            return None;
        }
        let built_as = base_name(path);
        let own_files = || self.files.iter().filter(|file| !file.is_provided);
        let file = own_files()
            .find(|file| file.built_as == built_as && (1..=file.lines).contains(&line))?;
        Some(SourceLine {
            file: (own_files().count() > 1).then(|| file.name.clone()),
            line,
        })
    }

    /// Replaces the build folder's file names with the author's in a compiler's or a runtime's
    /// message. Only whole names are replaced.
    pub fn with_original_file_names(&self, message: &[u8]) -> Vec<u8> {
        // An executable is copied to plain `main`, which is too common a word to replace.
        let is_renamed =
            |file: &&FileInfo| file.built_as != file.name && file.built_as.contains('.');
        let renamed_files: Vec<_> = self.files.iter().filter(is_renamed).collect();
        let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);

        let mut result = Vec::new();
        let mut rest = message;
        while !rest.is_empty() {
            let named_here = renamed_files.iter().find(|file| {
                rest.starts_with_str(&file.built_as)
                    && !result.last().is_some_and(is_name_byte)
                    && !rest.get(file.built_as.len()).is_some_and(is_name_byte)
            });
            if let Some(file) = named_here {
                result.extend(file.name.as_bytes());
                rest = &rest[file.built_as.len()..];
            } else {
                result.push(rest[0]);
                rest = &rest[1..];
            }
        }
        result
    }

    /// The start of a compiler's output as the author should see it, or `None` if it is empty.
    pub fn compiler_message(&self, message: &[u8]) -> Option<Excerpt> {
        let message = self.with_original_file_names(message);
        let excerpt = excerpt::first_lines(message.trim_end(), MESSAGE_LINES).ok()?;
        (!excerpt.text.is_empty()).then_some(excerpt)
    }
}

fn base_name(path: &str) -> String {
    display_name(Path::new(path).file_name().unwrap_or_default())
}
