//! Loads the grader's own folder layout, and folders of plain pairs of input and answer files.

mod case_names;
mod cases;
mod manifest;
mod misplaced;
mod roles;
mod scoring;
mod solutions;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};

pub use self::cases::is_flat_case_folder;
pub use self::manifest::{MANIFEST, titles};

use self::cases::{CASE_FOLDERS, FoundCases};
use self::manifest::Manifest;
use self::roles::RoleFinder;
use super::listing::{self, file_name};
use super::programs::ProgramLoader;
use crate::language::Languages;
use crate::model::{GeneratorCall, Problem, ProblemKind, Validator};

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let manifest = manifest::read(folder)?;
    let entries = listing::entries(folder)?;
    let programs = ProgramLoader::new(languages, vec![folder.to_owned()]);
    let roles = RoleFinder {
        folder,
        entries: &entries,
        programs: &programs,
    };

    let generator = roles.program("generator")?;
    let shown = folder.display();
    ensure!(
        generator.is_some() || manifest.generated.is_empty(),
        "{shown}/{MANIFEST} has a [generate] table, but there is no generator; add one, such as {shown}/generator.rs"
    );

    let misplaced_inputs = misplaced::check_top_level(folder, &entries)?;
    let is_native = !manifest.generated.is_empty()
        || CASE_FOLDERS.iter().any(|name| folder.join(name).exists());
    let mut found = if is_native {
        let mut found = FoundCases::in_case_folders(folder, &manifest.generated)?;
        found.ignored_inputs.extend(misplaced_inputs);
        found
    } else {
        FoundCases::in_plain_folder(folder)?
    };
    if found.cases.is_empty() {
        match found.orphans.first() {
            Some(orphan) => bail!("{} has no input; add its .in file", orphan.display()),
            None => bail!("{shown} has no cases; add {shown}/sample/01.in and 01.out"),
        }
    }
    for case in &mut found.cases {
        case.rules.comparison = manifest.comparison;
    }
    let scoring = scoring::build(
        &manifest.file,
        manifest.scoring,
        &manifest.groups,
        &found.cases,
    )?;

    let reference = roles.program("reference")?;
    let validator = roles.program("validator")?.map(|source| Validator {
        name: file_name(&source.path),
        source: Ok(source),
        // testlib's validators accept with 0, and Kattis's with 42.
        valid_exits: &[0, 42],
    });
    let checker = roles.checker_spec("checker", manifest.checker)?;
    let interactor = roles.checker_spec("interactor", manifest.interactor)?;
    let solutions = solutions::read(folder, reference.as_ref(), &manifest, &programs)?;

    let mut warnings = misplaced::ignored_input_warnings(found.ignored_inputs);
    if is_native {
        warnings.extend(solutions::misplaced_folder_warnings(&entries));
    }
    Ok(Problem {
        folder: folder.to_owned(),
        is_native,
        limits: manifest.limits,
        has_allowances: true,
        cases: found.cases,
        scoring,
        kind: ProblemKind::new(Vec::from_iter(checker), interactor),
        reference,
        seeded_calls: if generator.is_some() {
            seeded_calls(&manifest)
        } else {
            Vec::new()
        },
        generators: Vec::from_iter(generator),
        validators: Vec::from_iter(validator),
        solutions,
        orphans: found.orphans,
        warnings,
        ..Problem::default()
    })
}

/// The distinct ways to call the generator with a new seed: each line of `[generate]` that starts
/// with a seed, without that seed. If the table is empty, the generator gets only a seed.
fn seeded_calls(manifest: &Manifest) -> Vec<GeneratorCall> {
    if manifest.generated.is_empty() {
        return vec![GeneratorCall::default()];
    }
    let mut calls = BTreeSet::new();
    for call in manifest.generated.values() {
        if let Some((seed, other_arguments)) = call.arguments.split_first()
            && seed.parse::<u64>().is_ok()
        {
            calls.insert(GeneratorCall {
                generator: call.generator,
                arguments: other_arguments.to_vec(),
            });
        }
    }
    Vec::from_iter(calls)
}
