//! The shape of the expressions that the cases have in one position, such as a first argument.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::rules::{ListRule, SizeRule};
use super::tree::{Expression, Group, Node};
use crate::stress::infer::column::{Column, span};

/// Tuples that always have one length, up to this, are records: each position has its own shape.
const MAX_RECORD_LENGTH: usize = 4;
/// A string that comes this often in the calls is a keyword, and its position takes only words.
const MIN_KEYWORD_USES: usize = 4;

/// Expressions with the same outline are one form, such as all the calls of one function.
pub struct Shape {
    pub forms: BTreeMap<Vec<Outline>, Vec<Part>>,
}

/// A node without its values.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Outline {
    Number,
    Text,
    Code(String),
    Arguments {
        open: char,
        count: usize,
    },
    /// A list or a tuple.
    Sequence,
    Braces,
}

/// The shape of one node of a form.
pub enum Part {
    Number(Column),
    Text(Column),
    Code(String),
    Group {
        opens: Vec<char>,
        is_collection: bool,
        items: Items,
    },
}

pub enum Items {
    Record {
        fields: Vec<Shape>,
        rules: Vec<SizeRule>,
    },
    List {
        item: Shape,
        lengths: RangeInclusive<usize>,
        rules: Vec<ListRule>,
    },
}

/// How often each string comes in all the calls.
type TextUses<'a> = HashMap<&'a str, usize>;

impl Shape {
    pub fn of_calls(calls: &[Expression]) -> Self {
        let mut uses = TextUses::new();
        for node in calls.iter().flat_map(Expression::literals) {
            if let Node::Text(text) = node {
                *uses.entry(text).or_default() += 1;
            }
        }
        Self::of(calls.iter(), &uses)
    }

    fn of<'a>(expressions: impl Iterator<Item = &'a Expression>, uses: &TextUses) -> Self {
        let mut by_outline = BTreeMap::<_, Vec<_>>::new();
        for expression in expressions {
            by_outline
                .entry(outline(expression))
                .or_default()
                .push(expression);
        }
        let form = |(outline, expressions): (Vec<_>, Vec<&Expression>)| {
            let nodes_at = |index: usize| {
                Vec::from_iter(expressions.iter().map(|expression| &expression.0[index]))
            };
            let parts = (0..outline.len())
                .map(|index| Part::of(&nodes_at(index), uses))
                .collect();
            (outline, parts)
        };
        Self {
            forms: by_outline.into_iter().map(form).collect(),
        }
    }

    pub fn accepts(&self, expression: &Expression) -> bool {
        let parts = self.forms.get(&outline(expression));
        parts.is_some_and(|parts| {
            parts
                .iter()
                .zip(&expression.0)
                .all(|(part, node)| part.accepts(node))
        })
    }

    /// The tokens of the cases that the shape keeps.
    pub fn kept_tokens(&self) -> Vec<String> {
        let kept = |part: &Part| match part {
            Part::Number(column) | Part::Text(column) => column.kept_tokens(),
            Part::Code(code) => Vec::from_iter(is_literal(code).then(|| code.clone())),
            Part::Group {
                items: Items::Record { fields, .. },
                ..
            } => fields.iter().flat_map(Self::kept_tokens).collect(),
            Part::Group {
                items: Items::List { item, .. },
                ..
            } => item.kept_tokens(),
        };
        self.forms.values().flatten().flat_map(kept).collect()
    }
}

/// Whether code is data that cannot be varied, such as a string with escapes or a very long number.
fn is_literal(code: &str) -> bool {
    code.contains(['"', '\''])
        || code.starts_with(|first: char| first.is_ascii_digit() || first == '-')
}

fn outline(expression: &Expression) -> Vec<Outline> {
    let outline = |node: &Node| match node {
        Node::Number(_) => Outline::Number,
        Node::Text(_) => Outline::Text,
        Node::Code(code) => Outline::Code(code.clone()),
        Node::Group(Group {
            open,
            is_collection: false,
            items,
        }) => Outline::Arguments {
            open: *open,
            count: items.len(),
        },
        Node::Group(Group { open: '{', .. }) => Outline::Braces,
        Node::Group(_) => Outline::Sequence,
    };
    expression.0.iter().map(outline).collect()
}

