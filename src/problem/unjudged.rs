//! Reports files that look like cases and are not judged. Without a warning about them, a wrong
//! program could be accepted.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::case_words::looks_like_case;
use super::listing::CASE_FOLDERS;
use crate::files::{display_name, is_junk_file, natural_order};
use crate::model::Problem;

/// How far below a folder its files are looked for.
const MAX_DEPTH: usize = 4;
/// How many folders get a warning of their own.
const MAX_WARNINGS: usize = 10;

/// The files at or under `path`. Anything that cannot be read is skipped.
pub fn files_under(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(path)
        .max_depth(MAX_DEPTH)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_junk_file(entry.file_name()))
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.into_path())
}

/// Warns about the files under `places` that look like cases, and that the loaded `problem` does
/// not use. The grader's own folders of cases are searched too, because no other format reads them.
pub fn warn_of_unused_files(problem: &mut Problem, mut places: Vec<PathBuf>, advice: &str) {
    places.extend(CASE_FOLDERS.map(|name| problem.folder.join(name)));
    // A file that is named after a case, as `1.out` beside `1.in` and `1.ans`, counts as used.
    let used: HashSet<_> = problem
        .cases
        .iter()
        .flat_map(|case| [&case.input, &case.answer])
        .chain(&problem.orphans)
        .map(|path| path.with_extension(""))
        .collect();
    let unused = places
        .iter()
        .flat_map(|place| files_under(place))
        .filter(|path| !used.contains(&path.with_extension("")))
        .filter(|path| {
            path.strip_prefix(&problem.folder)
                .is_ok_and(looks_like_case)
        })
        .collect();
    problem.warnings.extend(warnings(unused, advice));
}

/// One warning for each folder that holds any of `files`. It names the first, and counts the others.
pub fn warnings(mut files: Vec<PathBuf>, advice: &str) -> Vec<String> {
    files.sort_by(|left, right| natural_order(left, right));
    files.dedup();
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in &files {
        by_folder.entry(file.parent()).or_default().push(file);
    }
    let mut groups = Vec::from_iter(by_folder.into_values());
    if groups.len() > MAX_WARNINGS {
        let rest = groups.split_off(MAX_WARNINGS - 1).concat();
        groups.push(rest);
    }
    let warning = |group: &Vec<&PathBuf>| {
        let others = match group[1..] {
            [] => String::new(),
            [second] => format!(", nor is {}", display_name(second)),
            _ => format!(", nor are {} more files", group.len() - 1),
        };
        format!("{} is not judged{others}; {advice}", display_name(group[0]))
    };
    groups.iter().map(warning).collect()
}
