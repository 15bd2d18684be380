//! Finds authors by `--pattern`, the user's own description of where a path has the author and the
//! problem.

use std::collections::BTreeMap;
use std::str::FromStr;

use regex_lite::Regex;

use super::identity::{Id, Identity};
use super::{AuthorFiles, Layout, ProblemHint};
use crate::files::{display_name, extension, list_names, unknown_name_message};
use crate::submission::discovery::Discovery;
use crate::submission::listing::{FoundAs, FoundFile, normalize_name, without_archive_extension};
use crate::submission::naming::ProblemNames;

const PLACEHOLDERS: [&str; 4] = ["author", "problem", "id", "ext"];

/// A parsed pattern, such as `{problem}_{author}.*`. It describes the start of a path.
#[derive(Debug, Clone)]
pub struct Pattern {
    regex: Regex,
    /// How many components of a path the pattern describes.
    depth: usize,
}

/// What a pattern found in one path.
pub struct PatternMatch {
    pub identity: Identity,
    pub problem: Option<String>,
    /// The last component that the pattern describes, without the author and the id.
    remainder: String,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = normalize_name(text.trim_start_matches("./").trim_matches('/'));
        let expression = translate_to_regex(&text)?;
        if !text.contains("{author}") {
            return Err("a pattern needs {author}, as in '{problem}_{author}.*'".into());
        }
        Ok(Self {
            regex: Regex::new(&format!("(?i)^{expression}$")).map_err(|error| error.to_string())?,
            depth: text.split('/').count(),
        })
    }
}

/// Returns a regular expression with a named group for each placeholder except `{ext}`.
fn translate_to_regex(pattern: &str) -> Result<String, String> {
    let mut expression = String::new();
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '*' => expression += "[^/]*?",
            '{' => {
                let (name, after) = rest.split_once('}').ok_or("a `{` is never closed")?;
                rest = after;
                push_placeholder(&mut expression, name)?;
            }
            literal => expression += &regex_lite::escape(&literal.to_string()),
        }
    }
    Ok(expression)
}

fn push_placeholder(expression: &mut String, name: &str) -> Result<(), String> {
    if name == "ext" {
        expression.push_str("[^/.]+");
        return Ok(());
    }
    let group_start = format!("(?P<{name}>");
    if expression.contains(&group_start) {
        return Err(format!("{{{name}}} appears twice; write * for one of them"));
    }
    if !PLACEHOLDERS.contains(&name) {
        return Err(unknown_name_message("placeholder", name, &PLACEHOLDERS));
    }
    expression.push_str(&group_start);
    expression.push_str("[^/]+?)");
    Ok(())
}

impl Pattern {
    /// Makes a group for each author and problem that the pattern finds among `files`. A program
    /// that does not match is recorded as skipped. Plain text that may be a program gets a warning.
    pub(super) fn group_files(
        &self,
        files: Vec<FoundFile>,
        hint: &ProblemHint,
        names: &ProblemNames,
        discovery: &mut Discovery,
    ) -> Vec<AuthorFiles> {
        let mut groups = BTreeMap::new();
        let mut unmatched_texts = Vec::new();
        for mut file in files {
            let Some(matched) = self.match_path(&file.components) else {
                if (file.is_runnable() || file.is_unreadable()) && file.found_as != FoundAs::Sibling
                {
                    discovery.skip(&file.path, "does not match --pattern");
                } else if matches!(extension(file.name()).as_str(), "" | "txt")
                    && names.match_name(file.stem(), "").has_ids()
                {
                    unmatched_texts.push(display_name(&file.path));
                }
                continue;
            };
            file.components.drain(..self.depth);
            if !matched.remainder.is_empty() {
                file.components.insert(0, matched.remainder);
            } else if file.components.is_empty() {
                // The author and the id were the file's whole name, but every file needs one.
                file.components.push("main".into());
            }
            let key = (matched.identity.clone(), matched.problem.clone());
            let group = groups.entry(key).or_insert_with(|| AuthorFiles {
                identity: matched.identity,
                layout: Layout::Collected,
                problem_hint: match matched.problem {
                    Some(name) if !hint.is_forced() => ProblemHint::Forced(name),
                    _ => hint.clone(),
                },
                ..AuthorFiles::default()
            });
            group.files.push(file);
        }
        if !unmatched_texts.is_empty() {
            discovery.warnings.push(format!(
                "these files are named after a problem, but do not match --pattern and were not graded: {}. If one is a student's program, rename it to match, with its language's extension",
                list_names(unmatched_texts.iter())
            ));
        }
        groups.into_values().collect()
    }

    /// Matches the start of a path. The pattern may leave out a file's or an archive's extension.
    pub(in crate::submission) fn match_path(&self, components: &[String]) -> Option<PatternMatch> {
        let described = components.get(..self.depth)?;
        let path = described.join("/");
        let last_name = described.last()?;
        let last_name_start = path.len() - last_name.len();

        let is_file = components.len() == self.depth;
        let without_extension = match last_name.rfind('.') {
            Some(dot) if is_file => &path[..last_name_start + dot],
            _ => &path[..last_name_start + without_archive_extension(last_name).len()],
        };
        let captures = self
            .regex
            .captures(without_extension)
            .or_else(|| self.regex.captures(&path))?;

        let author = captures.name("author")?;
        let id = captures.name("id");
        let identifies_author = |offset: usize| {
            author.range().contains(&offset) || id.is_some_and(|id| id.range().contains(&offset))
        };
        let remainder = last_name
            .char_indices()
            .filter(|(offset, _)| !identifies_author(last_name_start + offset))
            .map(|(_, character)| character)
            .collect();
        Some(PatternMatch {
            identity: Identity {
                name: author.as_str().into(),
                id: id.map(|id| Id::Pattern(id.as_str().into())),
            },
            problem: captures
                .name("problem")
                .map(|problem| problem.as_str().into()),
            remainder,
        })
    }
}
