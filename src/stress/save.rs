//! Writes a counterexample to files: in a folder of the user's choice, or among the hidden cases.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::result::Found;
use super::secrecy::input_key;
use crate::files::atomic::StagedFile;
use crate::files::text;
use crate::judge::{Abort, Oracle};
use crate::model::{Part, Problem};
use crate::problem::{CASE_TABLE, HIDDEN_FOLDER, SAMPLE_FOLDER};
use crate::spec::Spec;

/// Writes a counterexample. Its constructors test that the folder is writable, so that an error
/// appears before the search and not after it.
pub struct CounterexampleWriter {
    /// The path of the input. The answer goes beside it, with the extension `.out`.
    input_path: PathBuf,
    /// Whether the counterexample becomes a test case of the problem.
    adds_case: bool,
}

/// What became of a counterexample.
pub enum SaveOutcome {
    /// Its input was written to this path.
    Written(PathBuf),
    /// It was added to the problem's cases, with its input at this path.
    Added(PathBuf),
    /// It was added as a call, under `name`, to the `cases.toml` at `table`.
    AddedCall { table: PathBuf, name: String },
    /// It was not added, because the case of this name has the same input.
    AlreadyACase(String),
}

impl CounterexampleWriter {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let writer = Self {
            input_path: folder.join("counterexample.in"),
            adds_case: false,
        };
        writer.require_writable()?;
        Ok(writer)
    }

    /// If the problem has groups, the case's group is chosen when it is saved.
    pub fn among_cases(problem: &Problem) -> Result<Self> {
        ensure!(
            problem.is_native,
            "--save adds a case to hidden/ only in the grader's own format, and {} is in another format; use --out instead",
            problem.folder.display()
        );
        for spec in &problem.group_specs {
            Spec::load_for_group(&spec.path, problem.spec.as_deref())?;
        }
        Self::in_group(problem, hidden_groups(problem).pop().unwrap_or_default())
    }

    fn in_group(problem: &Problem, group: &str) -> Result<Self> {
        let folder = problem.folder.join(HIDDEN_FOLDER).join(group);
        let input_path = (1..)
            .map(|number| folder.join(format!("stress-{number:02}.in")))
            .find(|path| is_unused(path, problem))
            .unwrap_or_default();
        let writer = Self {
            input_path,
            adds_case: true,
        };
        writer.require_writable()?;
        Ok(writer)
    }

    pub fn save(&self, found: &Found, oracle: &Oracle) -> Result<SaveOutcome, Abort> {
        if !self.adds_case {
            self.write(found, &self.input_path, &found.input)?;
            return Ok(SaveOutcome::Written(self.input_path.clone()));
        }
        let key = input_key(&found.input);
        for stored in oracle.stored_inputs(|_| true) {
            let stored = stored?;
            if input_key(&stored.bytes) == key {
                return Ok(SaveOutcome::AlreadyACase(stored.case.name.clone()));
            }
        }
        if oracle.calls_functions() {
            return Ok(self.add_call(found)?);
        }
        let writer = Self::in_group(oracle.problem(), choose_group(&found.input, oracle)?)?;
        writer.write(found, &writer.input_path, &found.input)?;
        Ok(SaveOutcome::Added(writer.input_path))
    }

    /// Writes the answer of `found`, and `content` to `path`, which is the input file or `cases.toml`.
    fn write(&self, found: &Found, path: &Path, content: &[u8]) -> Result<()> {
        let write_both = || {
            fs::create_dir_all(self.folder())?;
            let answer_path = self.input_path.with_extension("out");
            let answer = StagedFile::new(&answer_path, |file| file.write_all(&found.answer))?;
            let input = StagedFile::new(path, |file| file.write_all(content))?;
            answer.commit()?;
            input.commit()
        };
        write_both().map_err(|error| anyhow!(text::unwritable_message(path, &error)))
    }

    /// Appends the call to `cases.toml`, and writes its value as `NAME.out`.
    fn add_call(&self, found: &Found) -> Result<SaveOutcome> {
        let path = self.folder().join(CASE_TABLE);
        let mut table = match fs::read_to_string(&path) {
            Ok(table) => format!("{}\n\n", table.trim_end()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            Err(error) => bail!(text::unreadable_message(&path, &error)),
        };
        let name = self
            .input_path
            .file_stem()
            .unwrap_or_default()
            .display()
            .to_string();
        let call = toml::Value::from(&*String::from_utf8_lossy(&found.input));
        table += &format!("[[case]]\nname = \"{name}\"\ncall = {call}\n");
        ensure!(
            table
                .trim_start_matches('\u{feff}')
                .parse::<toml::Table>()
                .is_ok(),
            "cannot add a call to {}; write each of its cases as a [[case]] table",
            path.display()
        );
        self.write(found, &path, table.as_bytes())?;
        Ok(SaveOutcome::AddedCall { table: path, name })
    }

    /// Stages a file, and never commits it. If the folder is still to be made, its nearest existing
    /// ancestor is tested instead.
    fn require_writable(&self) -> Result<()> {
        let folder = self.folder();
        let existing = folder
            .ancestors()
            .find(|ancestor| ancestor.exists())
            .unwrap_or(Path::new("."));
        let test_path = if existing == folder {
            self.input_path.clone()
        } else {
            existing.join("counterexample")
        };
        StagedFile::new(&test_path, |_| Ok(()))
            .map_err(|error| anyhow!(text::unwritable_message(&self.input_path, &error)))?;
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.input_path.parent().unwrap_or(Path::new("."))
    }
}

