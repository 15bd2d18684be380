//! Loads the grader's own folder layout, and folders of plain pairs of input and answer files.

mod assignment;
mod case_keys;
mod case_names;
mod case_table;
mod cases;
mod claims;
mod generate;
mod include;
mod manifest;
mod misplaced;
mod pairing;
mod roles;
mod scoring;
mod solutions;

use std::mem;
use std::path::Path;

use anyhow::{Result, bail, ensure};

pub use self::case_keys::case_table_schema;
pub use self::case_table::CASE_TABLE;
pub use self::cases::is_flat_case_folder;
pub use self::manifest::{MANIFEST, manifest_schema, titles};

use self::case_table::CaseContext;
use self::cases::FoundCases;
use self::generate::Generation;
use self::roles::RoleFinder;
use super::included::{add_flags_and_files, apply_assignment};
use super::listing::{self, CASE_FOLDERS, file_name};
use super::programs::ProgramLoader;
use super::unjudged;
use crate::language::Languages;
use crate::language::call::Harness;
use crate::model::{Assignment, Case, FULL_SCORE, Problem, ProblemKind, Validator};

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
    let generation = Generation::read(&manifest, &roles)?;
    let is_native =
        !generation.cases.is_empty() || CASE_FOLDERS.iter().any(|name| folder.join(name).exists());
    let mut found = if is_native {
        FoundCases::in_case_folders(folder, &generation.cases)?
    } else {
        FoundCases::in_plain_folder(folder)?
    };
    let mut warnings = unjudged::warnings(mem::take(&mut found.unjudged), NAMING_ADVICE);
    if is_native {
        warnings.extend(misplaced::outside_case_warnings(folder, &entries));
    }
    let has_only_samples = is_native && found.cases.iter().all(|case| !case.hidden);
    let lost_cases_fault = has_only_samples
        .then(|| misplaced::lost_cases_fault(&entries))
        .flatten();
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
    scoring::tell_validator_the_groups(&manifest, &mut found.cases);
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

    let mut tool_faults = Vec::new();
    let generators = generation.load_generators(&manifest, &roles);
    let generators = load_tool(generators, lacks_input, &mut tool_faults)?;
    let reference = load_tool(reference, lacks_answer, &mut tool_faults)?;
    let validator = load_tool(roles.program("validator"), false, &mut tool_faults)?;
    let validator = validator.map(|source| Validator {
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
    solution_faults.extend(claims::add(&manifest, &found.cases, &mut solutions));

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
        lost_cases_fault,
        limits: manifest.limits,
        has_allowances: true,
        cases: found.cases,
        scoring,
        points: manifest.points.unwrap_or(FULL_SCORE),
        kind: ProblemKind::new(Vec::from_iter(checker), interactor),
        answer_is_output: manifest.answer_is_output,
        reference,
        seeded_calls: if generators.is_empty() {
            Vec::new()
        } else {
            generation.seeded_calls()
        },
        generators,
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

/// A faulty program stops grading only if grading needs it. Otherwise it is added to `faults`.
fn load_tool<T: Default>(
    loaded: Result<T>,
    is_needed: bool,
    faults: &mut Vec<String>,
) -> Result<T> {
    match loaded {
        Err(error) if !is_needed => {
            faults.push(format!("{error:#}"));
            Ok(T::default())
        }
        loaded => loaded,
    }
}

/// Gives the reference and the known solutions the flags and files that submissions get. The
/// problem's restrictions never apply to the reference. Only its copy among the known solutions
/// must pass the sanitizers, so that `verify` finds a bug in the reference or in a driver.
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

/// Fails if the cases call functions, and the `languages` key allows no language whose functions
/// can be called. Every submission would otherwise get CE for a mistake in the problem.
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
