//! Tells a Python program's own names from others, scope by scope.

use std::collections::HashSet;
use std::ops::Range;

use super::{is_called, occurrences};
use crate::language::syntax::family::Syntax;
use crate::language::syntax::lexer::Token::{self, Punct, Quoted, Word};
use crate::language::syntax::lexer::{LocatedToken, located_tokens, without_locations};

const BLOCK_KEYWORDS: [&str; 11] = [
    "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class",
];
/// Python allows no deeper indentation.
const MAX_NESTING: usize = 100;

/// The tokens of `source`. Each f-string is followed by the tokens of its expressions, in brackets.
pub fn tokens_with_f_strings(source: &str) -> Vec<LocatedToken<'_>> {
    let mut all: Vec<LocatedToken> = Vec::new();
    for located in located_tokens(source, Syntax::Python) {
        let is_f_string = all.last().is_some_and(|prefix| {
            matches!(prefix.token, Word(word) if prefix.offset + word.len() == located.offset
                && ["f", "fr", "rf", "t"].iter().any(|known| word.eq_ignore_ascii_case(known)))
        });
        all.push(located);
        if is_f_string && let Quoted(text) = located.token {
            add_expressions(text, located, &mut all);
        }
    }
    all
}

/// Adds the tokens of each `{…}` in `text`, which is the inside of the f-string `literal`.
fn add_expressions<'a>(text: &'a str, literal: LocatedToken<'a>, all: &mut Vec<LocatedToken<'a>>) {
    let mut line = literal.line;
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        line += before.matches('\n').count() as u64;
        if let Some(after_escape) = after.strip_prefix('{') {
            rest = after_escape;
            continue;
        }
        let (expression, after_expression) = after.split_at(expression_length(after));
        let at = |token, line| LocatedToken {
            token,
            line,
            ..literal
        };
        all.push(at(Punct('['), line));
        let inner = located_tokens(expression, Syntax::Python);
        all.extend(
            inner
                .iter()
                .map(|inner| at(inner.token, line + inner.line - 1)),
        );
        line += expression.matches('\n').count() as u64;
        all.push(at(Punct(']'), line));
        rest = after_expression;
    }
}

