//! Relates a field to the numbers before it: which of them gives its length, and which bound it.

use std::ops::RangeInclusive;

use super::layout::Place;
use crate::spec::number_text;

/// A field is compared with at most this many of the latest numbers.
const MAX_COMPARED: usize = 10;
/// One row alone shows no relation.
const MIN_ROWS: usize = 2;

/// A single number that later fields may refer to.
pub struct Scalar {
    pub name: String,
    pub place: Option<Place>,
    /// How many repeats enclose it.
    pub depth: usize,
    pub range: RangeInclusive<i64>,
    pub places: u32,
    /// Its value in each round of its own repeat, where it is present.
    pub values: Vec<Option<i64>>,
}

/// The numbers that a line may refer to.
pub struct Scope {
    pub scalars: Vec<Scalar>,
    /// For each depth, and each round of the current repeat, the enclosing round at that depth.
    pub rounds: Vec<Vec<usize>>,
}

/// The least and the greatest value that a field has in each row, where it has any.
pub type Extents = [Option<(i64, i64)>];

/// An earlier number that bounds a field in every case.
struct Limit<'a> {
    scalar: &'a Scalar,
    is_strict: bool,
}

impl Scope {
    pub fn new(case_count: usize) -> Self {
        Self {
            scalars: Vec::new(),
            rounds: vec![(0..case_count).collect()],
        }
    }

    pub fn depth(&self) -> usize {
        self.rounds.len() - 1
    }

    /// The `rounds` for the body of a repeat whose rounds belong to `owners`.
    pub fn inner_rounds(&self, owners: &[usize]) -> Vec<Vec<usize>> {
        let outer = self
            .rounds
            .iter()
            .map(|rounds| owners.iter().map(|&owner| rounds[owner]).collect());
        outer.chain([(0..owners.len()).collect()]).collect()
    }

    pub fn value(&self, scalar: &Scalar, row: usize) -> Option<i64> {
        scalar.values[self.rounds[scalar.depth][row]]
    }

    /// The latest numbers first.
    pub fn latest(&self, places: u32) -> impl Iterator<Item = &Scalar> {
        let scalars = self.scalars.iter().rev();
        scalars
            .filter(move |scalar| scalar.places == places)
            .take(MAX_COMPARED)
    }

    /// The whole number whose value passes `matches` in each of `rows`.
    pub fn find_count(
        &self,
        rows: impl Iterator<Item = usize> + Clone,
        matches: impl Fn(usize, i64) -> bool,
    ) -> Option<&Scalar> {
        self.latest(0).find(|scalar| {
            rows.clone().all(|row| {
                self.value(scalar, row)
                    .is_some_and(|value| matches(row, value))
            })
        })
    }

    /// Whether each row's position in its repeat, from 1, passes `matches`, as in a triangle.
    pub fn is_counted_by_index(&self, matches: impl Fn(usize, i64) -> bool) -> bool {
        self.depth().checked_sub(1).is_some_and(|outer_depth| {
            let repeats = self.rounds[outer_depth].chunk_by(usize::eq);
            let positions = repeats.flat_map(|rows| 1..=rows.len() as i64);
            positions
                .enumerate()
                .all(|(row, position)| matches(row, position))
        })
    }

    /// The bounds of a field in a spec's syntax, such as `1..min(9, N - 1)`. Returns `None` if no
    /// earlier number bounds it more tightly than its own `range` does.
    pub fn related_bounds(
        &self,
        extents: &Extents,
        range: &RangeInclusive<i64>,
        places: u32,
        is_array: bool,
    ) -> Option<String> {
        if extents.iter().flatten().count() < MIN_ROWS && self.depth() == 0 && !is_array
            || range.start() == range.end()
        {
            return None;
        }
        let (low, high) = (i128::from(*range.start()), i128::from(*range.end()));
        let mut upper = self.limits(extents, places, |(_, greatest), other| other - greatest);
        upper.retain(|limit| {
            i128::from(*limit.scalar.range.start()) - i128::from(limit.is_strict) < high
        });
        // If values are all above a number outside their list, such as its length, that is usually
        // a coincidence.
        let mut lower = self.limits(extents, places, |(least, _), other| least - other);
        lower.retain(|limit| {
            !is_array
                && limit.scalar.depth == self.depth()
                && i128::from(*limit.scalar.range.end()) + i128::from(limit.is_strict) > low
        });
        if upper.is_empty() && lower.is_empty() {
            return None;
        }

        let step = number_text(1, places);
        let bound = |function: &str, sign: &str, limits: &[Limit], constant: Option<i64>| {
            let terms = limits
                .iter()
                .map(|Limit { scalar, is_strict }| match is_strict {
                    true => format!("{} {sign} {step}", scalar.name),
                    false => scalar.name.clone(),
                });
            let terms = Vec::from_iter(
                constant
                    .map(|value| number_text(value, places))
                    .into_iter()
                    .chain(terms),
            );
            match &terms[..] {
                [only] => only.clone(),
                _ => format!("{function}({})", terms.join(", ")),
            }
        };
        // A constant is left out where one of the earlier numbers implies it.
        let is_low_implied = (lower.iter()).any(|limit| {
            i128::from(*limit.scalar.range.start()) + i128::from(limit.is_strict) >= low
        });
        let is_high_implied = (upper.iter()).any(|limit| {
            i128::from(*limit.scalar.range.end()) - i128::from(limit.is_strict) <= high
        });
        Some(format!(
            "{}..{}",
            bound(
                "max",
                "+",
                &lower,
                (!is_low_implied).then_some(*range.start())
            ),
            bound(
                "min",
                "-",
                &upper,
                (!is_high_implied).then_some(*range.end())
            ),
        ))
    }

    /// The earlier numbers whose `gap` from the field's extent is never negative.
    fn limits(
        &self,
        extents: &Extents,
        places: u32,
        gap: fn((i128, i128), i128) -> i128,
    ) -> Vec<Limit<'_>> {
        let limit = |scalar| {
            let mut is_strict = true;
            for (row, extent) in extents.iter().enumerate() {
                if let Some((least, greatest)) = *extent {
                    let gap = gap(
                        (least.into(), greatest.into()),
                        self.value(scalar, row)?.into(),
                    );
                    is_strict &= gap > 0;
                    (gap >= 0).then_some(())?;
                }
            }
            Some(Limit { scalar, is_strict })
        };
        self.latest(places).filter_map(limit).collect()
    }
}

/// `name` times `factor` plus `offset`, in a spec's syntax.
pub fn count_formula(name: &str, factor: i64, offset: i64) -> String {
    let product = if factor == 1 {
        name.to_owned()
    } else {
        format!("{factor} * {name}")
    };
    match offset {
        0 => product,
        1.. => format!("{product} + {offset}"),
        _ => format!("{product} - {}", -offset),
    }
}
