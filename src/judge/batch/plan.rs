//! Orders the work: what is built together, and what should start first.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use crate::files::display_name;
use crate::language::{Builder, SourceInfo};
use crate::model::{FULL_SCORE, Submission, SubmissionReport, Verdict};

#[derive(Clone)]
pub struct GradeItem {
    pub submission: Submission,
    pub expected: Vec<Verdict>,
}

/// An entry that can be built, with its place in the list.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    pub index: usize,
    pub item: &'a GradeItem,
    pub source_info: &'a SourceInfo,
}

pub enum Task<'a> {
    /// Precompile this language's header.
    Header(&'a str),
    /// Grade these, which all build to one program.
    Program(Vec<Planned<'a>>),
}

pub fn tasks<'a>(planned: Vec<Planned<'a>>, builder: &Builder) -> Vec<Task<'a>> {
    let mut groups = grouped(planned, |it| it.source_info.build_key);
    let mut want_header = BTreeMap::<&str, Vec<_>>::new();
    for first in groups
        .iter()
        .map(|it| it[0])
        .filter(|it| it.source_info.wants_header)
    {
        let language = &first.item.submission.source.language;
        want_header
            .entry(language)
            .or_default()
            .push(first.source_info);
    }
    let jobs = rayon::current_num_threads();
    want_header.retain(|language, source_infos| builder.header_pays(language, source_infos, jobs));
    // Sources with that header are the slowest to build, so they go first, unless it is on its way.
    groups.sort_by_key(|it| it[0].source_info.wants_header != want_header.is_empty());
    let headers = want_header.into_keys().map(Task::Header);
    headers
        .chain(groups.into_iter().map(Task::Program))
        .collect()
}

/// In the order in which each key first appears.
pub fn grouped<T, K: Eq + Hash>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}

impl GradeItem {
    pub(in crate::judge) fn report(&self, verdict: Verdict, reason: &str) -> SubmissionReport {
        let submission = &self.submission;
        SubmissionReport {
            path: display_name(&submission.source.path),
            author: submission.author.name.clone(),
            author_id: submission.author.id.clone(),
            late: submission.late,
            problem: submission.problem.clone(),
            language: submission.source.language.clone(),
            verdict,
            expected: self.expected.clone(),
            reason: reason.to_owned(),
            score: 0.0,
            max_score: Some(FULL_SCORE),
            counted: false,
            time_limit_ms: None,
            memory_limit_kib: None,
            sources: Vec::new(),
            case: None,
            groups: Vec::new(),
            compiler_message: None,
            cases: Vec::new(),
            counterexample: None,
            inputs_tried: None,
        }
    }
}
