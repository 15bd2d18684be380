//! The edits of a call: first fewer items and characters, and then simpler values.

use std::collections::BTreeSet;
use std::ops::Range;

use super::CallShape;
use super::rules::size;
use super::tree::{Expression, Node};
use crate::spec::{MAX_PLACES, number_text, parse_number};
use crate::stress::infer::column::decimal_places;
use crate::stress::shrink::Shrinkable;
use crate::stress::shrink::steps::{chunks, halvings};

/// The most chunks of one size that are cut from a list.
const MAX_CHUNKS: usize = 32;
/// Only the first nodes of a call are edited. Cuts bring the others into reach.
const MAX_EDITED_NODES: usize = 200;

#[derive(Clone)]
pub struct InferredCall<'a> {
    shape: &'a CallShape,
    call: Expression,
    text: String,
}

#[derive(Clone, Copy)]
pub enum Pass {
    Cut,
    Simplify,
}

/// An index is a position in [`Expression::nodes`].
pub enum Edit {
    Cut {
        index: usize,
        items: Range<usize>,
    },
    /// Cuts every list and string of this length, which keeps a matrix rectangular.
    CutAll {
        length: usize,
        items: Range<usize>,
    },
    Replace {
        index: usize,
        new: String,
    },
    /// Replaces a literal wherever it stands, for failures that depend on equal values.
    ReplaceAll {
        old: String,
        new: String,
    },
}

impl<'a> InferredCall<'a> {
    pub fn new(shape: &'a CallShape, text: String) -> Option<Self> {
        let call = Expression::parse(&text).filter(|call| shape.shape.accepts(call))?;
        Some(Self { shape, call, text })
    }
}

impl Shrinkable for InferredCall<'_> {
    type Edit = Edit;
    type Pass = Pass;
    const PASSES: &'static [Pass] = &[Pass::Cut, Pass::Simplify];

    fn text(&self) -> &str {
        &self.text
    }

    fn edits(&self, pass: Pass) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut lengths = BTreeSet::new();
        for (index, node) in self.call.nodes().enumerate().take(MAX_EDITED_NODES) {
            match (pass, node, node.length()) {
                (Pass::Cut, _, Some(length)) => {
                    let cuts = chunks(length, length, MAX_CHUNKS);
                    edits.extend(cuts.iter().cloned().map(|items| Edit::Cut { index, items }));
                    if lengths.insert(length) {
                        edits.extend(cuts.into_iter().map(|items| Edit::CutAll { length, items }));
                    }
                }
                (Pass::Simplify, Node::Number(old) | Node::Text(old), _) => {
                    for new in simpler_literals(old) {
                        edits.push(Edit::ReplaceAll {
                            old: old.clone(),
                            new: new.clone(),
                        });
                        edits.push(Edit::Replace { index, new });
                    }
                }
                _ => {}
            }
        }
        edits
    }

    fn edited(&self, edit: &Edit) -> Option<Self> {
        let mut call = self.call.clone();
        let mut index = 0;
        call.change_nodes(&mut |node| {
            edit.apply(node, index);
            index += 1;
        });
        (complexity(&call) < complexity(&self.call)).then_some(())?;
        let text = self.shape.text_if_allowed(&call, &self.text)?;
        Some(Self {
            shape: self.shape,
            call,
            text,
        })
    }
}

impl Edit {
    fn apply(&self, node: &mut Node, node_index: usize) {
        match (self, node) {
            (Self::Cut { index, items }, node) if *index == node_index => cut(node, items),
            (Self::CutAll { length, items }, node) if node.length() == Some(*length) => {
                cut(node, items)
            }
            (Self::Replace { index, new }, Node::Number(literal) | Node::Text(literal))
                if *index == node_index =>
            {
                literal.clone_from(new)
            }
            (Self::ReplaceAll { old, new }, Node::Number(literal) | Node::Text(literal))
                if literal == old =>
            {
                literal.clone_from(new)
            }
            _ => {}
        }
    }
}

fn cut(node: &mut Node, items: &Range<usize>) {
    match node {
        Node::Group(group) => _ = group.items.drain(items.clone()),
        Node::Text(text) => {
            let kept = text
                .chars()
                .enumerate()
                .filter(|(index, _)| !items.contains(index));
            *text = kept.map(|(_, character)| character).collect();
        }
        _ => {}
    }
}

/// Numbers nearer to 0, or strings with more of their least letter. The caller drops the literals
/// that the shape does not accept.
fn simpler_literals(literal: &str) -> Vec<String> {
    let places = decimal_places(literal).min(MAX_PLACES as usize) as u32;
    if let Some(value) = parse_number(literal, places).map(i128::from) {
        let lowered = halvings(value.abs()).map(|step| (value - value.signum() * step) as i64);
        return lowered.map(|value| number_text(value, places)).collect();
    }
    let characters = BTreeSet::from_iter(literal.chars());
    let least_letter = characters.iter().copied().find(char::is_ascii_lowercase);
    let mut simpler = Vec::new();
    for &old in characters.iter().take(MAX_CHUNKS) {
        let replacements = ['a'].into_iter().chain(least_letter);
        simpler.extend(replacements.map(|new| literal.replace(old, &new.to_string())));
    }
    simpler
}

/// What every edit must lower: the number of nodes and characters, and then their distance from
/// 0 or from `a`.
fn complexity(call: &Expression) -> (usize, u128) {
    let (mut count, mut distance) = (0, 0_u128);
    for node in call.nodes() {
        count += 1;
        let node_distance = match node {
            Node::Text(text) => {
                count += text.chars().count();
                let number = size(&Node::Number(text.clone())).map(i128::unsigned_abs);
                number.unwrap_or_else(|| {
                    text.chars()
                        .map(|character| u128::from(character).abs_diff('a'.into()))
                        .sum()
                })
            }
            Node::Number(_) => size(node).unwrap_or(0).unsigned_abs(),
            _ => 0,
        };
        distance = distance.saturating_add(node_distance);
    }
    (count, distance)
}
