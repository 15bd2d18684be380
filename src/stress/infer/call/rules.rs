//! The rules that all the cases follow, about the items of a list or the arguments of a call.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::tree::{Expression, Group, Node};
use crate::spec::MAX_PLACES;

/// Rules are looked for only in the first literals of an item, and the first arguments of a call.
const MAX_LITERALS: usize = 4;
const MAX_ARGUMENTS: usize = 8;
/// A rule about a list needs this many pairs of neighbours in the cases.
const MIN_NEIGHBOURS: usize = 3;

/// A number in a rule is the position of a literal within each item, such as 1 for the age in `("M", 23)`.
#[derive(Clone, Copy, PartialEq)]
pub enum ListRule {
    DistinctItems,
    Distinct(usize),
    Ascending(usize),
    Descending(usize),
    /// The items are lists or strings of one length.
    Rectangular,
    Square,
}

impl ListRule {
    pub fn all_that_hold(lists: &[&Group]) -> Vec<Self> {
        let neighbours: usize = lists
            .iter()
            .map(|list| list.items.len().saturating_sub(1))
            .sum();
        let mut rules = vec![Self::Rectangular, Self::Square];
        if neighbours >= MIN_NEIGHBOURS {
            rules.push(Self::DistinctItems);
            for position in 0..MAX_LITERALS {
                rules.extend([
                    Self::Distinct(position),
                    Self::Ascending(position),
                    Self::Descending(position),
                ]);
            }
        } else if lists.iter().all(|list| list.open == '{') {
            rules.push(Self::Distinct(0));
        }
        rules.retain(|rule| lists.iter().all(|list| rule.holds(&list.items)));
        rules
    }

    pub fn holds(self, items: &[Expression]) -> bool {
        let lengths = || {
            items
                .iter()
                .map(|item| item.0.last().and_then(Node::length))
        };
        let is_sorted = |position, wrong: Ordering| {
            let is_in_order = |pair: &[_]| {
                compare(&pair[0], &pair[1], position).is_some_and(|order| order != wrong)
            };
            items.windows(2).all(is_in_order)
        };
        match self {
            Self::DistinctItems | Self::Distinct(_) => {
                let mut seen = HashSet::new();
                items.iter().all(|item| {
                    self.identity(item)
                        .is_some_and(|identity| seen.insert(identity))
                })
            }
            Self::Ascending(position) => is_sorted(position, Ordering::Greater),
            Self::Descending(position) => is_sorted(position, Ordering::Less),
            Self::Rectangular => {
                lengths().all(|length| length.is_some() && Some(length) == lengths().next())
            }
            Self::Square => lengths().all(|length| length == Some(items.len())),
        }
    }

    /// The part of `item` that no other item may share, if this is such a rule.
    pub fn identity(self, item: &Expression) -> Option<String> {
        match (self, item) {
            (Self::DistinctItems, _) => Some(item.to_string()),
            (Self::Distinct(position), _) => match item.literals().nth(position)? {
                Node::Number(number) => Some(number.parse::<f64>().ok()?.to_string()),
                Node::Text(text) => Some(format!("\"{text}")),
                _ => None,
            },
            _ => None,
        }
    }

    /// Puts `items` in the order that the rule asks for, if it asks for one.
    pub fn sort(self, items: &mut [Expression]) {
        if let Self::Ascending(position) | Self::Descending(position) = self {
            items.sort_by(|left, right| sort_key(left, position).cmp(&sort_key(right, position)));
            if self == Self::Descending(position) {
                items.reverse();
            }
        }
    }
}

/// Numbers are in the order of their values, and strings in that of their characters.
fn sort_key(item: &Expression, position: usize) -> Option<(i128, &str)> {
    match item.literals().nth(position)? {
        Node::Text(text) => Some((0, text)),
        number => Some((size(number)?, "")),
    }
}

fn compare(left: &Expression, right: &Expression, position: usize) -> Option<Ordering> {
    Some(sort_key(left, position)?.cmp(&sort_key(right, position)?))
}

/// A number's value or a collection's length, scaled so that decimals are whole.
pub fn size(node: &Node) -> Option<i128> {
    const PLACES: usize = MAX_PLACES as usize;
    match node {
        Node::Number(number) => {
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            format!("{whole}{fraction:0<PLACES$}").parse().ok()
        }
        _ => Some(node.length()? as i128 * 10_i128.pow(MAX_PLACES)),
    }
}

/// A rule such as "the second argument is at most the length of the first".
pub struct SizeRule {
    positions: [usize; 2],
    /// How the two sizes compare in the cases.
    orders: HashSet<Ordering>,
}

impl SizeRule {
    pub fn all_that_hold(records: &[&Group]) -> Vec<Self> {
        let count = records
            .first()
            .map_or(0, |record| record.items.len())
            .min(MAX_ARGUMENTS);
        let pairs = (0..count).flat_map(|second| (0..second).map(move |first| [first, second]));
        let rule = |positions| {
            let orders: Vec<_> = records
                .iter()
                .filter_map(|record| compare_sizes(&record.items, positions))
                .collect();
            let is_free = orders.contains(&Ordering::Less) && orders.contains(&Ordering::Greater);
            (orders.len() > 1 && !is_free).then(|| Self {
                positions,
                orders: orders.into_iter().collect(),
            })
        };
        pairs.filter_map(rule).collect()
    }

    pub fn holds(&self, items: &[Expression]) -> bool {
        compare_sizes(items, self.positions).is_none_or(|order| self.orders.contains(&order))
    }
}

fn compare_sizes(items: &[Expression], positions: [usize; 2]) -> Option<Ordering> {
    let [first, second] = positions.map(|position| size(items.get(position)?.0.last()?));
    Some(first?.cmp(&second?))
}
