//! Finds the names in a Java file that decide what the file must be called and which class starts
//! the program.

use super::family::Syntax;
use super::lexer::Token::{self, Punct, Word};
use super::lexer::tokens;
use super::main_class::{self, MainType, WordsByType, simple_name};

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
    public_type: Option<String>,
    main_types: Vec<MainType>,
    words_by_type: WordsByType,
}

/// A type whose body the parser has entered and not yet left.
struct EnclosingType {
    binary_name: String,
    /// The number of open braces directly inside its body.
    body_depth: usize,
}

impl JavaFile {
    pub fn parse(source: &str) -> Self {
        let tokens = tokens(source, Syntax::Java);
        let mut file = Self::default();
        let mut enclosing: Vec<EnclosingType> = Vec::new();
        let mut brace_depth = 0_usize;
        let mut parenthesis_depth = 0_usize;
        let mut is_public = false;
        // A type whose name has been read, and whose body starts at the next brace.
        let mut pending_type: Option<String> = None;
        for index in 0..tokens.len() {
            let current_type = enclosing.last().map_or("", |inner| &inner.binary_name);
            // The `class` in `Main.class` declares nothing.
            let follows_dot = index > 0 && tokens[index - 1] == Punct('.');
            // A type's own declaration, including its `extends`, belongs to that type.
            if let Word(word) = tokens[index] {
                file.record_word(pending_type.as_deref().unwrap_or(current_type), word);
            }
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
                    let mut modifiers = tokens[..index]
                        .iter()
                        .rev()
                        .take_while(|token| matches!(token, Word(_)));
                    file.main_types.push(MainType {
                        name: current_type.to_owned(),
                        is_classic: modifiers.any(|&token| token == Word("static"))
                            && rest.first() != Some(&Punct(')')),
                    });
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

    fn record_word(&mut self, binary_name: &str, word: &str) {
        let words = self
            .words_by_type
            .entry(simple_name(binary_name).to_owned());
        words.or_default().insert(word.to_owned());
    }

    pub fn has_main(&self) -> bool {
        !self.main_types.is_empty()
    }

    /// The binary names of the types that have a `main` method.
    pub fn types_with_main(&self) -> impl Iterator<Item = &str> {
        self.main_types.iter().map(|main| main.name.as_str())
    }

    /// The name under which the file is compiled, without `.java`. `own_stem` is the author's name
    /// for it. That name stays if it is a type's, because `-Xlint` warns of a type that is used from
    /// another file and does not lie in a file of its name.
    pub fn file_stem(&self, own_stem: &str) -> &str {
        let own_type = self.types.iter().find(|name| *name == own_stem);
        self.public_type
            .as_ref()
            .or(own_type)
            .map_or("Main", String::as_str)
    }

    /// The qualified name of the class to start. A `public class Main` is what online judges start,
    /// so it is chosen whatever uses it.
    pub fn main_class(&self, own_stem: &str) -> String {
        let stem = self.file_stem(own_stem);
        let is_public_main = self.public_type.as_deref() == Some("Main")
            && self
                .main_types
                .iter()
                .any(|main| main.name == "Main" && main.is_classic);
        let class = if is_public_main {
            stem
        } else {
            main_class::choose(&self.main_types, &self.words_by_type, stem).unwrap_or(stem)
        };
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
            ("public class A { @ } class B { A a; @ }", Some("A"), "B"),
            ("class A { @ } class B extends A { @ }", None, "B"),
            (
                "class A { @ } class H { A a; } class B { H h; @ }",
                None,
                "B",
            ),
            (
                "class A { @ } class B { /* A */ String s = \"A\"; @ }",
                None,
                "A",
            ),
            (
                "class A { B b; @ } public class B { A a; @ }",
                Some("B"),
                "B",
            ),
            ("class ATest { A a; @ } class A { @ }", None, "A"),
            (
                "class G { Main m; @ } public class Main { @ }",
                Some("Main"),
                "Main",
            ),
            ("class A { B b; void main() {} } class B { @ }", None, "B"),
        ] {
            let file = JavaFile::parse(&source.replace("@ ", MAIN));
            assert_eq!(file.public_type.as_deref(), public_type, "{source}");
            assert_eq!(file.main_class("sum"), class, "{source}");
        }
    }
}
