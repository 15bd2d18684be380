//! Splits a run into shards. The split depends on nothing about the machine, so every machine
//! arrives at the same one by itself.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;

use anyhow::Result;
use rayon::prelude::*;

use super::digests::{digest, problem_digest, submission_digest};
use crate::judge::{Abort, GradeItem};
use crate::model::{AttemptPolicy, Problem, Shard, ShardPosition, Skipped, Submission};

const MAX_SHARDS: u32 = 10_000;

/// Selects one shard of a run. It is written as `2/4`.
#[derive(Clone, Copy)]
pub struct ShardSelector {
    /// The shard's number, counted from 1.
    index: u32,
    count: u32,
}

impl FromStr for ShardSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
            && count <= MAX_SHARDS
            && (1..=count).contains(&index)
        {
            return Ok(Self { index, count });
        }
        Err(format!(
            "expected I/N, such as 1/4, with I from 1 to N, and N at most {MAX_SHARDS}"
        ))
    }
}

impl ShardSelector {
    /// The positions of this shard's submissions among all those of the run.
    ///
    /// Submissions are sorted by problem and language, and then assigned round-robin. So shards
    /// differ by at most one in size, and in their share of each slow problem or language.
    pub fn positions<'a>(
        self,
        submissions: impl Iterator<Item = &'a Submission>,
    ) -> Vec<ShardPosition> {
        let submissions: Vec<_> = submissions.collect();
        let mut by_time = Vec::from_iter(0..submissions.len());
        by_time.sort_by_key(|&listed| &submissions[listed].handed_in);
        let mut positions: Vec<_> = by_time
            .into_iter()
            .enumerate()
            .map(|(handed_in, listed)| ShardPosition { listed, handed_in })
            .collect();
        positions.sort_by_key(|position| {
            let submission = submissions[position.listed];
            (
                &submission.problem,
                &submission.source.language,
                position.listed,
            )
        });
        let mut own: Vec<_> = positions
            .into_iter()
            .skip(self.index as usize - 1)
            .step_by(self.count as usize)
            .collect();
        own.sort_by_key(|position| position.listed);
        own
    }

    /// Removes the submissions that are not at `positions`. The first shard keeps all skipped files.
    pub fn retain_own<T>(
        self,
        positions: &[ShardPosition],
        submissions: &mut Vec<T>,
        skipped: &mut Vec<Skipped>,
    ) {
        let own: HashSet<_> = positions.iter().map(|position| position.listed).collect();
        let mut indices = 0..;
        submissions.retain(|_| indices.next().is_some_and(|index| own.contains(&index)));
        if self.index != 1 {
            skipped.clear();
        }
    }

    /// Describes this shard for its report. The arguments cover the whole run, and all of the run's
    /// files are read.
    pub fn describe(
        self,
        items: &[GradeItem],
        skipped: &[Skipped],
        problems: &BTreeMap<String, Result<Problem, Abort>>,
        settings: BTreeMap<String, String>,
        attempt: AttemptPolicy,
    ) -> Result<Shard> {
        let submissions: Vec<_> = items
            .par_iter()
            .map(submission_digest)
            .collect::<Result<_>>()?;
        let skipped: Vec<_> = skipped.iter().map(|file| &file.path).collect();
        let problems = problems.par_iter().map(|(id, loaded)| match loaded {
            Ok(problem) => Ok((id.clone(), problem_digest(problem)?)),
            Err(_) => Ok((id.clone(), "broken".into())),
        });
        Ok(Shard {
            index: self.index,
            count: self.count,
            total: items.len(),
            submissions: digest(&(submissions, skipped))?,
            problems: problems.collect::<Result<_>>()?,
            settings,
            attempt,
            places: self.positions(items.iter().map(|item| &item.submission)),
        })
    }
}
