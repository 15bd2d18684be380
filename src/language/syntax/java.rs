//! Finds the names in a Java file that decide what the file must be called and which class starts
//! the program.

use super::family::Syntax;
use super::lexer::Token::{self, Punct, Word};
use super::lexer::tokens;

// No class file could be named for a type beyond these two limits. Without them, the total length
// of the names would grow with the square of the input.
const MAX_NESTING: usize = 16;
const MAX_NAME_LENGTH: usize = 256;

/// How many tokens are read of a package name or an import.
const MAX_QUALIFIED_NAME_TOKENS: usize = 64;
/// How many tokens are read of the parameters of a method called `main`.
const MAX_PARAMETER_TOKENS: usize = 12;

/// The declarations of one Java file.
#[derive(Debug, Default)]
pub struct JavaFile {
    /// The package followed by a dot, or nothing for the default package.
    pub package_prefix: String,
    /// The imports as written, such as `game.Board` or `game.*`.
    pub imports: Vec<String>,
    /// Every type, by its binary name, such as `Main$Cell`.
    pub types: Vec<String>,
    /// The first public top-level type, after which javac requires the file to be named.
    pub public_type: Option<String>,
    /// The types that have a `main` method. A `main` outside any type is listed as an empty name.
    types_with_main: Vec<String>,
}

/// A type whose body the parser has entered and not yet left.
struct EnclosingType {
    binary_name: String,
    /// The number of open braces directly inside its body.
    body_depth: usize,
}

impl JavaFile {
    pub fn parse(source: &str) -> Self {
        let tokens: Vec<_> = tokens(source, Syntax::Java).collect();
        let mut file = Self::default();
        let mut enclosing: Vec<EnclosingType> = Vec::new();
        let mut brace_depth = 0_usize;
        let mut parenthesis_depth = 0_usize;
        let mut is_public = false;
        // A type whose name has been read, and whose body starts at the next brace.
        let mut pending_type = None;
        for index in 0..tokens.len() {
            let current_type = enclosing.last().map_or("", |inner| &inner.binary_name);
            // The `class` in `Main.class` declares nothing.
            let follows_dot = index > 0 && tokens[index - 1] == Punct('.');
            match tokens[index..] {
                [Word("package"), ref rest @ ..] if brace_depth == 0 => {
                    file.package_prefix = qualified_name(rest) + ".";
                }
                [Word("import"), Word("static"), ref rest @ ..]
                | [Word("import"), ref rest @ ..] => {
                    file.imports.push(qualified_name(rest));
                }
                [Word("public"), ..] => is_public = true,
                [Word("class" | "interface" | "enum"), Word(name), ..]
                | [Word("record"), Word(name), Punct('(' | '<'), ..]
                    if !follows_dot && enclosing.len() < MAX_NESTING =>
                {
                    if brace_depth == 0 && is_public && file.public_type.is_none() {
                        file.public_type = Some(name.to_owned());
                    }
                    pending_type = Some(binary_name(current_type, name));
                }
                [Word("void"), Word("main"), Punct('('), ref rest @ ..]
                    if are_main_parameters(rest) =>
                {
                    file.types_with_main.push(current_type.to_owned());
                }
                [Punct('('), ..] => parenthesis_depth += 1,
                [Punct(')'), ..] => parenthesis_depth = parenthesis_depth.saturating_sub(1),
                [Punct('{'), ..] => {
                    brace_depth += 1;
                    if let Some(binary_name) = pending_type.take() {
                        file.types.push(binary_name.clone());
                        enclosing.push(EnclosingType {
                            binary_name,
                            body_depth: brace_depth,
                        });
                    }
                }
                [Punct('}'), ..] => {
                    enclosing.pop_if(|inner| inner.body_depth == brace_depth);
                    brace_depth = brace_depth.saturating_sub(1);
                    // Braces inside parentheses do not end a declaration: they may belong to an
                    // annotation between `public` and `class`.
                    if parenthesis_depth == 0 {
                        is_public = false;
                    }
                }
                _ => {}
            }
        }
        file
    }

    pub fn has_main(&self) -> bool {
        !self.types_with_main.is_empty()
    }

    /// The name under which the file is compiled, without `.java`.
    pub fn file_stem(&self) -> &str {
        self.public_type.as_deref().unwrap_or("Main")
    }

    /// The qualified name of the class to start. If several have a `main` method, the one that the
    /// file is named after is preferred, then `Main`, then any that is not nested.
    pub fn main_class(&self) -> String {
        let stem = self.file_stem();
        let class = self
            .types_with_main
            .iter()
            .filter(|name| !name.is_empty())
            .min_by_key(|&name| (name != stem, name != "Main", name.contains('$')))
            .map_or(stem, String::as_str);
        format!("{}{class}", self.package_prefix)
    }
}

/// The JVM's name for the type `name` inside `outer_type`, which is empty at the top level.
fn binary_name(outer_type: &str, name: &str) -> String {
    let separator = if outer_type.is_empty() { "" } else { "$" };
    let name: String = name.chars().take(MAX_NAME_LENGTH).collect();
    format!("{outer_type}{separator}{name}")
}

/// Whether the tokens after `main(` suit an entry point, which takes strings or nothing.
fn are_main_parameters(tokens: &[Token]) -> bool {
    let mut parameters = tokens
        .iter()
        .take(MAX_PARAMETER_TOKENS)
        .take_while(|&&token| token != Punct(')'));
    tokens.first() == Some(&Punct(')')) || parameters.any(|&token| token == Word("String"))
}

/// The name at the start of `tokens`, such as `java.util.*`.
fn qualified_name(tokens: &[Token]) -> String {
    tokens
        .iter()
        .take(MAX_QUALIFIED_NAME_TOKENS)
        .map_while(|token| match token {
            Word(word) => Some(*word),
            Punct('.') => Some("."),
            Punct('*') => Some("*"),
            _ => None,
        })
        .flat_map(str::chars)
        .take(4 * MAX_NAME_LENGTH)
        .collect()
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
            let file = JavaFile::parse(&source.replace("@ ", MAIN));
            assert_eq!(file.public_type.as_deref(), public_type, "{source}");
            assert_eq!(file.main_class(), class, "{source}");
        }
    }
}
