//! Decides what a run will grade, and loads the problems for it. Nothing is built or run here.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;

use anyhow::Result;
use rayon::prelude::*;

use super::request::{GradeRequest, SearchScope};
use super::workspace::Workspace;
use crate::judge::{Abort, CaseSelection, GradeItem, GradeResult};
use crate::model::{Problem, Shard, Skipped, SourceText, Visibility};
use crate::problem::{Catalog, apply_assignment};
use crate::shard;
use crate::submission::{self, Discovery, Expectations};

/// Each problem by its id, or the error if it could not be loaded.
pub type LoadedProblems = BTreeMap<String, Result<Problem, Abort>>;

/// All that a run will grade.
pub struct GradePlan {
    pub(super) request: GradeRequest,
    pub(super) items: Vec<GradeItem>,
    /// The author's own files for each item, if the report includes texts.
    pub(super) sources: Vec<Vec<SourceText>>,
    pub(super) problems: LoadedProblems,
    pub(super) shard: Option<Shard>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) warnings: Vec<String>,
    pub(super) errors: Vec<String>,
}

/// An item of the plan that has its verdict.
pub(super) struct Graded<'a> {
    pub item: &'a GradeItem,
    pub sources: Vec<SourceText>,
    pub result: GradeResult,
}

impl GradePlan {
    /// The problems that could be loaded.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.values().flatten()
    }
}

pub fn plan(
    request: GradeRequest,
    discovery: Discovery,
    workspace: &Workspace,
    catalog: &Catalog,
) -> Result<GradePlan> {
    let Discovery {
        submissions,
        mut skipped,
        mut warnings,
        mut errors,
    } = discovery;
    let expectations = Expectations::load(&workspace.submissions()).unwrap_or_else(|error| {
        errors.push(format!("{error:#}"));
        Expectations::default()
    });
    let mut items: Vec<_> = submissions
        .into_iter()
        .map(|submission| GradeItem {
            expected: expectations.verdicts_for(&submission.source),
            submission,
        })
        .collect();
    warnings.extend(expectations.warnings);
    let mut problems = load_problems(&items, catalog, workspace);

    let mut shard = None;
    if let Some(selector) = request.shard {
        let settings = shard_settings(&request, workspace)?;
        let description = selector.describe(
            &items,
            &skipped,
            &problems,
            settings,
            request.attempt_policy,
        )?;
        selector.retain_own(&description.places, &mut items, &mut skipped);
        let needed: HashSet<_> = items.iter().map(|item| &item.submission.problem).collect();
        problems.retain(|id, _| needed.contains(id));
        shard = Some(description);
    }

    // The sources are read first, so that a report never shows the files that a problem adds.
    let read_sources = |item: &GradeItem| {
        if request.includes_texts {
            submission::texts(&item.submission.source)
        } else {
            Vec::new()
        }
    };
    let sources = items.par_iter().map(read_sources).collect();
    for GradeItem { submission, .. } in &mut items {
        if let Ok(problem) = &problems[&submission.problem] {
            apply_assignment(problem, &mut submission.source, &workspace.languages);
        }
    }
    Ok(GradePlan {
        request,
        items,
        sources,
        problems,
        shard,
        skipped,
        warnings,
        errors,
    })
}

/// Loads each problem that has a submission.
fn load_problems(items: &[GradeItem], catalog: &Catalog, workspace: &Workspace) -> LoadedProblems {
    let mut problems = LoadedProblems::new();
    for item in items {
        let id = &item.submission.problem;
        let load = || Ok(catalog.load(id, &workspace.languages)?);
        problems.entry(id.clone()).or_insert_with(load);
    }
    problems
}

/// The settings that results depend on, in which all the shards of one run must agree. Each has
/// the name that the user knows it by, because `merge` names the one that differs.
fn shard_settings(
    request: &GradeRequest,
    workspace: &Workspace,
) -> Result<BTreeMap<String, String>> {
    let budget = request.search_budget;
    let settings: [(_, &dyn Display); _] = [
        ("version", &env!("CARGO_PKG_VERSION")),
        (
            "grader.toml",
            &shard::digest(&workspace.languages.verdict_settings())?,
        ),
        ("--all-cases", &(request.selection == CaseSelection::All)),
        ("--max-timeouts", &request.max_timeouts.unwrap_or(0)),
        ("--against-reference", &request.against_reference),
        ("--reveal", &(request.visibility == Visibility::All)),
        ("--time-factor", &request.time_factor),
        ("--explain", &(request.search_scope != SearchScope::Nothing)),
        ("--stress", &(request.search_scope == SearchScope::All)),
        ("--seed", &budget.seed),
        ("--inputs", &budget.inputs),
        ("--seconds", &budget.time.as_secs()),
    ];
    Ok(BTreeMap::from(
        settings.map(|(name, value)| (name.to_owned(), value.to_string())),
    ))
}
