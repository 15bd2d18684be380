//! Builds the scoring of a Polygon package from the points and groups of its testset.

use anyhow::{Result, anyhow};
use roxmltree::Node;

use super::xml::{find_all, points_of};
use crate::model::{CasePoints, Group, Part, Scoring, Total};
use crate::problem::prerequisites::required_cases;

/// The scoring of `testset`, whose `<test>` elements are `tests`. Returns `None` if no test or
/// group is worth any points.
pub fn build(testset: Node, tests: &[Node]) -> Result<Option<Scoring>> {
    let group_nodes: Vec<_> = find_all(testset, "groups/group").collect();
    let has_points = |node: &Node| points_of(*node).is_some_and(|points| points > 0.0);
    if !tests.iter().chain(&group_nodes).any(has_points) {
        return Ok(None);
    }

    let group_node = |name: &str| {
        let mut nodes = group_nodes.iter().copied();
        nodes.find(|node| node.attribute("name") == Some(name))
    };
    let cases_of = |name: &str| -> Vec<usize> {
        (0..tests.len())
            .filter(|&index| group_name(tests[index]) == name)
            .collect()
    };
    let prerequisites_of = |name: &str| group_node(name).map(dependencies).unwrap_or_default();

    let mut groups: Vec<Group> = Vec::new();
    for &test in tests {
        let name = group_name(test);
        if groups.iter().any(|group| group.name == name) {
            continue;
        }
        let mut group = build_group(name, group_node(name), &cases_of(name), tests);
        group.required_cases =
            required_cases(name, &prerequisites_of, &cases_of).map_err(|unknown| {
                anyhow!("a group depends on `{unknown}`, but no test is in a group of that name")
            })?;
        groups.push(group);
    }
    Ok(Some(Scoring {
        root: Group::of_groups(groups),
        ..Scoring::default()
    }))
}

/// Builds the group of `cases`, which are indices into `tests`. Under the `complete-group` policy
/// the worst test decides the group's score. Otherwise each test earns its own points.
fn build_group(name: &str, group_node: Option<Node>, cases: &[usize], tests: &[Node]) -> Group {
    let test_points = |index: usize| points_of(tests[index]).unwrap_or(0.0);
    let total_points = cases.iter().copied().map(test_points).sum();
    if let Some(node) = group_node
        && node.attribute("points-policy") == Some("complete-group")
    {
        let points = points_of(node).unwrap_or(total_points);
        return Group::of_cases(name, cases, Total::Min, points);
    }
    let parts = cases.iter().map(|&index| Part::Case {
        index,
        points: CasePoints::AtMost(test_points(index)),
    });
    Group {
        parts: parts.collect(),
        ..Group::of_cases(name, cases, Total::Sum, total_points)
    }
}

/// The name of a test's group. Tests without one share a group with an empty name.
fn group_name<'a>(test: Node<'a, '_>) -> &'a str {
    test.attribute("group").unwrap_or_default()
}

/// The names of the groups that a group directly depends on.
fn dependencies(group_node: Node) -> Vec<String> {
    find_all(group_node, "dependencies/dependency")
        .filter_map(|dependency| dependency.attribute("group"))
        .map(String::from)
        .collect()
}
