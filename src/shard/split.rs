//! Splits a run into shares, in a way that depends on nothing about the machine.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;

use rayon::prelude::*;

use super::digests::{of_entry, of_problem};
use crate::files::display_name;
use crate::judge::Abort;
use crate::judge::batch::plan::GradeItem;
use crate::model::{
    AttemptPolicy, Problem, Shard, ShardPosition, Skipped, Submission, SubmissionReport,
};

pub use super::digests::digest;

const MAX_COUNT: u32 = 10_000;

#[derive(Clone, Copy)]
pub struct ShardSelector {
    index: u32,
    count: u32,
}

impl FromStr for ShardSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = (text.split_once('/')).and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count @ ..=MAX_COUNT)) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "expected I/N, such as 1/4, with I from 1 to N, and N at most {MAX_COUNT}"
            )),
        }
    }
}

impl ShardSelector {
    /// Submissions are dealt out like cards, one problem and language after another. So the shares
    /// differ by one at most, in their size and in how many they get of each slow kind.
    pub fn places<'a>(self, all: impl Iterator<Item = &'a Submission>) -> Vec<ShardPosition> {
        let all: Vec<_> = all.collect();
        let mut by_time = Vec::from_iter(0..all.len());
        by_time.sort_by_key(|&at| &all[at].handed_in);
        let mut deck: Vec<_> = (by_time.into_iter().enumerate())
            .map(|(handed_in, listed)| ShardPosition { listed, handed_in })
            .collect();
        deck.sort_by_key(|it| {
            let submission = all[it.listed];
            (&submission.problem, &submission.source.language, it.listed)
        });
        let dealt = deck.into_iter().skip(self.index as usize - 1);
        let mut own: Vec<_> = dealt.step_by(self.count as usize).collect();
        own.sort_by_key(|it| it.listed);
        own
    }

    /// Drops what is another share's. The first has all that was skipped.
    pub fn keep<T>(self, places: &[ShardPosition], all: &mut Vec<T>, skipped: &mut Vec<Skipped>) {
        let own: HashSet<_> = places.iter().map(|it| it.listed).collect();
        let mut listed = 0..;
        all.retain(|_| listed.next().is_some_and(|it| own.contains(&it)));
        skipped.retain(|_| self.index == 1);
    }

    /// Takes the whole run, and reads all of its files.
    pub fn describe(
        self,
        items: &[GradeItem],
        skipped: &[Skipped],
        problems: &BTreeMap<String, Result<Problem, Abort>>,
        settings: BTreeMap<String, String>,
        attempt: AttemptPolicy,
    ) -> Shard {
        let submissions: Vec<_> = items.par_iter().map(of_entry).collect();
        let skipped: Vec<_> = skipped.iter().map(|it| &it.path).collect();
        Shard {
            index: self.index,
            count: self.count,
            total: items.len(),
            submissions: digest(&(submissions, skipped)),
            problems: (problems.par_iter())
                .map(|(id, it)| (id.clone(), it.as_ref().map_or("broken".into(), of_problem)))
                .collect(),
            settings,
            attempt,
            places: self.places(items.iter().map(|it| &it.submission)),
        }
    }
}

/// Leaves the places of those among a share's `items` that were `graded` before an interrupt.
pub fn drop_unfinished(shard: &mut Shard, items: &[GradeItem], graded: &[SubmissionReport]) {
    let finished: HashSet<_> = graded.iter().map(|it| &it.path).collect();
    let mut paths = items
        .iter()
        .map(|it| display_name(&it.submission.source.path));
    (shard.places).retain(|_| paths.next().is_some_and(|it| finished.contains(&it)));
}
