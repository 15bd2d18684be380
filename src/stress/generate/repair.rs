//! Steers drawn values toward the spec's conditions. Drawing whole inputs until one fits would never
//! give a maze with exactly one exit.

use fastrand::Rng;

use super::distribution::magnitude;
use crate::spec::{Condition, Domain, Expr, Fold, InputValues, Node, Operator, Total};

/// For one value, and for all the values that a condition covers.
const TRIES: usize = 60;
const MAX_REDRAWN: usize = 100_000;

/// Changes only `field`, which nothing that is drawn depends on yet. It may not succeed.
pub fn meet_conditions(sheet: &mut InputValues, field: usize, rng: &mut Rng) {
    let spec = sheet.spec;
    let is_due =
        |it: &&Condition| it.last == field && spec.fields[field].axes.starts_with(&it.axes);
    let mut met = Vec::new();
    for condition in spec.conditions.iter().filter(is_due) {
        let tally = Tally::of(&condition.test, field);
        for place in sheet.places(field, &[], condition.axes.len()) {
            match &tally {
                _ if sheet.holds(&condition.test, &place) == Ok(true) => {}
                Some(tally) => drop(tally.close(sheet, &place, &met, rng)),
                None => drop(redraw(sheet, condition, &place, rng)),
            }
        }
        met.extend(tally.map(|it| &it.sum.body));
    }
}

fn redraw(
    sheet: &mut InputValues,
    condition: &Condition,
    within: &[usize],
    rng: &mut Rng,
) -> Option<()> {
    let field = condition.last;
    let cells = sheet.places(field, within, sheet.spec.fields[field].axes.len());
    let peers = sheet
        .spec
        .conditions
        .iter()
        .filter(|it| it.last == field && it.axes == condition.axes);
    for _ in 0..TRIES.min(MAX_REDRAWN / cells.len().max(1)) {
        for cell in &cells {
            let old = sheet.node(field, cell).value()?;
            *sheet.node_mut(field, cell) =
                Node::Value(other_than(old, sheet.domain(field, cell).ok()?, rng));
        }
        if peers
            .clone()
            .all(|it| sheet.holds(&it.test, within) == Ok(true))
        {
            break;
        }
    }
    Some(())
}

/// Near it more often than not, so that a small input stays small.
fn other_than(old: i64, domain: Domain, rng: &mut Rng) -> i64 {
    let (rank, last) = (domain.rank(old), domain.size() - 1);
    domain.at(match rng.u8(..5) {
        0 => rng.i128(0..=last),
        1 => magnitude(last, rng),
        2 => rank + magnitude(last - rank, rng),
        _ => rank + rng.i128(-3..=3),
    })
}

/// A sum or a count that is compared with a bound. It can be mended one value at a time.
struct Tally<'a> {
    sum: &'a Fold,
    operator: Operator,
    bound: &'a Expr,
}

impl<'a> Tally<'a> {
    fn of(test: &'a Expr, field: usize) -> Option<Self> {
        use Operator::*;
        let Expr::Binary(operator, left, right) = test else {
            return None;
        };
        let mirrored = match operator {
            Less => Greater,
            AtMost => AtLeast,
            Greater => Less,
            AtLeast => AtMost,
            Equal => Equal,
            _ => return None,
        };
        let sides = [(left, *operator, right), (right, mirrored, left)];
        sides
            .into_iter()
            .find_map(|(side, operator, bound)| match &**side {
                Expr::Fold(sum)
                    if sum.total == Total::Sum && sum.field == field && !bound.mentions(field) =>
                {
                    Some(Self {
                        sum,
                        operator,
                        bound,
                    })
                }
                _ => None,
            })
    }

    /// What must be added to `total`.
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

    /// No change may alter what a value adds to the tallies that are `met` already.
    fn close(
        &self,
        sheet: &mut InputValues,
        within: &[usize],
        met: &[&Expr],
        rng: &mut Rng,
    ) -> Option<()> {
        let field = self.sum.field;
        let mut cells = sheet.places(field, within, sheet.spec.fields[field].axes.len());
        rng.shuffle(&mut cells);
        let share = |sheet: &InputValues, cell: &[usize]| sheet.evaluate(&self.sum.body, cell).ok();
        let others = |sheet: &InputValues, cell: &[usize]| {
            Vec::from_iter(met.iter().map(|it| sheet.evaluate(it, cell)))
        };
        let bound = sheet.evaluate(self.bound, within).ok()?;
        let mut total =
            (cells.iter()).try_fold(0_i128, |sum, cell| sum.checked_add(share(sheet, cell)?))?;
        let mut spare_tries = MAX_REDRAWN;
        for cell in &cells {
            let (gap, old) = (self.gap(total, bound), sheet.node(field, cell).value()?);
            if gap == 0 {
                break;
            }
            let own = share(sheet, cell)?;
            if self.sum.body.is_truth() && (own == 1) == (gap > 0) {
                continue;
            }
            let (domain, kept) = (sheet.domain(field, cell).ok()?, others(sheet, cell));
            let rest = total.checked_sub(own)?;
            let by_the_gap = domain.at(domain.rank(old).saturating_add(gap));
            let is_plain_sum = matches!(self.sum.body, Expr::Field(_));
            let tries = if is_plain_sum {
                1
            } else {
                spare_tries.clamp(4, TRIES)
            };
            let better = (0..tries).find_map(|_| {
                spare_tries = spare_tries.saturating_sub(1);
                let new = if is_plain_sum {
                    by_the_gap
                } else {
                    other_than(old, domain, rng)
                };
                *sheet.node_mut(field, cell) = Node::Value(new);
                let total = rest.checked_add(share(sheet, cell)?)?;
                (self.gap(total, bound).unsigned_abs() < gap.unsigned_abs()
                    && others(sheet, cell) == kept)
                    .then_some(total)
            });
            match better {
                Some(better) => total = better,
                None => *sheet.node_mut(field, cell) = Node::Value(old),
            }
        }
        Some(())
    }
}
