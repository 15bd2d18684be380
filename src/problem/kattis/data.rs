//! Reads `data/`: the cases in judging order, and the tree of folders that holds them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use super::names::{entries, files_under, is_ignored};
use super::package::{Package, Version};
use super::tree::{Child, Folder};
use super::{comparison, limits};
use crate::files::{display_name, extension, paths_collide, text};
use crate::language::CHECKTESTDATA;
use crate::model::{Case, NamedFile, Problem, Rules, Validator};
use crate::problem::listing::file_name;
use crate::problem::unjudged;
use crate::problem::yaml::{self, YamlMap};

/// The depth is limited because symlinks can make a loop of folders.
const MAX_DEPTH: usize = 16;

/// A folder in `data/` whose name starts with one of these, such as `invalid_input`, holds tests of
/// the package's own programs.
const TOOL_TEST_PREFIXES: [&str; 5] = ["invalid", "valid", "bad", "fuzz", "testing_tool"];

/// The keys that the settings of a folder or a case may have.
const KNOWN_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range input_validator_flags output_validator_flags max_score score_aggregation require_pass args input_validator_args output_validator_args input_visualizer_args output_visualizer_args full_feedback hint description";

/// Adds the package's cases to `problem`, and returns the tree of `data/`. The problem's kind and
/// validators must already be set.
pub fn read(package: &Package, problem: &mut Problem) -> Result<Folder> {
    let path = package.folder.join("data");
    let root = read_folder(package, "", &YamlMap::default(), problem)?;
    let shown = path.display();
    ensure!(
        !problem.cases.is_empty(),
        "{shown} has no cases; add {shown}/secret/1.in and 1.ans"
    );
    let mut places = entries(&path)?;
    places.retain(|place| {
        let name = file_name(place);
        !TOOL_TEST_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix))
    });
    // Ignored names have a warning of their own, and the files in `NAME.files` are not cases.
    let may_be_case = |file: &PathBuf| {
        let mut names = file.strip_prefix(&path).unwrap_or(file).iter();
        !names.any(|name| is_ignored(&display_name(name)) || extension(name) == "files")
    };
    let files = places.iter().flat_map(|place| unjudged::files_under(place));
    let advice = "a case is NAME.in and NAME.ans in data/sample/ or data/secret/";
    unjudged::warn_of_unused_files(problem, files.filter(may_be_case).collect(), advice);
    Ok(root)
}

/// Adds the cases in one folder to `problem`. `name` is the folder's path from `data/`.
pub fn read_folder(
    package: &Package,
    name: &str,
    parent_settings: &YamlMap,
    problem: &mut Problem,
) -> Result<Folder> {
    let mut reader = DataReader {
        package,
        problem,
        max_passes: limits::max_passes(package)?,
        originals: HashMap::new(),
    };
    let mut path = package.folder.join("data");
    path.extend(Path::new(name));
    reader.read_folder(&path, name, parent_settings)
}

/// Walks `data/`, adding each case to the problem.
struct DataReader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Problem,
    max_passes: Option<u32>,
    /// The indices of the cases that repeat no earlier case, by their files.
    originals: HashMap<RealPaths, Vec<usize>>,
}

/// The files of a case, with symlinks resolved.
#[derive(PartialEq, Eq, Hash)]
struct RealPaths {
    input: PathBuf,
    answer: PathBuf,
    /// The name and the path of each file in `NAME.files`.
    provided: Vec<(String, PathBuf)>,
}

