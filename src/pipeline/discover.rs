//! Finds the submissions in the given paths. This file tells `submission/` which problems there are
//! and what they are called, and `submission/` does the searching.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;

use super::workspace::{NO_PROBLEMS_FOLDER, Workspace};
use crate::language::Languages;
use crate::problem::{Catalog, calls_functions};
use crate::submission::{Discovery, Pattern, ProblemNames, Search, ZipEncoding};

/// Where to look for submissions, and what the user has said about them.
pub struct SubmissionQuery<'a> {
    pub paths: &'a [PathBuf],
    /// The id or title of the problem that every submission is for.
    pub problem: Option<&'a str>,
    /// The problems that submissions may be for, if that is not all of them.
    pub problem_ids: Option<&'a [&'a str]>,
    pub pattern: Option<&'a Pattern>,
    pub zip_encoding: Option<ZipEncoding>,
}

pub fn discover(
    query: &SubmissionQuery,
    workspace: &Workspace,
    catalog: &Catalog,
) -> Result<Discovery> {
    let paths = query.paths;
    let ids = query.problem_ids.map_or_else(|| catalog.ids(), Vec::from);
    for path in paths {
        if !path.exists()
            && let Some(id) = ids.iter().find(|id| path.as_os_str() == **id)
        {
            bail!("{id} is a problem's id, not a file or folder; write --problem {id}");
        }
    }
    let problem = match query.problem {
        Some(name) if workspace.has_bundled_problems() => {
            Some(problem_named(name, catalog).map_err(|_| anyhow!(NO_PROBLEMS_FOLDER))?)
        }
        Some(name) => Some(problem_named(name, catalog)?),
        None if catalog.is_single || query.problem_ids.is_some_and(|ids| ids.len() == 1) => {
            Some(ids[0].to_owned())
        }
        None => enclosing_problem(paths, &workspace.problems, &ids).map(String::from),
    };

    // Among thousands of problems, reading every title would take longer than grading one file. So
    // the titles are not read if every path is a source file whose problem is already clear.
    let needs_no_title = |path: &PathBuf| {
        let stem = path.file_stem().and_then(|stem| stem.to_str());
        workspace.languages.by_extension(path).is_some()
            && path.is_file()
            && (problem.is_some() || stem.is_some_and(|stem| ids.contains(&stem)))
    };
    let titles = if paths.iter().all(needs_no_title) {
        ids.iter().map(|_| Ok(Vec::new())).collect()
    } else {
        read_titles(&ids, catalog)
    };
    // A problem is loaded here only if a file without a `main` may be meant for it.
    let loaded = RefCell::new(HashMap::new());
    let takes_functions = |id: &str, file_name: &str| {
        let mut loaded = loaded.borrow_mut();
        let load = || FunctionProblem::load(id, catalog, &workspace.languages);
        let problem = loaded.entry(id.to_owned()).or_insert_with(load);
        problem
            .as_ref()
            .is_some_and(|problem| !problem.provides(file_name))
    };
    let search = Search {
        takes_functions: &takes_functions,
        languages: &workspace.languages,
        names: &problem_names(&ids, &titles),
        problem: problem.as_deref(),
        pattern: query.pattern,
        zip_encoding: query.zip_encoding,
        problems_folder: &workspace.problems,
    };
    let mut found = search.run(paths);
    found.warnings.extend(workspace.misnamed_settings());

    // A file may have been skipped only because its problem's title could not be read.
    if !found.skipped.is_empty() && problem.is_none() {
        let errors = titles.iter().filter_map(|titles| titles.as_ref().err());
        found
            .errors
            .extend(errors.map(|error| format!("{error:#}")));
    }
    if workspace.has_bundled_problems() && found.errors.is_empty() {
        ensure!(!found.submissions.is_empty(), NO_PROBLEMS_FOLDER);
        found.warnings.push("there is no problems folder here or above, so the bundled problems are used; to use your own, give --problems FOLDER".into());
    }
    if found.submissions.is_empty() && found.errors.is_empty() {
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        found.errors.push(format!(
            "nothing to grade in {}; name each source file after its problem, as in {}.cpp, or give --problem",
            paths.join(", "),
            ids[0]
        ));
    }
    Ok(found)
}

/// A problem whose driver or cases call a submission's functions.
struct FunctionProblem {
    provided_names: Vec<String>,
}

impl FunctionProblem {
    /// Returns `None` if the problem calls no functions, or is broken. A broken problem is reported
    /// when it is graded.
    fn load(id: &str, catalog: &Catalog, languages: &Languages) -> Option<Self> {
        if !catalog.path_of(id).ok()?.is_dir() {
            return None;
        }
        let problem = catalog.load(id, languages).ok()?;
        let provided = problem.included.values().flatten();
        calls_functions(&problem, languages).then(|| Self {
            provided_names: provided.map(|file| file.name.clone()).collect(),
        })
    }

    /// Whether the problem provides a file of this name. An author's copy of it is not a
    /// submission.
    fn provides(&self, file_name: &str) -> bool {
        self.provided_names.iter().any(|name| name == file_name)
    }
}

/// The titles and aliases of each problem, in the order of `ids`.
fn read_titles(ids: &[&str], catalog: &Catalog) -> Vec<Result<Vec<String>>> {
    ids.par_iter().map(|id| catalog.titles(id)).collect()
}

/// A problem whose titles could not be read is known by its id alone.
fn problem_names(ids: &[&str], titles: &[Result<Vec<String>>]) -> ProblemNames {
    let mut names = ProblemNames::default();
    for (id, titles) in ids.iter().zip(titles) {
        names.add(id, titles.as_deref().unwrap_or_default());
    }
    names
}

/// The id of the problem that the user means by `name`. Unless `name` is an id, it is matched in
/// the same way as the name of a submitted file.
fn problem_named(name: &str, catalog: &Catalog) -> Result<String> {
    let Err(unknown_id) = catalog.path_of(name) else {
        return Ok(name.into());
    };
    let ids = catalog.ids();
    let titles = read_titles(&ids, catalog);
    if let Some(id) = problem_names(&ids, &titles).match_name(name, "").whole_id() {
        return Ok(id.into());
    }
    for (id, titles) in ids.iter().zip(&titles) {
        for title in titles.iter().flatten() {
            if title.to_lowercase().contains(&name.to_lowercase()) {
                bail!("unknown problem `{name}`; did you mean `{id}`, {title}?");
            }
        }
    }
    Err(unknown_id)
}

/// The problem whose folder holds all of `paths`. A file there, such as a known solution, is meant
/// for that problem.
fn enclosing_problem<'a>(
    paths: &[PathBuf],
    problems_folder: &Path,
    ids: &[&'a str],
) -> Option<&'a str> {
    let problems_folder = problems_folder.canonicalize().ok()?;
    let problem_of = |path: &PathBuf| {
        let path = path.canonicalize().ok()?;
        let inside = path.strip_prefix(&problems_folder).ok()?;
        let folder = inside.parent()?.iter().next()?;
        ids.iter().copied().find(|id| folder == *id)
    };
    let first = problem_of(paths.first()?)?;
    paths
        .iter()
        .all(|path| problem_of(path) == Some(first))
        .then_some(first)
}
