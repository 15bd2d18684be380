//! Checks that a list of edges is the kind of graph that a spec asks for.
//!
//! Each edge is checked as it is added, and then the graph as a whole. Only vertices that have an
//! edge are stored, so a huge range of vertices costs no memory.

use std::ops::RangeInclusive;

use petgraph::algo::{connected_components, toposort};
use petgraph::graphmap::DiGraphMap;

use crate::spec::input_values::Edge;
use crate::spec::syntax::GraphKind;

/// Why a list of edges is rejected.
pub struct GraphError {
    /// The edge to point at. An error in the graph as a whole points at the last edge.
    pub edge_index: usize,
    pub cause: String,
}

pub fn check(
    kind: GraphKind,
    vertices: RangeInclusive<i64>,
    edges: &[Edge],
) -> Result<(), GraphError> {
    let (first, last) = vertices.clone().into_inner();
    let mut graph = DiGraphMap::<i64, ()>::new();
    for (edge_index, edge) in edges.iter().enumerate() {
        let error = |cause| Err(GraphError { edge_index, cause });
        let Edge { from, to } = edge.normalized(kind);
        if from == to {
            return error(format!("this edge joins {from} to itself"));
        }
        if !vertices.contains(&from) || !vertices.contains(&to) {
            return error(format!("this edge has an endpoint outside {first}..{last}"));
        }
        if graph.add_edge(from, to, ()).is_some() {
            return error(format!(
                "{} and {} are already joined by an edge",
                edge.from, edge.to
            ));
        }
    }

    let error = |cause| {
        Err(GraphError {
            edge_index: edges.len().saturating_sub(1),
            cause,
        })
    };
    let vertex_count = i128::from(last) - i128::from(first) + 1;
    if kind.is_tree && edges.len() as i128 != vertex_count - 1 {
        return error(format!(
            "there are {} edges for {vertex_count} vertices",
            edges.len()
        ));
    }
    if kind.is_connected {
        let isolated_vertices = vertex_count - graph.node_count() as i128;
        let components = connected_components(&graph) as i128 + isolated_vertices;
        if components > 1 {
            return error(format!("the graph has {components} connected components"));
        }
    }
    if kind.is_acyclic && toposort(&graph, None).is_err() {
        return error("the edges form a cycle".into());
    }
    Ok(())
}
