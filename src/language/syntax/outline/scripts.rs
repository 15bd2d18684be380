//! Outlines a Python or JavaScript file. These languages have no `main`: any file can be run, and
//! only some are meant to be.

use std::collections::BTreeSet;

use super::{MAX_NAMES, Outline};
use crate::language::syntax::lexer::Token::{self, Punct, Quoted, Word};
use crate::language::syntax::lexer::{suffixes, words};

/// Words that suggest that a line reads the program's input.
const INPUT_WORDS: [&str; 4] = ["input", "stdin", "open", "readFileSync"];
/// What Node may append to the path in an import.
const NODE_PATH_SUFFIXES: [&str; 4] = ["", ".js", ".json", "/index.js"];
/// How many characters are kept of the path of a Python module.
const MAX_MODULE_PATH: usize = 200;

pub fn javascript_outline(source: &str, tokens: &[Token]) -> Outline {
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
    script_outline(source, imports)
}

/// `lines` holds the line of each token.
pub fn python_outline(source: &str, tokens: &[Token], lines: &[u64]) -> Outline {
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
    script_outline(source, imports)
}

fn script_outline(source: &str, imports: BTreeSet<String>) -> Outline {
    Outline {
        has_main: source.lines().any(is_top_level_action),
        imports,
        ..Outline::default()
    }
}

/// Whether `line` does something when the file is loaded, and does not only declare something. A
/// file with such a line is meant to be run. An indented line never counts.
fn is_top_level_action(line: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || "_.".contains(character);
    let name_end = line.find(|character| !is_in_name(character));
    let (first_name, rest) = line.split_at(name_end.unwrap_or(line.len()));
    match first_name {
        "" => rest.starts_with('('),
        "def" | "class" | "import" | "from" | "function" | "async" | "export"
        | "module.exports" => false,
        "if" | "for" | "while" | "with" | "await" => true,
        _ if rest.starts_with('(') => !first_name.ends_with("setrecursionlimit"),
        _ => reads_input(line),
    }
}

/// Whether `line` calls something that reads input. An arrow function only defines such a call.
fn reads_input(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_alphanumeric());
    words.any(|word| INPUT_WORDS.contains(&word)) && line.contains('(') && !line.contains("=>")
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
