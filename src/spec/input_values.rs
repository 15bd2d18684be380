//! The values of one input, stored field by field rather than line by line.
//!
//! Each field has one *column*: a tree of lists that is nested as the field's axes are. An
//! [`IndexPath`] picks a node of that tree.
//!
//! ```text
//! spec                        input       columns
//! N: 1..9                     2           N = 2
//! repeat N                    1 7         k = [1, 2]
//!     k: 1..9, a[k]: 0..9     2 8 9       a = [[7], [8, 9]]     the 8 is at the path [1, 0]
//! end
//! ```

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::syntax::{AxisId, FieldId, GraphKind, MAX_NESTING, Spec};

/// A position, from 0, on each axis from the outside in. Within its repeats, a field has at most
/// two more axes: an array and a string.
pub type IndexPath = ArrayVec<usize, { MAX_NESTING + 2 }>;

/// A column, or a part of one.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// The field's `if` is false here, or the value has not been set yet.
    #[default]
    Absent,
    Value(i64),
    List(Vec<Node>),
}

impl Node {
    /// The node of a string, which is the list of its characters' codes.
    pub fn from_characters(text: &str) -> Self {
        let codes = text.chars().map(|character| Self::Value(character as i64));
        Self::List(codes.collect())
    }

    /// The string that this node holds. It is the inverse of [`Self::from_characters`].
    pub fn characters(&self) -> String {
        let codes = self.items().iter().filter_map(Self::value);
        codes
            .filter_map(|code| char::from_u32(code as u32))
            .collect()
    }

    pub fn value(&self) -> Option<i64> {
        match self {
            Self::Value(value) => Some(*value),
            _ => None,
        }
    }

    /// A node that is not a list has no items.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// A node that is not a list is first replaced by an empty list.
    pub fn items_mut(&mut self) -> &mut Vec<Self> {
        match self {
            Self::List(items) => items,
            other => {
                *other = Self::List(Vec::new());
                other.items_mut()
            }
        }
    }

    /// Visits the descendants at `depth` that are present. `path` is the path of this node.
    fn visit(
        &self,
        path: &mut IndexPath,
        depth: usize,
        visitor: &mut impl FnMut(&IndexPath, &Self),
    ) {
        if path.len() < depth {
            for (index, item) in self.items().iter().enumerate() {
                path.push(index);
                item.visit(path, depth, visitor);
                path.pop();
            }
        } else if *self != Self::Absent {
            visitor(path, self);
        }
    }
}

/// An edge of a graph, with its endpoints in the order in which the input has them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: i64,
    pub to: i64,
}

impl Edge {
    pub fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
        }
    }

    /// A form that is equal for any two edges that count as the same in such a graph.
    pub fn normalized(self, graph: GraphKind) -> Self {
        if graph.is_directed || self.from <= self.to {
            self
        } else {
            self.reversed()
        }
    }
}

/// One input, which may still be incomplete or break its spec.
pub struct InputValues<'a> {
    pub spec: &'a Spec,
    columns: Vec<Node>,
    /// The last result of each aggregate, by id. Without this cache, `b[N]: 1..max(a)` would take
    /// N² steps.
    pub(super) aggregate_cache: RefCell<Vec<Option<CachedAggregate>>>,
}

/// The result of an aggregate over the values under `path`.
#[derive(Clone)]
pub(super) struct CachedAggregate {
    pub path: IndexPath,
    pub result: i128,
}

impl<'a> InputValues<'a> {
    pub fn empty(spec: &'a Spec) -> Self {
        Self::from_columns(spec, vec![Node::Absent; spec.fields.len()])
    }

    /// `columns` has one entry for each field.
    pub fn from_columns(spec: &'a Spec, columns: Vec<Node>) -> Self {
        Self {
            spec,
            columns,
            aggregate_cache: RefCell::new(vec![None; spec.aggregate_count]),
        }
    }

    pub fn into_columns(self) -> Vec<Node> {
        self.columns
    }

    /// Positions beyond the field's own axes are ignored, so that a formula inside a repeat can
    /// read a field outside it with the same path.
    pub fn node(&self, field: FieldId, path: &[usize]) -> &Node {
        let mut node = &self.columns[field];
        for &index in path.iter().take(self.spec.fields[field].axes.len()) {
            node = node.items().get(index).unwrap_or(&Node::Absent);
        }
        node
    }

    /// Creates the node, and the lists that lead to it, if they do not exist yet.
    pub fn node_mut(&mut self, field: FieldId, path: &[usize]) -> &mut Node {
        for &aggregate in &self.spec.fields[field].dependent_aggregates {
            self.aggregate_cache.get_mut()[aggregate] = None;
        }
        let mut node = &mut self.columns[field];
        for &index in path {
            let items = node.items_mut();
            if items.len() <= index {
                items.resize(index + 1, Node::Absent);
            }
            node = &mut items[index];
        }
        node
    }

    pub fn set_value(&mut self, field: FieldId, path: &[usize], value: i64) {
        *self.node_mut(field, path) = Node::Value(value);
    }

    /// Visits each node of the field that is present, has a path of length `depth`, and lies under
    /// `prefix`.
    pub fn visit(
        &self,
        field: FieldId,
        prefix: &[usize],
        depth: usize,
        mut visitor: impl FnMut(&IndexPath, &Node),
    ) {
        let mut path = prefix.iter().copied().collect();
        self.node(field, prefix)
            .visit(&mut path, depth, &mut visitor);
    }

    /// Visits each number, word or character of the field under `prefix`.
    pub fn visit_leaves(
        &self,
        field: FieldId,
        prefix: &[usize],
        visitor: impl FnMut(&IndexPath, &Node),
    ) {
        self.visit(field, prefix, self.spec.fields[field].axes.len(), visitor);
    }

    /// The paths that `visit` would visit.
    pub fn paths(&self, field: FieldId, prefix: &[usize], depth: usize) -> Vec<IndexPath> {
        let mut paths = Vec::new();
        self.visit(field, prefix, depth, |path, _| paths.push(path.clone()));
        paths
    }

    /// The paths that `visit_leaves` would visit.
    pub fn leaf_paths(&self, field: FieldId, prefix: &[usize]) -> Vec<IndexPath> {
        self.paths(field, prefix, self.spec.fields[field].axes.len())
    }

    /// The path of each list along `axis` under `prefix`. An axis within a repeat has one list for
    /// each row of that repeat.
    pub fn list_paths(&self, axis: AxisId, prefix: &[usize]) -> Vec<IndexPath> {
        let axis = &self.spec.axes[axis];
        self.paths(axis.fields.start, prefix, axis.depth)
    }

    /// The current length of the list at `path`. The first field of the axis decides it.
    pub fn length(&self, axis: AxisId, path: &[usize]) -> usize {
        self.node(self.spec.axes[axis].fields.start, path)
            .items()
            .len()
    }

    /// The edges of the graph whose list of rows is at `path`.
    pub fn edges(&self, axis: AxisId, path: &[usize]) -> Vec<Edge> {
        let from_field = self.spec.axes[axis].fields.start;
        let endpoints = |field| {
            self.node(field, path)
                .items()
                .iter()
                .filter_map(Node::value)
        };
        let pairs = endpoints(from_field).zip(endpoints(from_field + 1));
        pairs.map(|(from, to)| Edge { from, to }).collect()
    }
}
