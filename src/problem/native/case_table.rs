//! Reads `cases.toml`, whose cases can have arguments, files, an exit code or a function to call.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::case_keys::{CaseKeys, CaseTableKeys, ExitKey, ProvidedFiles, Weight};
use crate::check::value;
use crate::files::is_junk_file;
use crate::files::toml::{Spanned, TomlFile};
use crate::model::{Case, ExpectedExit, FunctionCall, NamedFile};

pub const CASE_TABLE: &str = "cases.toml";

/// The sandbox keeps only the first 8 KiB of standard error.
const MAX_STDERR_BYTES: usize = 4 << 10;
/// A call is passed as one argument, which Linux limits to 128 KiB.
const MAX_CALL_BYTES: usize = 100 << 10;

/// One `cases.toml`, after its keys have been checked.
pub struct CaseTable {
    path: PathBuf,
    file: TomlFile,
    cases: Vec<CaseKeys>,
}

/// One `[[case]]`.
#[derive(Clone, Copy)]
pub struct TableCase<'a> {
    table: &'a CaseTable,
    keys: &'a CaseKeys,
}

/// What the rest of the problem contributes to a `[[case]]`.
#[derive(Clone, Copy)]
pub struct CaseContext {
    pub has_reference: bool,
    pub is_interactive: bool,
}

/// Whether each part of a case's `name` could be a file or a folder that the grader reads.
pub fn is_plain_case_name(name: &str) -> bool {
    name.split('/')
        .all(|part| !part.is_empty() && !is_junk_file(part.as_ref()))
}

impl CaseTable {
    pub fn read(path: &Path, problem_folder: &Path) -> Result<Self> {
        let file = TomlFile::read(path)?;
        let CaseTableKeys { case: cases } = file.parse()?;
        let table = Self {
            path: path.to_owned(),
            file,
            cases,
        };
        for case in table.cases() {
            case.check_keys()
                .and_then(|()| case.check_files())
                .and_then(|()| case.check_files_are_inside(problem_folder))
                .and_then(|()| case.check_call())
                .map_err(|cause| case.error(&cause))?;
            case.check_returns()?;
        }
        Ok(table)
    }

    pub fn cases(&self) -> impl Iterator<Item = TableCase<'_>> {
        self.cases
            .iter()
            .map(|keys| TableCase { table: self, keys })
    }
}

