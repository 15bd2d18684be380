//! Divides a batch into tasks, and decides which of them start first.

use std::collections::HashMap;
use std::hash::Hash;

use crate::judge::prepare::PreparedProblem;
use crate::language::{Builder, SourceInfo};
use crate::model::{Source, Submission};

/// Starting a compile batch takes about as long as two compiles.
const MIN_BATCH_SOURCES: usize = 3;
/// A compile batch has the time limit of one compile, so it must not be long.
const MAX_BATCH_SOURCES: usize = 32;

/// A submission whose source could be read, and whose problem is ready.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    /// The submission's index in the batch.
    pub index: usize,
    pub submission: &'a Submission,
    pub source_info: &'a SourceInfo,
    pub prepared: &'a PreparedProblem<'a>,
}

impl<'a> Planned<'a> {
    fn language(&self) -> &'a str {
        &self.submission.source.language
    }
}

/// A unit of work for one thread. Idle threads help with the cases of a task.
pub enum Task<'a> {
    PrecompileHeaders {
        language: &'a str,
        headers: &'a [String],
    },
    /// Compile these sources in one process, ahead of the tasks that grade them.
    CompileBatch {
        language: &'a str,
        sources: Vec<&'a Source>,
    },
    /// Build and grade these submissions, which all compile to the same program.
    Grade(Vec<Planned<'a>>),
}

/// The tasks of a batch, in the order in which they should start.
pub fn tasks<'a>(planned: Vec<Planned<'a>>, builder: &Builder) -> Vec<Task<'a>> {
    let mut builds = group_by_key(planned, |planned| planned.source_info.build_key);
    let uncached: Vec<_> = (builds.iter().map(|build| build[0]))
        .filter(|planned| !builder.is_build_cached(planned.language(), planned.source_info))
        .collect();
    let precompiled = headers_worth_precompiling(&uncached, builder);

    // A source that includes the big header is the slowest to compile, so it normally starts first.
    // If its headers are being precompiled, a source starts last instead, in order to use them.
    builds.sort_by_cached_key(|build| {
        let leading_headers = &build[0].source_info.leading_headers;
        let big_header = builder.recipe(build[0].language()).precompile.as_ref();
        let is_slow = big_header.is_some() && leading_headers.first() == big_header;
        let waits = (precompiled.iter()).any(|(_, headers)| leading_headers.starts_with(headers));
        (waits, if waits { is_slow } else { !is_slow })
    });
    precompiled
        .into_iter()
        .map(|(language, headers)| Task::PrecompileHeaders { language, headers })
        .chain(compile_batches(uncached, builder))
        .chain(builds.into_iter().map(Task::Grade))
        .collect()
}

/// Groups the sources by their first header. For each group that is large enough, returns its
/// language and the leading headers that all of its sources share.
///
/// Precompiling takes as long as two plain builds, and saves up to two thirds of each later build.
/// The sources that the other jobs build in the meantime gain nothing.
fn headers_worth_precompiling<'a>(
    uncached: &[Planned<'a>],
    builder: &Builder,
) -> Vec<(&'a str, &'a [String])> {
    let sources = (uncached.iter())
        .map(|planned| (planned.language(), &planned.source_info.leading_headers[..]))
        .filter(|(_, headers)| !headers.is_empty());
    group_by_key(sources.collect(), |&(language, headers)| {
        (language, &headers[0])
    })
    .into_iter()
    .filter(|group| group.len() >= 2 * rayon::current_num_threads() + 2)
    .filter_map(|group| {
        group
            .into_iter()
            .reduce(|(language, shared), (_, headers)| {
                let pairs = std::iter::zip(shared, headers);
                let count = pairs.take_while(|(left, right)| left == right).count();
                (language, &shared[..count])
            })
    })
    .filter(|(language, headers)| !builder.are_headers_cached(language, headers))
    .collect()
}

/// Divides the sources that can be compiled together into equal batches, the same number for each
/// job. With too few sources for that, compiling them one by one is as quick.
fn compile_batches<'a>(mut uncached: Vec<Planned<'a>>, builder: &Builder) -> Vec<Task<'a>> {
    let jobs = rayon::current_num_threads();
    uncached.retain(|planned| builder.can_compile_in_batch(&planned.submission.source));
    let mut tasks = Vec::new();
    for group in group_by_key(uncached, Planned::language) {
        if group.len() < MIN_BATCH_SOURCES * jobs {
            continue;
        }
        let count = group
            .len()
            .div_ceil(MAX_BATCH_SOURCES)
            .next_multiple_of(jobs);
        let batches = group.chunks(group.len().div_ceil(count));
        tasks.extend(batches.map(|batch| {
            Task::CompileBatch {
                language: batch[0].language(),
                sources: batch
                    .iter()
                    .map(|planned| &planned.submission.source)
                    .collect(),
            }
        }));
    }
    tasks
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
