//! Parses the `repeat` line that opens a block, and checks the block when its `end` arrives.

use super::cursor::{Cursor, ParseError};
use super::declare::add_axis;
use super::lexer::Token;
use crate::files::unknown_name_message;
use crate::spec::syntax::{
    AxisId, Distinct, Expr, GraphKind, MAX_NESTING, Spec, Statement, ValueType,
};

/// Every word that may follow `as`.
const SHAPE_WORDS: [&str; 8] = [
    "tree",
    "graph",
    "simple",
    "connected",
    "directed",
    "acyclic",
    "distinct",
    "lines",
];
/// The words that may come before `graph`. Every graph is simple, so that word changes nothing.
const GRAPH_ADJECTIVES: [&str; 4] = ["simple", "connected", "directed", "acyclic"];

/// What the words after `as` ask of the rows.
#[derive(Clone, Copy)]
enum Shape {
    Any,
    DistinctLines,
    Graph(GraphKind),
}

/// A repeat whose `end` has not been read yet.
pub struct OpenRepeat {
    pub axis: AxisId,
    pub body: Vec<Statement>,
    shape: Shape,
}

impl OpenRepeat {
    /// Parses the rest of the line after the word `repeat`.
    pub fn parse(
        spec: &mut Spec,
        cursor: &mut Cursor,
        outer_axes: &[AxisId],
    ) -> Result<Self, ParseError> {
        if outer_axes.len() == MAX_NESTING {
            let cause = format!(
                "repeats may be nested at most {MAX_NESTING} levels deep; check for a missing `end`"
            );
            return Err(cursor.error_at(0, cause));
        }
        let axis = add_axis(spec, cursor, outer_axes, 0)?;
        let follows_free_repeat = spec.body.iter().any(|statement| match statement {
            Statement::Repeat { axis, .. } => spec.axes[*axis].has_free_length(),
            _ => false,
        });
        let is_free_and_nested = spec.axes[axis].has_free_length() && !outer_axes.is_empty();
        if follows_free_repeat || is_free_and_nested {
            let cause = "a repeat with a range reads to the end of the input, so it must be the last repeat and cannot be nested; give it a count";
            return Err(cursor.error_at(0, cause));
        }
        let shape = if cursor.eat("as") {
            parse_shape(cursor)?
        } else {
            Shape::Any
        };
        spec.axes[axis].rule = cursor.rule_since(0);
        if let Shape::Graph(kind) = shape {
            spec.axes[axis].graph = Some(kind);
        }
        // A final colon is allowed, since those who know Python will write one.
        cursor.eat(":");
        Ok(Self {
            axis,
            body: Vec::new(),
            shape,
        })
    }

    /// Checks that the body suits the shape, and gives the finished statement.
    pub fn close(self, spec: &mut Spec) -> Result<Statement, ParseError> {
        spec.axes[self.axis].fields.end = spec.fields.len();
        let axis = &spec.axes[self.axis];
        let error = |cause| Err(ParseError::on_line(axis.rule.line, cause));
        if axis.fields.is_empty() {
            return error("this repeat has no values; describe its lines before `end`");
        }
        match self.shape {
            Shape::Any => {}
            _ if !self.has_one_line() => {
                return error(
                    "a repeat with `as` must describe a single line; put its values on one line, separated by commas",
                );
            }
            Shape::Graph(_) => {
                if !starts_with_endpoints(spec, self.axis) {
                    return error(
                        "an edge must start with its two endpoints, which range over all the vertices; write `u: 1..N, v: 1..N`",
                    );
                }
            }
            Shape::DistinctLines => {
                // The rule belongs to the last field, since only then is the whole line known.
                let last_field = axis.fields.end - 1;
                spec.fields[last_field].distinct.push(Distinct {
                    depth: axis.depth + 1,
                    other_fields: axis.fields.start..last_field,
                    rule: axis.rule.clone(),
                });
            }
        }
        Ok(Statement::Repeat {
            axis: self.axis,
            body: self.body,
        })
    }

    /// Whether the body is a single line, apart from its conditions.
    fn has_one_line(&self) -> bool {
        let mut layout = self
            .body
            .iter()
            .filter(|statement| !matches!(statement, Statement::Require(_)));
        matches!(layout.next(), Some(Statement::Line(_))) && layout.next().is_none()
    }
}

/// Parses the words after `as`.
fn parse_shape(cursor: &mut Cursor) -> Result<Shape, ParseError> {
    let start = cursor.position();
    let mut words = Vec::new();
    while let Token::Name(word) = cursor.peek() {
        if !SHAPE_WORDS.contains(&word) {
            return Err(cursor.error(unknown_name_message("word", word, &SHAPE_WORDS)));
        }
        words.push(word);
        cursor.advance();
    }
    let shape = match &words[..] {
        ["distinct", "lines"] => Some(Shape::DistinctLines),
        ["tree"] => Some(Shape::Graph(GraphKind {
            is_tree: true,
            is_connected: true,
            ..GraphKind::default()
        })),
        [adjectives @ .., "graph"] => graph_kind(adjectives).map(Shape::Graph),
        _ => None,
    };
    let cause = "write `as tree`, `as distinct lines` or `as graph`; a graph may be `connected`, `directed` or `directed acyclic`";
    shape.ok_or_else(|| cursor.error_at(start, cause))
}

/// Returns `None` for a word that does not describe a graph, and for `acyclic` without `directed`.
fn graph_kind(adjectives: &[&str]) -> Option<GraphKind> {
    let kind = GraphKind {
        is_tree: false,
        is_connected: adjectives.contains(&"connected"),
        is_directed: adjectives.contains(&"directed"),
        is_acyclic: adjectives.contains(&"acyclic"),
    };
    let are_known = adjectives
        .iter()
        .all(|word| GRAPH_ADJECTIVES.contains(word));
    (are_known && (kind.is_directed || !kind.is_acyclic)).then_some(kind)
}

/// Whether each row starts with two plain integers, over vertices that are the same for all rows.
fn starts_with_endpoints(spec: &Spec, axis_id: AxisId) -> bool {
    let Some(vertices) = spec.vertex_bounds(axis_id) else {
        return false;
    };
    let axis = &spec.axes[axis_id];
    let from_field = axis.fields.start;
    let is_fixed = |bound: &Expr| !bound.mentions(from_field) && !bound.uses_index();
    let are_plain_integers = spec.fields[from_field..from_field + 2].iter().all(|field| {
        field.value_type == ValueType::INTEGER
            && field.axes.len() == axis.depth + 1
            && field.only_if.is_none()
    });
    is_fixed(vertices.first) && is_fixed(vertices.last) && are_plain_integers
}