impl Part {
    /// `nodes` all have one outline, and there is at least one.
    fn of(nodes: &[&Node], uses: &TextUses) -> Self {
        let (mut tokens, mut groups) = (Vec::new(), Vec::new());
        for node in nodes {
            match node {
                Node::Number(token) | Node::Text(token) | Node::Code(token) => {
                    tokens.push(token.as_str())
                }
                Node::Group(group) => groups.push(group),
            }
        }
        match nodes[0] {
            Node::Code(code) => Self::Code(code.clone()),
            Node::Number(_) => Self::Number(match Column::of(&tokens) {
                // Such numbers have too many digits in all, and are kept as they are.
                Column::Strings { .. } => {
                    Column::Words(tokens.into_iter().map(String::from).collect())
                }
                column => column,
            }),
            Node::Text(_) => {
                let is_keyword = |token: &&str| token.len() > 2 && uses[token] >= MIN_KEYWORD_USES;
                let keywords = tokens
                    .iter()
                    .any(is_keyword)
                    .then(|| Column::words(&tokens));
                Self::Text(keywords.flatten().unwrap_or_else(|| Column::of(&tokens)))
            }
            Node::Group(first) => Self::Group {
                opens: Vec::from_iter(BTreeSet::from_iter(groups.iter().map(|group| group.open))),
                is_collection: first.is_collection,
                items: Items::of(&groups, uses),
            },
        }
    }

    fn accepts(&self, node: &Node) -> bool {
        match (self, node) {
            (Self::Number(column), Node::Number(token))
            | (Self::Text(column), Node::Text(token)) => column.accepts(token),
            (Self::Group { opens, items, .. }, Node::Group(group)) => {
                opens.contains(&group.open) && items.accepts(&group.items)
            }
            _ => matches!(self, Self::Code(_)),
        }
    }
}

impl Items {
    fn of(groups: &[&Group], uses: &TextUses) -> Self {
        if are_records(groups) {
            let field =
                |index: usize| Shape::of(groups.iter().map(|group| &group.items[index]), uses);
            return Self::Record {
                fields: (0..groups[0].items.len()).map(field).collect(),
                rules: SizeRule::all_that_hold(groups),
            };
        }
        Self::List {
            item: Shape::of(groups.iter().flat_map(|group| &group.items), uses),
            lengths: span(groups.iter().map(|group| group.items.len())),
            rules: ListRule::all_that_hold(groups),
        }
    }

    fn accepts(&self, items: &[Expression]) -> bool {
        match self {
            Self::Record { fields, rules } => {
                fields.len() == items.len()
                    && fields
                        .iter()
                        .zip(items)
                        .all(|(field, item)| field.accepts(item))
                    && rules.iter().all(|rule| rule.holds(items))
            }
            Self::List {
                item: shape,
                lengths,
                rules,
            } => {
                lengths.contains(&items.len())
                    && items.iter().all(|item| shape.accepts(item))
                    && rules.iter().all(|rule| rule.holds(items))
            }
        }
    }
}

/// Whether each position of these groups has a meaning of its own.
fn are_records(groups: &[&Group]) -> bool {
    let first = groups[0];
    if groups
        .iter()
        .any(|group| group.items.len() != first.items.len())
    {
        return false;
    }
    let keys = |group: &Group| -> Vec<_> {
        let key = |item: &Expression| Expression(item.0[..1].to_vec()).to_string();
        group.items.iter().map(key).collect()
    };
    match first.open {
        _ if !first.is_collection => true,
        '{' => groups.iter().all(|group| keys(group) == keys(first)),
        _ if first
            .items
            .iter()
            .any(|item| outline(item) != outline(&first.items[0])) =>
        {
            true
        }
        '(' => first.items.len() <= MAX_RECORD_LENGTH,
        _ => first.items.len() == 2,
    }
}
