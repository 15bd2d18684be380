//! Changes the values of a field that was just drawn, so that they meet the spec's conditions.
//!
//! Drawing whole inputs until one fits would never give a maze with exactly one exit. So a sum or a
//! count that is compared with a bound, as in `count(row == "E") == 1`, is repaired one value at a
//! time, keeping each change that brings it closer. For any other condition, the values that it
//! covers are drawn again a limited number of times.
//!
//! A repair may fail, and the validator then rejects the attempt. The functions here that return
//! `Option<()>` give up with `None` where a value is absent or a formula cannot be evaluated.

use fastrand::Rng;

use super::distribution::log_uniform;
use crate::spec::{
    Aggregate, AggregateKind, Condition, Domain, Expr, FieldId, InputValues, Operator,
};

/// How often one value is drawn again, at most.
const MAX_TRIES: usize = 60;
/// The tries that each value of a sum still gets once `MAX_REDRAWS` is used up.
const MIN_TRIES: usize = 4;
/// The limit on the draws for all the values that one condition covers.
const MAX_REDRAWS: usize = 100_000;

/// Repairs the conditions whose last field is `field`. Only that field changes, which is safe
/// because nothing that depends on it is drawn yet.
pub fn meet_conditions(input: &mut InputValues, field: FieldId, rng: &mut Rng) {
    let spec = input.spec;
    let mut earlier_terms = Vec::new();
    for condition in &spec.conditions {
        if condition.last_field != field || !spec.fields[field].axes.starts_with(&condition.axes) {
            continue;
        }
        let bounded_sum = BoundedSum::recognize(&condition.test, field);
        for path in input.paths(field, &[], condition.axes.len()) {
            if input.holds(&condition.test, &path) == Ok(true) {
                continue;
            }
            match &bounded_sum {
                Some(bounded_sum) => bounded_sum.repair(input, &path, &earlier_terms, rng),
                None => redraw(input, condition, &path, rng),
            };
        }
        if let Some(bounded_sum) = bounded_sum {
            earlier_terms.push(&bounded_sum.sum.body);
        }
    }
}

/// Draws all the values under `prefix` again, until `condition` and the field's other conditions
/// in the same repeat hold.
fn redraw(
    input: &mut InputValues,
    condition: &Condition,
    prefix: &[usize],
    rng: &mut Rng,
) -> Option<()> {
    let field = condition.last_field;
    let paths = input.leaf_paths(field, prefix);
    let related = input
        .spec
        .conditions
        .iter()
        .filter(|other| other.last_field == field && other.axes == condition.axes);
    for _ in 0..MAX_TRIES.min(MAX_REDRAWS / paths.len().max(1)) {
        for path in &paths {
            let old = input.node(field, path).value()?;
            let new = mutate(old, input.domain(field, path).ok()?, rng);
            input.set_value(field, path, new);
        }
        if related
            .clone()
            .all(|other| input.holds(&other.test, prefix) == Ok(true))
        {
            break;
        }
    }
    Some(())
}

/// Draws a replacement that is more often than not near `old`, so that a small input stays small.
fn mutate(old: i64, domain: Domain, rng: &mut Rng) -> i64 {
    let rank = domain.rank(old);
    let max_rank = domain.size() - 1;
    domain.value_at(match rng.u8(..5) {
        0 => rng.i128(0..=max_rank),
        1 => log_uniform(max_rank, rng),
        2 => rank + log_uniform(max_rank - rank, rng),
        _ => rank + rng.i128(-3..=3),
    })
}

/// A condition of the form `sum operator bound`. A count is a sum of zeros and ones.
struct BoundedSum<'a> {
    sum: &'a Aggregate,
    operator: Operator,
    bound: &'a Expr,
}

