//! Picks the layout that explains the cases best, and makes its spec.
//!
//! Layouts are compared on the smallest cases only. If the winner does not match a larger case,
//! that case joins them and they are compared again.

use std::cmp::Reverse;

use super::fit::{Fit, fit, fit_without_line_breaks};
use super::grammar::Grammar;
use super::layout::{self, Block};
use crate::spec::{FieldId, Spec};

// The cases on which layouts are compared: at least the minimum, and then as many as fit the limits.
const MIN_SMALL_CASES: usize = 2;
const MAX_SMALL_CASES: usize = 40;
const MAX_SMALL_BYTES: usize = 16 << 10;
// The limits on fitting each of the two lists of candidates.
const MAX_FITTED_LAYOUTS: usize = 40;
const MAX_FITTED_BYTES: usize = 2 << 20;
const MAX_TIED_LAYOUTS: usize = 4;
const MAX_ROUNDS: usize = 4;

pub struct Learned {
    pub spec: Spec,
    pub text: String,
    pub grammars: Vec<(FieldId, Grammar)>,
    /// The tokens of the cases that the spec and the grammars keep.
    pub kept_tokens: Vec<String>,
}

/// `cases` are sorted by size. The error says why they show no shape, and quotes none of them.
pub fn learn(cases: &[&str]) -> Result<Learned, String> {
    if cases.iter().all(|case| case.trim().is_empty()) {
        return Err("no case has a plain-text input to learn from".into());
    }
    let lines: Vec<_> = cases.iter().map(|case| layout::lines_of(case)).collect();
    let lines: Vec<_> = lines.iter().map(Vec::as_slice).collect();
    let small_count = small_count(cases);
    let finish = |fit: Fit| {
        let (spec, text) = fit.draft.settle(cases, small_count)?;
        let learn_grammar =
            |(field, strings): &(_, Vec<_>)| Some((*field, Grammar::learn(strings)?));
        let grammars: Vec<_> = fit.free_strings.iter().filter_map(learn_grammar).collect();
        let mut kept_tokens = fit.kept_tokens;
        kept_tokens.extend(
            grammars
                .iter()
                .flat_map(|(_, grammar)| grammar.kept_tokens()),
        );
        Some(Learned {
            spec,
            text,
            grammars,
            kept_tokens,
        })
    };

    let best = best_fit(&lines, small_count);
    if best.as_ref().is_none_or(|best| best.unexplained > 0) {
        let joined: Vec<_> = lines.iter().map(|lines| lines.join(" ")).collect();
        if let Some(learned) = fit_without_line_breaks(&joined, lines[0]).and_then(finish) {
            return Ok(learned);
        }
    }
    best.and_then(finish)
        .or_else(|| {
            finish(fit(
                &layout::sections(&layout::any_lines(), &lines).ok()?,
                cases.len(),
            )?)
        })
        .ok_or_else(|| {
            "the cases contain text that an input.spec cannot describe, such as control characters"
                .into()
        })
}

fn small_count(cases: &[&str]) -> usize {
    let mut bytes = 0;
    let fitting = cases.iter().take(MAX_SMALL_CASES).take_while(|case| {
        bytes += case.len();
        bytes <= MAX_SMALL_BYTES
    });
    fitting.count().max(MIN_SMALL_CASES).min(cases.len())
}

fn best_fit<'a>(cases: &[&[&'a str]], small_count: usize) -> Option<Fit<'a>> {
    let mut compared_on = cases[..small_count].to_vec();
    for _ in 0..MAX_ROUNDS {
        match layout::sections(&best_layout(&compared_on)?, cases) {
            Ok(sections) => return fit(&sections, cases.len()),
            Err(unmatched) => compared_on.push(cases[unmatched]),
        }
    }
    None
}

fn best_layout(cases: &[&[&str]]) -> Option<Vec<Block>> {
    let bytes: usize = cases
        .iter()
        .copied()
        .flatten()
        .map(|line| line.len() + 1)
        .sum();
    let fitted_count = (MAX_FITTED_BYTES / bytes.max(1)).clamp(2, MAX_FITTED_LAYOUTS);
    let with_fit = |layout: Vec<Block>| {
        Some((
            fit(&layout::sections(&layout, cases).ok()?, cases.len())?,
            layout,
        ))
    };
    let lists = layout::candidates(cases).into_iter();
    let layouts = lists.flat_map(|list| list.into_iter().take(fitted_count));
    let mut best = Vec::from_iter(layouts.filter_map(with_fit));
    let least_cost = best.iter().map(|(fit, _)| fit.cost()).min()?;
    best.retain(|(fit, _)| fit.cost() == least_cost);
    // A line of two vertices may stand before a graph's edges or after them. Only the guesses that
    // hold, such as `as tree`, tell such layouts apart.
    best.truncate(MAX_TIED_LAYOUTS);
    if best.len() > 1 {
        let texts: Vec<_> = cases.iter().map(|lines| lines.join("\n")).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        best.sort_by_cached_key(|(fit, _)| Reverse(fit.draft.guesses_that_hold(&texts)));
    }
    best.into_iter().next().map(|(_, layout)| layout)
}
