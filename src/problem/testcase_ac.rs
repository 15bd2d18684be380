//! Loads the folders of testcase.ac, which have solutions and generators but few stored cases.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::listing::{entries, name_of};
use super::programs::Programs;
use super::yaml::Yaml;
use crate::language::Languages;
use crate::model::{
    Case, CheckerSpec, Generated, Layout, MIB, Problem, ProblemKind, Protocol, Solution, Source,
    Validator, Verdict,
};

pub const MANIFEST: &str = "metadata.yaml";

/// Each generator gives a case for each seed from 1 to this.
const SEEDS: usize = 10;

/// For a folder without the metadata. A `correct.py` alone could lie beside any cases.
pub fn is_its_own(folder: &Path) -> bool {
    let names: Vec<_> = entries(folder)
        .unwrap_or_default()
        .iter()
        .map(|it| name_of(it))
        .collect();
    let has = |start: &str| names.iter().any(|it| it.starts_with(start));
    has("correct")
        && (folder.with_file_name("type_metadata.yaml").exists()
            || ["generator_", "singlegen_", "testcase_"]
                .into_iter()
                .any(has))
}

pub fn titles(folder: &Path) -> Result<Vec<String>> {
    Ok(Vec::from_iter(
        Yaml::read(&folder.join(MANIFEST))?.text("title"),
    ))
}

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let metadata = Yaml::read(&folder.join(MANIFEST))?;
    let real = folder.canonicalize()?;
    let testlib = real
        .ancestors()
        .map(|it| it.join("third_party/testlib"))
        .find(|it| it.is_dir());
    let programs = Programs::new(languages, Vec::from_iter(testlib));
    let codes = metadata.map("codes")?;
    let source = |path: &Path| {
        Ok(as_declared(
            programs.optional(path, None)?,
            codes.text(&name_of(path)).as_deref(),
        ))
    };

    let mut problem = Problem {
        folder: folder.to_owned(),
        has_allowances: true,
        ..Problem::default()
    };
    let limits = &mut problem.limits;
    limits.time = metadata
        .amount("timeLimitMs", 3.6e6)?
        .map_or(limits.time, |it| Duration::from_secs_f64(it / 1000.0));
    limits.memory = metadata
        .amount("memoryLimitMb", 1e6)?
        .map_or(limits.memory, |it| it as u64 * MIB);

    let mut generated = Vec::new();
    for path in entries(folder)?.into_iter().filter(|it| it.is_file()) {
        let name = name_of(&path);
        let starts = |word| name.starts_with(word) && !name.ends_with(".out");
        if starts("correct") || starts("rejected") {
            let verdicts: &[_] = if starts("correct") {
                &[Verdict::Accepted]
            } else {
                &Verdict::FAILURES
            };
            problem
                .solutions
                .push(Solution::expecting(name, source(&path), verdicts));
        } else if starts("generator") || starts("singlegen") {
            match source(&path) {
                Ok(generator) => {
                    generated.extend(generated_cases(
                        &path,
                        problem.generators.len(),
                        starts("generator"),
                    ));
                    problem
                        .seeded
                        .extend(starts("generator").then(|| Generated {
                            generator: problem.generators.len(),
                            arguments: Vec::new(),
                        }));
                    problem.generators.push(generator);
                }
                Err(cause) => problem
                    .warnings
                    .push(format!("{} is not run: {cause}", path.display())),
            }
        } else if name == "validator.cpp" {
            problem.validators.push(Validator {
                source: source(&path),
                name,
                valid_exits: &[0],
            });
        } else if name == "checker.cpp" {
            let source = as_declared(programs.required(&path)?, codes.text(&name).as_deref());
            problem.kind = ProblemKind::Checked(vec![CheckerSpec {
                source,
                protocol: Protocol::Testlib,
            }]);
        } else if starts("checker.") || starts("interactor.") {
            bail!(
                "{}: of these, the format has only checker.cpp; remove it",
                path.display()
            );
        } else if name.contains(".in") || starts("testcase") && !name.contains(".out") {
            let answer = if name.contains(".in") {
                name.replacen(".in", ".out", 1)
            } else {
                format!("{name}.out")
            };
            problem
                .cases
                .push(case(name, path.with_file_name(answer), path));
        }
    }
    problem.cases.sort_by_key(|it| !it.name.contains("sample"));
    problem.cases.extend(generated);
    let shown = folder.display();
    ensure!(
        !problem.cases.is_empty(),
        "{shown} has no inputs and no generator; add {shown}/sample_1.in"
    );

    let correct = problem.solutions.iter().filter(|it| it.sets_time_limit);
    problem.reference = correct.flat_map(|it| &it.source).next().cloned();
    ensure!(
        problem.reference.is_some() || problem.cases.iter().all(|it| it.has_answer),
        "{shown} has no `correct*` solution in a known language to give its answers; add one"
    );
    if metadata
        .text("isSpecialJudge")
        .is_some_and(|it| it == "true")
        && problem.kind.uses_builtin_comparison()
    {
        problem.warnings.push(format!(
            "{shown} has several right answers but no checker.cpp, so a WA may be unjust"
        ));
    }
    Ok(problem)
}

/// The data is public, so none of it is hidden.
fn case(name: String, answer: PathBuf, input: PathBuf) -> Case {
    let mut case = Case {
        name,
        input,
        has_answer: answer.exists(),
        answer,
        ..Case::default()
    };
    (case.rules.comparison.layout, case.rules.trims_for_checker) = (Layout::Tokens, true);
    case
}

fn generated_cases(path: &Path, generator: usize, takes_seed: bool) -> Vec<Case> {
    let seeds = if takes_seed {
        (1..=SEEDS).map(|it| Some(it.to_string())).collect()
    } else {
        vec![None]
    };
    let of_seed = |seed: Option<String>| {
        let name = name_of(path) + &seed.as_ref().map_or(String::new(), |it| format!(" {it}"));
        let beside = |ending| path.with_file_name(format!("{name}.{ending}"));
        let generated = Some(Generated {
            generator,
            arguments: Vec::from_iter(seed),
        });
        Case {
            generated,
            ..case(name.clone(), beside("out"), beside("generated"))
        }
    };
    seeds.into_iter().map(of_seed).collect()
}

/// Codes are such as `cpp14`, `c99` and `pypy3`. Without one, C++ is C++23.
fn as_declared(mut source: Source, code: Option<&str>) -> Source {
    match (&*source.language, code) {
        ("cpp", code) => {
            source.standard = Some(format!(
                "gnu++{}",
                code.and_then(|it| it.strip_prefix("cpp")).unwrap_or("23")
            ))
        }
        ("c", Some(code @ ("c99" | "c11"))) => source.standard = Some(code.replace('c', "gnu")),
        ("python", Some("pypy3")) => source.language = "pypy".into(),
        _ => {}
    }
    source
}
