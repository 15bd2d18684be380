//! Python and JavaScript, where any file can be run and only some are meant to be.

use std::collections::BTreeSet;

use super::lexer::Token::{self, Mark, Word};
use super::lexer::{MAX_NAMES, words};

/// Whether a line at the left margin does something, and does not only declare it.
pub fn is_run(source: &str) -> bool {
    source.lines().any(|line| {
        let in_name = |it: char| it.is_alphanumeric() || "_.".contains(it);
        let (first, rest) = line.split_at(line.find(|it| !in_name(it)).unwrap_or(line.len()));
        let mut words = line.split(|it: char| !it.is_alphanumeric());
        match first {
            "" => rest.starts_with('('),
            "def" | "class" | "import" | "from" | "function" | "async" | "export"
            | "module.exports" => false,
            "if" | "for" | "while" | "with" | "await" => true,
            _ if rest.starts_with('(') => !first.ends_with("setrecursionlimit"),
            _ => {
                words.any(|it| ["input", "stdin", "open", "readFileSync"].contains(&it))
                    && line.contains('(')
                    && !line.contains("=>")
            }
        }
    })
}

/// Whether Node must take it as an ES module.
pub fn is_es_module(source: &str) -> bool {
    let starts = ["import ", "import{", "export "];
    source
        .lines()
        .any(|line| starts.iter().any(|it| line.starts_with(it)))
}

pub fn python_imports(tokens: &[Token], lines: &[u64]) -> BTreeSet<String> {
    let (mut files, mut start, mut depth) = (BTreeSet::new(), 0, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Mark('(') => depth += 1,
            Mark(')') => depth = depth.saturating_sub(1),
            _ => {}
        }
        let ends_line = lines.get(at + 1) != Some(&lines[at]) && depth == 0 && *token != Mark('\\');
        if ends_line || *token == Mark(';') {
            add_modules(&tokens[start..=at], &mut files);
            start = at + 1;
        }
    }
    files
}

/// The files that an import statement may mean: `from a import b` may take `b` from `a.py`, or
/// be `a/b.py`.
fn add_modules(statement: &[Token], files: &mut BTreeSet<String>) {
    let Some(at) = statement.iter().position(|it| *it == Word("import")) else {
        return;
    };
    let as_path = |tokens: &[Token]| {
        let dots = tokens.iter().take_while(|it| **it == Mark('.')).count();
        let names = words(tokens).take_while(|word| *word != "as");
        let parts = std::iter::repeat_n("..", dots.saturating_sub(1)).chain(names);
        parts
            .flat_map(|part| part.chars().chain(['/']))
            .take(200)
            .collect::<String>()
    };
    let from = statement[..at].iter().rposition(|it| *it == Word("from"));
    let package = from.map_or(String::new(), |from| as_path(&statement[from + 1..at]));
    for name in statement[at + 1..]
        .split(|it| *it == Mark(','))
        .take(MAX_NAMES)
    {
        let path = package.clone() + &as_path(name);
        for (end, _) in path
            .match_indices('/')
            .take(MAX_NAMES.saturating_sub(files.len()))
        {
            files.extend([".py", "/__init__.py"].map(|ending| format!("{}{ending}", &path[..end])));
        }
    }
}
