//! Finds a problem's cases by pairing its input files with its answer files.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::case_names::{self, CaseFile, FileKind};
use crate::files::{display_name, extension, is_junk_file, natural_order};
use crate::model::{Case, GeneratorCall};

/// The folders that hold the cases in the grader's own layout.
pub const CASE_FOLDERS: [&str; 2] = ["sample", "hidden"];

/// The parts of one case that have been found so far.
#[derive(Default)]
struct CaseParts {
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
    generated: Option<GeneratorCall>,
}

type PartsByStem = HashMap<OsString, CaseParts>;

/// The result of a search for cases.
#[derive(Default)]
pub struct FoundCases {
    /// The cases, in judging order.
    pub cases: Vec<Case>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    /// Files that look like inputs, but do not follow the naming convention of their folder.
    pub ignored_inputs: Vec<PathBuf>,
}

impl FoundCases {
    /// Finds the cases in `sample/` and `hidden/`. The `generated` cases belong to `hidden/`, and
    /// their files need not exist yet.
    pub fn in_case_folders(
        problem_folder: &Path,
        generated: &BTreeMap<String, GeneratorCall>,
    ) -> Result<Self> {
        let mut found = Self::default();
        for folder_name in CASE_FOLDERS {
            let folder = problem_folder.join(folder_name);
            let hidden = folder_name == "hidden";
            let mut parts = found.pair_files(&folder, case_names::by_extension)?;
            if hidden {
                for (name, call) in generated {
                    parts.entry(name.into()).or_default().generated = Some(call.clone());
                }
            }
            for case in found.build_cases(&folder, parts) {
                let name = format!("{folder_name}/{}", case.name);
                found.cases.push(Case {
                    name,
                    hidden,
                    ..case
                });
            }
        }
        Ok(found)
    }

    /// Finds the cases anywhere in `folder`, under the names that other tools give them. Cases that
    /// are named as samples come first, and the others are hidden.
    pub fn in_plain_folder(folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        let parts = found.pair_files(folder, case_names::by_any_convention)?;
        found.cases = found.build_cases(folder, parts);
        for case in &mut found.cases {
            let name = case.name.to_lowercase();
            case.hidden = !name
                .split('/')
                .any(|component| component.starts_with("sample"));
        }
        found.cases.sort_by_key(|case| case.hidden);
        Ok(found)
    }

    /// Groups the files under `folder` by case, and records the ignored inputs. `recognise` is
    /// given each path relative to `folder`.
    fn pair_files(
        &mut self,
        folder: &Path,
        recognise: fn(&Path) -> Option<CaseFile>,
    ) -> Result<PartsByStem> {
        let mut parts_by_stem = PartsByStem::new();
        if !folder.exists() && !folder.is_symlink() {
            return Ok(parts_by_stem);
        }
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !is_junk_file(entry.file_name()));
        for entry in walk {
            let entry = entry.map_err(|error| anyhow!("cannot list the cases: {error}"))?;
            if entry.file_type().is_dir() {
                continue;
            }
            let path = entry.path();
            let relative_path = path.strip_prefix(folder)?;
            if let Some(file) = recognise(relative_path) {
                let parts = parts_by_stem.entry(file.stem).or_default();
                parts.add_file(file.kind, path)?;
            } else if is_case_file_with_txt(relative_path) {
                bail!(
                    "{} looks like a case; remove .txt from its name",
                    path.display()
                );
            } else if case_names::looks_like_input(path) {
                self.ignored_inputs.push(path.to_owned());
            }
        }
        Ok(parts_by_stem)
    }

    /// Returns the cases in natural order, each named after its stem, and records the orphans.
    fn build_cases(&mut self, folder: &Path, parts_by_stem: PartsByStem) -> Vec<Case> {
        let mut sorted: Vec<_> = parts_by_stem.into_iter().collect();
        sorted.sort_by(|(left_stem, _), (right_stem, _)| natural_order(left_stem, right_stem));
        let mut cases = Vec::with_capacity(sorted.len());
        for (stem, parts) in sorted {
            if parts.input.is_none() && parts.generated.is_none() {
                self.orphans.extend(parts.answer);
                continue;
            }
            let default_path = |suffix: &str| {
                let mut path = folder.join(&stem).into_os_string();
                path.push(suffix);
                PathBuf::from(path)
            };
            cases.push(Case {
                name: display_name(&stem),
                input: parts.input.unwrap_or_else(|| default_path(".in")),
                has_answer: parts.answer.is_some(),
                answer: parts.answer.unwrap_or_else(|| default_path(".out")),
                generated: parts.generated,
                ..Case::default()
            });
        }
        cases
    }
}

impl CaseParts {
    /// Records `path` as the case's input or answer. Fails if the case already has one.
    fn add_file(&mut self, kind: FileKind, path: &Path) -> Result<()> {
        let slot = match kind {
            FileKind::Input => &mut self.input,
            FileKind::Answer => &mut self.answer,
        };
        if let Some(duplicate) = slot.replace(path.to_owned()) {
            // The paths are sorted so that the message does not depend on the order of the walk.
            let first = duplicate.as_path().min(path).display();
            let second = duplicate.as_path().max(path).display();
            bail!("{first} and {second} are the same file of one case; remove one of them");
        }
        Ok(())
    }
}

/// Whether a file is named like `01.in.txt`. Notepad adds that extension, and Explorer hides it.
fn is_case_file_with_txt(path: &Path) -> bool {
    extension(path) == "txt" && case_names::by_extension(&path.with_extension("")).is_some()
}

/// Whether `folder` holds inputs and no subfolders, like the `test` folder of online-judge-tools.
pub fn is_flat_case_folder(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else {
        return false;
    };
    let mut has_input = false;
    for entry in entries.flatten() {
        let name = entry.file_name();
        if is_junk_file(&name) {
            continue;
        }
        if entry.path().is_dir() {
            return false;
        }
        let file = case_names::by_any_convention(name.as_ref());
        has_input |= file.is_some_and(|file| file.kind == FileKind::Input);
    }
    has_input
}
