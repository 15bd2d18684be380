//! Merges the shards of a run into the report that an unsplit run would have given.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result, bail, ensure};

use crate::files::natural_order;
use crate::judge::attempts;
use crate::model::{Report, Shard};

/// The most missing shards that an error message lists.
const MAX_LISTED_MISSING: usize = 10;

/// A report that was read from a file.
pub struct SavedReport {
    pub file_name: String,
    pub report: Report,
}

struct SavedShard {
    file_name: String,
    shard: Shard,
    report: Report,
}

/// Merges every shard of one run, given in any order. A single whole report is returned as it is.
pub fn merge(saved: Vec<SavedReport>) -> Result<Report> {
    let is_single = saved.len() == 1;
    let mut shards = Vec::new();
    for SavedReport {
        file_name,
        mut report,
    } in saved
    {
        let Some(shard) = report.shard.take() else {
            ensure!(
                is_single,
                "{file_name} is a whole report, and only shards can be merged; give it alone, or leave it out"
            );
            return Ok(report);
        };
        if report.unfinished > 0 {
            let Shard { index, count, .. } = shard;
            report.errors.push(format!(
                "{file_name} is from a run that was stopped early; grade --shard {index}/{count} again"
            ));
        }
        shards.push(SavedShard {
            file_name,
            shard,
            report,
        });
    }
    shards.sort_by_key(|saved| saved.shard.index);
    let first = shards.first().context("there is no report to merge")?;
    for saved in &shards {
        require_undamaged(saved)?;
        require_same_run(first, saved)?;
    }
    require_no_repeats(&shards)?;
    require_none_missing(&shards, first.shard.count)?;
    join(shards)
}

/// Sorts a report's problems and messages and removes repeats, and numbers its wrong outputs, so
/// that the report does not depend on how its run was split.
pub fn put_in_order(report: &mut Report) {
    super::output_ids::number_outputs(report);
    let order =
        |left: &String, right: &String| natural_order(left, right).then_with(|| left.cmp(right));
    report
        .problems
        .sort_by(|left, right| order(&left.id, &right.id));
    report.problems.dedup_by(|left, right| left.id == right.id);
    for messages in [
        &mut report.warnings,
        &mut report.problem_faults,
        &mut report.errors,
    ] {
        messages.sort_by(order);
        messages.dedup();
    }
}

fn require_undamaged(saved: &SavedShard) -> Result<()> {
    let SavedShard {
        file_name,
        shard,
        report,
    } = saved;
    ensure!(
        (1..=shard.count).contains(&shard.index)
            && shard.places.len() == report.submissions.len()
            && report.unfinished <= shard.total,
        "{file_name} is damaged: its `shard` field does not match its submissions; grade that shard again"
    );
    Ok(())
}

fn require_same_run(first: &SavedShard, other: &SavedShard) -> Result<()> {
    match run_difference(&first.shard, &other.shard) {
        Some(difference) => bail!(
            "{} and {} are not from the same run: {difference}",
            first.file_name,
            other.file_name
        ),
        None => Ok(()),
    }
}

/// Says how the runs of two shards differ, with the remedy, or returns `None` if they do not.
fn run_difference(left: &Shard, right: &Shard) -> Option<String> {
    if left.count != right.count {
        return Some(format!(
            "one run has {} shards, and the other has {}; leave out the files from the earlier run",
            left.count, right.count
        ));
    }
    let attempt_flag = (left.attempt != right.attempt).then_some("--attempt");
    if let Some(setting) = first_differing_key(&left.settings, &right.settings).or(attempt_flag) {
        return Some(format!(
            "they differ in {setting}; grade every shard with the same grader, flags and configuration"
        ));
    }
    if left.submissions != right.submissions || left.total != right.total {
        let remedy = "grade every shard from the same files and expected.toml, and write the PATH in the same way";
        return Some(format!("they have different submissions; {remedy}"));
    }
    let id = first_differing_key(&left.problems, &right.problems)?;
    Some(format!(
        "they have different versions of the problem {id}; grade every shard with the same problems"
    ))
}

