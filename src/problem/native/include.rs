//! Reads `include/`, whose files join every submission.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::files::extension;
use crate::language::Languages;
use crate::model::SourceFile;
use crate::problem::listing::{INCLUDE_FOLDER, entries, file_name};
use crate::problem::programs::{MAX_PROVIDED_FILES, uncompiled_files};

/// The extensions of files that a program would open while it runs.
const DATA_EXTENSIONS: [&str; 4] = ["txt", "csv", "dat", "in"];

/// The files of `include/`, by language. The key `None` holds the files for all other languages.
pub fn read(
    problem_folder: &Path,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<Option<String>, Vec<SourceFile>>> {
    let mut included = BTreeMap::new();
    let include_folder = problem_folder.join(INCLUDE_FOLDER);
    if !include_folder.is_dir() {
        return Ok(included);
    }
    for path in entries(&include_folder)? {
        let shown = path.display();
        let not_provided = format!(
            "{shown} is not given to submissions; if it should be, move it into include/default/"
        );
        if !path.is_dir() {
            warnings.push(not_provided);
            continue;
        }
        let files = files_under(&path)?;
        let name = file_name(&path);
        let is_source = |file: &SourceFile| languages.by_extension(&file.name).is_some();
        let language = match languages.by_common_name(&name) {
            _ if name.eq_ignore_ascii_case("default") => None,
            Ok(recipe) => Some(recipe.name.clone()),
            Err(cause) if files.iter().any(is_source) => {
                bail!("{shown} must be named `default`, or after a language: {cause}")
            }
            // A folder of headers may be there for the problem's own checker.
            Err(_) => {
                warnings.push(not_provided);
                continue;
            }
        };
        warnings.extend(files.iter().find_map(data_warning));
        ensure!(
            included.insert(language, files).is_none(),
            "{shown} is the second folder for its language; merge the two folders"
        );
    }
    if let Some(files) = included.get(&Some("python".into())).cloned() {
        included.entry(Some("pypy".into())).or_insert(files);
    }
    Ok(included)
}

fn files_under(folder: &Path) -> Result<Vec<SourceFile>> {
    let files = uncompiled_files(folder, |_| false).take(MAX_PROVIDED_FILES + 1);
    let files: Vec<_> = files.collect::<Result<_>>()?;
    ensure!(
        files.len() <= MAX_PROVIDED_FILES,
        "{} has more than {MAX_PROVIDED_FILES} files, which is the limit; remove some",
        folder.display()
    );
    Ok(files)
}

fn data_warning(file: &SourceFile) -> Option<String> {
    DATA_EXTENSIONS.contains(&extension(&file.name).as_str()).then(|| {
        format!(
            "{} is not copied to a program's working folder; if programs need to open it, list it under `files` in cases.toml",
            file.path.display()
        )
    })
}