impl TableCase<'_> {
    /// The path of the case's `.in` and `.out` files, without the extension.
    pub fn stem(self) -> PathBuf {
        self.path_of(&self.keys.name.get_ref().0)
    }

    /// The files that `files` and `creates` name. They are not cases, even if they end in `.in`.
    pub fn data_files(self) -> impl Iterator<Item = PathBuf> {
        self.provided_files()
            .into_iter()
            .chain(self.expected_files())
            .map(|file| file.path)
    }

    /// An error that points at the case's name.
    pub fn error(self, cause: &str) -> anyhow::Error {
        self.table.file.error_at(self.keys.name.span().start, cause)
    }

    /// Adds these keys to `case`, which has the problem's rules and the paths of `NAME.in` and `NAME.out`.
    pub fn apply(self, case: &mut Case, context: CaseContext) -> Result<()> {
        let keys = self.keys;
        self.apply_streams(case, context)
            .map_err(|cause| self.error(&cause))?;
        case.description = keys.description.trim().to_owned();
        case.weight = keys.weight.map(|Weight(weight)| weight);
        case.provided_files = self.provided_files();
        case.expected_files = self.expected_files();
        case.rules.program_arguments.clone_from(&keys.args.0);
        case.rules.stderr.clone_from(&keys.stderr);
        if let Some(ExitKey(exit)) = keys.exit {
            case.rules.exit = exit;
        }
        case.rules.call = keys.call.as_ref().map(|expression| FunctionCall {
            expression: expression.trim().to_owned(),
            raises: keys.raises.as_ref().map(|name| name.trim().to_owned()),
        });
        self.check_in_context(case, context)
            .map_err(|cause| self.error(&cause))
    }

    /// Decides where the case's input and answer come from.
    fn apply_streams(self, case: &mut Case, context: CaseContext) -> Result<(), String> {
        let keys = self.keys;
        let has_input_file = case.generated.is_some() || case.input.exists();
        if keys.stdin.is_some() && has_input_file {
            return Err(format!(
                "this case has both `stdin` and {}; remove one",
                case.input.display()
            ));
        }
        if !has_input_file {
            case.inline_input = Some(keys.stdin.clone().unwrap_or_default());
            case.input.clone_from(&self.table.path);
        }

        // A call that must raise an exception has no value to compare.
        let no_value = keys.raises.as_ref().map(|_| String::new());
        let inline_answer = keys.stdout.clone().or(self.returns()).or(no_value);
        if inline_answer.is_some() && case.has_answer {
            return Err(format!(
                "this case has its result both here and in {}; remove one",
                case.answer.display()
            ));
        }
        if inline_answer.is_some() {
            case.inline_answer = inline_answer;
            case.answer.clone_from(&self.table.path);
            case.has_answer = true;
        }
        case.rules.ignores_stdout =
            !case.has_answer && !context.has_reference && !context.is_interactive;
        Ok(())
    }

    /// Refuses keys that conflict.
    fn check_keys(self) -> Result<(), String> {
        let keys = self.keys;
        let name = &keys.name.get_ref().0;
        let is_blank =
            |text: &Option<String>| text.as_ref().is_some_and(|text| text.trim().is_empty());
        let has_program_keys = keys.stdout.is_some()
            || keys.stderr.is_some()
            || keys.exit.is_some()
            || !keys.args.0.is_empty();
        let cause = if !is_plain_case_name(name) || name.contains(char::is_control) {
            "this cannot be the name of a case; use a name such as `empty-list` or `large/01`"
        } else if name.ends_with(".in") {
            "name the case without .in"
        } else if keys.call.is_none() && (keys.returns.is_some() || keys.raises.is_some()) {
            "`returns` and `raises` need a `call`; add one, or use `stdout` for what a program prints"
        } else if keys.returns.is_some() && keys.raises.is_some() {
            "a call either returns or raises; remove one of the two keys"
        } else if is_blank(&keys.call) || is_blank(&self.returns()) || is_blank(&keys.raises) {
            "`call`, `returns` and `raises` cannot be empty; for an empty string, write returns = \"''\""
        } else if keys.call.is_some() && has_program_keys {
            "a `call` is judged by `returns` or `raises`; remove `args`, `stdout`, `stderr` and `exit`"
        } else if keys
            .stderr
            .as_ref()
            .is_some_and(|text| text.len() > MAX_STDERR_BYTES)
        {
            return Err(format!(
                "`stderr` is longer than {} KiB, the limit; shorten it",
                MAX_STDERR_BYTES >> 10
            ));
        } else {
            return Ok(());
        };
        Err(cause.into())
    }

    fn returns(self) -> Option<String> {
        self.keys.returns.clone().map(Spanned::into_inner)
    }

    fn check_call(self) -> Result<(), String> {
        let call = self.keys.call.as_deref().unwrap_or_default();
        if call.len() > MAX_CALL_BYTES {
            return Err(format!(
                "`call` is longer than {} KiB, the limit; compute its data, or read it from one of `files`",
                MAX_CALL_BYTES >> 10
            ));
        }
        if call.contains('\0') {
            return Err("`call` holds a null character; write the call in single quotes, so that TOML leaves its escapes alone".into());
        }
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
        };
        match &self.keys.raises {
            Some(name) if !name.trim().split('.').all(is_name) => {
                Err("`raises` takes only the name of one class, such as \"ValueError\"".into())
            }
            _ => Ok(()),
        }
    }

    fn check_returns(self) -> Result<()> {
        if let Some(returns) = &self.keys.returns
            && let Err(error) = value::Value::parse(returns.get_ref())
        {
            let cause = format!(
                "`returns` cannot be read: {error}; write a literal such as \"[9, 7]\", and a string with quotes of its own, as in \"'text'\""
            );
            return Err(self.table.file.error_at(returns.span().start, &cause));
        }
        Ok(())
    }

    fn check_files(self) -> Result<(), String> {
        let provided = self.provided_files();
        let mut names = HashSet::new();
        for NamedFile { name, path } in &provided {
            if !path.is_file() {
                return Err(format!(
                    "`files` names {}, which is not a file; paths start at this file's folder",
                    path.display()
                ));
            }
            if !names.insert(Path::new(name)) {
                return Err(format!(
                    "`files` has two files called {name}; give their names in a table, as in {{ \"a.txt\" = \"data/a.txt\" }}"
                ));
            }
        }
        for NamedFile { name, .. } in provided.iter().chain(&self.expected_files()) {
            let is_inside = Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            if !is_inside || name.is_empty() || name.ends_with('/') || name.contains('\0') {
                return Err(format!(
                    "`{name}` is not a file inside the working folder; write a name such as out.txt"
                ));
            }
        }
        // `regen` writes the files of `creates`, so their paths must stay under this file's folder.
        for path in self.keys.creates.values() {
            if Path::new(path).ends_with(CASE_TABLE) {
                return Err(format!(
                    "`creates` names {CASE_TABLE}, which is never rewritten; write a path such as want/out.txt"
                ));
            }
            if !Path::new(path)
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
                || path.is_empty()
            {
                return Err(format!(
                    "`creates` names {path}, which is not under this file's folder; write a path such as want/out.txt"
                ));
            }
        }
        Ok(())
    }

    /// Refuses a path that leads out of the problem, by `..` or through a link. A problem from
    /// elsewhere could otherwise hand any of the teacher's files to a program, or have `regen` write one.
    fn check_files_are_inside(self, problem_folder: &Path) -> Result<(), String> {
        // The folder of cases may itself be a link to another disk.
        let table_folder = self.table.path.with_file_name(".");
        let roots = Vec::from_iter(
            [problem_folder, &table_folder]
                .into_iter()
                .flat_map(Path::canonicalize),
        );
        for path in self.data_files() {
            let real = path
                .ancestors()
                .find_map(|ancestor| ancestor.canonicalize().ok());
            if !real.is_some_and(|real| roots.iter().any(|root| real.starts_with(root))) {
                return Err(format!(
                    "{} is outside the problem's folder; copy it in",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    /// Refuses a case that this problem cannot judge, or that any program would pass.
    fn check_in_context(self, case: &Case, context: CaseContext) -> Result<(), String> {
        let rules = &case.rules;
        let checks_more = rules.stderr.is_some() || !case.expected_files.is_empty();
        let checks_exit = matches!(self.keys.exit, Some(ExitKey(ExpectedExit::Code(_))));
        if context.is_interactive
            && (checks_more
                || self.keys.exit.is_some()
                || rules.call.is_some()
                || !case.provided_files.is_empty())
        {
            return Err("in an interactive problem only the interactor judges a run; remove `files`, `creates`, `stderr`, `exit` and `call`".into());
        }
        if rules.ignores_stdout && rules.call.is_some() {
            return Err("this call has nothing to be compared with; add `returns` or `raises`, or a reference".into());
        }
        if rules.ignores_stdout && !checks_more && !checks_exit {
            return Err("this case checks nothing; add `stdout`, `stderr`, `exit` or `creates`, or a reference".into());
        }
        match case.expected_files.iter().find(|file| !file.path.is_file()) {
            Some(file) if !context.has_reference => Err(format!(
                "there is no {}; write it, or add a reference and run `grader regen`",
                file.path.display()
            )),
            _ => Ok(()),
        }
    }

    fn provided_files(self) -> Vec<NamedFile> {
        let files = (self.keys.files.iter()).flat_map(ProvidedFiles::names_and_paths);
        files
            .map(|(name, path)| self.named_file(name, path))
            .collect()
    }

    fn expected_files(self) -> Vec<NamedFile> {
        let files = self.keys.creates.iter();
        files
            .map(|(name, path)| self.named_file(name, path))
            .collect()
    }

    fn named_file(self, name: &str, path: &str) -> NamedFile {
        NamedFile {
            name: name.to_owned(),
            path: self.path_of(path),
        }
    }

    /// Resolves a path that is relative to `cases.toml`.
    fn path_of(self, relative: &str) -> PathBuf {
        let mut path = self.table.path.with_file_name("");
        for component in Path::new(relative).components() {
            match component {
                Component::CurDir => {}
                // This keeps one spelling for each file, so that `../data/a.in` is not taken for a case.
                Component::ParentDir
                    if path.file_name().is_some() && !path.components().as_path().is_symlink() =>
                {
                    _ = path.pop()
                }
                other => path.push(other),
            }
        }
        path
    }
}
