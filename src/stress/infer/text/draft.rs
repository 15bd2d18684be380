//! The text of a spec, with guesses in it, such as `sorted`. The spec's own validator decides which
//! guesses hold, so a guess means exactly what it will mean to the generator.

use std::path::Path;

use crate::spec::Spec;

/// Guesses beyond this many are not tried.
const MAX_GUESSES: usize = 60;
/// The limit on how often the guesses are settled anew, after a large case has refuted one.
const MAX_ROUNDS: usize = 4;

/// An index into a draft's guesses.
#[derive(Clone, Copy)]
pub struct Guess(usize);

#[derive(Default)]
pub struct Draft {
    pieces: Vec<Piece>,
    /// The number of options of each guess.
    option_counts: Vec<usize>,
}

struct Piece {
    /// The text unless one of the options holds.
    plain: String,
    /// The text for each option of a guess, strongest first.
    options: Option<(Guess, Vec<String>)>,
}

impl Draft {
    pub fn push(&mut self, text: impl Into<String>) {
        self.pieces.push(Piece {
            plain: text.into(),
            options: None,
        });
    }

    /// Adds the first of `options` that holds in every case, or else nothing.
    pub fn guess(&mut self, options: Vec<String>) -> Guess {
        let guess = Guess(self.option_counts.len());
        self.option_counts.push(options.len());
        self.push_depending_on(guess, options, String::new());
        guess
    }

    /// Adds a text that goes with an earlier guess, and so has as many options.
    pub fn push_depending_on(&mut self, guess: Guess, options: Vec<String>, plain: String) {
        self.pieces.push(Piece {
            plain,
            options: Some((guess, options)),
        });
    }

    /// The strongest spec that accepts all of `cases`, with its text. Guesses are tried on the first
    /// `small_count` cases, so that the large ones are usually read only once.
    pub fn settle(&self, cases: &[&str], small_count: usize) -> Option<(Spec, String)> {
        let (small, large) = cases.split_at(small_count);
        let mut tried_on = small.to_vec();
        for _ in 0..MAX_ROUNDS {
            let choices = self.strongest_choices(&tried_on);
            let spec = self.spec_accepting(&choices, small)?;
            match large.iter().find(|case| spec.read(case).is_err()) {
                None => return Some((spec, self.text(&choices))),
                Some(case) => tried_on.push(case),
            }
        }
        Some((self.spec_accepting(&[], cases)?, self.text(&[])))
    }

    pub fn guesses_that_hold(&self, cases: &[&str]) -> usize {
        self.strongest_choices(cases).iter().flatten().count()
    }

    fn strongest_choices(&self, cases: &[&str]) -> Vec<Option<usize>> {
        let mut choices = Vec::new();
        for &count in self.option_counts.iter().take(MAX_GUESSES) {
            let holds = |&option: &usize| {
                let choices = [&choices[..], &[Some(option)]].concat();
                self.spec_accepting(&choices, cases).is_some()
            };
            choices.push((0..count).find(holds));
        }
        choices
    }

    fn spec_accepting(&self, choices: &[Option<usize>], cases: &[&str]) -> Option<Spec> {
        let spec = Spec::parse(Path::new("input.spec"), &self.text(choices)).ok()?;
        cases
            .iter()
            .all(|case| spec.read(case).is_ok())
            .then_some(spec)
    }

    /// `choices` gives the option of each of the first guesses.
    fn text(&self, choices: &[Option<usize>]) -> String {
        let pieces = self.pieces.iter().map(|piece| {
            let chosen = piece
                .options
                .as_ref()
                .and_then(|(guess, options)| options.get((*choices.get(guess.0)?)?));
            chosen.unwrap_or(&piece.plain).as_str()
        });
        pieces.collect()
    }
}
