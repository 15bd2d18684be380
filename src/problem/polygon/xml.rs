//! Finds things in `problem.xml`.

use anyhow::{Result, anyhow};
use roxmltree::Node;

/// The elements at a path such as `assets/checker`.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> std::vec::IntoIter<Node<'a, 'a>> {
    let step = |nodes: Vec<Node<'a, 'a>>, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|it| it.has_tag_name(name))
            .collect()
    };
    path.split('/').fold(vec![node], step).into_iter()
}

pub fn number_in(node: Node, name: &str, most: f64) -> Result<f64> {
    let number = all(node, name)
        .next()
        .and_then(|it| it.text()?.trim().parse().ok());
    number
        .filter(|it| (1.0..=most).contains(it))
        .ok_or_else(|| anyhow!("<{name}> must hold a number from 1 to {most}"))
}

pub fn points_of(node: Node) -> Option<f64> {
    node.attribute("points")?
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
}
