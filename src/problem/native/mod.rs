//! Loads the grader's own folder layout, and folders of plain pairs of input and answer files.

mod assignment;
mod case_names;
mod case_table;
mod case_values;
mod cases;
mod include;
mod manifest;
mod misplaced;
mod pairing;
mod roles;
mod scoring;
mod solutions;

use std::collections::BTreeSet;
use std::mem;
use std::path::Path;

use anyhow::{Result, bail, ensure};

pub use self::case_table::CASE_TABLE;
pub use self::cases::{CASE_FOLDERS, is_flat_case_folder};
pub use self::manifest::{MANIFEST, titles};

use self::case_table::CaseContext;
use self::cases::FoundCases;
use self::manifest::Manifest;
use self::roles::RoleFinder;
use super::included::{add_flags_and_files, apply_assignment};
use super::listing::{self, file_name};
use super::programs::ProgramLoader;
use super::unjudged;
use crate::language::Languages;
use crate::language::call::Harness;
use crate::model::{
    Assignment, Case, FULL_SCORE, GeneratorCall, Problem, ProblemKind, Source, Validator,
};

/// What to do about a file among the cases that belongs to none.
const NAMING_ADVICE: &str = "name the files of a case NAME.in and NAME.out";

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let manifest = manifest::read(folder)?;
    let entries = listing::entries(folder)?;
    let programs = ProgramLoader::new(languages, vec![folder.to_owned()]);
    let roles = RoleFinder {
        folder,
        entries: &entries,
        programs: &programs,
    };

    misplaced::check_top_level(folder, &entries)?;
    let is_native = !manifest.generated.is_empty()
        || CASE_FOLDERS.iter().any(|name| folder.join(name).exists());
    let mut found = if is_native {
        FoundCases::in_case_folders(folder, &manifest.generated)?
    } else {
        FoundCases::in_plain_folder(folder)?
    };
    let mut warnings = unjudged::warnings(mem::take(&mut found.unjudged), NAMING_ADVICE);
    if is_native {
        warnings.extend(misplaced::outside_case_warnings(folder, &entries));
    }
    if found.cases.is_empty() {
        let shown = folder.display();
        match (found.orphans.first(), warnings.first()) {
            (Some(orphan), _) => bail!("{} has no input; add its .in file", orphan.display()),
            (None, Some(warning)) => bail!("{shown} has no cases: {warning}"),
            (None, None) => bail!("{shown} has no cases; add {shown}/sample/01.in and 01.out"),
        }
    }
    for case in &mut found.cases {
        case.rules = manifest.rules.clone();
    }
    let reference = roles.program("reference");
    let context = CaseContext {
        has_reference: !matches!(reference, Ok(None)),
        is_interactive: manifest.interactor.is_some(),
    };
    found.apply_tables(folder, context)?;
    let scoring = scoring::build(&manifest, &found.cases)?;
    warnings.extend(scoring::unused_key_warnings(
        &manifest,
        &found.cases,
        scoring.as_ref(),
    ));

    let checker = roles.checker_spec("checker", manifest.checker)?;
    let interactor = roles.checker_spec("interactor", manifest.interactor)?;
    let lacks_input = found
        .cases
        .iter()
        .any(|case| case.generated.is_some() && !case.input.exists());
    let uses_answers = interactor.is_none() || checker.is_some();
    let lacks_answer = uses_answers && found.cases.iter().any(Case::needs_reference);

    // A faulty program stops grading only if grading needs it.
    let mut tool_faults = Vec::new();
    let mut tool = |loaded: Result<Option<Source>>, is_needed: bool| match loaded {
        Err(error) if !is_needed => {
            tool_faults.push(format!("{error:#}"));
            Ok(None)
        }
        loaded => loaded,
    };
    let generator = tool(load_generator(&roles, &manifest), lacks_input)?;
    let reference = tool(reference, lacks_answer)?;
    let validator = tool(roles.program("validator"), false)?.map(|source| Validator {
        name: file_name(&source.path),
        source: Ok(source),
        // testlib's validators accept with 0, and Kattis's with 42.
        valid_exits: &[0, 42],
    });
    let mut solution_faults = Vec::new();
    let mut solutions =
        solutions::read(folder, reference.as_ref(), &programs).unwrap_or_else(|error| {
            solution_faults.push(format!("{error:#}"));
            Vec::new()
        });
    solution_faults.extend(solutions::add_score_claims(&manifest, &mut solutions));

    warnings.extend(misplaced::misspelling_warnings(folder, &entries));
    if is_native {
        warnings.extend(solutions::misplaced_folder_warnings(&entries));
    }
    let included = include::read(folder, languages, &mut warnings)?;
    let assignment = manifest.assignment.check(&manifest.file, languages)?;
    require_callable_language(folder, &found.cases, &assignment, languages)?;
    let problem = Problem {
        folder: folder.to_owned(),
        is_native,
        samples_only: manifest.samples_only,
        limits: manifest.limits,
        has_allowances: true,
        cases: found.cases,
        scoring,
        points: manifest.points.unwrap_or(FULL_SCORE),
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
        solution_faults,
        tool_faults,
        included,
        assignment,
        ..Problem::default()
    };
    Ok(with_assignment_applied(problem, languages))
}

/// Has the reference and the known solutions built as submissions are. The reference is also one of
/// the known solutions, and is free of the problem's restrictions there too. It must pass the
/// sanitizers only there, so that `verify` finds a fault of its own or of a driver.
fn with_assignment_applied(mut problem: Problem, languages: &Languages) -> Problem {
    let mut reference = problem.reference.take();
    if let Some(reference) = &mut reference {
        add_flags_and_files(&problem, reference, languages);
    }
    let mut solutions = mem::take(&mut problem.solutions);
    for source in solutions
        .iter_mut()
        .flat_map(|solution| &mut solution.source)
    {
        match &reference {
            Some(reference) if reference.path == source.path => {
                source.clone_from(reference);
                source.must_pass_sanitizers = problem.assignment.sanitize;
            }
            _ => apply_assignment(&problem, source, languages),
        }
    }
    Problem {
        reference,
        solutions,
        ..problem
    }
}

/// Fails if the cases call functions, and `languages` allows none that can be called. Every
/// submission would otherwise get CE for a fault of the problem's.
fn require_callable_language(
    folder: &Path,
    cases: &[Case],
    assignment: &Assignment,
    languages: &Languages,
) -> Result<()> {
    let allowed = &assignment.restrictions.languages;
    let is_callable =
        |language: &String| Harness::for_syntax(languages.syntax_of(language)).is_some();
    ensure!(
        allowed.is_empty()
            || allowed.iter().any(is_callable)
            || cases.iter().all(|case| case.rules.call.is_none()),
        "the cases of {} have a `call`, which needs Python or JavaScript; add one of them to `languages`, or provide a driver in include/",
        folder.display()
    );
    Ok(())
}

/// Loads the generator, which must exist if the manifest has a `[generate]` table.
fn load_generator(roles: &RoleFinder, manifest: &Manifest) -> Result<Option<Source>> {
    let generator = roles.program("generator")?;
    let shown = roles.folder.display();
    ensure!(
        generator.is_some() || manifest.generated.is_empty(),
        "{shown}/{MANIFEST} has a [generate] table, but there is no generator; add one, such as {shown}/generator.rs"
    );
    Ok(generator)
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
