//! The values of one input, kept field by field, and the formulas worked out on them.

use std::cell::RefCell;
use std::collections::HashSet;

use arrayvec::ArrayVec;

use super::domain::Domain;
use super::syntax::{Expr, Fold, MAX_NESTING, Operator, Spec, Total, Values};

/// A position on each axis so far, from 0. Repeats are followed by an array and a string at most.
pub type IndexPath = ArrayVec<usize, { MAX_NESTING + 2 }>;

/// Why a formula has no value, in words that follow it.
pub type Undefined = &'static str;
pub const TOO_LARGE: Undefined = "gives too large a number";

/// Lists are nested as the field's axes are.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    #[default]
    Absent,
    Value(i64),
    List(Vec<Node>),
}

impl Node {
    pub fn value(&self) -> Option<i64> {
        match self {
            Self::Value(value) => Some(*value),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// What is no list becomes an empty one.
    pub fn items_mut(&mut self) -> &mut Vec<Self> {
        match self {
            Self::List(items) => items,
            other => {
                *other = Self::List(Vec::new());
                other.items_mut()
            }
        }
    }

    /// Visits what lies at `depth`, where this lies at `place`.
    fn visit(
        &self,
        place: &mut IndexPath,
        depth: usize,
        visitor: &mut impl FnMut(&IndexPath, &Self),
    ) {
        if place.len() < depth {
            for (index, item) in self.items().iter().enumerate() {
                place.push(index);
                item.visit(place, depth, visitor);
                place.pop();
            }
        } else if *self != Self::Absent {
            visitor(place, self);
        }
    }
}

pub struct InputValues<'a> {
    pub spec: &'a Spec,
    columns: Vec<Node>,
    /// The last result of each fold. Without it, `b[N]: 1..max(a)` would take N² steps.
    totals: RefCell<Vec<Option<(IndexPath, i128)>>>,
}

impl<'a> InputValues<'a> {
    pub fn new(spec: &'a Spec, mut columns: Vec<Node>) -> Self {
        columns.resize(spec.fields.len(), Node::Absent);
        Self {
            spec,
            columns,
            totals: RefCell::new(vec![None; spec.folds]),
        }
    }

    pub fn into_columns(self) -> Vec<Node> {
        self.columns
    }

    /// Positions beyond the field's own axes are ignored.
    pub fn node(&self, field: usize, place: &[usize]) -> &Node {
        let positions = place.iter().take(self.spec.fields[field].axes.len());
        positions.fold(&self.columns[field], |node, &index| {
            node.items().get(index).unwrap_or(&Node::Absent)
        })
    }

    /// It is made if it is not there.
    pub fn node_mut(&mut self, field: usize, place: &[usize]) -> &mut Node {
        for &fold in &self.spec.fields[field].folds {
            self.totals.get_mut()[fold] = None;
        }
        place.iter().fold(&mut self.columns[field], |node, &index| {
            let items = node.items_mut();
            items.resize(items.len().max(index + 1), Node::Absent);
            &mut items[index]
        })
    }

    /// Visits what the field has at `depth`, under the place `within`.
    pub fn visit(
        &self,
        field: usize,
        within: &[usize],
        depth: usize,
        mut visitor: impl FnMut(&IndexPath, &Node),
    ) {
        let mut place = within.iter().copied().collect();
        self.node(field, within)
            .visit(&mut place, depth, &mut visitor);
    }

    pub fn places(&self, field: usize, within: &[usize], depth: usize) -> Vec<IndexPath> {
        let mut places = Vec::new();
        self.visit(field, within, depth, |place, _| places.push(place.clone()));
        places
    }

    pub fn evaluate(&self, formula: &Expr, place: &[usize]) -> Result<i128, Undefined> {
        match formula {
            Expr::Constant(value) => Ok(*value),
            Expr::Field(field) => (self.node(*field, place).value().map(i128::from))
                .ok_or("uses a value that is left out here"),
            Expr::Index => Ok(place.last().map_or(0, |it| *it as i128 + 1)),
            Expr::Fold(fold) => self.total(fold, &place[..fold.depth.min(place.len())]),
            Expr::Binary(operator, left, right) => match (operator, self.evaluate(left, place)?) {
                (Operator::And, known @ 0) | (Operator::Or, known @ 1) => Ok(known),
                (_, left) => apply(*operator, left, self.evaluate(right, place)?),
            },
        }
    }

    pub fn holds(&self, test: &Expr, place: &[usize]) -> Result<bool, Undefined> {
        Ok(self.evaluate(test, place)? != 0)
    }

