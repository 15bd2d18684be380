//! How a source file is tied to others: whether a program starts in it, and what it asks for.

use std::collections::BTreeSet;

use super::family::Syntax;
use super::java::JavaFile;
use super::lexer::Token::{self, Header, Mark, Text, Word};
use super::lexer::{MAX_NAMES, tails, tokens, words};
use super::scripts;

#[derive(Debug, Default)]
pub struct Outline {
    pub has_main: bool,
    /// Names that it offers to the files beside it or, if they have a dot, to any.
    pub defines: BTreeSet<String>,
    /// Names that it may want from them.
    pub needs: BTreeSet<String>,
    /// Relative paths of files that it may mean.
    pub imports: BTreeSet<String>,
    /// Those of them that are surely its author's, wherever they lie.
    pub own_imports: BTreeSet<String>,
    /// The C functions that it defines for all to call, with their classes.
    pub functions: BTreeSet<String>,
}

impl Outline {
    pub fn of(source: &str, syntax: Syntax) -> Self {
        let (tokens, lines): (Vec<_>, Vec<_>) = tokens(source, syntax).unzip();
        let mut outline = Self::default();
        match syntax {
            Syntax::C => outline.read_c(&tokens),
            Syntax::Go | Syntax::Kotlin => outline.read_package_file(&tokens, &lines),
            Syntax::Java => outline.read_java(&JavaFile::of(source), &tokens),
            Syntax::JavaScript => outline.read_javascript(&tokens),
            Syntax::Python => outline.imports = scripts::python_imports(&tokens, &lines),
            Syntax::Rust => outline.read_rust(&tokens),
        }
        if matches!(syntax, Syntax::JavaScript | Syntax::Python) {
            outline.has_main = scripts::is_run(source);
        }
        outline
    }

    fn read_c(&mut self, tokens: &[Token]) {
        for rest in tails(tokens) {
            match rest {
                [Mark('#'), Word("include"), Text(path), ..] => {
                    self.imports.insert(path.replace('\\', "/"));
                    self.own_imports.insert(path.replace('\\', "/"));
                }
                [Mark('#'), Word("include"), Header(path), ..] => {
                    self.imports.insert(path.replace('\\', "/"));
                }
                [
                    Word(_) | Mark(';' | '}') | Text(_) | Header(_),
                    Word("main"),
                    Mark('('),
                    ..,
                ] => {
                    self.has_main = true;
                }
                _ => {}
            }
        }
        let mut is_extern = false;
        let outermost = outermost(tokens);
        for declaration in outermost.split_inclusive(|it| matches!(it, Mark(';' | '{'))) {
            let name = declaration
                .iter()
                .position(|it| *it == Mark('('))
                .map(|at| &declaration[..at]);
            let is_shared =
                declaration.last() == Some(&Mark('{')) && !declaration.contains(&Word("static"));
            self.functions.extend(match name.filter(|_| is_shared) {
                Some([.., Word(class), Mark(':'), Mark(':'), Word(name)]) => {
                    Some(format!("{class}::{name}"))
                }
                Some([.., Word(name)]) => Some((*name).to_owned()),
                _ => None,
            });
        }
        for rest in tails(&outermost) {
            let (names, name) = match rest {
                [Word("extern"), ..] | [Mark(';' | '{'), ..] => {
                    is_extern = rest[0] == Word("extern");
                    continue;
                }
                [Word(name), Mark('('), Mark(';'), ..] => (&mut self.needs, name),
                [Word(name), Mark(';' | ',' | '['), ..] if is_extern => (&mut self.needs, name),
                [Word(name), Mark('(' | ';' | ',' | '[' | '='), ..] => (&mut self.defines, name),
                _ => continue,
            };
            names.insert((*name).to_owned());
        }
        self.has_main |= self.defines.contains("main");
    }

    /// Go and Kotlin, whose files see all that is declared beside them.
    fn read_package_file(&mut self, tokens: &[Token], lines: &[u64]) {
        // Each line of Go's `const ( … )` and its like starts with a name.
        let mut in_group = false;
        for (_, rest) in tails(tokens)
            .enumerate()
            .skip(1)
            .filter(|it| lines[it.0] != lines[it.0 - 1])
        {
            match rest {
                [Word("const" | "var" | "type"), Mark('('), ..] => in_group = true,
                [Mark(')'), ..] => in_group = false,
                [Word(name), ..] if in_group => drop(self.defines.insert((*name).to_owned())),
                _ => {}
            }
        }
        for rest in tails(&outermost(tokens)) {
            match rest {
                [Word("func" | "fun"), Word("main"), ..] => self.has_main = true,
                [Word("func"), Mark('('), Word(name), Mark('('), ..]
                | [Word("fun"), Word(_), Mark('.'), Word(name), ..]
                | [Word("func" | "type" | "var" | "const"), Word(name), ..]
                | [
                    Word("fun" | "class" | "object" | "interface" | "val"),
                    Word(name),
                    ..,
                ] => {
                    self.defines.insert((*name).to_owned());
                }
                _ => {}
            }
        }
        self.needs = words(tokens).map(str::to_owned).collect();
    }

