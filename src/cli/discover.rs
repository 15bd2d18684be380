//! Finds the submissions in the given paths, by the names of the workspace's problems.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::workspace::Workspace;
use crate::problem::Catalog;
use crate::submission::{Discovery, Names, Pattern, Search};

pub fn discover(
    paths: &[PathBuf],
    problem: Option<&str>,
    pattern: Option<&Pattern>,
    workspace: &Workspace,
    catalog: &Catalog,
) -> Result<Discovery> {
    let ids = catalog.ids();
    if let Some(id) = (paths.iter().filter(|it| !it.exists()))
        .find_map(|it| ids.iter().find(|id| it.as_os_str() == **id))
    {
        bail!("{id} is a problem, and no file or folder; write --problem {id}");
    }
    let problem = problem.map(|it| problem_called(it, catalog)).transpose()?;
    let problem = (problem.as_deref().or(catalog.is_single.then(|| ids[0])))
        .or_else(|| problem_that_holds(paths, &workspace.problems, &ids));
    // Among thousands of problems, reading every title would take longer than grading one file.
    let is_plain = |path: &PathBuf| {
        let is_id = || {
            path.file_stem()
                .and_then(|it| it.to_str())
                .is_some_and(|it| ids.contains(&it))
        };
        workspace.languages.by_extension(path).is_some()
            && path.is_file()
            && (problem.is_some() || is_id())
    };
    let are_plain = paths.iter().all(is_plain);
    let titles = match are_plain {
        true => ids.iter().map(|_| Ok(Vec::new())).collect(),
        false => titles_of(&ids, catalog),
    };
    let names = names_of(&ids, &titles);
    let search = Search {
        languages: &workspace.languages,
        names: &names,
        problem,
        pattern,
        problems_folder: &workspace.problems,
    };
    let mut found = search.run(paths);
    // A file may have been skipped for want of a title that could not be read.
    if !found.skipped.is_empty() && problem.is_none() {
        let unread = titles.iter().filter_map(|it| it.as_ref().err());
        found.errors.extend(unread.map(|it| format!("{it:#}")));
    }
    if found.submissions.is_empty() && found.errors.is_empty() {
        let places: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        found.errors.push(format!(
            "nothing to grade in {}; name a source after its problem, as in {}.cpp, or give --problem",
            places.join(", "),
            ids[0]
        ));
    }
    Ok(found)
}

fn titles_of(ids: &[&str], catalog: &Catalog) -> Vec<Result<Vec<String>>> {
    ids.par_iter().map(|id| catalog.titles(id)).collect()
}

/// A problem whose titles could not be read goes by its id alone.
fn names_of(ids: &[&str], titles: &[Result<Vec<String>>]) -> Names {
    let mut names = Names::default();
    for (id, titles) in ids.iter().zip(titles) {
        names.add(id, titles.as_deref().unwrap_or_default());
    }
    names
}

/// By its id, or else as a file's name is read.
fn problem_called(name: &str, catalog: &Catalog) -> Result<String> {
    let Err(unknown) = catalog.require(name) else {
        return Ok(name.into());
    };
    let ids = catalog.ids();
    let titles = titles_of(&ids, catalog);
    if let Some(id) = names_of(&ids, &titles).read(name, "").whole() {
        return Ok(id.into());
    }
    let mut titled = (ids.iter().zip(&titles))
        .flat_map(|(id, titles)| titles.iter().flatten().map(move |it| (id, it)));
    match titled.find(|it| it.1.to_lowercase().contains(&name.to_lowercase())) {
        Some((id, title)) => bail!("unknown problem `{name}`; did you mean `{id}`, {title}?"),
        None => Err(unknown),
    }
}

/// A file in a problem's own folder, such as a known solution, is for that problem.
fn problem_that_holds<'a>(paths: &[PathBuf], problems: &Path, ids: &[&'a str]) -> Option<&'a str> {
    let problems = problems.canonicalize().ok()?;
    let holder = |path: &PathBuf| {
        let real = path.canonicalize().ok()?;
        let mut parts = real.strip_prefix(&problems).ok()?.iter();
        let (folder, _inside) = (parts.next()?, parts.next()?);
        ids.iter().copied().find(|id| folder == *id)
    };
    let first = holder(paths.first()?)?;
    paths
        .iter()
        .all(|it| holder(it) == Some(first))
        .then_some(first)
}
