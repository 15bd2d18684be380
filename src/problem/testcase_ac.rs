//! Loads the folders of testcase.ac, which have solutions and generators but few stored cases.
//! The start of a file's name gives its role.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::case_words::is_note;
use super::listing::{entries, file_name};
use super::programs::ProgramLoader;
use super::unjudged;
use super::yaml::YamlMap;
use crate::language::Languages;
use crate::model::{
    Case, CheckerSpec, GeneratorCall, Layout, Limits, MIB, Problem, ProblemKind, Protocol,
    Solution, Source, Validator, Verdict,
};

pub const MANIFEST: &str = "metadata.yaml";

/// A generator that takes a seed makes one case for each seed from 1 to this number.
const SEED_COUNT: usize = 10;

/// Whether a folder without a manifest is in this format. A `correct.py` alone is not enough,
/// because it could be beside cases of any format.
pub fn looks_like_problem(folder: &Path) -> bool {
    let paths = entries(folder).unwrap_or_default();
    let names: Vec<_> = paths.iter().map(|path| file_name(path)).collect();
    let has_prefix = |prefix: &str| names.iter().any(|name| name.starts_with(prefix));
    has_prefix("correct")
        && (folder.with_file_name("type_metadata.yaml").exists()
            || ["generator_", "singlegen_", "testcase_"]
                .into_iter()
                .any(has_prefix))
}

pub fn titles(folder: &Path) -> Result<Vec<String>> {
    let metadata = YamlMap::read(&folder.join(MANIFEST))?;
    Ok(Vec::from_iter(metadata.text("title")))
}

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let metadata = YamlMap::read(&folder.join(MANIFEST))?;
    let testlib_folder = folder
        .canonicalize()?
        .ancestors()
        .map(|ancestor| ancestor.join("third_party/testlib"))
        .find(|candidate| candidate.is_dir());
    let mut loader = Loader {
        programs: ProgramLoader::new(languages, Vec::from_iter(testlib_folder)),
        language_codes: metadata.submap("codes")?,
        problem: Problem {
            folder: folder.to_owned(),
            has_allowances: true,
            limits: read_limits(&metadata)?,
            ..Problem::default()
        },
        generated_cases: Vec::new(),
    };
    for path in entries(folder)? {
        if path.is_file() && !is_note(&path) {
            loader.add_file(path)?;
        }
    }

    let mut problem = loader.problem;
    // Samples come first, then the other stored cases, and then the generated ones.
    problem
        .cases
        .sort_by_key(|case| !case.name.contains("sample"));
    problem.cases.extend(loader.generated_cases);
    if metadata.text("outputOnly").as_deref() == Some("true") && problem.cases.is_empty() {
        problem.cases.push(case_without_input(folder));
    }
    let shown = folder.display();
    ensure!(
        !problem.cases.is_empty(),
        "{shown} has no inputs and no generator; add {shown}/sample_1.in"
    );

    // The reference is the first correct solution that can be run. Only the correct solutions have
    // `sets_time_limit`.
    problem.reference = problem
        .solutions
        .iter()
        .filter(|solution| solution.sets_time_limit)
        .find_map(|solution| solution.source.clone().ok());
    ensure!(
        problem.reference.is_some() || problem.cases.iter().all(|case| case.has_answer),
        "{shown} has no `correct*` solution in a known language to produce its expected outputs; add one"
    );

    let needs_checker = metadata.flag("isSpecialJudge") == Some(true);
    if needs_checker && problem.kind.uses_builtin_comparison() {
        problem.warnings.push(format!(
            "{shown} allows several correct answers but has no checker.cpp, so a correct submission may get WA"
        ));
    }
    let advice = "a case is NAME.in and NAME.out, beside the solutions";
    unjudged::warn_of_unused_files(&mut problem, vec![folder.to_owned()], advice);
    Ok(problem)
}

fn read_limits(metadata: &YamlMap) -> Result<Limits> {
    let mut limits = Limits::default();
    if let Some(milliseconds) = metadata.positive_number("timeLimitMs", 3.6e6)? {
        limits.time = Duration::from_secs_f64(milliseconds / 1000.0);
    }
    if let Some(mebibytes) = metadata.positive_number("memoryLimitMb", 1e6)? {
        limits.memory = mebibytes as u64 * MIB;
    }
    Ok(limits)
}

/// Builds up a problem one file at a time.
struct Loader<'a> {
    programs: ProgramLoader<'a>,
    /// The language that the metadata declares for a program, by its file name.
    language_codes: YamlMap,
    problem: Problem,
    /// These are kept apart from the problem's stored cases, because they are judged last.
    generated_cases: Vec<Case>,
}

