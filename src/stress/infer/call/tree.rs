//! Parses a call in Python or JavaScript just far enough to find its literals and its brackets.
//! Everything else is kept as it was written.

use std::fmt;

use crate::stress::infer::column::Column;

const MAX_DEPTH: usize = 20;

/// What stands between two commas, such as `key=3` or `top_k([1], 1)`.
#[derive(Clone, Debug, Default)]
pub struct Expression(pub Vec<Node>);

#[derive(Clone, Debug)]
pub enum Node {
    /// A number in plain digits.
    Number(String),
    /// The content of a string that has no escapes.
    Text(String),
    /// Names, operators and any other literals.
    Code(String),
    Group(Group),
}

/// Brackets, and what is between them.
#[derive(Clone, Debug)]
pub struct Group {
    pub open: char,
    /// False for the brackets of arguments, of an index, or around a formula.
    pub is_collection: bool,
    pub items: Vec<Expression>,
}

impl Expression {
    /// Returns `None` for a call with comments, templates or strings of several lines.
    pub fn parse(text: &str) -> Option<Self> {
        let mut rest = text;
        let expression = parse_expression(&mut rest, 0)?;
        let is_plain = !["\"\"\"", "'''"].iter().any(|quotes| text.contains(quotes));
        (rest.is_empty() && is_plain).then_some(expression)
    }

    /// The numbers and strings, from left to right.
    pub fn literals(&self) -> impl Iterator<Item = &Node> {
        self.nodes()
            .filter(|node| matches!(node, Node::Number(_) | Node::Text(_)))
    }

    /// Every node, each group before its items.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut pending = Vec::from_iter(self.0.iter().rev());
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            if let Node::Group(group) = node {
                pending.extend(group.items.iter().flat_map(|item| &item.0).rev());
            }
            Some(node)
        })
    }

    /// Visits the nodes in the order of [`Self::nodes`].
    pub fn change_nodes(&mut self, change: &mut impl FnMut(&mut Node)) {
        for node in &mut self.0 {
            change(node);
            if let Node::Group(group) = node {
                group
                    .items
                    .iter_mut()
                    .for_each(|item| item.change_nodes(change));
            }
        }
    }

    fn push_code(&mut self, code: &str) {
        match self.0.last_mut() {
            Some(Node::Code(earlier)) => earlier.push_str(code),
            _ => self.0.push(Node::Code(code.into())),
        }
    }

    /// Whether what was read so far ends with an operand. A bracket then holds arguments or an
    /// index, and a `-` subtracts.
    fn ends_with_operand(&self) -> bool {
        match self.0.last() {
            Some(Node::Code(code)) => code.trim_end().ends_with(is_name_part),
            other => other.is_some(),
        }
    }
}

impl Node {
    /// The length of a collection or a string.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.chars().count()),
            Self::Group(group) if group.is_collection => Some(group.items.len()),
            _ => None,
        }
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

/// Reads up to the next comma or closing bracket.
fn parse_expression(rest: &mut &str, depth: usize) -> Option<Expression> {
    let mut expression = Expression::default();
    *rest = rest.trim_start();
    while !rest.trim_start().is_empty() && !rest.trim_start().starts_with([',', ')', ']', '}']) {
        let first = rest.chars().next()?;
        let unsigned = rest
            .strip_prefix('-')
            .filter(|_| !expression.ends_with_operand())
            .unwrap_or(rest);
        if "([{".contains(first) {
            let group = parse_group(rest, !expression.ends_with_operand(), depth + 1)?;
            expression.0.push(Node::Group(group));
        } else if "'\"".contains(first) {
            let literal = take(rest, string_length(rest, first)?);
            let has_prefix = matches!(expression.0.last(), Some(Node::Code(code)) if code.ends_with(is_name_part));
            if has_prefix || literal.contains('\\') {
                expression.push_code(literal);
            } else {
                expression
                    .0
                    .push(Node::Text(literal[1..literal.len() - 1].into()));
            }
        } else if unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            let after = unsigned.trim_start_matches(|next| is_name_part(next) || next == '.');
            let literal = take(rest, rest.len() - after.len());
            match Column::numbers(&[literal]) {
                Some(_) => expression.0.push(Node::Number(literal.into())),
                None => expression.push_code(literal),
            }
        } else if "#`".contains(first)
            || rest.starts_with("/*")
            || rest.starts_with("//") && rest.contains('\n')
        {
            return None;
        } else {
            let name_length = rest.len() - rest.trim_start_matches(is_name_part).len();
            expression.push_code(take(rest, name_length.max(first.len_utf8())));
        }
    }
    *rest = rest.trim_start();
    Some(expression)
}

fn parse_group(rest: &mut &str, may_be_collection: bool, depth: usize) -> Option<Group> {
    (depth <= MAX_DEPTH).then_some(())?;
    let open = take(rest, 1).chars().next()?;
    let mut items = Vec::new();
    let mut has_comma = false;
    loop {
        let item = parse_expression(rest, depth)?;
        if !item.0.is_empty() {
            items.push(item);
        }
        match rest.strip_prefix(',') {
            Some(after) => (*rest, has_comma) = (after, true),
            None => break,
        }
    }
    *rest = rest.strip_prefix(closing(open))?;
    // A comprehension has a fixed form, as a formula in parentheses has.
    let is_loop = |node: &Node| matches!(node, Node::Code(code) if code.contains(" for "));
    let is_formula = open == '(' && items.len() == 1 && !has_comma
        || items.iter().flat_map(|item| &item.0).any(is_loop);
    Some(Group {
        open,
        is_collection: may_be_collection && !is_formula,
        items,
    })
}

fn take<'a>(rest: &mut &'a str, length: usize) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(length);
    taken
}

/// The length in bytes of the string literal that `text` starts with.
fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let closes = |character| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = character == '\\' && !was_escaped;
        character == quote && !was_escaped
    };
    text[1..].find(closes).map(|offset| offset + 2)
}

fn closing(open: char) -> char {
    match open {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|node| match node {
            Node::Number(text) | Node::Code(text) => formatter.write_str(text),
            Node::Text(text) if !text.contains('"') => write!(formatter, "\"{text}\""),
            Node::Text(text) => write!(formatter, "'{}'", text.replace('\'', "\\'")),
            Node::Group(Group {
                open,
                is_collection,
                items,
            }) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                let is_tuple_of_one = *is_collection && *open == '(' && items.len() == 1;
                let comma = if is_tuple_of_one { "," } else { "" };
                write!(
                    formatter,
                    "{open}{}{comma}{}",
                    items.join(", "),
                    closing(*open)
                )
            }
        })
    }
}