impl DataReader<'_> {
    /// Reads the folder at `path`. `name` is its path from `data/`, and is empty for `data/`
    /// itself.
    fn read_folder(
        &mut self,
        path: &Path,
        name: &str,
        parent_settings: &YamlMap,
    ) -> Result<Folder> {
        ensure!(
            name.split('/').count() <= MAX_DEPTH,
            "{} is nested more than {MAX_DEPTH} folders deep; check for a loop of symbolic links",
            path.display()
        );
        let own_settings = self.read_folder_settings(path)?;
        let mut folder = Folder {
            name: name.to_owned(),
            has_legacy_keys: own_settings.as_ref().is_some_and(has_legacy_keys),
            settings: match &own_settings {
                Some(own) => own.clone().with_defaults(parent_settings),
                None => parent_settings.clone(),
            },
            own_settings,
            children: Vec::new(),
        };

        // Cases are ordered by their names without the extension.
        let mut entries = entries(path)?;
        entries.sort_by_cached_key(|entry| file_name(entry).trim_end_matches(".in").to_owned());
        for entry in entries {
            self.read_entry(entry, &mut folder)?;
        }
        Ok(folder)
    }

    /// Reads a folder's own settings file, if it has one.
    fn read_folder_settings(&mut self, folder: &Path) -> Result<Option<YamlMap>> {
        let candidates = ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name));
        let Some(path) = candidates.iter().find(|path| path.is_file()) else {
            return Ok(None);
        };
        let text = text::read_settings(path)?;
        let settings = YamlMap::parse(&self.package.constants.fill_in_text(&text), path)?;
        if settings.get("static_validation_score").is_some() {
            return Err(settings.unsupported("`static_validation_score`"));
        }
        if settings.get("scoring").is_some() && self.package.has_type("scoring") {
            return Err(settings.unsupported("the `scoring` key of the format's early drafts"));
        }
        self.problem
            .warnings
            .extend(settings.unknown_key_warnings(KNOWN_KEYS));
        Ok(Some(settings))
    }

    /// Adds the entry at `path` to `parent`, if it is a case or a folder that holds cases.
    fn read_entry(&mut self, path: PathBuf, parent: &mut Folder) -> Result<()> {
        let name = file_name(&path);
        // Anything else at the top of `data/` is for testing the validators or generating the data.
        if parent.is_root() && name != "sample" && name != "secret" {
            return Ok(());
        }
        if name.ends_with(".files") {
            if !path.with_extension("in").exists() {
                self.problem.orphans.push(path);
            }
        } else if path.is_dir() {
            let folder = self.read_folder(&path, &parent.child_name(&name), &parent.settings)?;
            parent.has_legacy_keys |= folder.has_legacy_keys;
            if !folder.children.is_empty() {
                parent.children.push(Child::Folder(folder));
            }
        } else if let Some(stem) = name.strip_suffix(".in") {
            let index = self.add_case(path, parent.child_name(stem), &parent.settings)?;
            parent.children.push(Child::Case(index));
        } else if name.ends_with(".ans") && !path.with_extension("in").exists() {
            self.problem.orphans.push(path);
        }
        Ok(())
    }

    /// Adds a case to the problem, and returns its index.
    fn add_case(
        &mut self,
        input: PathBuf,
        name: String,
        folder_settings: &YamlMap,
    ) -> Result<usize> {
        let settings = self.case_settings(&input, folder_settings)?;
        let rules = self.case_rules(&input, &settings)?;
        let full_feedback = settings.flag("full_feedback");
        let answer = input.with_extension("ans");
        let mut case = Case {
            hidden: !full_feedback.unwrap_or(name.starts_with("sample/")),
            name,
            has_answer: answer.exists(),
            validator_arguments: self.input_validator_arguments(&settings, &rules),
            provided_files: provided_files(&input)?,
            input,
            answer,
            rules,
            ..Case::default()
        };
        self.record_collisions(&case);
        let index = self.problem.cases.len();
        case.link_to = self.find_or_record_original(&case, index);
        self.problem.cases.push(case);
        Ok(index)
    }

    /// The format forbids a case's file to have the name of an input validator's own file.
    fn record_collisions(&mut self, case: &Case) {
        let validators = self.problem.validators.iter();
        for source in validators.flat_map(|validator| &validator.source) {
            for own in source.files.iter().chain(&source.data_files) {
                let mut files = case.provided_files.iter();
                if let Some(file) = files.find(|file| paths_collide(&file.name, &own.name)) {
                    self.problem.tool_faults.push(format!(
                        "{} and {} would have the same name in the validator's working folder; rename one of them",
                        file.path.display(),
                        own.path.display()
                    ));
                }
            }
        }
    }

    /// The settings of a case. The current version lets `NAME.yaml` override those of the folder.
    fn case_settings(&mut self, input: &Path, folder_settings: &YamlMap) -> Result<YamlMap> {
        let path = input.with_extension("yaml");
        if self.package.version == Version::Legacy || !path.is_file() {
            return Ok(folder_settings.clone());
        }
        let settings = YamlMap::read(&path)?;
        self.problem
            .warnings
            .extend(settings.unknown_key_warnings(KNOWN_KEYS));
        Ok(settings.with_defaults(folder_settings))
    }

    /// The rules of a case. The output validator's flags configure the built-in comparison, unless
    /// the package has its own validator to pass them to.
    fn case_rules(&self, input: &Path, settings: &YamlMap) -> Result<Rules> {
        let mut flags = self.package.manifest.words("validator_flags");
        if let Some(value) = settings
            .get("output_validator_args")
            .or(settings.get("output_validator_flags"))
        {
            flags.extend(arguments_for(value, None));
        }
        let mut rules = Rules {
            program_arguments: settings.words("args"),
            max_passes: self.max_passes,
            ..Rules::default()
        };
        if self.problem.kind.uses_builtin_comparison() {
            rules.comparison = comparison::from_flags(&flags).map_err(|cause| {
                anyhow!(
                    "{}: {cause}; fix the output validator's flags for this case",
                    input.display()
                )
            })?;
        } else {
            rules.comparison.is_verbatim = true;
            rules.checker_arguments = flags;
            rules.checker_sees_source = self.package.version == Version::Current;
        }
        Ok(rules)
    }

    /// The arguments of each input validator: its own, followed by the submission's.
    fn input_validator_arguments(&self, settings: &YamlMap, rules: &Rules) -> Vec<Vec<String>> {
        let value = settings
            .get("input_validator_args")
            .or(settings.get("input_validator_flags"))
            .unwrap_or(&Value::Null);
        let validators = self.problem.validators.iter();
        validators
            .map(|validator| {
                if !takes_arguments(validator) {
                    return Vec::new();
                }
                let mut arguments = arguments_for(value, Some(&validator.name));
                arguments.extend_from_slice(&rules.program_arguments);
                arguments
            })
            .collect()
    }

    /// Returns the earlier case that has the same files, rules and visibility as `case`. If there
    /// is none, records `case`, which will have `index`, for later cases to find.
    fn find_or_record_original(&mut self, case: &Case, index: usize) -> Option<usize> {
        let paths = RealPaths {
            input: case.input.canonicalize().ok()?,
            answer: case.answer.canonicalize().ok()?,
            provided: (case.provided_files.iter())
                .map(|file| Some((file.name.clone(), file.path.canonicalize().ok()?)))
                .collect::<Option<_>>()?,
        };
        let candidates = self.originals.entry(paths).or_default();
        let original = candidates.iter().copied().find(|&candidate| {
            let earlier = &self.problem.cases[candidate];
            earlier.rules == case.rules && earlier.hidden == case.hidden
        });
        if original.is_none() {
            candidates.push(index);
        }
        original
    }
}

