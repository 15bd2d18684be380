//! Shares an input's budget of values among sizes that multiply, such as rows and columns.
//!
//! With a budget of 1,000,000 and an `N` by `M` grid, an even share caps `N` at 1,000, the square
//! root. `M` then gets what is left: the budget divided by `N`.

use fastrand::Rng;

use super::distribution::{Scale, Size};
use crate::spec::{Domain, FieldId, InputValues, Node, Spec};

/// The factors that one size field is multiplied with, in the most deeply nested list it counts.
pub struct SizeBudget {
    /// The sizes that are drawn before this one, once for each axis that they count.
    earlier_factors: Vec<FieldId>,
    /// How many axes this size counts: 2 for a square grid.
    own_factors: usize,
    /// How many axes are counted by sizes that are drawn later.
    later_factors: usize,
    /// Whether each item that this size counts has sizes of its own, as a test in a multi-test
    /// input has.
    has_inner_sizes: bool,
}

impl SizeBudget {
    pub fn new(spec: &Spec, size: FieldId) -> Self {
        let counted_fields: Vec<FieldId> = (0..spec.fields.len())
            .filter(|&field| sizes_of(spec, field).any(|other| other == size))
            .collect();
        // Only sizes at the same level of nesting draw on the same budget.
        let is_same_level = |&other: &FieldId| spec.fields[other].axes == spec.fields[size].axes;
        let factors = counted_fields
            .iter()
            .map(|&field| sizes_of(spec, field).filter(is_same_level).collect())
            .max_by_key(Vec::len)
            .unwrap_or(vec![size]);
        Self {
            own_factors: factors.iter().filter(|&&factor| factor == size).count(),
            later_factors: factors.iter().filter(|&&factor| factor > size).count(),
            earlier_factors: factors
                .into_iter()
                .filter(|&factor| factor < size)
                .collect(),
            has_inner_sizes: counted_fields.iter().any(|&field| spec.is_size(field)),
        }
    }

    /// Divides `budget` by the sizes that are drawn already.
    pub fn remaining(&self, mut budget: usize, input: &InputValues, path: &[usize]) -> usize {
        for &factor in &self.earlier_factors {
            if let Node::Value(size @ 1..) = input.node(factor, path) {
                budget /= *size as usize;
            }
        }
        budget
    }

    /// With even shares alone, no size would reach its bound: there would never be one long row or
    /// one large test. So in a large input, a size that competes with later sizes takes none of the
    /// budget, all of it or an even share, with equal chances.
    pub fn draw(
        &self,
        size: Size,
        domain: Domain,
        budget: usize,
        scale: Scale,
        rng: &mut Rng,
    ) -> i64 {
        let competes = scale.is_large() && (self.later_factors > 0 || self.has_inner_sizes);
        if competes {
            match rng.u8(..3) {
                0 => return Size::Largest.draw(domain, 1, rng),
                1 => return size.draw(domain, integer_root(budget, self.own_factors), rng),
                _ => {}
            }
        }
        let even_share = integer_root(budget, self.own_factors + self.later_factors);
        size.draw(domain, even_share, rng)
    }
}

/// The fields that the lengths of a field's axes mention.
fn sizes_of(spec: &Spec, field: FieldId) -> impl Iterator<Item = FieldId> {
    let axes = spec.fields[field].axes.iter();
    axes.flat_map(|&axis| spec.axes[axis].length.fields())
}

fn integer_root(number: usize, degree: usize) -> usize {
    match degree {
        0 | 1 => number,
        2 => number.isqrt(),
        _ => (1..number)
            .take_while(|root| root.saturating_pow(degree as u32) <= number)
            .count(),
    }
}