/// The names of the folders in `hidden/` that are groups, in the order of their declaration.
fn hidden_groups(problem: &Problem) -> Vec<&str> {
    let parts = (problem.scoring.iter()).flat_map(|scoring| &scoring.root.parts);
    let names = parts.filter_map(|part| match part {
        Part::Group(group) if group.name != SAMPLE_FOLDER => Some(&*group.name),
        _ => None,
    });
    names.collect()
}

/// The first group whose own spec `input` meets. Otherwise it is the last group that has no spec,
/// since the last group usually has no extra constraints. A problem without groups has the empty
/// name.
fn choose_group<'a>(input: &[u8], oracle: &Oracle<'a>) -> Result<&'a str, Abort> {
    let problem = oracle.problem();
    let hidden = problem.folder.join(HIDDEN_FOLDER);
    let text = String::from_utf8_lossy(input);
    let mut broken_folders = Vec::new();
    for spec in &problem.group_specs {
        let loaded = Spec::load_for_group(&spec.path, problem.spec.as_deref())?;
        if loaded.read(&text).is_err() {
            broken_folders.extend(spec.path.parent());
        }
    }
    let has_spec = |group: &&str| {
        let folder = hidden.join(group);
        (problem.group_specs.iter()).any(|spec| spec.path.parent() == Some(&folder))
    };
    let mut groups = hidden_groups(problem);
    if groups.is_empty() {
        groups.push("");
    }
    let (with_spec, without_spec): (Vec<_>, Vec<_>) = groups.into_iter().partition(has_spec);
    for group in with_spec.into_iter().chain(without_spec.into_iter().rev()) {
        let folder = hidden.join(group);
        if !broken_folders
            .iter()
            .any(|broken| folder.starts_with(broken))
            && (group.is_empty() || oracle.is_valid_in_group(input, group)?)
        {
            return Ok(group);
        }
    }
    Err(Abort::Fault(format!(
        "no case was added, because the counterexample is valid in no group of {}; narrow the problem's input.spec to what its groups allow, or use --out",
        hidden.display()
    )))
}

/// Whether no file, case or orphaned answer of the problem has the name of `input_path`.
fn is_unused(input_path: &Path, problem: &Problem) -> bool {
    let inputs = problem.cases.iter().map(|case| &case.input);
    let mut taken = inputs.chain(&problem.orphans);
    // A case of `cases.toml` may have no file of its own.
    let stem = input_path.with_extension("");
    !taken.any(|path| path.with_extension("in") == input_path)
        && !problem.cases.iter().any(|case| stem.ends_with(&case.name))
        && !input_path.exists()
        && !input_path.with_extension("out").exists()
}
