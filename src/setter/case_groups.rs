//! Divides a problem's cases into the groups that `verify` shows.

use std::collections::{HashMap, HashSet};

use super::verification::CaseGroup;
use crate::model::{Group, Part, Problem};

/// The cases that are in no scoring group, grouped by folder, and then the groups that the scoring
/// names.
pub fn of(problem: &Problem) -> Vec<CaseGroup> {
    let mut scored = Vec::new();
    if let Some(scoring) = &problem.scoring {
        add_scored_groups(&scoring.root, !scoring.is_pass_fail, &mut scored);
    }
    let in_scored_group: HashSet<_> = scored.iter().flat_map(|group| &group.cases).collect();
    let mut groups = Vec::new();
    let mut positions = HashMap::new();
    for (index, case) in problem.cases.iter().enumerate() {
        if in_scored_group.contains(&index) {
            continue;
        }
        let name = match case.name.rsplit_once('/') {
            Some((folder, _)) => folder,
            None if case.hidden => "hidden",
            None => "sample",
        };
        let position = *positions.entry(name).or_insert_with(|| {
            groups.push(CaseGroup {
                name: name.to_owned(),
                max_score: None,
                cases: Vec::new(),
            });
            groups.len() - 1
        });
        groups[position].cases.push(index);
    }
    groups.extend(scored);
    groups
}

/// Adds each named group that has cases of its own, and not only smaller groups.
fn add_scored_groups(group: &Group, has_points: bool, groups: &mut Vec<CaseGroup>) {
    let cases = Vec::from_iter(group.parts.iter().filter_map(|part| match part {
        Part::Case { index, .. } => Some(*index),
        Part::Group(_) => None,
    }));
    if !group.name.is_empty() && !cases.is_empty() {
        groups.push(CaseGroup {
            name: group.name.clone(),
            max_score: group.max_score.filter(|_| has_points),
            cases,
        });
    }
    for part in &group.parts {
        if let Part::Group(inner) = part {
            add_scored_groups(inner, has_points, groups);
        }
    }
}
