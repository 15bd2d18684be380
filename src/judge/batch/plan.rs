//! Divides a batch into tasks, and decides which of them start first.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use crate::judge::prepare::PreparedProblem;
use crate::language::{Builder, SourceInfo};
use crate::model::Submission;

/// A submission whose source could be read, and whose problem is ready.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    /// The submission's index in the batch.
    pub index: usize,
    pub submission: &'a Submission,
    pub source_info: &'a SourceInfo,
    pub prepared: &'a PreparedProblem<'a>,
}

/// A unit of work for one thread. Idle threads help with the cases of a task.
pub enum Task<'a> {
    PrecompileHeader {
        language: &'a str,
    },
    /// Build and grade these submissions, which all compile to the same program.
    Grade(Vec<Planned<'a>>),
}

/// The tasks of a batch, in the order in which they should start.
pub fn tasks<'a>(planned: Vec<Planned<'a>>, builder: &Builder) -> Vec<Task<'a>> {
    let mut builds = group_by_key(planned, |planned| planned.source_info.build_key);
    let header_languages = headers_worth_precompiling(&builds, builder);

    // A source that includes the big header is the slowest to compile, so it normally starts first.
    // If that header is being precompiled, the source starts last instead, in order to use it.
    let wants_header = |build: &[Planned]| build[0].source_info.wants_header;
    if header_languages.is_empty() {
        builds.sort_by_key(|build| !wants_header(build));
    } else {
        builds.sort_by_key(|build| wants_header(build));
    }
    header_languages
        .into_iter()
        .map(|language| Task::PrecompileHeader { language })
        .chain(builds.into_iter().map(Task::Grade))
        .collect()
}

/// The languages in which enough sources include the header for precompiling it to save time.
fn headers_worth_precompiling<'a>(builds: &[Vec<Planned<'a>>], builder: &Builder) -> Vec<&'a str> {
    let mut users_by_language = BTreeMap::<&str, Vec<&SourceInfo>>::new();
    for build in builds {
        let Planned {
            submission,
            source_info,
            ..
        } = build[0];
        if source_info.wants_header {
            users_by_language
                .entry(&submission.source.language)
                .or_default()
                .push(source_info);
        }
    }
    let jobs = rayon::current_num_threads();
    users_by_language
        .retain(|language, users| builder.is_worth_precompiling(language, users, jobs));
    users_by_language.into_keys().collect()
}

/// Groups the items that have the same key. Groups come in the order of their first items.
pub fn group_by_key<T, K: Eq + Hash>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups = Vec::<Vec<T>>::new();
    let mut group_indices = HashMap::new();
    for item in items {
        let index = *group_indices.entry(key(&item)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push(item);
    }
    groups
}
