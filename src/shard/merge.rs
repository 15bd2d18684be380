//! Joins the shards of a run into the report that one run would have given.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result, bail, ensure};

use crate::files::natural_order;
use crate::judge::batch::attempts;
use crate::model::{Report, Shard};

const MISSING_NAMED: usize = 10;

pub struct Saved {
    /// Of its file.
    pub name: String,
    pub report: Report,
}

struct Part {
    name: String,
    shard: Shard,
    report: Report,
}

/// Takes every shard of one run, in any order, or one whole report.
pub fn merge(saved: Vec<Saved>) -> Result<Report> {
    let is_alone = saved.len() == 1;
    let mut parts = Vec::new();
    for Saved { name, mut report } in saved {
        match report.shard.take() {
            Some(shard) => {
                if report.unfinished > 0 {
                    let Shard { index, count, .. } = shard;
                    report.errors.push(format!(
                        "{name} is from an interrupted run; grade --shard {index}/{count} again"
                    ));
                }
                parts.push(Part {
                    name,
                    shard,
                    report,
                });
            }
            None if is_alone => return Ok(report),
            None => bail!(
                "{name} is a whole report, and only shards can be joined; give it alone, or leave it out"
            ),
        }
    }
    parts.sort_by_key(|it| it.shard.index);
    let first = parts.first().context("there is no report to merge")?;
    for part in &parts {
        check_is_whole(part)?;
        check_same_run(first, part)?;
    }
    check_each_once(&parts, first.shard.count)?;
    join(parts)
}

/// So that a report does not depend on how its run was split.
pub fn put_in_order(report: &mut Report) {
    let order =
        |left: &String, right: &String| natural_order(left, right).then_with(|| left.cmp(right));
    (report.problems).sort_by(|left, right| order(&left.id, &right.id));
    report.problems.dedup_by(|left, right| left.id == right.id);
    for messages in [&mut report.warnings, &mut report.errors] {
        messages.sort_by(order);
        messages.dedup();
    }
}

fn check_is_whole(
    Part {
        name,
        shard,
        report,
    }: &Part,
) -> Result<()> {
    ensure!(
        (1..=shard.count).contains(&shard.index)
            && shard.places.len() == report.submissions.len()
            && report.unfinished <= shard.total,
        "{name} is damaged: its `shard` does not fit its submissions; grade that shard again"
    );
    Ok(())
}

fn check_same_run(first: &Part, other: &Part) -> Result<()> {
    let (left, right) = (&first.shard, &other.shard);
    let (difference, remedy) = if left.count != right.count {
        let counts = format!("one has {} shards, the other {}", left.count, right.count);
        (counts, "leave out what an earlier run left behind")
    } else if let Some(name) = first_difference(&left.settings, &right.settings)
        .or((left.attempt != right.attempt).then_some("--attempt"))
    {
        let remedy = "grade every shard with the same grader, flags and configuration";
        (format!("they differ in {name}"), remedy)
    } else if (&left.submissions, left.total) != (&right.submissions, right.total) {
        let remedy =
            "grade every shard from the same files and expected.toml, with the PATH spelled alike";
        ("they have different submissions".into(), remedy)
    } else if let Some(id) = first_difference(&left.problems, &right.problems) {
        let remedy = "grade every shard with the same problems";
        (
            format!("they have different versions of the problem {id}"),
            remedy,
        )
    } else {
        return Ok(());
    };
    bail!(
        "{} and {} are not of one run: {difference}; {remedy}",
        first.name,
        other.name
    )
}

fn first_difference<'a>(
    left: &'a BTreeMap<String, String>,
    right: &'a BTreeMap<String, String>,
) -> Option<&'a str> {
    let mut keys = left.keys().chain(right.keys()).map(String::as_str);
    keys.find(|&it| left.get(it) != right.get(it))
}

fn check_each_once(parts: &[Part], count: u32) -> Result<()> {
    for (left, right) in parts.iter().zip(&parts[1..]) {
        let index = left.shard.index;
        ensure!(
            index != right.shard.index,
            "shard {index}/{count} is repeated, in {} and {}; give it once",
            left.name,
            right.name
        );
    }
    let given: HashSet<_> = parts.iter().map(|it| it.shard.index).collect();
    let missing = (1..=count).filter(|it| !given.contains(it));
    let named: Vec<_> = (missing
        .take(MISSING_NAMED)
        .map(|it| format!("{it}/{count}")))
    .collect();
    let more = match count as usize - given.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    match &named[..] {
        [] => Ok(()),
        [one] => {
            bail!("shard {one} is missing; grade it with --shard {one}, and give its report too")
        }
        _ => bail!(
            "shards {}{more} are missing; grade each with --shard, and give their reports too",
            named.join(", ")
        ),
    }
}

fn join(parts: Vec<Part>) -> Result<Report> {
    let mut parts = parts.into_iter();
    let Part {
        shard,
        report: mut whole,
        ..
    } = parts.next().context("there is no report to merge")?;
    let mut placed: Vec<_> = (shard.places.into_iter().zip(whole.submissions.drain(..))).collect();
    for Part { shard, report, .. } in parts {
        placed.extend(shard.places.into_iter().zip(report.submissions));
        whole.problems.extend(report.problems);
        whole.skipped.extend(report.skipped);
        whole.warnings.extend(report.warnings);
        whole.errors.extend(report.errors);
        whole.unfinished = whole.unfinished.saturating_add(report.unfinished);
        whole.elapsed_ms = whole.elapsed_ms.max(report.elapsed_ms);
        // A run is as safe as its weakest machine.
        whole.protection.confined &= report.protection.confined;
        whole.protection.seccomp &= report.protection.seccomp;
        whole.protection.landlock = whole.protection.landlock.min(report.protection.landlock);
    }
    placed.sort_by_key(|(place, _)| place.listed);
    ensure!(
        placed.is_sorted_by(|left, right| left.0.listed < right.0.listed)
            && placed.len().checked_add(whole.unfinished) == Some(shard.total),
        "the shards do not hold each of the {} submissions once, so one was edited; grade them again",
        shard.total
    );
    let places: Vec<_>;
    (places, whole.submissions) = placed.into_iter().unzip();
    warn_of_unequal_limits(&mut whole);
    put_in_order(&mut whole);
    // An author's attempts may lie in different shards.
    attempts::mark(
        &mut whole.submissions,
        shard.attempt,
        |at| places[at].handed_in,
        |id| (whole.problems.iter()).any(|it| it.id == id && it.lower_is_better),
    );
    Ok(whole)
}

/// A limit that is inferred is measured on each machine.
fn warn_of_unequal_limits(whole: &mut Report) {
    let mut limits = BTreeMap::<_, BTreeSet<_>>::new();
    for problem in &whole.problems {
        let limit = problem.time_limit_ms as u64;
        limits.entry(&problem.id).or_default().insert(limit);
    }
    for (id, limits) in limits.iter().filter(|it| it.1.len() > 1) {
        let limits: Vec<_> = limits.iter().map(|it| format!("{it} ms")).collect();
        whole.warnings.push(format!(
            "the shards inferred different time limits for {id}: {}; state one in its .timelimit",
            limits.join(", ")
        ));
    }
}