/// The files in the folder `NAME.files`, for the case whose input is `NAME.in`.
fn provided_files(input: &Path) -> Result<Vec<NamedFile>> {
    let folder = input.with_extension("files");
    if !folder.exists() && !folder.is_symlink() {
        return Ok(Vec::new());
    }
    ensure!(
        folder.is_dir(),
        "{} is not a folder; replace it with a folder that holds the case's files",
        folder.display()
    );
    let files = files_under(&folder)?.into_iter();
    Ok(Vec::from_iter(files.map(|file| NamedFile {
        name: file.name,
        path: file.path,
    })))
}

/// Checktestdata would take an argument for the name of the file to check.
fn takes_arguments(validator: &Validator) -> bool {
    !matches!(&validator.source, Ok(source) if source.language == CHECKTESTDATA)
}

fn has_legacy_keys(settings: &YamlMap) -> bool {
    ["on_reject", "grader_flags", "accept_score"]
        .iter()
        .any(|key| settings.get(key).is_some())
}

/// The arguments that a setting gives to the validator with this file name, or to any validator if
/// the name is `None`.
///
/// A list or a string applies to every validator. A map holds arguments by validator name, except
/// in the legacy form, which has one `name` and its `flags`.
fn arguments_for(setting: &Value, validator: Option<&str>) -> Vec<String> {
    let Value::Object(map) = setting else {
        return yaml::to_words(setting);
    };
    let names_validator = |name: &str| {
        let Some(validator) = validator else {
            return true;
        };
        validator == name
            || validator
                .rsplit_once('.')
                .is_some_and(|(stem, _)| stem == name)
    };
    let arguments = match map.get("name").and_then(Value::as_str) {
        Some(name) if names_validator(name) => map.get("flags"),
        Some(_) => None,
        None => map
            .iter()
            .find_map(|(name, arguments)| names_validator(name).then_some(arguments)),
    };
    arguments.map(yaml::to_words).unwrap_or_default()
}
