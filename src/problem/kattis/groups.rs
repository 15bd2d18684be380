//! Turns the folders of `data/` into scoring, by the legacy rules or the current ones.

use anyhow::Result;

use super::package::Package;
use super::tree::{Child, Folder};
use crate::model::{Group, GroupVerdict, Part, ProblemKind, Scoring, Total, Worth};
use crate::problem::native::scoring::required_cases;

pub fn legacy(package: &Package, root: &Folder, kind: &ProblemKind) -> Result<Scoring> {
    let manifest = &package.manifest;
    let objectives =
        [manifest.map("grading")?, manifest.map("scoring")?].map(|it| it.text("objective"));
    let has_own_validator = !kind.uses_builtin_comparison();
    let gives_scores = has_own_validator
        && (!package.is_legacy || manifest.words("validation").contains(&"score".into()));
    Ok(Scoring {
        root: legacy_group(root, gives_scores)?,
        gives_verdict: true,
        is_pass_fail: !package.is_scored,
        lower_is_better: objectives.contains(&Some("min".into())),
    })
}

fn legacy_group(folder: &Folder, validator_gives_scores: bool) -> Result<Group> {
    let keys = &folder.inherited;
    if keys.text("grading").is_some_and(|it| it != "default") {
        return Err(keys.unsupported("a custom grader"));
    }
    let (passed, failed) = (
        keys.number("accept_score")?.unwrap_or(1.0),
        keys.number("reject_score")?.unwrap_or(0.0),
    );
    let part = |child: &Child| match child {
        Child::Case(index) => Ok(Part::Case {
            index: *index,
            worth: Worth::Usually { passed, failed },
        }),
        Child::Folder(inner) => legacy_group(inner, validator_gives_scores).map(Part::Group),
    };
    let mut group = Group {
        name: folder.name.clone(),
        parts: folder.children.iter().map(part).collect::<Result<_>>()?,
        verdict: GroupVerdict::WorstFailure,
        stops_at_failure: match keys.text("on_reject").as_deref() {
            None | Some("break") => true,
            Some("continue") => false,
            _ => return Err(keys.wrong("on_reject", "break or continue")),
        },
        ..Group::default()
    };
    for flag in keys.words("grader_flags") {
        match &*flag {
            "sum" => group.total = Total::Sum,
            "avg" => group.total = Total::Mean,
            "min" => group.total = Total::Min,
            "max" => group.total = Total::Max,
            "worst_error" | "no_errors" => group.verdict = GroupVerdict::WorstFailure,
            "first_error" => group.verdict = GroupVerdict::FirstFailure,
            "always_accept" => group.verdict = GroupVerdict::AlwaysAccepted,
            "accept_if_any_accepted" => group.accepts_if_any = true,
            "ignore_sample" => group.takes_last = folder.name.is_empty(),
            _ => return Err(keys.unsupported(&format!("the grader flag `{flag}`"))),
        }
    }

    // What a right submission gets, where that is known; the stated range may be wider.
    let best = |part: &Part| match part {
        Part::Case { .. } => (!validator_gives_scores).then_some(passed.max(failed)),
        Part::Group(inner) => inner.max_score,
    };
    let counted = &group.parts[if group.takes_last {
        group.parts.len().saturating_sub(1)
    } else {
        0
    }..];
    let bests: Option<Vec<_>> = counted.iter().map(best).collect();
    let stated = keys
        .words("range")
        .get(1)
        .and_then(|it| it.parse().ok())
        .filter(|it: &f64| it.is_finite());
    let is_own_range = folder
        .own
        .as_ref()
        .is_some_and(|it| it.get("range").is_some());
    group.max_score = stated
        .filter(|_| is_own_range)
        .or(bests.map(|it| group.total.of(&it)))
        .or(stated);
    Ok(group)
}

/// Samples score nothing, and groups are the folders of `secret` that have a file of their own.
pub fn current(root: &Folder) -> Result<Scoring> {
    let Some(secret) = subfolders(root).find(|it| it.name == "secret") else {
        return Ok(Scoring::default());
    };
    let named: Vec<_> = subfolders(root).chain(subfolders(secret)).collect();
    Ok(Scoring {
        root: current_group(secret, &named)?,
        ..Scoring::default()
    })
}

fn current_group(folder: &Folder, named: &[&Folder]) -> Result<Group> {
    let (keys, is_secret) = (
        folder.own.clone().unwrap_or_default(),
        folder.name == "secret",
    );
    let max_score = match keys.text("max_score").as_deref() {
        None if is_secret => Some(100.0),
        None | Some("unbounded") => None,
        _ => keys.number("max_score")?,
    };
    let total = match (keys.text("score_aggregation").as_deref(), is_secret) {
        (Some("sum"), _) | (None, true) => Total::Sum,
        (Some("min"), _) => Total::Min,
        (Some("pass-fail") | None, _) if max_score.is_some() => Total::AllOrNothing,
        (Some("pass-fail") | None, _) => {
            return Err(keys.wrong("max_score", "a number in a pass-fail group"));
        }
        _ => return Err(keys.wrong("score_aggregation", "pass-fail, sum or min")),
    };
    let mut group = Group {
        max_score,
        ..Group::of_cases(
            &folder.name,
            &cases(folder),
            total,
            max_score.unwrap_or(0.0),
        )
    };
    if is_secret && subfolders(folder).any(|it| it.own.is_some()) {
        let inner = |child: &Child| match child {
            Child::Folder(inner) if inner.own.is_some() => {
                current_group(inner, named).map(Part::Group)
            }
            _ => Err(keys.wrong("secret", "all groups, or have none")),
        };
        group.parts = folder.children.iter().map(inner).collect::<Result<_>>()?;
    }
    for part in &mut group.parts {
        if let (Part::Case { worth, .. }, None) = (part, max_score) {
            *worth = Worth::Unbounded;
        }
    }
    // A group that was not run counts as failed, so what it requires is required too.
    let find = |name: &str| named.iter().find(|it| it.name == name);
    let requires = |name: &str| {
        find(name)
            .and_then(|it| Some(it.own.as_ref()?.words("require_pass")))
            .unwrap_or_default()
    };
    let cases_of = |name: &str| find(name).map(|it| cases(it)).unwrap_or_default();
    group.requires = required_cases(&folder.name, &requires, &cases_of).map_err(|name| {
        keys.wrong(
            "require_pass",
            &format!("names of groups, which `{name}` is not"),
        )
    })?;
    Ok(group)
}

fn subfolders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder.children.iter().filter_map(|child| match child {
        Child::Folder(inner) => Some(inner),
        Child::Case(_) => None,
    })
}

fn cases(folder: &Folder) -> Vec<usize> {
    let of = |child: &Child| match child {
        Child::Case(index) => vec![*index],
        Child::Folder(inner) => cases(inner),
    };
    folder.children.iter().flat_map(of).collect()
}
