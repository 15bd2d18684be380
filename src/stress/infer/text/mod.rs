//! Learns the shape of standard input, and makes inputs of that shape.
//!
//! `layout` lists the ways in which the cases' lines can be grouped into repeats, and `fit` turns
//! the best one into a `draft` of an `input.spec`. The usual generator and shrinker then work from
//! that spec. What a spec cannot say is kept beside it: the `grammar` of strings, and the `style`.

mod bounds;
mod declaration;
mod draft;
mod fields;
mod fit;
mod grammar;
mod graph;
mod layout;
mod learn;
mod shrink;
mod style;

use fastrand::Rng;

use self::grammar::Grammar;
use self::shrink::InferredInput;
use self::style::Style;
use super::Example;
use super::hidden_cases::HiddenCases;
use crate::spec::{FieldId, InputValues, Node, Spec};
use crate::stress::generate::distribution::{OPENING_INPUTS, rng_for};
use crate::stress::generate::generate;

const MAX_ATTEMPTS: u32 = 6;
/// An input may have as many words as the largest case, or this many.
const MIN_WORD_LIMIT: usize = 1_000;

/// What the inputs of a problem's cases have in common.
pub struct TextShape {
    spec: Spec,
    grammars: Vec<(FieldId, Grammar)>,
    style: Style,
    /// Sizes are bounded one by one, and this bounds their products and sums.
    max_words: usize,
    hidden_cases: HiddenCases,
}

/// The text of a spec that accepts all of `cases`, which are sorted by size.
pub fn spec_text(cases: &[&str]) -> Result<String, String> {
    learn::learn(cases).map(|learned| learned.text)
}

impl TextShape {
    pub(super) fn learn(examples: &[Example]) -> Result<Self, String> {
        let cases: Vec<_> = examples.iter().map(|example| &*example.text).collect();
        let learned = learn::learn(&cases)?;
        let word_counts = cases
            .iter()
            .map(|case| case.split_ascii_whitespace().count());
        Ok(Self {
            hidden_cases: HiddenCases::new(examples, &learned.kept_tokens, str::to_owned),
            grammars: learned.grammars,
            style: Style::of(&cases),
            max_words: word_counts.fold(MIN_WORD_LIMIT, usize::max),
            spec: learned.spec,
        })
    }

    pub fn generate(&self, seed: u32, index: u32) -> Option<String> {
        let mut rng = rng_for(!seed, index);
        let mut spec_seed = seed;
        for _ in 0..MAX_ATTEMPTS {
            let text = generate(&self.spec, spec_seed, index).ok()?;
            if let Some(text) =
                self.with_grammatical_strings(text, index < OPENING_INPUTS, &mut rng)
                && text.split_ascii_whitespace().count() <= self.max_words
                && !self.hidden_cases.are_revealed_by(&text, "")
            {
                return Some(self.style.apply(&text, self.style.draw_ending(&mut rng)));
            }
            spec_seed = rng.u32(..);
        }
        None
    }

    /// Returns `None` unless the spec accepts `text`.
    pub fn shrinkable(&self, text: String) -> Option<InferredInput<'_>> {
        InferredInput::new(self, text)
    }

    /// Draws each string that has a grammar anew, since the spec knows only its alphabet.
    fn with_grammatical_strings(
        &self,
        text: String,
        is_small: bool,
        rng: &mut Rng,
    ) -> Option<String> {
        if self.grammars.is_empty() {
            return Some(text);
        }
        let mut values = self.spec.read(&text).ok()?;
        for (field, grammar) in &self.grammars {
            for path in values.paths(*field, &[], self.spec.fields[*field].item_depth()) {
                let string = grammar.draw(is_small, rng)?;
                *values.node_mut(*field, &path) = Node::from_characters(&string);
            }
        }
        let text = values.text();
        self.spec.read(&text).is_ok().then_some(text)
    }

    /// Whether the strings of an input that the spec accepts follow their grammars.
    fn is_grammatical(&self, text: &str) -> bool {
        let follows = |values: InputValues| {
            let mut is_grammatical = true;
            for (field, grammar) in &self.grammars {
                let depth = self.spec.fields[*field].item_depth();
                values.visit(*field, &[], depth, |_, node| {
                    is_grammatical &= grammar.accepts(&node.characters());
                });
            }
            is_grammatical
        };
        self.grammars.is_empty() || self.spec.read(text).is_ok_and(follows)
    }
}
