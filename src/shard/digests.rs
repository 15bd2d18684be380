//! Digests of a run's submissions and problems that are the same on every machine, by which
//! shards are known to be of one run.

use std::fmt::Debug;
use std::path::Path;

use rayon::prelude::*;

use crate::files::{content, text};
use crate::judge::batch::plan::GradeItem;
use crate::model::{Content, Problem, Source, SourceFile, Submission};

/// By `Debug`, since what `Hash` feeds differs between processors.
pub fn digest(value: &impl Debug) -> String {
    blake3::hash(format!("{value:?}").as_bytes()).to_string()
}

/// Without the times of its files, which a checkout does not keep.
pub fn of_entry(item: &GradeItem) -> String {
    let Submission {
        source,
        author,
        late,
        problem,
        ..
    } = &item.submission;
    digest(&(
        &source.path,
        of_source(source),
        author,
        late,
        problem,
        &item.expected,
    ))
}

/// Without its place on the disk.
pub fn of_problem(problem: &Problem) -> String {
    let cases: Vec<_> = (problem.cases.par_iter())
        .map(|it| {
            let files = [&it.input, &it.answer].map(|path| of_file(path));
            digest(&(&it.name, it.hidden, files, &it.generated, &it.rules))
        })
        .collect();
    let jurors = problem.kind.programs();
    let jurors: Vec<_> = jurors
        .map(|it| (of_source(&it.source), it.protocol))
        .collect();
    // Solutions can set the time limit, and stand in for the reference.
    let solutions = problem.solutions.iter().flat_map(|it| &it.source);
    let validators = problem.validators.iter().flat_map(|it| &it.source);
    let programs = problem.reference.iter().chain(&problem.generators);
    let programs: Vec<_> = (programs.chain(solutions).chain(validators).map(of_source)).collect();
    let supply = (problem.spec.as_deref().map(of_file), &problem.seeded);
    let included: Vec<_> = (problem.included.iter())
        .map(|(language, files)| (language, of_files(files)))
        .collect();
    let limits = (
        (problem.limits, problem.checker_limits),
        (problem.inferred_time, problem.has_allowances),
        problem.max_source_bytes,
    );
    digest(&(
        cases,
        jurors,
        programs,
        supply,
        included,
        limits,
        &problem.scoring,
    ))
}

fn of_source(source: &Source) -> String {
    digest(&(&source.language, &source.standard, of_files(&source.files)))
}

fn of_files(files: &[SourceFile]) -> Vec<(&str, Option<blake3::Hash>)> {
    let of = |content: &Content| match content {
        Content::File(path) => of_file(path),
        unpacked => Some(blake3::hash(&content::read(unpacked, u64::MAX).ok()?)),
    };
    files
        .iter()
        .map(|it| (&*it.name, of(&it.content)))
        .collect()
}

/// None if it cannot be read, which grading will then tell.
fn of_file(path: &Path) -> Option<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    Some(
        hasher
            .update_reader(text::open(path).ok()?)
            .ok()?
            .finalize(),
    )
}
