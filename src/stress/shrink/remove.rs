//! Removes items from an input that has a spec, and updates the counts and positions that refer to
//! them.
//!
//! A [`Cut`] removes one chunk of the items of a count, such as `N`. The count is lowered, every
//! list of that length loses the chunk, and values that look like positions move down with their
//! items:
//!
//! ```text
//! N: 1..9          4          cutting the     3
//! a[N]: 0..9       5 6 7 8    second item     5 7 8
//! k: 1..N          3          gives           2
//! ```

use std::ops::Range;

use super::steps::chunks;
use super::vertices;
use crate::spec::{AllowedValues, AxisId, Expr, FieldId, IndexPath, InputValues, Node, Spec};

/// In a square grid up to this size, removing a row is tried with removing every column.
const MAX_GRID_FOR_ALL_PAIRS: usize = 20;
/// A field in a repeat has many counts. Only this many of them are tried at a time.
const MAX_COUNTS_PER_FIELD: usize = 50;

/// The removal of one chunk of items.
#[derive(Clone)]
pub struct Cut {
    source: CountSource,
    /// The path of the count, or of the list that has a free length.
    path: IndexPath,
    chunk: Range<usize>,
    /// Where the chunk starts in a list within a list, such as each row of a square grid.
    inner_start: usize,
    /// Whether the values that the count bounds are taken as positions, and move with the items.
    renumbers: bool,
}

/// What decides the number of items.
#[derive(Clone, Copy)]
enum CountSource {
    /// A size, such as the `N` of `a[N]`.
    Field(FieldId),
    /// The list itself, as for `a[1..5]`.
    FreeAxis(AxisId),
}

/// A number of items in the input.
struct Count {
    source: CountSource,
    path: IndexPath,
    value: usize,
    /// How far the value lies above its minimum.
    removable: usize,
}

/// Lists the cuts to try, field by field. `max_chunks` is passed to `chunks`.
pub fn cuts(input: &InputValues, max_chunks: usize) -> Vec<Cut> {
    let spec = input.spec;
    let mut cuts = Vec::new();
    for field in 0..spec.fields.len() {
        let has_positions = !position_fields(spec, field).is_empty();
        let reducible = counts(input, field)
            .into_iter()
            .filter(|count| count.removable > 0);
        for count in reducible.take(MAX_COUNTS_PER_FIELD) {
            for chunk in chunks(count.value, count.removable, max_chunks) {
                let cut = Cut {
                    source: count.source,
                    path: count.path.clone(),
                    inner_start: chunk.start,
                    chunk,
                    renumbers: has_positions,
                };
                cuts.push(cut.clone());
                if has_positions {
                    cuts.push(Cut {
                        renumbers: false,
                        ..cut.clone()
                    });
                }
            }
        }
    }
    cuts
}

/// Lists the cuts of one row and one column of a small square grid.
pub fn crosses(input: &InputValues) -> Vec<Cut> {
    let spec = input.spec;
    let mut crosses = Vec::new();
    for field in (0..spec.fields.len()).filter(|&field| counts_square_grid(spec, field)) {
        let renumbers = !position_fields(spec, field).is_empty();
        let reducible = counts(input, field)
            .into_iter()
            .filter(|count| count.removable > 0 && count.value <= MAX_GRID_FOR_ALL_PAIRS);
        for count in reducible.take(MAX_COUNTS_PER_FIELD) {
            for row in (0..count.value).rev() {
                crosses.extend((0..count.value).map(|column| Cut {
                    source: count.source,
                    path: count.path.clone(),
                    chunk: row..row + 1,
                    inner_start: column,
                    renumbers,
                }));
            }
        }
    }
    crosses
}

/// The free lengths that the field decides, and then its own values if it is a size.
fn counts(input: &InputValues, field: FieldId) -> Vec<Count> {
    let spec = input.spec;
    let mut counts = Vec::new();
    for &axis_id in &spec.fields[field].axes {
        let axis = &spec.axes[axis_id];
        if !axis.has_free_length() || axis.fields.start != field {
            continue;
        }
        input.visit(field, &[], axis.depth, |path, list| {
            if let Ok(allowed) = input.allowed_lengths(axis_id, path) {
                let length = list.items().len();
                counts.push(Count {
                    source: CountSource::FreeAxis(axis_id),
                    path: path.clone(),
                    value: length,
                    removable: length.saturating_sub(*allowed.start()),
                });
            }
        });
    }
    if spec.is_size(field) {
        input.visit_leaves(field, &[], |path, node| {
            let value = node.value().unwrap_or_default().max(0);
            let min = input
                .domain(field, path)
                .map_or(value, |domain| domain.value_at(0).max(0));
            counts.push(Count {
                source: CountSource::Field(field),
                path: path.clone(),
                value: value as usize,
                removable: (value - min) as usize,
            });
        });
    }
    counts
}

/// Whether the size gives the length of two or more axes of one field.
fn counts_square_grid(spec: &Spec, size: FieldId) -> bool {
    let is_counted = |axis: &&AxisId| spec.axes[**axis].length.mentions(size);
    spec.fields
        .iter()
        .any(|field| field.axes.iter().filter(is_counted).count() > 1)
}

/// The fields whose upper bound depends on `size`, such as `k: 1..N`. Their values may be positions.
fn position_fields(spec: &Spec, size: FieldId) -> Vec<FieldId> {
    let may_be_position = |&field: &FieldId| {
        let is_bounded = matches!(&spec.fields[field].allowed, AllowedValues::Range { high, .. } if high.mentions(size));
        is_bounded && is_in_scope_of(spec, field, size) && !spec.is_size(field)
    };
    (0..spec.fields.len()).filter(may_be_position).collect()
}

