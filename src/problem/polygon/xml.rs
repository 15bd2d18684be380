//! Looks up elements and numbers in `problem.xml`.

use anyhow::{Result, anyhow};
use roxmltree::Node;

/// The elements below `node` at a path such as `assets/checker`, in document order.
pub fn find_all<'a>(node: Node<'a, 'a>, path: &str) -> std::vec::IntoIter<Node<'a, 'a>> {
    let mut nodes = vec![node];
    for tag in path.split('/') {
        nodes = nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect();
    }
    nodes.into_iter()
}

pub fn find_first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    find_all(node, path).next()
}

/// The number in the child element `tag`, which must be from 1 to `max`.
pub fn child_number(node: Node, tag: &str, max: f64) -> Result<f64> {
    find_first(node, tag)
        .and_then(|child| child.text()?.trim().parse().ok())
        .filter(|number| (1.0..=max).contains(number))
        .ok_or_else(|| anyhow!("<{tag}> must hold a number from 1 to {max}"))
}

/// The `points` attribute of a test or a group, if it is a finite number.
pub fn points_of(node: Node) -> Option<f64> {
    let points: f64 = node.attribute("points")?.parse().ok()?;
    points.is_finite().then_some(points)
}
