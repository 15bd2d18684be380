//! Turns a testset's points and groups into scoring.

use anyhow::{Result, anyhow};
use roxmltree::Node;

use super::xml::{all, points_of};
use crate::model::{Group, Part, Scoring, Total, Worth};
use crate::problem::native::scoring::required_cases;

pub fn scoring(testset: Node, tests: &[Node]) -> Result<Option<Scoring>> {
    let declared: Vec<_> = all(testset, "groups/group").collect();
    if !tests
        .iter()
        .chain(&declared)
        .any(|it| points_of(*it).is_some_and(|it| it > 0.0))
    {
        return Ok(None);
    }
    let name_of = |test: &Node| test.attribute("group").unwrap_or_default().to_owned();
    let cases_of =
        |name: &str| Vec::from_iter((0..tests.len()).filter(|&it| name_of(&tests[it]) == name));
    let node_of = |name: &str| {
        declared
            .iter()
            .find(|it| it.attribute("name") == Some(name))
    };
    let requires = |name: &str| {
        let nodes = node_of(name)
            .into_iter()
            .flat_map(|it| all(*it, "dependencies/dependency"));
        nodes
            .filter_map(|it| it.attribute("group"))
            .map(String::from)
            .collect()
    };
    let mut groups: Vec<Group> = Vec::new();
    for name in tests.iter().map(name_of) {
        if groups.iter().any(|it| it.name == name) {
            continue;
        }
        let (cases, node) = (cases_of(&name), node_of(&name));
        let points = |index: usize| points_of(tests[index]).unwrap_or(0.0);
        let sum = cases.iter().map(|&it| points(it)).sum();
        let mut group = Group::of_cases(&name, &cases, Total::Sum, sum);
        if node.and_then(|it| it.attribute("points-policy")) == Some("complete-group") {
            group = Group::of_cases(
                &name,
                &cases,
                Total::Min,
                node.and_then(|it| points_of(*it)).unwrap_or(sum),
            );
        } else {
            group.parts = (cases.iter().map(|&index| Part::Case {
                index,
                worth: Worth::AtMost(points(index)),
            }))
            .collect();
        }
        group.requires = required_cases(&name, &requires, &cases_of)
            .map_err(|other| anyhow!("there is no group `{other}`"))?;
        groups.push(group);
    }
    Ok(Some(Scoring {
        root: Group::of_groups(groups),
        ..Scoring::default()
    }))
}