fn first_differing_key<'a>(
    left: &'a BTreeMap<String, String>,
    right: &'a BTreeMap<String, String>,
) -> Option<&'a str> {
    let mut keys = left.keys().chain(right.keys()).map(String::as_str);
    keys.find(|&key| left.get(key) != right.get(key))
}

/// `shards` must be sorted by their index.
fn require_no_repeats(shards: &[SavedShard]) -> Result<()> {
    for (left, right) in shards.iter().zip(&shards[1..]) {
        let Shard { index, count, .. } = left.shard;
        ensure!(
            index != right.shard.index,
            "shard {index}/{count} is repeated, in {} and {}; give it once",
            left.file_name,
            right.file_name
        );
    }
    Ok(())
}

fn require_none_missing(shards: &[SavedShard], count: u32) -> Result<()> {
    let given: HashSet<_> = shards.iter().map(|saved| saved.shard.index).collect();
    let listed: Vec<_> = (1..=count)
        .filter(|index| !given.contains(index))
        .take(MAX_LISTED_MISSING)
        .map(|index| format!("{index}/{count}"))
        .collect();
    let and_more = match count as usize - given.len() - listed.len() {
        0 => String::new(),
        unlisted => format!(" and {unlisted} more"),
    };
    match &listed[..] {
        [] => Ok(()),
        [one] => {
            bail!("shard {one} is missing; grade it with --shard {one}, and give its report too")
        }
        _ => bail!(
            "shards {}{and_more} are missing; grade each with --shard, and give their reports too",
            listed.join(", ")
        ),
    }
}

/// Joins shards that have passed all the checks.
fn join(shards: Vec<SavedShard>) -> Result<Report> {
    let mut shards = shards.into_iter();
    let first = shards.next().context("there is no report to merge")?;
    let Shard {
        total,
        attempt,
        places,
        ..
    } = first.shard;
    let mut merged = first.report;
    let mut submissions: Vec<_> = places
        .into_iter()
        .zip(merged.submissions.drain(..))
        .collect();
    for SavedShard { shard, report, .. } in shards {
        submissions.extend(shard.places.into_iter().zip(report.submissions));
        merged.samples_only |= report.samples_only;
        merged.stopped_at_deadline |= report.stopped_at_deadline;
        merged.problems.extend(report.problems);
        merged.skipped.extend(report.skipped);
        merged.warnings.extend(report.warnings);
        merged.problem_faults.extend(report.problem_faults);
        merged.errors.extend(report.errors);
        merged.unfinished = merged.unfinished.saturating_add(report.unfinished);
        merged.elapsed_ms = merged.elapsed_ms.max(report.elapsed_ms);
        merged.protection = merged.protection.weaker(report.protection);
    }
    submissions.sort_by_key(|(position, _)| position.listed);
    let positions: Vec<_>;
    (positions, merged.submissions) = submissions.into_iter().unzip();
    ensure!(
        positions.is_sorted_by(|left, right| left.listed < right.listed)
            && positions.len().checked_add(merged.unfinished) == Some(total),
        "the shards do not hold each of the {total} submissions exactly once, so a shard's report was edited; grade the shards again"
    );
    warn_of_unequal_limits(&mut merged);
    put_in_order(&mut merged);
    // An author's attempts may be in different shards, each of which chose only among its own.
    let times = positions.iter().map(|position| position.handed_in);
    attempts::choose_again(&mut merged, times, attempt);
    Ok(merged)
}

/// Each machine measures an inferred time limit for itself, so the shards' limits can differ.
fn warn_of_unequal_limits(merged: &mut Report) {
    let mut limits_by_problem = BTreeMap::<_, BTreeSet<_>>::new();
    for problem in &merged.problems {
        limits_by_problem
            .entry(&problem.id)
            .or_default()
            .insert(problem.time_limit_ms as u64);
    }
    for (id, limits) in limits_by_problem {
        if limits.len() > 1 {
            let limits: Vec<_> = limits.iter().map(|limit| format!("{limit} ms")).collect();
            merged.warnings.push(format!(
                "the shards inferred different time limits for {id}: {}; set one limit in the problem's .timelimit file",
                limits.join(", ")
            ));
        }
    }
}
