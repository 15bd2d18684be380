//! How a source file is tied to others: whether a program starts in it, and what it asks for.

use std::collections::BTreeSet;

use super::Syntax;
use super::java::JavaFile;
use super::lexer::Token::{self, Mark, Text, Word};
use super::lexer::tokens;

#[derive(Debug, Default)]
pub struct Outline {
    pub has_main: bool,
    /// Names that it offers to the files beside it or, if they have a dot, to any.
    pub defines: BTreeSet<String>,
    /// Names that it may want from them.
    pub needs: BTreeSet<String>,
    /// Relative paths of files that it may mean.
    pub imports: BTreeSet<String>,
}

impl Outline {
    pub fn of(source: &str, syntax: Syntax) -> Self {
        let (tokens, lines): (Vec<_>, Vec<_>) = tokens(source, syntax).unzip();
        let mut outline = Self::default();
        match syntax {
            Syntax::C => outline.read_c(&tokens),
            Syntax::Go | Syntax::Kotlin => outline.read_package_file(&tokens),
            Syntax::Java => outline.read_java(&JavaFile::of(source), &tokens),
            Syntax::JavaScript => outline.read_javascript(&tokens),
            Syntax::Python => outline.read_python(&tokens, &lines),
            Syntax::Rust => outline.read_rust(&tokens),
        }
        if matches!(syntax, Syntax::JavaScript | Syntax::Python) {
            outline.has_main = is_script(source, &tokens);
        }
        outline
    }

    fn read_c(&mut self, tokens: &[Token]) {
        for rest in tails(tokens) {
            match rest {
                [Mark('#'), Word("include"), Text(path), ..] => {
                    self.imports.insert(path.replace('\\', "/"));
                }
                [
                    Word(_) | Mark(';' | '}') | Text(_),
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
        for rest in tails(&outermost(tokens)) {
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
    fn read_package_file(&mut self, tokens: &[Token]) {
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
        let known: BTreeSet<_> = (file.types.iter().chain(&file.imports))
            .filter_map(|name| name.rsplit(['$', '.']).next())
            .collect();
        let unknown: BTreeSet<_> = words(tokens).filter(|it| !known.contains(it)).collect();
        let own_imports = || (file.imports.iter()).filter(|it| !it.starts_with("java."));
        let open_packages = own_imports().filter_map(|it| it.strip_suffix('*')).take(16);
        for package in open_packages.chain([&*file.package]) {
            let types = unknown
                .iter()
                .filter(|it| !it.starts_with(char::is_lowercase));
            self.needs
                .extend(types.map(|name| format!("{package}{name}")));
        }
        self.needs.extend(unknown.into_iter().map(in_package));
        // The last part is a type, or a member of one.
        let owners = own_imports().filter_map(|it| Some(it.rsplit_once('.')?.0.to_owned()));
        self.needs.extend(owners.chain(own_imports().cloned()));
    }

    fn read_javascript(&mut self, tokens: &[Token]) {
        for rest in tails(tokens) {
            match rest {
                [Word("require" | "import"), Mark('('), Text(path), ..]
                | [Word("from" | "import"), Text(path), ..]
                    if path.starts_with('.') =>
                {
                    let endings = ["", ".js", "/index.js"].map(|ending| format!("{path}{ending}"));
                    self.imports.extend(endings);
                }
                _ => {}
            }
        }
    }

    fn read_python(&mut self, tokens: &[Token], lines: &[u64]) {
        let mut start = 0;
        for line in lines.chunk_by(|left, right| left == right) {
            let statements = tokens[start..][..line.len()].split(|it| *it == Mark(';'));
            self.imports.extend(statements.flat_map(python_modules));
            start += line.len();
        }
    }

    fn read_rust(&mut self, tokens: &[Token]) {
        for rest in tails(tokens) {
            match rest {
                [Word("fn"), Word("main"), Mark('('), ..] => self.has_main = true,
                [Word("mod"), Word(name), Mark(';'), ..] => {
                    self.imports
                        .extend([format!("{name}.rs"), format!("{name}/mod.rs")]);
                }
                [Word("path"), Mark('='), Text(path), ..]
                | [Word("include"), Mark('!'), Mark('('), Text(path), ..] => {
                    self.imports.insert((*path).to_owned());
                }
                _ => {}
            }
        }
    }
}

/// Any such file can be run. One that neither reads, prints nor calls anything is not meant to be.
fn is_script(source: &str, tokens: &[Token]) -> bool {
    let is_io = |word| {
        [
            "input",
            "stdin",
            "open",
            "readFileSync",
            "print",
            "console",
            "stdout",
            "__name__",
        ]
        .contains(&word)
    };
    let is_call = |line: &str| {
        let callee = line.split_once('(').map_or("", |it| it.0);
        !callee.is_empty()
            && callee
                .chars()
                .all(|it| it.is_alphanumeric() || "_.".contains(it))
    };
    words(tokens).any(is_io) || source.lines().any(is_call)
}

/// The files that an import statement may mean: `from a import b` may take `b` from `a.py`, or
/// be `a/b.py`.
fn python_modules(statement: &[Token]) -> Vec<String> {
    let Some(at) = statement.iter().position(|it| *it == Word("import")) else {
        return Vec::new();
    };
    let as_path = |tokens: &[Token]| {
        let dots = tokens.iter().take_while(|it| **it == Mark('.')).count();
        let names = words(tokens).take_while(|word| *word != "as");
        let parts = std::iter::repeat_n("..", dots.saturating_sub(1)).chain(names);
        parts
            .take(8)
            .flat_map(|part| part.chars().take(200).chain(['/']))
            .collect::<String>()
    };
    let from = statement[..at].iter().rposition(|it| *it == Word("from"));
    let package = from.map_or(String::new(), |from| as_path(&statement[from + 1..at]));
    let mut files = Vec::new();
    for name in statement[at + 1..].split(|it| *it == Mark(',')) {
        let path = package.clone() + &as_path(name);
        for (end, _) in path.match_indices('/') {
            files.extend([".py", "/__init__.py"].map(|ending| format!("{}{ending}", &path[..end])));
        }
    }
    files
}

fn tails<'a, 'b>(tokens: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    (0..tokens.len()).map(|at| &tokens[at..])
}

fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| match token {
        Word(word) => Some(*word),
        _ => None,
    })
}

/// The tokens outside all brackets, with the opening bracket standing for each group.
fn outermost<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut depth = 0_usize;
    let is_outside = |token: &Token| {
        let was_outside = depth == 0;
        match token {
            Mark('(' | '{' | '[') => depth += 1,
            Mark(')' | '}' | ']') => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside
    };
    tokens.iter().copied().filter(is_outside).collect()
}
