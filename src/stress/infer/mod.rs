//! Learns the shape of a problem's inputs from its cases, so that a problem with no `input.spec`
//! and no generator can still be searched (see docs/learners/inferred-inputs.md).
//!
//! `text/` learns standard input, as an `input.spec`. `call/` learns the arguments of function
//! calls. Both stay inside what the cases show.

mod call;
mod text;

mod column;
mod hidden_cases;

#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use self::call::CallShape;
use self::text::TextShape;
use super::shrink::{ShrinkOutcome, Shrinker};
use crate::cache::Key;
use crate::files;
use crate::judge::{Abort, Oracle};
use crate::model::{Case, Visibility};

// A search and a draft learn from the smallest cases, up to this many bytes in all.
const MAX_SEARCH_BYTES: usize = 8 << 20;
const MAX_DRAFT_BYTES: usize = 64 << 20;

/// The input of one case, or the expression of its call.
struct Example {
    text: String,
    is_hidden: bool,
}

/// Makes and shrinks inputs that are like those of a problem's cases.
pub struct InferredInputs {
    /// The error says why the cases show no shape. It quotes none of them.
    shape: Result<Shape, String>,
    case_inputs: HashSet<Key>,
}

enum Shape {
    Text(Box<TextShape>),
    Calls(Box<CallShape>),
}

impl InferredInputs {
    /// No input will give away a case that `visibility` hides.
    pub fn new(oracle: &Oracle, visibility: Visibility) -> Result<Self, Abort> {
        // A case that must end in an error shows what is not a legal input.
        let is_wanted = Case::expects_only_an_answer;
        let (examples, _) = read_examples(oracle, is_wanted, visibility, MAX_SEARCH_BYTES)?;
        let shape = if oracle.calls_functions() {
            CallShape::learn(&examples).map(|shape| Shape::Calls(Box::new(shape)))
        } else {
            TextShape::learn(&examples).map(|shape| Shape::Text(Box::new(shape)))
        };
        let keys = examples.iter().map(|case| Key::of(&case.text.as_bytes()));
        Ok(Self {
            shape,
            case_inputs: keys.collect(),
        })
    }

    /// The input at `index` in the sequence that `seed` selects. The error says why there is none.
    pub fn generate(&self, seed: u32, index: u32) -> Result<String, String> {
        let input = match self.shape.as_ref()? {
            Shape::Text(shape) => shape.generate(seed, index),
            Shape::Calls(shape) => shape.generate(seed, index),
        };
        // The generator's own message would quote a rule, whose bounds come from hidden cases.
        input.ok_or_else(|| {
            "the cases are too few or too alike to generate a new input like them".into()
        })
    }

    pub fn is_case(&self, input: &[u8]) -> bool {
        self.case_inputs.contains(&Key::of(&input))
    }

    /// Shrinks `failure`, whose input is `text`, without leaving the shape.
    pub fn shrink<Failure: Send + Sync>(
        &self,
        shrinker: &Shrinker<Failure>,
        text: String,
        failure: &mut Failure,
    ) -> Result<ShrinkOutcome, Abort> {
        let outcome = match &self.shape {
            Ok(Shape::Text(shape)) => shape
                .shrinkable(text)
                .map(|input| shrinker.shrink(input, failure)),
            Ok(Shape::Calls(shape)) => shape
                .shrinkable(text)
                .map(|call| shrinker.shrink(call, failure)),
            Err(_) => None,
        };
        outcome.unwrap_or(Ok(ShrinkOutcome::Skipped))
    }
}

/// An `input.spec` that was inferred from a problem's cases, and accepts them.
pub struct DraftSpec {
    pub text: String,
    pub case_count: usize,
    /// How many more cases were too large to learn from, or were not UTF-8.
    pub left_out: usize,
}

impl DraftSpec {
    /// How the comment above a draft begins.
    pub const HEADER_START: &str = "# Inferred from ";

    /// Whether the spec at `path` still has a draft's comment, and has exactly the rules that a new
    /// draft would have. Nobody has then checked it against the statement, or taken the hidden
    /// values out of it.
    pub fn is_unedited(path: &Path, oracle: &Oracle) -> Result<bool, Abort> {
        let written = files::text::read_settings(path).unwrap_or_default();
        if !written.starts_with(Self::HEADER_START) {
            return Ok(false);
        }
        let draft = Self::new(oracle)?;
        Ok(draft.is_ok_and(|draft| rule_lines(&written).eq(rule_lines(&draft.text))))
    }

    /// The inner error says why the cases show no shape.
    pub fn new(oracle: &Oracle) -> Result<Result<Self, String>, Abort> {
        let (examples, left_out) =
            read_examples(oracle, |_| true, Visibility::All, MAX_DRAFT_BYTES)?;
        let cases: Vec<_> = examples.iter().map(|example| &*example.text).collect();
        Ok(text::spec_text(&cases).map(|text| Self {
            text,
            case_count: cases.len(),
            left_out,
        }))
    }
}

/// The lines of a spec that are neither blank nor comments.
fn rule_lines(spec: &str) -> impl Iterator<Item = &str> {
    let lines = spec.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Reads the smallest of the wanted cases that are UTF-8, up to `max_bytes` in all. Returns them
/// smallest first, with the number of wanted cases that were left out.
fn read_examples(
    oracle: &Oracle,
    is_wanted: impl Fn(&Case) -> bool,
    visibility: Visibility,
    max_bytes: usize,
) -> Result<(Vec<Example>, usize), Abort> {
    let mut examples = Vec::<Example>::new();
    let (mut bytes, mut count) = (0, 0);
    for stored in oracle.stored_inputs(is_wanted) {
        let stored = stored?;
        count += 1;
        let Ok(text) = String::from_utf8(stored.bytes) else {
            continue;
        };
        bytes += text.len();
        let position = examples.partition_point(|other| other.text.len() <= text.len());
        let is_hidden = !visibility.shows(stored.case);
        examples.insert(position, Example { text, is_hidden });
        while let Some(largest) = examples.pop_if(|_| bytes > max_bytes) {
            bytes -= largest.text.len();
        }
    }
    let left_out = count - examples.len();
    Ok((examples, left_out))
}
