//! The names in a Java file that decide what it must be called and how it is started.

use super::family::Syntax;
use super::lexer::Token::{self, Mark, Word};
use super::lexer::tokens;

#[derive(Debug, Default)]
pub struct JavaFile {
    /// With a dot at its end, unless it is empty.
    pub package: String,
    /// As written, such as `game.Board` or `game.*`.
    pub imports: Vec<String>,
    /// Every type, by its binary name, such as `Main$Cell`.
    pub types: Vec<String>,
    pub public_type: Option<String>,
    /// The types that have a `main` method. One outside any type is an empty name.
    mains: Vec<String>,
}

impl JavaFile {
    pub fn of(source: &str) -> Self {
        let tokens: Vec<_> = tokens(source, Syntax::Java).map(|it| it.0).collect();
        let mut file = Self::default();
        // The types that are open here, each with the depth of its body.
        let mut open: Vec<(String, usize)> = Vec::new();
        let (mut depth, mut parentheses) = (0_usize, 0_usize);
        let (mut is_public, mut declared) = (false, None);
        for at in 0..tokens.len() {
            let outer = open.last().map_or("", |it| &it.0);
            let follows_dot = at > 0 && tokens[at - 1] == Mark('.');
            match tokens[at..] {
                [Word("package"), ref rest @ ..] if depth == 0 => file.package = dotted(rest) + ".",
                [Word("import"), Word("static"), ref rest @ ..]
                | [Word("import"), ref rest @ ..] => {
                    file.imports.push(dotted(rest));
                }
                [Word("public"), ..] => is_public = true,
                [Word("class" | "interface" | "enum"), Word(name), ..]
                | [Word("record"), Word(name), Mark('(' | '<'), ..]
                    if !follows_dot && open.len() < MAX_NESTING =>
                {
                    if depth == 0 && is_public && file.public_type.is_none() {
                        file.public_type = Some(name.to_owned());
                    }
                    let joint = if outer.is_empty() { "" } else { "$" };
                    let name: String = name.chars().take(MAX_NAME).collect();
                    declared = Some(format!("{outer}{joint}{name}"));
                }
                [Word("void"), Word("main"), Mark('('), ref rest @ ..] if takes_arguments(rest) => {
                    file.mains.push(outer.to_owned());
                }
                [Mark('('), ..] => parentheses += 1,
                [Mark(')'), ..] => parentheses = parentheses.saturating_sub(1),
                [Mark('{'), ..] => {
                    depth += 1;
                    if let Some(name) = declared.take() {
                        file.types.push(name.clone());
                        open.push((name, depth));
                    }
                }
                [Mark('}'), ..] => {
                    open.pop_if(|it| it.1 == depth);
                    depth = depth.saturating_sub(1);
                    // An annotation between `public` and `class` can hold braces.
                    is_public &= parentheses > 0;
                }
                _ => {}
            }
        }
        file
    }

    pub fn has_main(&self) -> bool {
        !self.mains.is_empty()
    }

    /// The class to start, for a file that is saved as `Main.java` unless it has a public type.
    pub fn main_class(&self) -> String {
        let usual = self.public_type.as_deref().unwrap_or("Main");
        let rank = |name: &&String| (*name != usual, *name != "Main", name.contains('$'));
        let best = self
            .mains
            .iter()
            .filter(|it| !it.is_empty())
            .min_by_key(rank);
        format!("{}{}", self.package, best.map_or(usual, |it| it))
    }
}

/// Past these no class file could be named, and names would grow with the square of the input.
const MAX_NESTING: usize = 16;
const MAX_NAME: usize = 256;

fn takes_arguments(parameters: &[Token]) -> bool {
    let mut list = parameters
        .iter()
        .take(12)
        .take_while(|it| **it != Mark(')'));
    parameters.first() == Some(&Mark(')')) || list.any(|it| *it == Word("String"))
}

fn dotted(tokens: &[Token]) -> String {
    let parts = tokens.iter().take(64).map_while(|token| match token {
        Word(word) => Some(*word),
        Mark('.') => Some("."),
        Mark('*') => Some("*"),
        _ => None,
    });
    parts.flat_map(str::chars).take(4 * MAX_NAME).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_name_and_the_main_class_are_found() {
        const MAIN: &str = "public static void main(String[] args) {}";
        for (source, public_type, class) in [
            ("class A { @ }", None, "A"),
            (
                "package a.b; public final class 톱니 { @ }",
                Some("톱니"),
                "a.b.톱니",
            ),
            (
                "// public class X\nclass A { String s = \"public class Y {\"; @ }",
                None,
                "A",
            ),
            ("class A { public class B {} } class C { @ }", None, "C"),
            (
                "public class A { Object o = A.class; static class B { @ } }",
                Some("A"),
                "A$B",
            ),
            ("class Test { @ } public class A { @ }", Some("A"), "A"),
            (
                "public class A { void main(int n) {} } enum B { X; @ }",
                Some("A"),
                "B",
            ),
            ("public @S({\"a\"}) record A(int x) { @ }", Some("A"), "A"),
            ("void main() {}", None, "Main"),
        ] {
            let file = JavaFile::of(&source.replace("@ ", MAIN));
            assert_eq!(file.public_type.as_deref(), public_type, "{source}");
            assert_eq!(file.main_class(), class, "{source}");
        }
    }
}
