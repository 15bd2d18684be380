//! Evaluates the formulas of a spec on the values of one input.
//!
//! A formula is evaluated at an index path, which says which row or item its names refer to: at
//! the path `[2]`, the bound `l` in `r: l..N` is the `l` of the third row. Arithmetic is checked
//! and has 128 bits, so that the product of two values fits.

use std::fmt;
use std::ops::RangeInclusive;

use super::domain::Domain;
use super::input_values::{CachedAggregate, InputValues};
use super::syntax::{Aggregate, AggregateKind, AllowedValues, AxisId, Expr, FieldId, Operator};

/// Why a formula has no usable value. It displays as the rest of a sentence about the formula.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EvalError {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    AbsentValue,
    EmptyAggregate,
    EmptyRange,
    NegativeCount,
    NotAGraph,
}

impl fmt::Display for EvalError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Overflow => "gives too large a number",
            Self::DivisionByZero => "divides by zero",
            Self::NegativeExponent => "has a negative exponent",
            Self::AbsentValue => "uses a value that is left out here",
            Self::EmptyAggregate => "takes the minimum or the maximum of an empty list",
            Self::EmptyRange => "allows no value here",
            Self::NegativeCount => "gives a negative count",
            Self::NotAGraph => "does not describe a graph",
        })
    }
}

impl<'a> InputValues<'a> {
    pub fn evaluate(&self, formula: &Expr, path: &[usize]) -> Result<i128, EvalError> {
        match formula {
            Expr::Constant(value) => Ok(*value),
            Expr::Field(field) => {
                let value = self.node(*field, path).value();
                value.map(i128::from).ok_or(EvalError::AbsentValue)
            }
            Expr::Index => Ok(path.last().map_or(0, |&index| index as i128 + 1)),
            Expr::Aggregate(aggregate) => {
                self.aggregate(aggregate, &path[..aggregate.depth.min(path.len())])
            }
            Expr::Binary(operator, left, right) => match (operator, self.evaluate(left, path)?) {
                // `and` and `or` short-circuit, so the left side can guard an absent value.
                (Operator::And, result @ 0) | (Operator::Or, result @ 1) => Ok(result),
                (_, left) => operator.apply(left, self.evaluate(right, path)?),
            },
        }
    }

    pub fn holds(&self, test: &Expr, path: &[usize]) -> Result<bool, EvalError> {
        Ok(self.evaluate(test, path)? != 0)
    }

    /// Whether the input must have the field at `path`, as the field's `if` decides.
    pub fn is_present(&self, field: FieldId, path: &[usize]) -> Result<bool, EvalError> {
        match &self.spec.fields[field].only_if {
            Some(test) => self.holds(test, path),
            None => Ok(true),
        }
    }

    /// The values that the field may take at `path`.
    pub fn domain(&self, field: FieldId, path: &[usize]) -> Result<Domain<'a>, EvalError> {
        match &self.spec.fields[field].allowed {
            AllowedValues::Set { values, simplest } => Ok(Domain::Set {
                values,
                simplest: *simplest,
            }),
            AllowedValues::Range { low, high } => {
                let (low, high) = self.range(low, high, path)?.into_inner();
                Ok(Domain::Range { low, high })
            }
        }
    }

    /// The lengths that the list along `axis` at `path` may have.
    pub fn allowed_lengths(
        &self,
        axis: AxisId,
        path: &[usize],
    ) -> Result<RangeInclusive<usize>, EvalError> {
        let axis = &self.spec.axes[axis];
        let max_length = axis.max_length.as_ref().unwrap_or(&axis.length);
        let (min, max) = self.range(&axis.length, max_length, path)?.into_inner();
        if max < 0 {
            return Err(EvalError::NegativeCount);
        }
        Ok(min.max(0) as usize..=max as usize)
    }

    /// The vertex numbers of the graph whose list of rows is at `path`.
    pub fn vertices(&self, axis: AxisId, path: &[usize]) -> Result<RangeInclusive<i64>, EvalError> {
        let bounds = self.spec.vertex_bounds(axis).ok_or(EvalError::NotAGraph)?;
        self.range(bounds.first, bounds.last, path)
    }

    /// The part of `low..=high` that fits in 64 bits.
    fn range(
        &self,
        low: &Expr,
        high: &Expr,
        path: &[usize],
    ) -> Result<RangeInclusive<i64>, EvalError> {
        let low = self.evaluate(low, path)?.max(i64::MIN.into());
        let high = self.evaluate(high, path)?.min(i64::MAX.into());
        if low > high {
            return Err(EvalError::EmptyRange);
        }
        Ok(low as i64..=high as i64)
    }

    /// Evaluates an aggregate over the values under `prefix`, unless its result is cached.
    fn aggregate(&self, aggregate: &Aggregate, prefix: &[usize]) -> Result<i128, EvalError> {
        if let Some(cached) = &self.aggregate_cache.borrow()[aggregate.id]
            && cached.path[..] == *prefix
        {
            return Ok(cached.result);
        }
        let (operator, initial) = match aggregate.kind {
            AggregateKind::Sum => (Operator::Add, Some(0)),
            AggregateKind::Min => (Operator::Min, None),
            AggregateKind::Max => (Operator::Max, None),
        };
        let mut accumulated = Ok(initial);
        self.visit_leaves(aggregate.field, prefix, |path, _| {
            accumulated = accumulated.and_then(|so_far| {
                let term = self.evaluate(&aggregate.body, path)?;
                match so_far {
                    Some(so_far) => operator.apply(so_far, term).map(Some),
                    None => Ok(Some(term)),
                }
            });
        });
        let result = accumulated?.ok_or(EvalError::EmptyAggregate)?;
        let path = prefix.iter().copied().collect();
        self.aggregate_cache.borrow_mut()[aggregate.id] = Some(CachedAggregate { path, result });
        Ok(result)
    }
}

impl Operator {
    pub(super) fn apply(self, left: i128, right: i128) -> Result<i128, EvalError> {
        let value = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(EvalError::DivisionByZero),
            Self::Power if right < 0 => return Err(EvalError::NegativeExponent),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => u32::try_from(right)
                .ok()
                .and_then(|exponent| left.checked_pow(exponent)),
            Self::AbsDiff => left.checked_sub(right).and_then(i128::checked_abs),
            Self::Min | Self::And => Some(left.min(right)),
            Self::Max | Self::Or => Some(left.max(right)),
            Self::Equal => Some((left == right).into()),
            Self::NotEqual => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
        };
        value.ok_or(EvalError::Overflow)
    }
}
