//! Loads the grader's own folder layout, and folders of plain pairs of files.

pub mod cases;
pub mod manifest;
mod misplaced;
pub mod scoring;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::cases::Found;
use self::manifest::Manifest;
use super::listing::{entries, name_of};
use super::programs::Programs;
use crate::files::{extension, unknown_name_message};
use crate::language::Languages;
use crate::model::Verdict::{self, *};
use crate::model::{
    CheckerSpec, Claim, Generated, Problem, ProblemKind, Protocol, Solution, Source, Validator,
};

/// The folders of `solutions/`, and the verdicts that each stands for.
const CLASSES: [(&str, &[Verdict]); 10] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer, PresentationError]),
    ("presentation_error", &[PresentationError]),
    ("time_limit_exceeded", &[TimeLimitExceeded]),
    ("memory_limit_exceeded", &[MemoryLimitExceeded]),
    ("output_limit_exceeded", &[OutputLimitExceeded]),
    ("run_time_error", &[RuntimeError, MemoryLimitExceeded]),
    ("compile_error", &[CompileError]),
    ("rejected", &Verdict::FAILURES),
    ("partially_accepted", &Verdict::EARNABLE),
];

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let (shown, manifest) = (folder.display(), manifest::read(folder)?);
    let loader = Loader {
        folder,
        entries: entries(folder)?,
        programs: Programs::new(languages, vec![folder.to_owned()]),
    };
    let generators = Vec::from_iter(loader.program("generator")?);
    ensure!(
        !generators.is_empty() || manifest.generated.is_empty(),
        "{shown}/{} has a [generate] table, but there is no generator; add one, such as {shown}/generator.rs",
        manifest::NAME
    );

    let mut found = Found {
        strays: misplaced::check(folder, &loader.entries)?,
        ..Found::default()
    };
    let is_native = !manifest.generated.is_empty()
        || ["sample", "hidden"]
            .iter()
            .any(|it| folder.join(it).exists());
    if is_native {
        found.add(folder, "sample", false, BTreeMap::new())?;
        found.add(folder, "hidden", true, manifest.generated.clone())?;
    } else {
        found.strays.clear();
        found.add_plain(folder)?;
    }
    if found.cases.is_empty() {
        match found.orphans.first() {
            Some(orphan) => bail!("{} has no input; add its .in file", orphan.display()),
            None => bail!("{shown} has no cases; add {shown}/sample/01.in and 01.out"),
        }
    }
    found
        .cases
        .iter_mut()
        .for_each(|case| case.rules.comparison = manifest.comparison);

    let validator = |source: Source| Validator {
        name: name_of(&source.path),
        source: Ok(source),
        valid_exits: &[0, 42],
    };
    let mut problem = Problem {
        folder: folder.to_owned(),
        is_native,
        limits: manifest.limits,
        has_allowances: true,
        scoring: scoring::scoring(
            &manifest.file,
            manifest.scoring,
            &manifest.groups,
            &found.cases,
        )?,
        cases: found.cases,
        reference: loader.program("reference")?,
        seeded: seeded(&manifest, !generators.is_empty()),
        generators,
        validators: Vec::from_iter(loader.program("validator")?.map(validator)),
        orphans: found.orphans,
        warnings: misplaced::warnings(found.strays),
        ..Problem::default()
    };
    if is_native {
        problem.warnings.extend(stray_classes(&loader.entries));
    }
    problem.kind = ProblemKind::new(
        Vec::from_iter(loader.checker_spec("checker", manifest.checker)?),
        loader.checker_spec("interactor", manifest.interactor)?,
    );
    loader.add_solutions(&manifest, &mut problem)?;
    Ok(problem)
}

/// The lines of `[generate]` that start with a seed, less that. With no lines, a seed is all it gets.
fn seeded(manifest: &Manifest, has_generator: bool) -> Vec<Generated> {
    if manifest.generated.is_empty() {
        return Vec::from_iter(has_generator.then(Generated::default));
    }
    let ways = manifest.generated.values().filter_map(|how| {
        let (seed, rest) = how.arguments.split_first()?;
        let arguments = rest.to_vec();
        seed.parse::<u64>()
            .is_ok()
            .then_some(Generated { arguments, ..*how })
    });
    Vec::from_iter(BTreeSet::from_iter(ways))
}

struct Loader<'a> {
    folder: &'a Path,
    entries: Vec<PathBuf>,
    programs: Programs<'a>,
}