    fn read_java(&mut self, file: &JavaFile, tokens: &[Token]) {
        self.has_main = file.has_main();
        let in_package = |name: &str| format!("{}{name}", file.package);
        let outer_types = file.types.iter().filter(|name| !name.contains('$'));
        self.defines = outer_types.map(|name| in_package(name)).collect();
        let declared = (file.types.iter().chain(&file.imports))
            .filter_map(|name| name.rsplit(['$', '.']).next());
        // A variable `Q` has nothing to do with a `Q.java` beside it.
        let variables = tails(tokens).filter_map(|rest| match rest {
            [
                Word("extends" | "implements" | "throws" | "instanceof" | "new" | "return"),
                ..,
            ] => None,
            [
                Word(_) | Mark(']' | '>'),
                Word(name),
                Mark('=' | ';' | ',' | ')' | ':'),
                ..,
            ] => Some(*name),
            [Mark(','), Word(name), Mark('=' | ';'), ..] => Some(*name),
            _ => None,
        });
        let known: BTreeSet<_> = declared.chain(variables).collect();
        let unknown: BTreeSet<_> = words(tokens).filter(|it| !known.contains(it)).collect();
        let (types, others): (Vec<_>, Vec<_>) = unknown
            .into_iter()
            .partition(|it| !it.starts_with(char::is_lowercase));
        let own_imports = || (file.imports.iter()).filter(|it| !it.starts_with("java."));
        let open_packages = own_imports().filter_map(|it| it.strip_suffix('*'));
        let packages = std::iter::once(&*file.package).chain(open_packages);
        let in_any =
            packages.flat_map(|package| types.iter().map(move |name| format!("{package}{name}")));
        // An import, or a name such as `util.Add.add`, ends in a type or in a member of one.
        let chains = tokens
            .chunk_by(|left, right| *left == Mark('.') || *right == Mark('.'))
            .filter(|it| it.len() > 2);
        let qualified = chains.flat_map(|chain| {
            let names: Vec<_> = words(chain).take(12).collect();
            (2..=names.len()).map(move |end| names[..end].join("."))
        });
        self.needs.extend(
            in_any
                .chain(others.into_iter().map(in_package))
                .take(MAX_NAMES),
        );
        self.needs.extend(qualified.take(10 * MAX_NAMES));
    }

    fn read_javascript(&mut self, tokens: &[Token]) {
        for rest in tails(tokens) {
            match rest {
                [Word("require" | "import"), Mark('('), Text(path), ..]
                | [Word("from" | "import"), Text(path), ..]
                    if path.starts_with('.') =>
                {
                    let endings =
                        ["", ".js", ".json", "/index.js"].map(|ending| format!("{path}{ending}"));
                    self.imports.extend(endings);
                }
                _ => {}
            }
        }
    }

    fn read_rust(&mut self, tokens: &[Token]) {
        let has_inline_module = tails(tokens)
            .any(|it| matches!(it, [Word("mod"), Word(name), Mark('{'), ..] if *name != "tests"));
        for rest in tails(tokens) {
            match rest {
                [Word("fn"), Word("main"), Mark('('), ..] => self.has_main = true,
                [Word("mod"), Word(name), Mark(';'), ..] => {
                    self.imports
                        .extend([format!("{name}.rs"), format!("{name}/mod.rs")]);
                    // It may stand inside another `mod`, and so lie further down.
                    self.own_imports
                        .extend(has_inline_module.then(|| format!("{name}.rs")));
                }
                [Word("path"), Mark('='), Text(path), ..]
                | [
                    Word("include" | "include_str" | "include_bytes"),
                    Mark('!'),
                    Mark('('),
                    Text(path),
                    ..,
                ] => {
                    self.imports.insert((*path).to_owned());
                }
                _ => {}
            }
        }
    }
}

/// The tokens outside all brackets, with the opening bracket standing for each group. The braces of
/// a C++ namespace or of `extern "C"` hide nothing.
fn outermost<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut depth, mut outside) = (0_usize, Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let is_open_scope = matches!(
            tokens[..at],
            [.., Word("namespace"), Word(_)] | [.., Word("extern"), Text(_)]
        );
        match token {
            Mark('{') if depth == 0 && is_open_scope => outside.push(Mark(';')),
            Mark('(' | '{' | '[') => {
                outside.extend((depth == 0).then_some(token));
                depth += 1;
            }
            Mark(')' | '}' | ']') => depth = depth.saturating_sub(1),
            _ => outside.extend((depth == 0).then_some(token)),
        }
    }
    outside
}
