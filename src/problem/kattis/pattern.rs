//! The patterns in `submissions.yaml`, which select submissions, cases and groups by path.
//!
//! The `glob` crate does the matching. It has no `{a,b}` and no backslash escapes, so each pattern
//! is first expanded into a list of globs without them.

use std::mem;
use std::path::Path;
use std::str::Chars;

use glob::MatchOptions;

/// Each `{a,b}` doubles the number of globs, so a short pattern could otherwise fill the memory.
const MAX_GLOBS: usize = 4096;

/// A parsed pattern, such as `accepted/*.{c,cpp}`.
pub struct PathPattern {
    globs: Vec<glob::Pattern>,
}

impl PathPattern {
    /// Returns `None` if the pattern is malformed.
    pub fn parse(pattern: &str) -> Option<Self> {
        let mut globs = Vec::new();
        for glob in expand(pattern)? {
            let components: Vec<_> = glob.split('/').map(merge_stars).collect();
            globs.push(glob::Pattern::new(&components.join("/")).ok()?);
        }
        Some(Self { globs })
    }

    /// Whether the pattern matches `path` or one of the folders above it.
    pub fn matches(&self, path: &str) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        Path::new(path)
            .ancestors()
            .filter(|ancestor| !ancestor.as_os_str().is_empty())
            .any(|ancestor| {
                let mut globs = self.globs.iter();
                globs.any(|glob| glob.matches_path_with(ancestor, options))
            })
    }
}

/// A `{` whose `}` has not been read yet.
struct OpenBrace {
    /// The globs as they were at the `{`. Each alternative continues from these.
    prefixes: Vec<String>,
    /// The globs of the alternatives that a comma has already ended.
    finished: Vec<String>,
}

/// Expands `a.{c,cpp}` into `a.c` and `a.cpp`. Braces may be nested.
fn expand(pattern: &str) -> Option<Vec<String>> {
    let mut globs = vec![String::new()];
    let mut open_braces: Vec<OpenBrace> = Vec::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character, open_braces.last_mut()) {
            ('{', _) => open_braces.push(OpenBrace {
                prefixes: globs.clone(),
                finished: Vec::new(),
            }),
            (',', Some(brace)) => {
                let alternative = mem::replace(&mut globs, brace.prefixes.clone());
                brace.finished.extend(alternative);
            }
            ('}', _) => globs.extend(open_braces.pop()?.finished),
            _ => {
                let token = read_token(character, &mut characters)?;
                for glob in &mut globs {
                    glob.push_str(&token);
                }
            }
        }
        let pending: usize = open_braces
            .iter()
            .map(|brace| brace.prefixes.len() + brace.finished.len())
            .sum();
        if globs.len() + pending > MAX_GLOBS {
            return None;
        }
    }
    open_braces.is_empty().then_some(globs)
}

/// Reads the escape, character class or single character that starts with `first`, and returns it
/// in the syntax of the `glob` crate.
fn read_token(first: char, rest: &mut Chars) -> Option<String> {
    match first {
        '\\' => Some(glob::Pattern::escape(&rest.next()?.to_string())),
        '[' => {
            let mut class = String::from("[");
            let mut member = rest.next()?;
            if member == '!' || member == '^' {
                class.push('!');
                member = rest.next()?;
            }
            // The first member may be a `]`, which does not end the class.
            class.push(member);
            loop {
                member = rest.next()?;
                class.push(member);
                if member == ']' {
                    return Some(class);
                }
            }
        }
        _ => Some(first.to_string()),
    }
}

/// Turns a run of stars into one star, because the `glob` crate refuses a component like `**.py`.
/// A component that is just `**` stays, and matches any number of folders.
fn merge_stars(component: &str) -> String {
    let mut merged = component.to_owned();
    while component != "**" && merged.contains("**") {
        merged = merged.replace("**", "*");
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, path: &str) -> bool {
        PathPattern::parse(pattern).unwrap().matches(path)
    }

    #[test]
    fn a_star_stays_within_one_component_and_a_folder_matches_its_contents() {
        assert!(matches("secret/*", "secret/large/1"));
        assert!(matches("accepted/**.py", "accepted/a.py"));
        assert!(matches("**/1", "secret/large/1"));
        assert!(!matches("*.py", "accepted/a.py"));
    }

    #[test]
    fn alternatives_may_be_nested_or_empty() {
        for path in ["a.c", "a.cpp", "a.py"] {
            assert!(matches("a.{c{,pp},py}", path));
        }
        assert!(!matches("a.{c{,pp},py}", "a.pp"));
    }

    #[test]
    fn escapes_and_classes_hide_special_characters() {
        assert!(matches(r"\{a,b\}\*", "{a,b}*"));
        assert!(!matches(r"a\*", "ab"));
        assert!(matches("{[,}],x}[^0-9]", "}a"));
    }

    #[test]
    fn malformed_and_oversized_patterns_are_refused() {
        for pattern in ["{a", "a}", "[a", "a\\", &"{a,b}".repeat(40)] {
            assert!(PathPattern::parse(pattern).is_none(), "{pattern}");
        }
    }
}
