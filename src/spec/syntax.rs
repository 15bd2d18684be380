//! A parsed spec. Every value is a whole number: a decimal is scaled, and text is coded.

use std::ops::Range;
use std::path::PathBuf;

/// Repeats within repeats.
pub const MAX_NESTING: usize = 4;
/// A word of one character is coded as that, and a longer one from here on.
pub const FIRST_WORD: i64 = char::MAX as i64 + 1;

#[derive(Debug, Default)]
pub struct Spec {
    pub path: PathBuf,
    /// Each depends only on those before it.
    pub fields: Vec<Field>,
    pub axes: Vec<Axis>,
    pub conditions: Vec<Condition>,
    pub(super) body: Vec<Statement>,
    pub(super) words: Vec<String>,
    pub(super) folds: usize,
}

#[derive(Debug)]
pub(super) enum Statement {
    /// Of these fields.
    Line(Range<usize>),
    Repeat(usize, Vec<Statement>),
    Require(usize),
}

/// A piece of the spec as it was written, for messages.
#[derive(Debug, Clone, Default)]
pub struct Rule {
    pub line: usize,
    pub text: String,
}

/// A named value, or all the values of that name.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub rule: Rule,
    /// From the outside in: its repeats, then its array, then the characters of its string.
    pub axes: Vec<usize>,
    /// How many of those are repeats.
    pub repeats: usize,
    pub is_string: bool,
    pub values: Values,
    pub kind: Kind,
    pub only_if: Option<Expr>,
    pub order: Option<Order>,
    pub distinct: Vec<Distinct>,
    /// The folds that read it.
    pub(super) folds: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// With this many decimal places.
    Number(u32),
    Text,
    Truth,
}

#[derive(Debug)]
pub enum Values {
    Range(Expr, Expr),
    /// In ascending order.
    Set {
        values: Vec<i64>,
        simplest: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

/// The items at `depth` differ from their siblings, when taken together with the fields `with`.
#[derive(Debug)]
pub struct Distinct {
    pub depth: usize,
    pub with: Range<usize>,
    pub rule: Rule,
}

/// The rows of a repeat, the items of an array, or the characters of a string.
#[derive(Debug)]
pub struct Axis {
    pub rule: Rule,
    pub least: Expr,
    /// Set if the length is free within bounds.
    pub most: Option<Expr>,
    /// How many axes are outside it.
    pub depth: usize,
    /// Those that lie along it.
    pub fields: Range<usize>,
    /// Its first two fields are then the ends of an edge.
    pub graph: Option<Graph>,
}

/// It has no loops and no edge twice.
#[derive(Debug, Clone, Copy, Default)]
pub struct Graph {
    pub is_tree: bool,
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
}

#[derive(Debug)]
pub struct Condition {
    pub rule: Rule,
    pub test: Expr,
    /// The repeats that it stands in.
    pub axes: Vec<usize>,
    /// The latest field that it mentions.
    pub last: usize,
}

/// True is 1 and false is 0.
#[derive(Debug, Clone)]
pub enum Expr {
    Constant(i128),
    Field(usize),
    /// The position on the innermost axis, from 1.
    Index,
    Binary(Operator, Box<Expr>, Box<Expr>),
    Fold(Box<Fold>),
}

/// `body`, taken over the values of `field` that share the first `depth` positions with its place.
#[derive(Debug, Clone)]
pub struct Fold {
    pub id: usize,
    pub total: Total,
    pub field: usize,
    pub depth: usize,
    pub body: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Total {
    Sum,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Distance,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn fields(&self) -> Vec<usize> {
        match self {
            Self::Constant(_) | Self::Index => Vec::new(),
            Self::Field(field) => vec![*field],
            Self::Binary(_, left, right) => [left.fields(), right.fields()].concat(),
            Self::Fold(fold) => [fold.body.fields(), vec![fold.field]].concat(),
        }
    }

    pub fn is_truth(&self) -> bool {
        use Operator::*;
        matches!(
            self,
            Self::Binary(
                Equal | Unequal | Less | AtMost | Greater | AtLeast | And | Or,
                ..
            )
        )
    }

    pub fn mentions(&self, field: usize) -> bool {
        self.fields().contains(&field)
    }
}

impl Field {
    /// The depth of its whole values. Only a string has anything deeper.
    pub fn depth(&self) -> usize {
        self.axes.len() - usize::from(self.is_string)
    }

    /// Such a string runs to the end of its line.
    pub(super) fn has_spaces(&self) -> bool {
        let has_space = |values: &[i64]| values.contains(&(' ' as i64));
        self.is_string && matches!(&self.values, Values::Set { values, .. } if has_space(values))
    }
}

impl Spec {
    /// The formulas of the first and the last vertex, if the axis is a graph's edges.
    pub fn vertex_bounds(&self, axis: usize) -> Option<(&Expr, &Expr)> {
        let axis = &self.axes[axis];
        axis.graph?;
        let ends = self.fields[axis.fields.clone()].get(..2)?;
        match (&ends[0].values, &ends[1].values) {
            (Values::Range(first, _), Values::Range(_, last)) => Some((first, last)),
            _ => None,
        }
    }

    /// Whether the field says how many there are of something.
    pub fn is_size(&self, field: usize) -> bool {
        self.axes.iter().enumerate().any(|(at, axis)| {
            let vertices = self.vertex_bounds(at).map(|it| it.1);
            (vertices.into_iter().chain([&axis.least])).any(|it| it.mentions(field))
        })
    }

    pub fn cite(&self, rule: &Rule) -> String {
        let name = self.path.file_name().unwrap_or_default().display();
        format!("`{}` ({name}:{})", rule.text, rule.line)
    }
}