/// The length of the expression that `text` starts with. Its format or its closing brace ends it.
fn expression_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut open_quote = None;
    for (offset, character) in text.char_indices() {
        match character {
            _ if open_quote == Some(character) => open_quote = None,
            _ if open_quote.is_some() => {}
            '\'' | '"' => open_quote = Some(character),
            ':' | '}' if depth == 0 => return offset,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text.len()
}

/// A function or a class whose body is being read.
#[derive(Clone, Copy)]
struct Scope {
    /// The index of its first token, which identifies it.
    start: usize,
    indent: usize,
    is_class: bool,
}

/// What one occurrence of a name does.
#[derive(PartialEq)]
enum Role {
    /// It gives the name a value in the statement's scope.
    Binds,
    /// It is a parameter of the function that the statement defines.
    Parameter,
    /// It is a keyword argument, an attribute of `self`, or a target that depends on its old value.
    Harmless,
    /// It calls a method of `self`.
    CallsOwnMethod,
    /// It is an attribute or an import, and so comes from elsewhere.
    Foreign,
    Reads,
}

/// The index of the first token that is `name`, and does not mean something of the program's own.
pub fn first_use(source: &str, located: &[LocatedToken], name: &str) -> Option<usize> {
    let tokens = without_locations(located);
    // A scope is named by its start, and the module by `None`.
    let mut binding_scopes = HashSet::new();
    let mut reads = Vec::new();
    let mut uses = Vec::new();
    let has_method = tokens
        .windows(2)
        .any(|pair| pair == [Word("def"), Word(name)]);
    let mut scopes: Vec<Scope> = Vec::new();
    for range in statements(source, located) {
        let statement = &tokens[range.clone()];
        if let Some(indent) = indent_at(source, located[range.start].offset) {
            scopes.retain(|scope| scope.indent < indent);
        }
        let current = scopes.last().map(|scope| scope.start);
        // The names in a class's body are not visible in its methods.
        let functions = scopes.iter().filter(|scope| !scope.is_class);
        let enclosing = functions
            .map(|scope| Some(scope.start))
            .chain([current, None]);
        let mut is_read = false;
        for (index, role) in roles(statement, name) {
            match role {
                Role::Binds => binding_scopes.extend([current]),
                Role::Parameter => binding_scopes.extend([Some(range.start)]),
                Role::CallsOwnMethod if has_method => {}
                Role::Foreign | Role::CallsOwnMethod => uses.push(range.start + index),
                Role::Reads if !is_read => {
                    is_read = true;
                    reads.push((range.start + index, Vec::from_iter(enclosing.clone())));
                }
                Role::Reads | Role::Harmless => {}
            }
        }
        if let [Word(keyword @ ("def" | "class")), ..] | [Word("async"), Word(keyword @ "def"), ..] =
            *statement
            && scopes.len() < MAX_NESTING
        {
            scopes.push(Scope {
                start: range.start,
                indent: indent_at(source, located[range.start].offset).unwrap_or(0),
                is_class: keyword == "class",
            });
        }
    }
    reads.retain(|(_, visible)| !visible.iter().any(|scope| binding_scopes.contains(scope)));
    reads.into_iter().map(|(index, _)| index).chain(uses).min()
}

/// The width of the white space before `offset`, if nothing else precedes it on its line.
fn indent_at(source: &str, offset: usize) -> Option<usize> {
    let before = source[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(offset - before.len())
}

/// Divides the tokens into statements. The head of a block, up to its colon, is one by itself.
fn statements(source: &str, located: &[LocatedToken]) -> Vec<Range<usize>> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (index, current) in located.iter().enumerate() {
        depth = depth_after(depth, current.token);
        let is_block = matches!(located[start].token, Word(word) if BLOCK_KEYWORDS.contains(&word));
        let next = located.get(index + 1);
        let is_end = match current.token {
            _ if depth > 0 => false,
            Punct('\\') => false,
            Punct(';') => true,
            Punct(':') if is_block => next.is_none_or(|next| next.token != Punct('=')),
            _ => next.is_some_and(|next| indent_at(source, next.offset).is_some()),
        };
        if is_end || next.is_none() {
            statements.push(start..index + 1);
            start = index + 1;
        }
    }
    statements
}

fn depth_after(depth: usize, token: Token) -> usize {
    match token {
        Punct('(' | '[' | '{') => depth + 1,
        Punct(')' | ']' | '}') => depth.saturating_sub(1),
        _ => depth,
    }
}

/// The index and the role of each occurrence of `name` in `statement`.
fn roles(statement: &[Token], name: &str) -> Vec<(usize, Role)> {
    if occurrences(statement, name).next().is_none() {
        return Vec::new();
    }
    let is_import = matches!(statement, [Word("import" | "from"), ..]);
    let is_definition = matches!(
        statement,
        [Word("def"), ..] | [Word("async"), Word("def"), ..]
    );
    let value_start = assigned_value_start(statement);
    let value = &statement[value_start.unwrap_or(0)..];
    // `sorted = sorted(x)` defines nothing of the program's own, but a lambda may call itself.
    let needs_old_value = value.contains(&Word(name)) && value.first() != Some(&Word("lambda"));

    let mut roles = Vec::new();
    let mut depth = 0;
    let mut is_among_loop_targets = false;
    let mut is_among_lambda_parameters = false;
    for (index, &token) in statement.iter().enumerate() {
        if token == Word(name) {
            let (before, after) = (&statement[..index], &statement[index + 1..]);
            let starts_item = matches!(
                before,
                [] | [
                    ..,
                    Punct('(' | '[' | ',' | '*' | '=') | Word("for" | "lambda")
                ]
            );
            let is_whole_item = starts_item && !matches!(after, [Punct('(' | '.' | '['), ..]);
            let is_default = matches!(before, [.., Punct('=')]);
            let role = match (before, after) {
                ([.., Word("self"), Punct('.')], _) if is_called(statement, index) => {
                    Role::CallsOwnMethod
                }
                ([.., Word("self"), Punct('.')], _) => Role::Harmless,
                ([.., Punct('.')], _) => Role::Foreign,
                ([.., Word("def" | "class" | "as")], _) | (_, [Punct(':'), Punct('='), ..]) => {
                    Role::Binds
                }
                _ if is_import => Role::Foreign,
                _ if is_definition && depth == 1 && is_whole_item && !is_default => Role::Parameter,
                _ if (is_among_loop_targets || is_among_lambda_parameters)
                    && is_whole_item
                    && !is_default =>
                {
                    Role::Binds
                }
                ([.., Punct('(' | ',')], [Punct('='), next, ..])
                    if depth > 0 && *next != Punct('=') =>
                {
                    Role::Harmless
                }
                _ if is_whole_item && value_start.is_some_and(|start| index < start) => {
                    if needs_old_value {
                        Role::Harmless
                    } else {
                        Role::Binds
                    }
                }
                _ => Role::Reads,
            };
            roles.push((index, role));
        }
        depth = depth_after(depth, token);
        match token {
            Word("for") => is_among_loop_targets = true,
            Word("in") => is_among_loop_targets = false,
            Word("lambda") => is_among_lambda_parameters = true,
            Punct(':') => is_among_lambda_parameters = false,
            _ => {}
        }
    }
    roles
}

/// The index after the last `=` of `statement`, if it is an assignment.
fn assigned_value_start(statement: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let mut start = None;
    for (index, &token) in statement.iter().enumerate() {
        depth = depth_after(depth, token);
        let is_comparison = matches!(statement[..index], [.., Punct('=' | '<' | '>' | '!')])
            || statement.get(index + 1) == Some(&Punct('='));
        match token {
            Punct('=') if depth == 0 && !is_comparison => start = Some(index + 1),
            Word("lambda") => break,
            _ => {}
        }
    }
    start
}
