//! Checks that a list of edges is the kind of graph that a spec asks for.

use petgraph::algo::{connected_components, toposort};
use petgraph::graphmap::DiGraphMap;

use super::syntax::Graph;

impl Graph {
    /// The same for two edges that count as one.
    pub fn key(self, (from, to): (i64, i64)) -> (i64, i64) {
        match self.is_directed {
            true => (from, to),
            false => (from.min(to), from.max(to)),
        }
    }

    /// The edge at which a flaw shows, and the flaw.
    pub(super) fn flaw(
        self,
        (first, last): (i64, i64),
        edges: &[(i64, i64)],
    ) -> Option<(usize, String)> {
        let mut graph = DiGraphMap::<i64, ()>::new();
        for (index, &edge) in edges.iter().enumerate() {
            let (from, to) = self.key(edge);
            if from == to {
                return Some((index, format!("this edge joins {from} to itself")));
            }
            if [from, to].iter().any(|it| !(first..=last).contains(it)) {
                return Some((
                    index,
                    format!("this edge leaves the vertices {first} to {last}"),
                ));
            }
            if graph.add_edge(from, to, ()).is_some() {
                return Some((
                    index,
                    format!("{} and {} are joined already", edge.0, edge.1),
                ));
            }
        }
        let vertices = i128::from(last) - i128::from(first) + 1;
        let parts = || connected_components(&graph) as i128 + vertices - graph.node_count() as i128;
        let flaw = if self.is_tree && edges.len() as i128 != vertices - 1 {
            format!("there are {} edges for {vertices} vertices", edges.len())
        } else if self.is_connected && parts() > 1 {
            format!("the edges leave the vertices in {} parts", parts())
        } else if self.is_acyclic && toposort(&graph, None).is_err() {
            "the edges form a cycle".into()
        } else {
            return None;
        };
        Some((edges.len().saturating_sub(1), flaw))
    }
}
