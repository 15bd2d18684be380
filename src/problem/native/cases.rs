//! Finds a problem's cases by pairing its input files with its answer files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::case_names::{self, CaseFile};
use super::case_table::{CASE_TABLE, CaseContext, CaseTable};
use super::misplaced::misplaced_table_message;
use super::pairing::clear_pairs;
use crate::files::{
    display_name, extension, is_junk_file, is_near_miss, misnamed_message, natural_order,
};
use crate::model::{Case, GeneratorCall};
use crate::problem::case_words::{FileKind, is_note, is_spec, looks_like_case};
use crate::problem::listing::{CASE_FOLDERS, HIDDEN_FOLDER, INCLUDE_FOLDER, SOLUTIONS_FOLDER};

/// The parts of one case that have been found so far.
#[derive(Default)]
struct CaseParts {
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
    generated: Option<GeneratorCall>,
    /// Whether a `cases.toml` declares the case, which then needs no files.
    is_declared: bool,
}

type PartsByStem = HashMap<OsString, CaseParts>;

/// The result of a search for cases.
#[derive(Default)]
pub struct FoundCases {
    /// The cases, in judging order.
    pub cases: Vec<Case>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    /// Files that may have been meant for a case, but that belong to none.
    pub unjudged: Vec<PathBuf>,
    /// Each `cases.toml`. Its keys reach the cases through [`Self::apply_tables`].
    tables: Vec<CaseTable>,
}