    fn total(&self, fold: &Fold, within: &[usize]) -> Result<i128, Undefined> {
        if let Some((place, total)) = &self.totals.borrow()[fold.id]
            && place[..] == *within
        {
            return Ok(*total);
        }
        let (operator, start) = match fold.total {
            Total::Sum => (Operator::Add, Some(0)),
            Total::Min => (Operator::Min, None),
            Total::Max => (Operator::Max, None),
        };
        let mut total = Ok(start);
        self.visit(
            fold.field,
            within,
            self.spec.fields[fold.field].axes.len(),
            |place, _| {
                total = total.and_then(|so_far| {
                    let next = self.evaluate(&fold.body, place)?;
                    so_far
                        .map_or(Ok(next), |it| apply(operator, it, next))
                        .map(Some)
                });
            },
        );
        let total = total?.ok_or("takes the least or the greatest of nothing")?;
        self.totals.borrow_mut()[fold.id] = Some((within.iter().copied().collect(), total));
        Ok(total)
    }

    pub fn is_present(&self, field: usize, place: &[usize]) -> Result<bool, Undefined> {
        (self.spec.fields[field].only_if.as_ref()).map_or(Ok(true), |it| self.holds(it, place))
    }

    pub fn domain(&self, field: usize, place: &[usize]) -> Result<Domain<'a>, Undefined> {
        match &self.spec.fields[field].values {
            Values::Set { values, simplest } => Ok(Domain::Set {
                values,
                simplest: *simplest,
            }),
            Values::Range(low, high) => self
                .range(low, high, place)
                .map(|(low, high)| Domain::Range(low, high)),
        }
    }

    /// The least and the greatest length that the axis may have.
    pub fn lengths(&self, axis: usize, place: &[usize]) -> Result<(usize, usize), Undefined> {
        let axis = &self.spec.axes[axis];
        match self.range(
            &axis.least,
            axis.most.as_ref().unwrap_or(&axis.least),
            place,
        )? {
            (_, ..0) => Err("gives a negative count"),
            (least, most) => Ok((least.max(0) as usize, most as usize)),
        }
    }

    /// The first and the last of a graph's.
    pub fn vertices(&self, axis: usize, place: &[usize]) -> Result<(i64, i64), Undefined> {
        let (first, last) = self.spec.vertex_bounds(axis).ok_or("is no graph")?;
        self.range(first, last, place)
    }

    pub fn edges(&self, axis: usize, place: &[usize]) -> Vec<(i64, i64)> {
        let ends = |side: usize| {
            self.node(self.spec.axes[axis].fields.start + side, place)
                .items()
                .iter()
                .flat_map(Node::value)
        };
        ends(0).zip(ends(1)).collect()
    }

    fn range(&self, low: &Expr, high: &Expr, place: &[usize]) -> Result<(i64, i64), Undefined> {
        let low = self.evaluate(low, place)?.max(i64::MIN.into());
        let high = self.evaluate(high, place)?.min(i64::MAX.into());
        (low <= high)
            .then_some((low as i64, high as i64))
            .ok_or("allows no value here")
    }
}

pub fn apply(operator: Operator, left: i128, right: i128) -> Result<i128, Undefined> {
    let value = match operator {
        Operator::Divide | Operator::Remainder if right == 0 => return Err("divides by zero"),
        Operator::Power if right < 0 => return Err("has a negative exponent"),
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div_euclid(right),
        Operator::Remainder => left.checked_rem_euclid(right),
        Operator::Power => u32::try_from(right)
            .ok()
            .and_then(|it| left.checked_pow(it)),
        Operator::Distance => left.checked_sub(right).and_then(i128::checked_abs),
        Operator::Min | Operator::And => Some(left.min(right)),
        Operator::Max | Operator::Or => Some(left.max(right)),
        Operator::Equal => Some((left == right).into()),
        Operator::Unequal => Some((left != right).into()),
        Operator::Less => Some((left < right).into()),
        Operator::AtMost => Some((left <= right).into()),
        Operator::Greater => Some((left > right).into()),
        Operator::AtLeast => Some((left >= right).into()),
    };
    value.ok_or(TOO_LARGE)
}

/// What a field's `distinct` rules have met in the list at hand.
#[derive(Default)]
pub struct Seen([(IndexPath, HashSet<Vec<Node>>); 2]);

impl Seen {
    /// Notes `node`, and gives the position of the field's rule that it breaks, if any.
    pub fn repeats(
        &mut self,
        sheet: &InputValues,
        field: usize,
        place: &[usize],
        node: &Node,
    ) -> Option<usize> {
        let rules = sheet.spec.fields[field].distinct.iter();
        rules.zip(&mut self.0).position(|(rule, (list, met))| {
            if rule.depth != place.len() || *node == Node::Absent && rule.with.is_empty() {
                return false;
            }
            let parent = &place[..rule.depth - 1];
            if list[..] != *parent {
                (*list, *met) = (parent.iter().copied().collect(), HashSet::new());
            }
            let others = rule.with.clone().map(|it| sheet.node(it, place));
            !met.insert(others.chain([node]).cloned().collect())
        })
    }
}