impl Loader<'_> {
    /// A file or a folder that is named after its role.
    fn program(&self, role: &str) -> Result<Option<Source>> {
        let has_role = |path: &&PathBuf| {
            path.file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case(role))
        };
        let is_beside = |path: &PathBuf| {
            ["md", "h", "hpp", "o", "class", "exe", "in", "out", "pyc"].contains(&&*extension(path))
        };
        let mut paths: Vec<_> = self
            .entries
            .iter()
            .filter(has_role)
            .filter(|it| !is_beside(it))
            .collect();
        // A bare `reference` beside `reference.cpp` is what its author last compiled.
        if paths.len() > 1 {
            paths.retain(|it| self.programs.languages.by_extension(it).is_some() || it.is_dir());
        }
        if let [first, second, ..] = &paths[..] {
            let (first, second) = (first.display(), second.display());
            bail!("{first} and {second} are both the {role}; keep one, and rename the other");
        }
        paths.pop().map(|it| self.programs.required(it)).transpose()
    }

    fn checker_spec(&self, role: &str, protocol: Option<Protocol>) -> Result<Option<CheckerSpec>> {
        let manifest = self.folder.join(manifest::NAME);
        match (self.program(role)?, protocol) {
            (None, None) => Ok(None),
            (Some(source), Some(protocol)) => Ok(Some(CheckerSpec { source, protocol })),
            (Some(source), None) => {
                let others = if role == "checker" {
                    "\"kattis\" or \"cms\""
                } else {
                    "or \"kattis\""
                };
                let (path, manifest) = (source.path.display(), manifest.display());
                bail!(
                    "{path} has no protocol; declare it in {manifest}, as {role} = \"testlib\", {others}"
                )
            }
            (None, Some(_)) => {
                let (manifest, folder) = (manifest.display(), self.folder.display());
                bail!(
                    "{manifest} declares the protocol of a program that is not there; add one, such as {folder}/{role}.cpp"
                )
            }
        }
    }

    fn add_solutions(&self, manifest: &Manifest, problem: &mut Problem) -> Result<()> {
        let reference = problem
            .reference
            .iter()
            .map(|it| Solution::expecting(name_of(&it.path), Ok(it.clone()), &[Accepted]));
        problem.solutions.extend(reference);
        for entry in programs_in(&self.folder.join("solutions"))? {
            let class = name_of(&entry);
            if !entry.is_dir() {
                let cause =
                    "it has no verdict; move it to the folder of one, such as solutions/accepted/";
                (problem.solutions).push(self.misplaced(&entry, class, cause));
                continue;
            }
            for path in programs_in(&entry)? {
                let name = format!("{class}/{}", name_of(&path));
                let Some((_, verdicts)) = CLASSES.iter().find(|it| it.0 == class) else {
                    let unknown = unknown_name_message("verdict", &class, &CLASSES.map(|it| it.0));
                    let cause = format!("its folder must be renamed: {unknown}");
                    (problem.solutions).push(self.misplaced(&path, name, &cause));
                    continue;
                };
                let mut solution =
                    Solution::expecting(name, self.programs.optional(&path, None), verdicts);
                solution
                    .claims
                    .extend((class == "partially_accepted").then_some(Claim::Partial));
                problem.solutions.push(solution);
            }
        }
        for (name, points) in &manifest.scores {
            let Some(solution) = problem
                .solutions
                .iter_mut()
                .find(|it| it.name == *name.get_ref())
            else {
                let cause = "there is no such file in solutions/; mend or remove the entry";
                return Err(manifest.file.error_at(name.span().start, cause));
            };
            solution.claims.push(Claim::Score(None, points.0, points.0));
        }
        Ok(())
    }

    /// A program there gets a claim that no verdict meets, which is a fault. Another file gets none.
    fn misplaced(&self, path: &Path, name: String, cause: &str) -> Solution {
        let mut solution = Solution::expecting(name, Err(cause.into()), &[]);
        if self.programs.optional(path, None).is_err() {
            solution.claims.clear();
        }
        solution
    }
}

/// The entries of a folder, less notes and headers.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|it| !["md", "h", "hpp"].contains(&&*extension(it)));
    Ok(paths)
}

/// A warning for each folder of a verdict that lies in another than `solutions/`.
fn stray_classes(entries: &[PathBuf]) -> impl Iterator<Item = String> {
    let is_other = |it: &&PathBuf| !["solutions", "sample", "hidden"].contains(&&*name_of(it));
    (entries.iter().filter(is_other))
        .flat_map(|folder| CLASSES.map(|it| folder.join(it.0)))
        .filter(|it| it.is_dir())
        .map(|it| format!("{} is not run; move it to solutions/", it.display()))
}