impl FoundCases {
    /// Finds the cases in `sample/` and `hidden/`. The `generated` cases belong to `hidden/`, and
    /// their files need not exist yet.
    pub fn in_case_folders(
        problem_folder: &Path,
        generated: &BTreeMap<String, GeneratorCall>,
    ) -> Result<Self> {
        let mut found = Self::default();
        let mut listings = Vec::new();
        for folder_name in CASE_FOLDERS {
            let files =
                FolderFiles::list(&problem_folder.join(folder_name), case_names::by_extension)?;
            for path in &files.tables {
                found.tables.push(CaseTable::read(path, problem_folder)?);
            }
            listings.push((folder_name, files));
        }
        for (folder_name, mut files) in listings {
            let folder = problem_folder.join(folder_name);
            let hidden = folder_name == HIDDEN_FOLDER;
            files.add_declared_cases(&folder, &found.tables)?;
            if hidden {
                for (name, call) in generated {
                    files.parts.entry(name.into()).or_default().generated = Some(call.clone());
                }
            }
            files.pair_the_rest(&folder)?;
            found.unjudged.extend(files.others);
            for case in found.build_cases(&folder, files.parts) {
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

    /// Adds the keys of each `[[case]]` to its case, which must already have the problem's rules.
    pub fn apply_tables(&mut self, problem_folder: &Path, context: CaseContext) -> Result<()> {
        let mut declared = HashMap::new();
        for table_case in self.tables.iter().flat_map(CaseTable::cases) {
            declared.insert(
                display_name(table_case.stem().strip_prefix(problem_folder)?),
                table_case,
            );
        }
        for case in &mut self.cases {
            if let Some(table_case) = declared.get(&case.name) {
                table_case.apply(case, context)?;
            }
        }
        Ok(())
    }

    /// Finds the cases anywhere in `folder`, under the names that other tools give them. Cases that
    /// are named as samples come first, and the others are hidden.
    pub fn in_plain_folder(folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        let mut files = FolderFiles::list(folder, case_names::by_any_convention)?;
        if let Some(table) = files.tables.first() {
            bail!(misplaced_table_message(table));
        }
        let solutions = folder.join(SOLUTIONS_FOLDER);
        let include = folder.join(INCLUDE_FOLDER);
        files.others.retain(|path| {
            !path.starts_with(&solutions) && !path.starts_with(&include) && !path.ends_with("a.out")
        });
        files.pair_the_rest(folder)?;
        files
            .others
            .retain(|path| path.strip_prefix(folder).is_ok_and(looks_like_case));
        found.unjudged.extend(files.others);
        found.cases = found.build_cases(folder, files.parts);
        for case in &mut found.cases {
            let name = case.name.to_lowercase();
            case.hidden = !name
                .split('/')
                .any(|component| component.starts_with("sample"));
        }
        found.cases.sort_by_key(|case| case.hidden);
        Ok(found)
    }

    /// Returns the cases in natural order, each named after its stem, and records the orphans.
    fn build_cases(&mut self, folder: &Path, parts_by_stem: PartsByStem) -> Vec<Case> {
        let mut sorted: Vec<_> = parts_by_stem.into_iter().collect();
        sorted.sort_by(|(left_stem, _), (right_stem, _)| natural_order(left_stem, right_stem));
        let mut cases = Vec::with_capacity(sorted.len());
        for (stem, parts) in sorted {
            if parts.input.is_none() && parts.generated.is_none() && !parts.is_declared {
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

/// The files under one folder.
#[derive(Default)]
struct FolderFiles {
    parts: PartsByStem,
    /// The files that belong to no case so far, without notes.
    others: BTreeSet<PathBuf>,
    /// The path of each `cases.toml`.
    tables: BTreeSet<PathBuf>,
}

impl FolderFiles {
    /// Groups the files that have standard names by case. `recognise` is given each path relative
    /// to `folder`.
    fn list(folder: &Path, recognise: fn(&Path) -> Option<CaseFile>) -> Result<Self> {
        let mut files = Self::default();
        if !folder.exists() && !folder.is_symlink() {
            return Ok(files);
        }
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !is_junk_file(entry.file_name()));
        for entry in walk {
            let entry = entry.map_err(|error| anyhow!("cannot list the cases: {error}"))?;
            if entry.file_type().is_dir() || is_spec(entry.path()) {
                continue;
            }
            let path = entry.path();
            if entry.file_name() == CASE_TABLE {
                files.tables.insert(path.to_owned());
            } else if is_near_miss(&display_name(entry.file_name()), CASE_TABLE) {
                bail!(misnamed_message(path, CASE_TABLE));
            } else if let Some(file) = recognise(path.strip_prefix(folder)?) {
                let parts = files.parts.entry(file.stem).or_default();
                parts.add_file(file.kind, path)?;
            } else if !is_note(path) {
                files.others.insert(path.to_owned());
            }
        }
        Ok(files)
    }

    /// Adds the cases that `tables` declare under `folder`. The files that those cases provide or
    /// expect are set aside, so that they are not taken for cases themselves.
    fn add_declared_cases(&mut self, folder: &Path, tables: &[CaseTable]) -> Result<()> {
        let mut data_files = HashSet::new();
        for table_case in tables.iter().flat_map(CaseTable::cases) {
            data_files.extend(table_case.data_files());
            if let Ok(stem) = table_case.stem().strip_prefix(folder) {
                let parts = self.parts.entry(stem.into()).or_default();
                if mem::replace(&mut parts.is_declared, true) {
                    return Err(table_case.error("another case has this name; rename one of them"));
                }
            }
        }
        if data_files.is_empty() {
            return Ok(());
        }
        self.others.retain(|path| !data_files.contains(path));
        for parts in self.parts.values_mut() {
            let is_input_data = parts
                .input
                .as_ref()
                .is_some_and(|path| data_files.contains(path));
            // An input that has its own answer is a case, even if another case is given it as a file.
            parts.answer.take_if(|path| data_files.contains(path));
            if is_input_data && parts.answer.is_none() && !parts.is_declared {
                parts.input = None;
            }
        }
        Ok(())
    }

    /// Makes cases of the [`clear_pairs`] among the files that belong to no case, and the files of
    /// cases that lack an input or an answer.
    fn pair_the_rest(&mut self, folder: &Path) -> Result<()> {
        let stems_of_halves: HashMap<_, _> = self
            .parts
            .iter()
            .filter_map(|(stem, parts)| Some((parts.only_file()?.clone(), stem.clone())))
            .collect();
        for pair in clear_pairs(folder, self.others.iter().chain(stems_of_halves.keys())) {
            for path in [&pair.input, &pair.answer] {
                self.others.remove(path);
                if let Some(stem) = stems_of_halves.get(path) {
                    self.parts.remove(stem);
                }
            }
            let standard_stem = stems_of_halves.get(&pair.input).cloned();
            let mut stem = standard_stem.unwrap_or(pair.name.into());
            if self.parts.contains_key(&stem) {
                stem = pair.input.strip_prefix(folder)?.into();
            }
            let parts = self.parts.entry(stem).or_default();
            parts.add_file(FileKind::Input, &pair.input)?;
            parts.add_file(FileKind::Answer, &pair.answer)?;
        }
        if let Some(path) = self.others.iter().find(|path| is_case_file_with_txt(path)) {
            bail!(
                "{} looks like a case; remove .txt from its name",
                path.display()
            );
        }
        Ok(())
    }
}

impl CaseParts {
    /// The case's file, if it has just one and is neither generated nor declared.
    fn only_file(&self) -> Option<&PathBuf> {
        let file = self.input.as_ref().xor(self.answer.as_ref());
        file.filter(|_| self.generated.is_none() && !self.is_declared)
    }

    /// Records `path` as the case's input or answer. Fails if the case already has one.
    fn add_file(&mut self, kind: FileKind, path: &Path) -> Result<()> {
        let (slot, role) = match kind {
            FileKind::Input => (&mut self.input, "input"),
            FileKind::Answer => (&mut self.answer, "expected output"),
        };
        if let Some(duplicate) = slot.replace(path.to_owned()) {
            // The paths are sorted so that the message does not depend on the order of the walk.
            let first = duplicate.as_path().min(path).display();
            let second = duplicate.as_path().max(path).display();
            bail!("{first} and {second} are both the {role} of the same case; remove one of them");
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
    let mut files = Vec::new();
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
        files.push(entry.path());
    }
    has_input || !clear_pairs(folder, files.iter()).is_empty()
}
