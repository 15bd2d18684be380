//! Learns the arguments of a problem's function calls, and makes calls like them.
//!
//! A call is parsed into a `tree`, whose `shape` is learned position by position. `rules` finds the
//! relations between the items of a list, or between the arguments of a call.

mod draw;
mod rules;
mod shape;
mod shrink;
mod tree;

use self::draw::Drawer;
use self::shape::Shape;
use self::shrink::InferredCall;
use self::tree::{Expression, Node};
use super::Example;
use super::hidden_cases::HiddenCases;
use crate::stress::generate::distribution::{OPENING_INPUTS, rng_for};

const MAX_ATTEMPTS: usize = 20;
/// The limit on the length of a `call` in cases.toml.
const MAX_CALL_BYTES: usize = 100 << 10;

/// What a problem's calls have in common.
pub struct CallShape {
    shape: Shape,
    hidden_cases: HiddenCases,
}

impl CallShape {
    pub(super) fn learn(examples: &[Example]) -> Result<Self, String> {
        let calls: Vec<_> = examples
            .iter()
            .filter_map(|example| Expression::parse(&example.text))
            .collect();
        if !calls.iter().any(|call| call.literals().next().is_some()) {
            return Err("none of the calls that return a value has a plain number or string that could be varied".into());
        }
        let shape = Shape::of_calls(&calls);
        let hidden_cases = HiddenCases::new(examples, &shape.kept_tokens(), literals_of);
        Ok(Self {
            shape,
            hidden_cases,
        })
    }

    pub fn generate(&self, seed: u32, index: u32) -> Option<String> {
        let mut drawer = Drawer::new(rng_for(seed, index), index < OPENING_INPUTS);
        (0..MAX_ATTEMPTS).find_map(|_| {
            let call = drawer.call(&self.shape)?;
            self.text_if_allowed(&call, "")
        })
    }

    pub fn shrinkable(&self, text: String) -> Option<InferredCall<'_>> {
        InferredCall::new(self, text)
    }

    /// The text of a call that has the shape, and that gives no hidden case away.
    fn text_if_allowed(&self, call: &Expression, earlier_text: &str) -> Option<String> {
        let text = self.shape.accepts(call).then(|| call.to_string())?;
        let is_allowed =
            text.len() <= MAX_CALL_BYTES && !self.hidden_cases.are_revealed_by(&text, earlier_text);
        is_allowed.then_some(text)
    }
}

/// The numbers and strings of a call. The rest is the same in many calls, so it cannot identify a
/// case.
fn literals_of(call: &str) -> String {
    let call = Expression::parse(call).unwrap_or_default();
    let literals = call.nodes().filter_map(|node| match node {
        Node::Number(literal) | Node::Text(literal) => Some(literal.as_str()),
        _ => None,
    });
    Vec::from_iter(literals).join(" ")
}