impl Loader<'_> {
    fn add_file(&mut self, path: PathBuf) -> Result<()> {
        let name = file_name(&path);
        let has_prefix = |prefix| name.starts_with(prefix) && !name.ends_with(".out");
        if has_prefix("correct") {
            self.add_solution(&path, &[Verdict::Accepted]);
        } else if has_prefix("rejected") {
            self.add_solution(&path, &Verdict::FAILURES);
        } else if has_prefix("generator") {
            self.add_seeded_generator(&path);
        } else if has_prefix("singlegen") {
            if let Some(generator) = self.add_generator(&path) {
                self.generated_cases
                    .push(generated_case(&path, generator, None));
            }
        } else if name == "validator.cpp" {
            let source = self.load_program(&path);
            self.problem.validators.push(Validator {
                name,
                source,
                valid_exits: &[0],
            });
        } else if name == "checker.cpp" {
            let source = self.programs.load_required(&path)?;
            self.problem.kind = ProblemKind::Checked(vec![CheckerSpec {
                source: self.with_declared_language(source, &path),
                protocol: Protocol::Testlib,
            }]);
        } else if has_prefix("checker.") || has_prefix("interactor.") {
            bail!(
                "{} cannot be used, because this format has no interactors and its checker must be checker.cpp; remove the file",
                path.display()
            );
        } else if let Some(answer_name) = answer_name(&name) {
            let answer = path.with_file_name(answer_name);
            self.problem.cases.push(new_case(name, path, answer));
        } else if has_prefix("testcase") && !name.contains(".out") {
            let answer = path.with_file_name(format!("{name}.out"));
            self.problem.cases.push(new_case(name, path, answer));
        }
        Ok(())
    }

    fn add_solution(&mut self, path: &Path, verdicts: &[Verdict]) {
        let solution = Solution::expecting(file_name(path), self.load_program(path), verdicts);
        self.problem.solutions.push(solution);
    }

    fn add_seeded_generator(&mut self, path: &Path) {
        let Some(generator) = self.add_generator(path) else {
            return;
        };
        for seed in 1..=SEED_COUNT {
            self.generated_cases
                .push(generated_case(path, generator, Some(seed)));
        }
        self.problem.seeded_calls.push(GeneratorCall {
            generator,
            arguments: Vec::new(),
        });
    }

    /// Adds a generator and returns its index. A generator that cannot be run only adds a warning.
    fn add_generator(&mut self, path: &Path) -> Option<usize> {
        match self.load_program(path) {
            Ok(source) => {
                self.problem.generators.push(source);
                Some(self.problem.generators.len() - 1)
            }
            Err(cause) => {
                let warning = format!("{} is not run: {cause}", path.display());
                self.problem.warnings.push(warning);
                None
            }
        }
    }

    fn load_program(&self, path: &Path) -> Result<Source, String> {
        let source = self.programs.load(path)?;
        Ok(self.with_declared_language(source, path))
    }

    /// Applies the program's language code, such as `cpp14`, `c99` or `pypy3`. Without a code, C++
    /// means C++23.
    fn with_declared_language(&self, mut source: Source, path: &Path) -> Source {
        let code = self.language_codes.text(&file_name(path));
        match (source.language.as_str(), code.as_deref()) {
            ("cpp", code) => {
                let year = code.and_then(|code| code.strip_prefix("cpp"));
                source.standard = Some(format!("gnu++{}", year.unwrap_or("23")));
            }
            ("c", Some(code @ ("c99" | "c11"))) => source.standard = Some(code.replace('c', "gnu")),
            ("python", Some("pypy3")) => source.language = "pypy".into(),
            _ => {}
        }
        source
    }
}

/// The name of the answer, if `name` is that of an input, such as `1.in` or `big.in.2`. The `.in`
/// must not be the start of another word, as it is in `notes.info`.
fn answer_name(name: &str) -> Option<String> {
    name.match_indices(".in").find_map(|(index, marker)| {
        let rest = &name[index + marker.len()..];
        let word_goes_on = rest
            .trim_start_matches("put")
            .starts_with(char::is_alphabetic);
        (!word_goes_on).then(|| format!("{}.out{rest}", &name[..index]))
    })
}

/// A case with testcase.ac's comparison rules. The site's data is public, so no case is hidden.
fn new_case(name: String, input: PathBuf, answer: PathBuf) -> Case {
    let mut case = Case {
        name,
        input,
        has_answer: answer.exists(),
        answer,
        ..Case::default()
    };
    case.rules.comparison.layout = Layout::Spacing;
    case.rules.trims_for_checker = true;
    case
}

/// The one case of a problem that reads nothing.
fn case_without_input(folder: &Path) -> Case {
    let manifest = folder.join(MANIFEST);
    Case {
        inline_input: Some(String::new()),
        has_answer: false,
        ..new_case("empty input".into(), manifest.clone(), manifest)
    }
}

/// The case that a generator makes, named after the generator's file and the seed.
fn generated_case(generator_path: &Path, generator: usize, seed: Option<usize>) -> Case {
    let mut name = file_name(generator_path);
    let mut arguments = Vec::new();
    if let Some(seed) = seed {
        name = format!("{name} {seed}");
        arguments.push(seed.to_string());
    }
    let input = generator_path.with_file_name(format!("{name}.generated"));
    let answer = generator_path.with_file_name(format!("{name}.out"));
    Case {
        generated: Some(GeneratorCall {
            generator,
            arguments,
        }),
        ..new_case(name, input, answer)
    }
}
