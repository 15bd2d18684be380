//! Outlines a Python or JavaScript file. These languages have no `main`: any file can be run, and
//! only some are meant to be.

use std::collections::BTreeSet;

use super::{MAX_NAMES, Outline};
use crate::language::syntax::lexer::Token::{self, Punct, Quoted, Word};
use crate::language::syntax::lexer::{LocatedToken, suffixes, without_locations, words};

/// Words that suggest that a line reads the program's input.
const INPUT_WORDS: [&str; 4] = ["input", "stdin", "open", "readFileSync"];
/// What Node may append to the path in an import.
const NODE_PATH_SUFFIXES: [&str; 4] = ["", ".js", ".json", "/index.js"];
/// How many characters are kept of the path of a Python module.
const MAX_MODULE_PATH: usize = 200;

pub fn javascript_outline(tokens: &[Token], has_main: bool) -> Outline {
    let mut imports = BTreeSet::new();
    for rest in suffixes(tokens) {
        match rest {
            [Word("require" | "import"), Punct('('), Quoted(path), ..]
            | [Word("from" | "import"), Quoted(path), ..]
                if path.starts_with('.') =>
            {
                imports.extend(NODE_PATH_SUFFIXES.map(|suffix| format!("{path}{suffix}")));
            }
            _ => {}
        }
    }
    Outline {
        has_main,
        imports,
        ..Outline::default()
    }
}

/// `lines` holds the line of each token.
pub fn python_outline(tokens: &[Token], lines: &[u64], has_main: bool) -> Outline {
    let mut imports = BTreeSet::new();
    let mut statement_start = 0;
    let mut parenthesis_depth = 0_usize;
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            Punct('(') => parenthesis_depth += 1,
            Punct(')') => parenthesis_depth = parenthesis_depth.saturating_sub(1),
            _ => {}
        }
        let is_last_on_line = lines.get(index + 1) != Some(&lines[index]);
        let is_continued = parenthesis_depth > 0 || token == Punct('\\');
        if token == Punct(';') || (is_last_on_line && !is_continued) {
            add_python_imports(&tokens[statement_start..=index], &mut imports);
            statement_start = index + 1;
        }
    }
    Outline {
        has_main,
        imports,
        ..Outline::default()
    }
}

/// Whether the file does something when it is loaded, and does not only declare things. Such a
/// file is meant to be run. An indented line never counts.
pub fn acts_when_loaded(source: &str, tokens: &[LocatedToken]) -> bool {
    unindented_lines(source, tokens).any(|line| is_action(&line))
}

/// The tokens of each line that is not indented.
pub fn unindented_lines<'a>(
    source: &str,
    tokens: &[LocatedToken<'a>],
) -> impl Iterator<Item = Vec<Token<'a>>> {
    tokens
        .chunk_by(|left, right| left.line == right.line)
        .filter(|line| line[0].offset == 0 || source[..line[0].offset].ends_with('\n'))
        .map(without_locations)
}

fn is_action(line: &[Token]) -> bool {
    match line {
        [
            Word("def" | "class" | "import" | "from" | "function" | "async" | "export"),
            ..,
        ]
        | [Word("module"), Punct('.'), Word("exports"), ..] => false,
        [
            Word("if" | "for" | "while" | "with" | "await") | Punct('('),
            ..,
        ] => true,
        [Word(_), ..] => match called_function(line) {
            Some(name) => name != "setrecursionlimit",
            None => reads_input(line),
        },
        _ => false,
    }
}

/// The last name in a line that starts with a call, such as `log` in `console.log(`.
fn called_function<'a>(mut line: &[Token<'a>]) -> Option<&'a str> {
    while let [Word(_), Punct('.'), rest @ ..] = line {
        line = rest;
    }
    match *line {
        [Word(name), Punct('('), ..] => Some(name),
        _ => None,
    }
}

/// Whether `line` calls something that reads input. An arrow function only defines such a call.
fn reads_input(line: &[Token]) -> bool {
    let mut name_parts = words(line).flat_map(|word| word.split('_'));
    let has_arrow = suffixes(line).any(|rest| matches!(rest, [Punct('='), Punct('>'), ..]));
    name_parts.any(|part| INPUT_WORDS.contains(&part)) && line.contains(&Punct('(')) && !has_arrow
}

/// If `statement` is an import, adds every file that it may refer to. For example,
/// `from a import b` may take `b` from `a.py`, or may load `a/b.py`.
fn add_python_imports(statement: &[Token], files: &mut BTreeSet<String>) {
    let Some(import_index) = statement.iter().position(|&token| token == Word("import")) else {
        return;
    };
    let before_import = &statement[..import_index];
    let package = match before_import
        .iter()
        .rposition(|&token| token == Word("from"))
    {
        Some(from_index) => module_path(&before_import[from_index + 1..]),
        None => String::new(),
    };
    let imported_names = statement[import_index + 1..].split(|&token| token == Punct(','));
    for name in imported_names.take(MAX_NAMES) {
        let path = package.clone() + &module_path(name);
        let max_modules = MAX_NAMES.saturating_sub(files.len());
        for (end, _) in path.match_indices('/').take(max_modules) {
            let module = &path[..end];
            files.insert(format!("{module}.py"));
            files.insert(format!("{module}/__init__.py"));
        }
    }
}

/// Turns the name of a Python module into a path that ends in `/`: `..a.b as c` becomes `../a/b/`.
fn module_path(name: &[Token]) -> String {
    let leading_dots = name
        .iter()
        .take_while(|&&token| token == Punct('.'))
        .count();
    std::iter::repeat_n("..", leading_dots.saturating_sub(1))
        .chain(words(name).take_while(|&word| word != "as"))
        .flat_map(|part| part.chars().chain(['/']))
        .take(MAX_MODULE_PATH)
        .collect()
}