/// Whether `field` lies within all the axes of `size`.
fn is_in_scope_of(spec: &Spec, field: FieldId, size: FieldId) -> bool {
    spec.fields[field].axes.starts_with(&spec.fields[size].axes)
}

impl Cut {
    /// Returns `None` if the cut cannot be made. What is left must still be fitted to the spec.
    pub fn apply(&self, input: &mut InputValues) -> Option<()> {
        match self.source {
            CountSource::Field(size) => self.lower_size(input, size),
            CountSource::FreeAxis(axis) => {
                remove_items(input, axis, &self.path, |index| self.chunk.contains(&index));
                Some(())
            }
        }
    }

    fn lower_size(&self, input: &mut InputValues, size: FieldId) -> Option<()> {
        let spec = input.spec;
        let lowered = input.node(size, &self.path).value()? - self.chunk.len() as i64;
        let mut counted_axes = Vec::new();
        for (axis_id, axis) in spec.axes.iter().enumerate() {
            if !is_in_scope_of(spec, axis.fields.start, size) {
                continue;
            }
            if spec.counts_vertices(size, axis_id) {
                for list_path in input.list_paths(axis_id, &self.path) {
                    self.remove_vertices(input, axis_id, &list_path)?;
                }
            } else if axis.length.mentions(size) {
                counted_axes.push(axis_id);
            }
        }
        if self.renumbers {
            for field in position_fields(spec, size) {
                self.renumber(input, field);
            }
        }
        input.set_value(size, &self.path, lowered);
        self.shorten_lists(input, &counted_axes)
    }

    /// Shortens each list along the axes to the length that the lowered size now gives it.
    fn shorten_lists(&self, input: &mut InputValues, counted_axes: &[AxisId]) -> Option<()> {
        let spec = input.spec;
        for &axis in counted_axes {
            let field_axes = &spec.fields[spec.axes[axis].fields.start].axes;
            let is_inner = counted_axes
                .iter()
                .any(|outer| *outer < axis && field_axes.contains(outer));
            let chunk_start = if is_inner {
                self.inner_start
            } else {
                self.chunk.start
            };
            for list_path in input.list_paths(axis, &self.path) {
                let new_length = *input.allowed_lengths(axis, &list_path).ok()?.end();
                let excess = input.length(axis, &list_path).saturating_sub(new_length);
                let start = chunk_start.min(new_length);
                let removed = start..start + excess;
                remove_items(input, axis, &list_path, |index| removed.contains(&index));
            }
        }
        Some(())
    }

    /// Moves the positions after the chunk down. A position within it goes to the item before it.
    fn renumber(&self, input: &mut InputValues, field_id: FieldId) {
        let field = &input.spec.fields[field_id];
        // Distinct values are renumbered later, when the input is fitted to the spec.
        if field
            .distinct
            .iter()
            .any(|distinct| !distinct.compares_lines())
        {
            return;
        }
        let first_position = match field.allowed {
            AllowedValues::Range {
                low: Expr::Constant(0),
                ..
            } => 0,
            _ => 1,
        };
        let first_removed = first_position + self.chunk.start as i64;
        for path in input.leaf_paths(field_id, &self.path) {
            if let Node::Value(position) = input.node_mut(field_id, &path)
                && *position >= first_removed
            {
                let moved = *position - self.chunk.len() as i64;
                *position = moved.max(first_removed - 1).max(first_position);
            }
        }
    }

    /// Removes the vertices of the chunk from one graph, and updates its count of edges.
    fn remove_vertices(
        &self,
        input: &mut InputValues,
        axis_id: AxisId,
        list_path: &IndexPath,
    ) -> Option<()> {
        let axis = &input.spec.axes[axis_id];
        let kind = axis.graph?;
        let first_vertex = *input.vertices(axis_id, list_path).ok()?.start();
        let is_removed = |vertex: i64| {
            self.chunk
                .contains(&(vertex.abs_diff(first_vertex) as usize))
        };
        let mut edges = input.edges(axis_id, list_path);
        if kind.is_connected {
            vertices::contract(&mut edges, first_vertex, is_removed);
        }
        for (row, edge) in edges.iter().enumerate() {
            for (field, vertex) in axis.fields.clone().zip([edge.from, edge.to]) {
                *input.node_mut(field, list_path).items_mut().get_mut(row)? = Node::Value(vertex);
            }
        }
        let is_kept = vertices::edges_to_keep(&edges, kind, is_removed);
        remove_items(input, axis_id, list_path, |row| {
            is_kept.get(row) == Some(&false)
        });
        if let Expr::Field(count_field) = axis.length {
            let count_path = &list_path[..input.spec.fields[count_field].axes.len()];
            let edge_count = is_kept.iter().filter(|&&kept| kept).count();
            input.set_value(count_field, count_path, edge_count as i64);
        }
        Some(())
    }
}

/// Removes the items at the chosen indexes from every field along the axis.
fn remove_items(
    input: &mut InputValues,
    axis: AxisId,
    list_path: &[usize],
    is_removed: impl Fn(usize) -> bool,
) {
    for field in input.spec.axes[axis].fields.clone() {
        let mut index = 0;
        input.node_mut(field, list_path).items_mut().retain(|_| {
            let is_kept = !is_removed(index);
            index += 1;
            is_kept
        });
    }
}
