//! Brings an edited input back within the bounds of its spec.
//!
//! An edit changes one thing, and the fields that depend on it must follow: if `N` drops to 3, a
//! value of `a[N]: 1..N` that was 5 becomes 3. The fields are fitted in order of declaration. Lists
//! are cut or padded, values are clamped, and a missing value becomes the simplest one. Conditions
//! are not repaired, so the result must still be validated.

use crate::spec::{Domain, FieldId, IndexPath, InputValues, Node};

/// Returns `None` if a formula cannot be evaluated, or if a field would gain more than
/// `max_new_items` items, as it could with a count such as `10^9 - N`.
pub fn fit_to_spec(input: &mut InputValues, max_new_items: usize) -> Option<()> {
    for field in 0..input.spec.fields.len() {
        let mut column = std::mem::take(input.node_mut(field, &[]));
        let mut new_items_left = max_new_items;
        fit_node(
            input,
            field,
            &mut IndexPath::new(),
            &mut column,
            &mut new_items_left,
        )?;
        *input.node_mut(field, &[]) = column;
    }
    Some(())
}

fn fit_node(
    input: &InputValues,
    field_id: FieldId,
    path: &mut IndexPath,
    node: &mut Node,
    new_items_left: &mut usize,
) -> Option<()> {
    let field = &input.spec.fields[field_id];
    if path.len() == field.repeat_depth && !input.is_present(field_id, path).ok()? {
        *node = Node::Absent;
        return Some(());
    }
    let Some(&axis) = field.axes.get(path.len()) else {
        let domain = input.domain(field_id, path).ok()?;
        *node = Node::Value(match node.value() {
            Some(value) => domain.clamp(value),
            None => domain.value_at(domain.simplest_rank()),
        });
        return Some(());
    };

    let (min, max) = input.allowed_lengths(axis, path).ok()?.into_inner();
    let items = node.items_mut();
    *new_items_left = new_items_left.checked_sub(min.saturating_sub(items.len()))?;
    items.resize(items.len().clamp(min, max), Node::Absent);

    let has_distinct_items = field
        .distinct
        .iter()
        .any(|distinct| !distinct.compares_lines() && distinct.depth == path.len() + 1);
    if has_distinct_items {
        // The domain of the first item stands for that of all the items.
        path.push(0);
        if let Ok(domain) = input.domain(field_id, path) {
            clamp_distinct(items, domain);
        }
        path.pop();
    }
    for (index, item) in items.iter_mut().enumerate() {
        path.push(index);
        fit_node(input, field_id, path, item, new_items_left)?;
        path.pop();
    }
    Some(())
}

/// Lowers the largest of distinct values until all fit, keeping their order, as a permutation
/// needs: within `1..3`, the values `4 1 3` become `3 1 2`.
fn clamp_distinct(items: &mut [Node], domain: Domain) {
    let mut values: Vec<&mut i64> = Vec::new();
    for item in items {
        if let Node::Value(value) = item {
            values.push(value);
        }
    }
    values.sort_unstable();
    for (larger_count, value) in values.into_iter().rev().enumerate() {
        let highest = domain.value_at(domain.size() - 1 - larger_count as i128);
        *value = highest.min(*value);
    }
}
