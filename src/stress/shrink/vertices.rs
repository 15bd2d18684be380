//! Works out which edges remain when some vertices are removed from a graph.
//!
//! The edges of a removed vertex are normally dropped. A connected graph must stay connected, so
//! there the vertex is first merged into a neighbour: removing 2 from the path `1-2-3` leaves `1-3`.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;

use crate::spec::{Edge, GraphKind};

/// Merges each removed vertex into a neighbour, by renaming the endpoints of the edges. The edge
/// between the two becomes a loop, which `edges_to_keep` then drops.
pub fn contract(edges: &mut [Edge], first_vertex: i64, is_removed: impl Fn(i64) -> bool) {
    let index_of = |vertex: i64| vertex.abs_diff(first_vertex) as usize;
    let highest = edges.iter().map(|edge| edge.from.max(edge.to)).max();
    let vertex_count = highest.map_or(0, |vertex| index_of(vertex) + 1);
    let mut groups = UnionFind::<usize>::new(vertex_count);
    // For the root of each group of merged vertices, the vertex that stands for the group.
    let mut labels: Vec<_> = (0..vertex_count as i64)
        .map(|index| first_vertex + index)
        .collect();
    for edge in edges.iter() {
        let from_label = labels[groups.find_mut(index_of(edge.from))];
        let to_label = labels[groups.find_mut(index_of(edge.to))];
        if is_removed(from_label) || is_removed(to_label) {
            groups.union(index_of(edge.from), index_of(edge.to));
            let survivor = if is_removed(from_label) {
                to_label
            } else {
                from_label
            };
            labels[groups.find_mut(index_of(edge.from))] = survivor;
        }
    }
    for edge in edges {
        edge.from = labels[groups.find_mut(index_of(edge.from))];
        edge.to = labels[groups.find_mut(index_of(edge.to))];
    }
}

/// For each edge, whether it stays: it is not a loop or a duplicate, and touches no removed vertex.
pub fn edges_to_keep(
    edges: &[Edge],
    kind: GraphKind,
    is_removed: impl Fn(i64) -> bool,
) -> Vec<bool> {
    let mut seen = HashSet::new();
    let is_kept = |edge: &Edge| {
        edge.from != edge.to
            && !is_removed(edge.from)
            && !is_removed(edge.to)
            && seen.insert(edge.normalized(kind))
    };
    edges.iter().map(is_kept).collect()
}