impl<'a> BoundedSum<'a> {
    /// Matches a sum over `field`, on either side, whose bound does not depend on `field`.
    fn recognize(test: &'a Expr, field: FieldId) -> Option<Self> {
        let Expr::Binary(operator, left, right) = test else {
            return None;
        };
        let mirrored = match operator {
            Operator::Less => Operator::Greater,
            Operator::AtMost => Operator::AtLeast,
            Operator::Greater => Operator::Less,
            Operator::AtLeast => Operator::AtMost,
            Operator::Equal => Operator::Equal,
            _ => return None,
        };
        for (side, operator, bound) in [(left, *operator, right), (right, mirrored, left)] {
            if let Expr::Aggregate(sum) = &**side
                && sum.kind == AggregateKind::Sum
                && sum.field == field
                && !bound.mentions(field)
            {
                return Some(Self {
                    sum,
                    operator,
                    bound,
                });
            }
        }
        None
    }

    /// The least that must be added to `total` to meet the condition. It may be negative.
    fn gap(&self, total: i128, bound: i128) -> i128 {
        let difference = bound.saturating_sub(total);
        match self.operator {
            Operator::Less => difference.saturating_sub(1).min(0),
            Operator::AtMost => difference.min(0),
            Operator::Greater => difference.saturating_add(1).max(0),
            Operator::AtLeast => difference.max(0),
            _ => difference,
        }
    }

    /// What the value at `path` adds to the sum.
    fn term(&self, input: &InputValues, path: &[usize]) -> Option<i128> {
        input.evaluate(&self.sum.body, path).ok()
    }

    /// Visits the values under `prefix` in random order, and changes each so that the gap narrows.
    /// No change may alter `earlier_terms`, the bodies of the sums that are repaired already, so
    /// placing a maze's exit cannot overwrite its start.
    fn repair(
        &self,
        input: &mut InputValues,
        prefix: &[usize],
        earlier_terms: &[&Expr],
        rng: &mut Rng,
    ) -> Option<()> {
        let field = self.sum.field;
        let mut paths = input.leaf_paths(field, prefix);
        rng.shuffle(&mut paths);
        let bound = input.evaluate(self.bound, prefix).ok()?;
        let mut total = 0_i128;
        for path in &paths {
            total = total.checked_add(self.term(input, path)?)?;
        }
        // In a plain `sum(a)` the best change is known, so it needs no random tries.
        let is_plain_sum = matches!(self.sum.body, Expr::Field(_));
        let evaluate_earlier = |input: &InputValues, path: &[usize]| -> Vec<_> {
            earlier_terms
                .iter()
                .map(|term| input.evaluate(term, path))
                .collect()
        };
        let mut redraws_left = MAX_REDRAWS;

        'values: for path in &paths {
            let old = input.node(field, path).value()?;
            let gap = self.gap(total, bound);
            if gap == 0 {
                break;
            }
            let old_term = self.term(input, path)?;
            // In a count, a true term cannot rise and a false one cannot fall.
            if self.sum.body.is_boolean() && (old_term == 1) == (gap > 0) {
                continue;
            }
            let domain = input.domain(field, path).ok()?;
            let earlier_before = evaluate_earlier(input, path);
            let other_terms = total.checked_sub(old_term)?;
            let tries = if is_plain_sum {
                1
            } else {
                redraws_left.clamp(MIN_TRIES, MAX_TRIES)
            };
            for _ in 0..tries {
                redraws_left = redraws_left.saturating_sub(1);
                let new = if is_plain_sum {
                    domain.value_at(domain.rank(old).saturating_add(gap))
                } else {
                    mutate(old, domain, rng)
                };
                input.set_value(field, path, new);
                if let Some(new_term) = self.term(input, path)
                    && let Some(new_total) = other_terms.checked_add(new_term)
                    && self.gap(new_total, bound).unsigned_abs() < gap.unsigned_abs()
                    && evaluate_earlier(input, path) == earlier_before
                {
                    total = new_total;
                    continue 'values;
                }
            }
            input.set_value(field, path, old);
        }
        Some(())
    }
}
