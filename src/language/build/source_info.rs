//! What is known of a source before it is built: its keys, and how to speak of it to its author.

use std::path::Path;

use bstr::ByteSlice;

use super::bundle::Bundle;
use crate::cache::Key;
use crate::check::excerpt;
use crate::files::display_name;
use crate::language::recipe::Recipe;
use crate::language::syntax::{Pitfalls, first_header};
use crate::model::{Excerpt, Source};

const MESSAGE_LINES: usize = 20;

/// It holds none of the source's text, so there can be one for each of many thousands.
pub struct SourceInfo {
    /// Equal for sources that build to the same program.
    pub build_key: Key,
    /// Equal if they are also run and explained alike.
    pub run_key: Key,
    pub files: Vec<Named>,
    pub pitfalls: Pitfalls,
    /// Whether it starts with the header that its recipe precompiles.
    pub wants_header: bool,
}

/// One file, by its names without their folders.
#[derive(Hash)]
pub struct Named {
    built_as: String,
    pub name: String,
    pub lines: u64,
}

impl SourceInfo {
    pub(super) fn new(
        source: &Source,
        bundle: &Bundle,
        recipe: &Recipe,
        build_key: Key,
        conditions: Key,
    ) -> Self {
        let last_part = |name: &str| display_name(Path::new(name).file_name().unwrap_or_default());
        let files: Vec<_> = (source.files.iter().zip(&bundle.files))
            .map(|(file, placed)| Named {
                built_as: last_part(&placed.name),
                name: last_part(&file.name),
                lines: recipe
                    .syntax
                    .map_or(0, |_| placed.content.lines().count() as u64),
            })
            .collect();
        let first = bundle.files.first().zip(recipe.syntax);
        let first = first.map(|(file, syntax)| (file.content.to_str_lossy(), syntax));
        let header = first.as_ref().and_then(|(text, _)| first_header(text));
        Self {
            build_key,
            run_key: Key::of(&(build_key, conditions, &files)),
            // With files of its own, that header could be one of them.
            wants_header: files.len() == 1
                && header.is_some()
                && header == recipe.precompile.as_deref(),
            pitfalls: first
                .as_ref()
                .map(|(text, syntax)| Pitfalls::of(text, *syntax))
                .unwrap_or_default(),
            files,
        }
    }

    /// A compiler's or a runtime's message, with the author's names for files in place of ours.
    pub fn with_original_file_names(&self, message: &[u8]) -> Vec<u8> {
        // An executable's copy is plain `main`, which is a common word.
        let is_renamed = |file: &&Named| file.built_as != file.name && file.built_as.contains('.');
        let renamed: Vec<_> = self.files.iter().filter(is_renamed).collect();
        let in_name = |it: &u8| it.is_ascii_alphanumeric() || b"_-".contains(it);
        let (mut result, mut rest) = (Vec::new(), message);
        while let [first, after @ ..] = rest {
            let found = renamed.iter().find_map(|file| {
                let after = rest.strip_prefix(file.built_as.as_bytes())?;
                let is_whole =
                    !result.last().is_some_and(in_name) && !after.first().is_some_and(in_name);
                is_whole.then_some((file.name.as_bytes(), after))
            });
            let (text, after) = found.unwrap_or((std::slice::from_ref(first), after));
            result.extend(text);
            rest = after;
        }
        result
    }

    pub fn compiler_message(&self, message: &[u8]) -> Option<Excerpt> {
        let message = self.with_original_file_names(message);
        let excerpt = excerpt::start(message.trim_end(), MESSAGE_LINES).ok()?;
        (!excerpt.text.is_empty()).then_some(excerpt)
    }
}
