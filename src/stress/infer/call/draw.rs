//! Draws a random call of a shape. The result may still break a rule, and is checked afterwards.

use std::collections::HashSet;

use fastrand::Rng;

use super::rules::ListRule;
use super::shape::{Items, Part, Shape};
use super::tree::{Expression, Group, Node};
use crate::stress::infer::column::{Column, draw_length};

/// How often an item or a record is drawn again to meet a rule.
const MAX_TRIES: usize = 40;
/// The limit on the nodes drawn for one call, in all its attempts.
const MAX_DRAWS: usize = 200_000;
/// After this many duplicates, a small call's values are drawn from their whole range.
const TRIES_WHILE_SMALL: usize = 5;

pub struct Drawer {
    rng: Rng,
    /// Whether lists are short and numbers near 0.
    is_small: bool,
    draws_left: usize,
    /// The literals drawn so far. Using one again makes ties, and values that a list holds.
    literals: Vec<String>,
}

impl Drawer {
    pub fn new(rng: Rng, is_small: bool) -> Self {
        Self {
            rng,
            is_small,
            draws_left: MAX_DRAWS,
            literals: Vec::new(),
        }
    }

    pub fn call(&mut self, shape: &Shape) -> Option<Expression> {
        self.literals.clear();
        self.expression(shape, None)
    }

    /// `length` is the one that a list must have, as a row of a matrix does.
    fn expression(&mut self, shape: &Shape, length: Option<usize>) -> Option<Expression> {
        let parts = self.rng.choice(shape.forms.values())?;
        let nodes = parts.iter().map(|part| self.node(part, length));
        nodes.collect::<Option<_>>().map(Expression)
    }

    fn node(&mut self, part: &Part, length: Option<usize>) -> Option<Node> {
        self.draws_left = self.draws_left.checked_sub(1)?;
        Some(match part {
            Part::Number(column) => Node::Number(self.literal(column)),
            Part::Text(Column::Strings { alphabet, .. }) if length.is_some() => Node::Text(
                (0..length?)
                    .filter_map(|_| self.rng.choice(alphabet))
                    .collect(),
            ),
            Part::Text(column) => Node::Text(self.literal(column)),
            Part::Code(code) => Node::Code(code.clone()),
            Part::Group {
                opens,
                is_collection,
                items,
            } => Node::Group(Group {
                open: *self.rng.choice(opens)?,
                is_collection: *is_collection,
                items: self.items(items, length)?,
            }),
        })
    }

    fn literal(&mut self, column: &Column) -> String {
        if self.rng.u8(..4) == 0
            && let Some(earlier) = self.rng.choice(&self.literals)
            && column.accepts(earlier)
        {
            return earlier.clone();
        }
        let literal = column.draw(self.is_small, &mut self.rng);
        self.literals.push(literal.clone());
        literal
    }

    fn items(&mut self, items: &Items, length: Option<usize>) -> Option<Vec<Expression>> {
        match items {
            Items::Record { fields, rules } => (0..MAX_TRIES).find_map(|_| {
                let items: Vec<_> = fields
                    .iter()
                    .map(|field| self.expression(field, None))
                    .collect::<Option<_>>()?;
                rules.iter().all(|rule| rule.holds(&items)).then_some(items)
            }),
            Items::List {
                item,
                lengths,
                rules,
            } => {
                let length =
                    length.unwrap_or_else(|| draw_length(lengths, self.is_small, &mut self.rng));
                self.list(item, length, rules)
            }
        }
    }

    fn list(
        &mut self,
        shape: &Shape,
        length: usize,
        rules: &[ListRule],
    ) -> Option<Vec<Expression>> {
        let mut items = Vec::new();
        let mut taken = HashSet::new();
        let mut item_length = rules.contains(&ListRule::Square).then_some(length);
        let was_small = self.is_small;
        for _ in 0..length {
            let item = (0..MAX_TRIES).find_map(|tries| {
                self.is_small = was_small && tries < TRIES_WHILE_SMALL;
                let item = self.expression(shape, item_length)?;
                let identity =
                    |(index, rule): (usize, &ListRule)| Some((index, rule.identity(&item)?));
                let identities: HashSet<_> =
                    rules.iter().enumerate().filter_map(identity).collect();
                taken
                    .is_disjoint(&identities)
                    .then(|| taken.extend(identities))?;
                Some(item)
            });
            self.is_small = was_small;
            // A list that has run out of distinct values stays shorter.
            let Some(item) = item else { break };
            if rules.contains(&ListRule::Rectangular) {
                item_length = item.0.last().and_then(Node::length);
            }
            items.push(item);
        }
        rules.iter().rev().for_each(|rule| rule.sort(&mut items));
        Some(items)
    }
}
