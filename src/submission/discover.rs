//! Finds submissions, and decides whose they are and for which problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::expected::identity;
use crate::files::{extension, is_litter, natural_order};
use crate::language::Languages;
use crate::model::{Skipped, Submission};

/// Someone's work, which must not pass unnoticed although it cannot be graded.
const OTHER_WORK: [&str; 22] = [
    "java", "kt", "js", "ts", "go", "cs", "rb", "swift", "scala", "hs", "ml", "pas", "php", "lua",
    "ipynb", "exe", "jar", "zip", "7z", "rar", "tar", "gz",
];

/// What is found beside a solution and named after its problem.
const COMPANIONS: [&str; 9] = [
    "md", "in", "out", "ans", "o", "class", "pyc", "toml", "json",
];

pub struct Search<'a> {
    pub languages: &'a Languages,
    pub ids: &'a [&'a str],
    /// The problem that every submission is for, whatever its name.
    pub problem: Option<&'a str>,
    /// Not entered when it lies inside a folder that is searched.
    pub problems_folder: &'a Path,
}

#[derive(Default)]
pub struct Discovery {
    pub submissions: Vec<Submission>,
    pub skipped: Vec<Skipped>,
    pub errors: Vec<String>,
    seen: HashSet<PathBuf>,
}

impl Search<'_> {
    pub fn run(&self, paths: &[PathBuf]) -> Discovery {
        let mut found = Discovery::default();
        for path in paths {
            match path.metadata() {
                Ok(metadata) if metadata.is_dir() => self.walk(path, &mut found),
                Ok(_) => self.consider(path, folder_name(path), true, &mut found),
                Err(error) => found.cannot_read(path, &error),
            }
        }
        found
    }

    fn walk(&self, root: &Path, found: &mut Discovery) {
        let problems = self.problems_folder.canonicalize().ok();
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            let is_foreign =
                || path.join("CACHEDIR.TAG").exists() || path.canonicalize().ok() == problems;
            !(is_litter(entry.file_name()) || entry.file_type().is_dir() && is_foreign())
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(root)
            .min_depth(1)
            .into_iter()
            .filter_entry(is_wanted)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry),
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let cause = error
                        .io_error()
                        .map_or(error.to_string(), ToString::to_string);
                    found.cannot_read(&path, &cause);
                }
            }
        }
        files.sort_by(|left, right| natural_order(left.path(), right.path()));

        for entry in files {
            let path = entry.path();
            // The first folder under the root, or the root for a file directly in it.
            let home = path
                .ancestors()
                .nth(entry.depth().max(2) - 1)
                .unwrap_or(root);
            let stays_home = || match (path.canonicalize(), home.canonicalize()) {
                (Ok(target), Ok(home)) => target.starts_with(home),
                _ => false,
            };
            if entry.path_is_symlink() && !stays_home() {
                found.skip(
                    path,
                    "is a link that leads out of its author's folder, or nowhere",
                );
            } else if !path.is_dir() {
                let author = match entry.depth() {
                    1 => folder_name(path),
                    _ => home
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into_owned(),
                };
                self.consider(path, author, false, found);
            }
        }
    }

    /// A file that the user `named` is never passed over quietly.
    fn consider(&self, path: &Path, author: String, named: bool, found: &mut Discovery) {
        if !found.seen.insert(identity(path)) {
            return;
        }
        let names = [path.file_name(), path.file_stem()];
        let by_name = self
            .ids
            .iter()
            .find(|id| names.contains(&Some(id.as_ref())));
        let problem = self.problem.or(by_name.copied());
        match (self.languages.identify(path), problem) {
            (Some(_), _) if !path.is_file() => found.skip(path, "is not a regular file"),
            (Some(source), Some(problem)) => found.submissions.push(Submission {
                source,
                author,
                problem: problem.to_owned(),
            }),
            (Some(_), None) => found.skip(path, "names no known problem"),
            (None, _) => {
                let extension = extension(path);
                let is_companion = COMPANIONS.contains(&&*extension);
                if named || OTHER_WORK.contains(&&*extension) || by_name.is_some() && !is_companion
                {
                    found.skip(path, "is in no known language, and is no Linux executable");
                }
            }
        }
    }
}

impl Discovery {
    fn skip(&mut self, path: &Path, reason: &str) {
        self.skipped.push(Skipped {
            path: path.display().to_string(),
            reason: reason.to_owned(),
        });
    }

    fn cannot_read(&mut self, path: &Path, cause: &dyn std::fmt::Display) {
        let path = path.display();
        (self.errors).push(format!(
            "cannot read {path}: {cause}; check the path and its permissions"
        ));
    }
}

fn folder_name(file: &Path) -> String {
    let file = identity(file);
    let name = file.parent().and_then(Path::file_name).unwrap_or_default();
    name.to_string_lossy().into_owned()
}
