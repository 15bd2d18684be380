//! Draws the edges of trees and graphs, from paths and stars to complete graphs.
//!
//! The graph is built on the vertices `0..n`: a spanning tree first, if there is to be one, and
//! then random extra edges. Unless edges may go both ways, each runs from a lower vertex to a
//! higher one, so a directed graph has no cycle. The vertices and the edges are then usually
//! shuffled to hide that structure.

use std::collections::HashSet;

use fastrand::Rng;

use super::distribution::MAX_VALUES;
use super::error::DrawError;
use crate::spec::{AxisId, Edge, FieldId, GraphKind, InputValues};

/// Sets both endpoints in each row that the axis already has.
pub fn draw_edges(input: &mut InputValues, axis: AxisId, rng: &mut Rng) -> Result<(), DrawError> {
    let from_field = input.spec.axes[axis].fields.start;
    let kind = input.spec.axes[axis].graph.unwrap_or_default();
    for list_path in input.list_paths(axis, &[]) {
        let (first, last) = input.vertices(axis, &list_path)?.into_inner();
        let vertex_count = last.saturating_sub(first).min(MAX_VALUES as i64 - 1) + 1;
        let edges = random_graph(vertex_count, input.length(axis, &list_path), kind, rng)?;
        let mut labels: Vec<_> = (0..vertex_count).map(|vertex| first + vertex).collect();
        usually_shuffle(&mut labels, rng);
        let may_reverse = !kind.is_directed && rng.bool();
        for (row, Edge { from, to }) in edges.into_iter().enumerate() {
            let mut edge = Edge {
                from: labels[from as usize],
                to: labels[to as usize],
            };
            if may_reverse && rng.bool() {
                edge = edge.reversed();
            }
            let mut path = list_path.clone();
            path.push(row);
            set_edge(input, from_field, &path, edge);
            // A spec may want the smaller endpoint first, as with `require u < v`.
            if !is_allowed(input, from_field, &path, edge) {
                set_edge(input, from_field, &path, edge.reversed());
            }
        }
    }
    Ok(())
}

fn set_edge(input: &mut InputValues, from_field: FieldId, path: &[usize], edge: Edge) {
    input.set_value(from_field, path, edge.from);
    input.set_value(from_field + 1, path, edge.to);
}

/// Whether the edge that was just set meets the bounds and the conditions of its row.
fn is_allowed(input: &InputValues, from_field: FieldId, path: &[usize], edge: Edge) -> bool {
    let to_field = from_field + 1;
    let is_in_bounds = |field, vertex| {
        input
            .domain(field, path)
            .is_ok_and(|domain| domain.contains(vertex))
    };
    let mut row_conditions =
        input.spec.conditions.iter().filter(|condition| {
            condition.last_field == to_field && condition.axes.len() == path.len()
        });
    is_in_bounds(from_field, edge.from)
        && is_in_bounds(to_field, edge.to)
        && row_conditions.all(|condition| input.holds(&condition.test, path) == Ok(true))
}

/// Draws `edge_count` different edges between the vertices `0..vertex_count`.
fn random_graph(
    vertex_count: i64,
    edge_count: usize,
    kind: GraphKind,
    rng: &mut Rng,
) -> Result<Vec<Edge>, DrawError> {
    let goes_both_ways = kind.is_directed && !kind.is_acyclic;
    let ordered_pairs = (vertex_count * (vertex_count - 1)) as usize;
    let max_edges = if goes_both_ways {
        ordered_pairs
    } else {
        ordered_pairs / 2
    };
    let can_connect = edge_count + 1 >= vertex_count as usize;
    if edge_count > max_edges || kind.is_connected && !can_connect {
        return Err(DrawError::ImpossibleEdgeCount);
    }
    let mut edges = Vec::with_capacity(edge_count);
    if kind.is_connected || can_connect && rng.bool() {
        edges.extend(random_tree(vertex_count, rng));
    }

    let mut taken: HashSet<_> = edges.iter().copied().collect();
    let take_if_new = |edge: &Edge| {
        let is_valid = edge.from < edge.to || goes_both_ways && edge.from > edge.to;
        is_valid && taken.insert(*edge)
    };
    let missing = edge_count - edges.len();
    if edge_count > max_edges / 2 {
        // In a dense graph most random pairs would be taken, so the free ones are listed instead.
        let all_pairs =
            (0..vertex_count).flat_map(|from| (0..vertex_count).map(move |to| Edge { from, to }));
        let mut free: Vec<_> = all_pairs.filter(take_if_new).collect();
        rng.shuffle(&mut free);
        edges.extend(free.into_iter().take(missing));
    } else {
        let random_pairs = std::iter::repeat_with(|| Edge {
            from: rng.i64(0..vertex_count),
            to: rng.i64(0..vertex_count),
        });
        edges.extend(random_pairs.filter(take_if_new).take(missing));
    }
    usually_shuffle(&mut edges, rng);
    Ok(edges)
}

enum TreeShape {
    Path,
    Star,
    Binary,
    /// Each parent is one of the three vertices before its child.
    Deep,
    Random,
}

/// Gives each vertex but 0 an edge from a lower vertex.
fn random_tree(vertex_count: i64, rng: &mut Rng) -> impl Iterator<Item = Edge> {
    let shape = match rng.u8(..7) {
        0 => TreeShape::Path,
        1 => TreeShape::Star,
        2 => TreeShape::Binary,
        3 => TreeShape::Deep,
        _ => TreeShape::Random,
    };
    (1..vertex_count).map(move |child| {
        let parent = match shape {
            TreeShape::Path => child - 1,
            TreeShape::Star => 0,
            TreeShape::Binary => (child - 1) / 2,
            TreeShape::Deep => (child - rng.i64(1..4)).max(0),
            TreeShape::Random => rng.i64(0..child),
        };
        Edge {
            from: parent,
            to: child,
        }
    })
}

/// Shuffles three times in four, since an orderly input is a useful test too.
fn usually_shuffle<T>(items: &mut [T], rng: &mut Rng) {
    if rng.u8(..4) > 0 {
        rng.shuffle(items);
    }
}
