//! Shrinks an input by the edits of its inferred spec, and keeps to the rest of its shape.

use std::ops::Range;

use fastrand::Rng;

use super::TextShape;
use crate::stress::shrink::Shrinkable;
use crate::stress::shrink::with_spec::{self, Pass, SpecInput};

/// Phrases are cut only from an input of up to this size.
const MAX_BYTES_FOR_PHRASES: usize = 400;
/// The most words and signs in a phrase.
const MAX_PHRASE_PIECES: usize = 6;

#[derive(Clone)]
pub struct InferredInput<'a> {
    shape: &'a TextShape,
    values: SpecInput<'a>,
    /// The input as a program gets it.
    text: String,
    ends_last_line: bool,
}

pub enum Edit {
    BySpec(with_spec::Edit),
    /// Removes these bytes. A grammar may allow a cut only at a phrase, such as ` + 3` in `1 + 3`.
    CutPhrase(Range<usize>),
}

impl<'a> InferredInput<'a> {
    pub fn new(shape: &'a TextShape, text: String) -> Option<Self> {
        Some(Self {
            shape,
            values: SpecInput::new(&shape.spec, text.clone())?,
            ends_last_line: text.ends_with('\n'),
            text,
        })
    }

    /// Returns `None` unless the changed `values` keep to the shape, and give no hidden case away.
    fn with_values(&self, values: SpecInput<'a>) -> Option<Self> {
        let (shape, text) = (self.shape, values.text());
        let fits = shape.is_grammatical(text)
            && !shape.hidden_cases.are_revealed_by(text, self.values.text());
        fits.then(|| shape.style.apply(text, self.ends_last_line))
            .map(|text| Self {
                text,
                values,
                ..*self
            })
    }
}

impl Shrinkable for InferredInput<'_> {
    type Edit = Edit;
    type Pass = Pass;
    const PASSES: &'static [Pass] = SpecInput::PASSES;

    fn text(&self) -> &str {
        &self.text
    }

    fn edits(&self, pass: Pass) -> Vec<Edit> {
        let mut edits = Vec::from_iter(self.values.edits(pass).into_iter().map(Edit::BySpec));
        let text = self.values.text();
        if matches!(pass, Pass::RemoveItems)
            && !self.shape.grammars.is_empty()
            && text.len() <= MAX_BYTES_FOR_PHRASES
        {
            edits.extend(phrases(text).into_iter().map(Edit::CutPhrase));
        }
        edits
    }

    fn edited(&self, edit: &Edit) -> Option<Self> {
        let (shape, old_text) = (self.shape, self.values.text());
        let values = match edit {
            Edit::BySpec(edit) => self.values.edited(edit)?,
            Edit::CutPhrase(phrase) => {
                let rest = [&old_text[..phrase.start], &old_text[phrase.end..]].concat();
                let text = shape.spec.read(&rest).ok()?.text();
                let word_bytes = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
                (word_bytes(&text) < word_bytes(old_text)).then_some(())?;
                SpecInput::new(&shape.spec, text)?
            }
        };
        self.with_values(values)
    }

    fn rescales(edit: &Edit) -> bool {
        matches!(edit, Edit::BySpec(edit) if SpecInput::rescales(edit))
    }

    fn filled_values(&self) -> usize {
        self.values.filled_values()
    }

    fn neighbour(&self, rng: &mut Rng) -> Option<Self> {
        self.with_values(self.values.neighbour(rng)?)
    }
}

/// The ranges of `text` that split no word or number, longest first.
fn phrases(text: &str) -> Vec<Range<usize>> {
    let is_inside_word = |offset: usize| {
        text[..offset].ends_with(char::is_alphanumeric)
            && text[offset..].starts_with(char::is_alphanumeric)
    };
    let offsets = text
        .char_indices()
        .map(|(offset, _)| offset)
        .chain([text.len()]);
    let edges: Vec<_> = offsets.filter(|&offset| !is_inside_word(offset)).collect();
    (1..=MAX_PHRASE_PIECES)
        .rev()
        .flat_map(|pieces| {
            edges
                .windows(pieces + 1)
                .map(move |window| window[0]..window[pieces])
        })
        .collect()
}
