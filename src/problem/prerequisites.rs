//! Resolves the dependencies between scoring groups.

/// The indices of the cases that must pass before `group` scores: the cases of its prerequisite
/// groups, of their prerequisites, and so on.
///
/// The error is the name of a prerequisite that has no cases.
pub fn required_cases(
    group: &str,
    prerequisites_of: &dyn Fn(&str) -> Vec<String>,
    cases_of: &dyn Fn(&str) -> Vec<usize>,
) -> Result<Vec<usize>, String> {
    let mut required = Vec::new();
    // Visited names stay in the queue, so that a cycle of groups ends.
    let mut queue = prerequisites_of(group);
    let mut visited = 0;
    while let Some(name) = queue.get(visited) {
        let cases = cases_of(name);
        if cases.is_empty() {
            return Err(name.clone());
        }
        required.extend(cases);
        let mut indirect = prerequisites_of(name);
        indirect.retain(|prerequisite| !queue.contains(prerequisite));
        queue.extend(indirect);
        visited += 1;
    }
    Ok(required)
}
