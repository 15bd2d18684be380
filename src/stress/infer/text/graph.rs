//! Recognises repeated lines that may be the edges of a graph.

use super::bounds::{Scalar, Scope, count_formula};
use super::declaration::Declaration;
use super::draft::Draft;

/// From the strongest claim to the weakest.
const GRAPH_SHAPES: [&str; 5] = [
    "tree",
    "connected graph",
    "directed acyclic graph",
    "graph",
    "directed graph",
];

/// How the vertices of a graph are numbered.
pub struct Vertices {
    first: i64,
    /// A formula, such as `N - 1`.
    last: String,
    /// Whether the smaller end of an edge always comes first.
    ascends: bool,
}

impl Vertices {
    /// Returns `None` unless each line starts with two numbers that an earlier count bounds.
    pub fn of(lines: &[&str], scope: &Scope) -> Option<Self> {
        let ends_of = |line: &&str| {
            let mut numbers = line
                .split_ascii_whitespace()
                .map(|word| word.parse::<i64>().ok());
            Some([numbers.next()??, numbers.next()??])
        };
        let edges: Vec<_> = lines.iter().map(ends_of).collect::<Option<_>>()?;
        let first = edges
            .iter()
            .flatten()
            .copied()
            .min()
            .filter(|first| matches!(first, 0 | 1))?;
        let is_within = |scalar: &&Scalar| {
            let fits = |(row, [from, to]): (_, &[i64; 2])| {
                scope
                    .value(scalar, row)
                    .is_some_and(|count| from.max(to) - first < count)
            };
            scalar.places == 0 && edges.iter().enumerate().all(fits)
        };
        let vertex_count = scope
            .scalars
            .iter()
            .filter(is_within)
            .min_by_key(|scalar| *scalar.range.end())?;
        let count_in_cases = edges.iter().flatten().max()? - first + 1;
        (count_in_cases > vertex_count.range.end() / 2).then(|| Self {
            first,
            last: count_formula(&vertex_count.name, 1, first - 1),
            ascends: edges.iter().all(|[from, to]| from < to),
        })
    }

    /// Adds to a `repeat` the guess that `from` and `to` are the ends of edges.
    pub fn guess_graph(&self, from: &mut Declaration, to: &mut Declaration, draft: &mut Draft) {
        let Self { first, last, .. } = self;
        let guess = draft.guess(GRAPH_SHAPES.map(|shape| format!(" as {shape}")).into());
        let (from_bounds, to_bounds) = if self.ascends {
            (
                format!("{first}..{last} - 1"),
                format!("{} + 1..{last}", from.name),
            )
        } else {
            (format!("{first}..{last}"), format!("{first}..{last}"))
        };
        from.make_vertex(guess, vec![from_bounds; GRAPH_SHAPES.len()]);
        to.make_vertex(guess, vec![to_bounds; GRAPH_SHAPES.len()]);
    }
}
