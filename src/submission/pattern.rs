//! `--pattern`: the user's own description of where a path holds the author and the problem.

use std::str::FromStr;

use regex_lite::Regex;

use super::item::part;
use crate::files::unknown_name_message;
use crate::model::Author;

const PLACEHOLDERS: [&str; 4] = ["author", "problem", "id", "ext"];

#[derive(Debug, Clone)]
pub struct Pattern {
    regex: Regex,
    /// How many parts of a path it describes.
    pub depth: usize,
}

pub struct Match {
    pub author: Author,
    pub problem: Option<String>,
    /// The last part that was matched, less the author and the id.
    pub rest: String,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = part(text.trim_start_matches("./").trim_matches('/'));
        let (mut expression, mut rest) = (String::new(), &*text);
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            expression += &match first {
                '*' => "[^/]*?".into(),
                '{' => {
                    let (name, after) = rest.split_once('}').ok_or("a `{` is never closed")?;
                    rest = after;
                    match name {
                        "ext" => "[^/.]+".into(),
                        _ if expression.contains(&format!("(?P<{name}>")) => {
                            return Err(format!(
                                "{{{name}}} is there twice; write * for one of them"
                            ));
                        }
                        _ if PLACEHOLDERS.contains(&name) => format!("(?P<{name}>[^/]+?)"),
                        _ => return Err(unknown_name_message("placeholder", name, &PLACEHOLDERS)),
                    }
                }
                other => regex_lite::escape(&other.to_string()),
            };
        }
        if !text.contains("{author}") {
            return Err("it needs {author}, as in '{problem}_{author}.*'".into());
        }
        Ok(Self {
            regex: Regex::new(&format!("(?i)^{expression}$")).map_err(|error| error.to_string())?,
            depth: text.split('/').count(),
        })
    }
}

impl Pattern {
    /// The pattern describes the start of a path. A file's or a zip's extension may be left out.
    pub fn apply(&self, parts: &[String]) -> Option<Match> {
        let described = parts.get(..self.depth)?;
        let (path, last) = (described.join("/"), described.last()?);
        let has_extension = parts.len() == self.depth || super::item::folder_name(last) != last;
        let ending = last
            .rfind('.')
            .filter(|_| has_extension)
            .map_or(0, |at| last.len() - at);
        let found = (self.regex.captures(&path[..path.len() - ending]))
            .or_else(|| self.regex.captures(&path))?;

        let text = |name| found.name(name).map(|it| it.as_str().to_owned());
        let taken = ["author", "id"].map(|name| found.name(name).map_or(0..0, |it| it.range()));
        let rest = (path.char_indices()).filter(|(at, _)| {
            *at >= path.len() - last.len() && !taken.iter().any(|it| it.contains(at))
        });
        Some(Match {
            author: Author {
                name: text("author")?,
                id: text("id"),
            },
            problem: text("problem"),
            rest: rest.map(|(_, character)| character).collect(),
        })
    }
}
