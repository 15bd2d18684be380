//! Checks the `distinct` rules of one field while its values are read or generated in order.
//!
//! A rule applies within one list, such as one row's array, so the set of values seen starts
//! afresh whenever a value belongs to another list.

use std::collections::HashSet;

use super::input_values::{IndexPath, InputValues, Node};
use super::syntax::{Distinct, FieldId};

/// Remembers the values of one field so far.
#[derive(Default)]
pub struct DuplicateFinder {
    /// One entry for each of `Field::distinct`, which has at most two rules.
    per_rule: [SeenInList; 2],
}

#[derive(Default)]
struct SeenInList {
    list_path: IndexPath,
    /// Each key holds the nodes of `Distinct::other_fields`, and then the field's own.
    keys: HashSet<Vec<Node>>,
}

impl DuplicateFinder {
    /// Records that the field has `node` at `path`. Returns the rule that this breaks, if any.
    pub fn record<'a>(
        &mut self,
        input: &InputValues<'a>,
        field: FieldId,
        path: &[usize],
        node: &Node,
    ) -> Option<&'a Distinct> {
        for (distinct, seen) in input.spec.fields[field]
            .distinct
            .iter()
            .zip(&mut self.per_rule)
        {
            let is_left_out = *node == Node::Absent && !distinct.compares_lines();
            if distinct.depth != path.len() || is_left_out {
                continue;
            }
            let list_path = &path[..distinct.depth - 1];
            if seen.list_path[..] != *list_path {
                *seen = SeenInList {
                    list_path: list_path.iter().copied().collect(),
                    keys: HashSet::new(),
                };
            }
            let others = distinct
                .other_fields
                .clone()
                .map(|other| input.node(other, path));
            if !seen.keys.insert(others.chain([node]).cloned().collect()) {
                return Some(distinct);
            }
        }
        None
    }
}
