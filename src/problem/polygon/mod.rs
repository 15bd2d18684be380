//! Loads Polygon packages. A standard one lacks its generated tests and its answers, which are then
//! made from its generators and its main solution.

mod points;
mod xml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use roxmltree::{Document, Node};

use self::xml::{all, number_in, points_of};
use super::listing::name_of;
use super::programs::Programs;
use crate::files::text;
use crate::language::Languages;
use crate::model::Verdict::{self, *};
use crate::model::{
    Case, CheckerSpec, Generated, Layout, Limits, Problem, ProblemKind, Protocol, Solution, Source,
    Validator,
};

pub const MANIFEST: &str = "problem.xml";

pub fn titles(folder: &Path) -> Result<Vec<String>> {
    with_document(folder, |root| {
        Ok(all(root, "names/name")
            .filter_map(|it| it.attribute("value"))
            .map(String::from)
            .collect())
    })
}

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let programs = Programs::new(languages, vec![folder.join("files"), folder.to_owned()]);
    with_document(folder, |root| {
        Package {
            folder,
            root,
            programs,
        }
        .problem()
    })
}

fn with_document<T>(folder: &Path, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    let path = folder.join(MANIFEST);
    let text = text::read_settings(&path)?;
    let document = Document::parse(&text).map_err(anyhow::Error::from);
    document
        .and_then(|it| read(it.root_element()))
        .with_context(|| path.display().to_string())
}

struct Package<'a> {
    folder: &'a Path,
    root: Node<'a, 'a>,
    programs: Programs<'a>,
}

impl Package<'_> {
    fn problem(&self) -> Result<Problem> {
        self.refuse_what_we_lack()?;
        let testset =
            all(self.root, "judging/testset").find(|it| it.attribute("name") == Some("tests"));
        let testset = testset.context("it has no testset named `tests`")?;
        let checker_spec = |node| {
            Ok::<_, anyhow::Error>(CheckerSpec {
                source: self.required(node)?,
                protocol: Protocol::Testlib,
            })
        };
        let validator = |node| Validator {
            name: self.name_of(node),
            source: self.source(node),
            valid_exits: &[0],
        };
        let mut problem = Problem {
            folder: self.folder.to_owned(),
            limits: Limits {
                time: Duration::from_secs_f64(number_in(testset, "time-limit", 3.6e6)? / 1000.0),
                memory: number_in(testset, "memory-limit", 1e12)? as u64,
                ..Limits::default()
            },
            validators: all(self.root, "assets/validators/validator")
                .map(validator)
                .collect(),
            solutions: all(self.root, "assets/solutions/solution")
                .map(|it| self.solution(it))
                .collect(),
            ..Problem::default()
        };
        let checkers = all(self.root, "assets/checker")
            .map(checker_spec)
            .collect::<Result<_>>()?;
        let interactor = all(self.root, "assets/interactor")
            .next()
            .map(checker_spec)
            .transpose()?;
        problem.kind = ProblemKind::new(checkers, interactor);
        let main = all(self.root, "assets/solutions/solution")
            .find(|it| it.attribute("tag") == Some("main"));
        problem.reference = main.and_then(|it| self.source(it).ok());

        let others = all(self.root, "judging/testset")
            .filter(|it| *it != testset)
            .filter_map(|it| it.attribute("name"));
        let folder = self.folder.display();
        problem.warnings.extend(
            others.map(|name| {
                format!("{folder}: the testset `{name}` is not judged, only `tests` is")
            }),
        );

        let tests: Vec<_> = all(testset, "tests/test").collect();
        let count = if tests.is_empty() {
            number_in(testset, "test-count", 1e6)? as usize
        } else {
            tests.len()
        };
        for index in 0..count {
            let case = self.case(testset, index + 1, tests.get(index).copied(), &mut problem)?;
            problem.cases.push(case);
        }
        problem.scoring = points::scoring(testset, &tests)?;
        Ok(problem)
    }

    fn refuse_what_we_lack(&self) -> Result<()> {
        for judging in all(self.root, "judging") {
            for (name, usual) in [
                ("input-file", "stdin"),
                ("output-file", "stdout"),
                ("run-count", "1"),
            ] {
                if let Some(value) = judging
                    .attribute(name)
                    .filter(|it| !it.is_empty() && *it != usual)
                {
                    bail!(
                        "{name}=\"{value}\" is not supported: a submission is run once, on its standard streams"
                    );
                }
            }
        }
        let mut assets = all(self.root, "files/resources/file/assets/asset");
        ensure!(
            !assets.any(|it| it.attribute("name") == Some("solution")),
            "resources that are compiled with a solution are not supported"
        );
        Ok(())
    }

    fn case(
        &self,
        testset: Node,
        number: usize,
        test: Option<Node>,
        problem: &mut Problem,
    ) -> Result<Case> {
        let path = |name, usual| {
            self.folder.join(numbered(
                all(testset, name)
                    .next()
                    .and_then(|it| it.text())
                    .unwrap_or(usual),
                number,
            ))
        };
        let (input, answer) = (
            path("input-path-pattern", "tests/%02d"),
            path("answer-path-pattern", "tests/%02d.a"),
        );
        let attribute = |name| test.and_then(|it| it.attribute(name));
        let group = attribute("group")
            .into_iter()
            .flat_map(|it| ["--group", it]);
        let arguments: Vec<_> = ["--testset", "tests"]
            .into_iter()
            .chain(group)
            .map(String::from)
            .collect();
        let mut case = Case {
            name: format!("tests/{}", name_of(&input)),
            hidden: attribute("sample") != Some("true"),
            has_answer: answer.exists(),
            validator_arguments: vec![arguments; problem.validators.len()],
            ..Case::default()
        };
        case.rules.comparison.layout = Layout::Tokens;
        let in_percent = all(self.root, "judging")
            .any(|it| it.attribute("treat-points-from-checker-as-percent") == Some("true"));
        case.rules.full_points = if in_percent {
            Some(100.0)
        } else {
            let group =
                all(testset, "groups/group").find(|it| it.attribute("name") == attribute("group"));
            let points = [test, group]
                .into_iter()
                .flatten()
                .filter_map(points_of)
                .find(|it| *it > 0.0);
            points.or(test.and_then(points_of))
        };
        if !input.exists() {
            ensure!(
                attribute("from-file").is_none(),
                "test {number} comes from a generator of several files, which is not supported; use the full package"
            );
            let command = attribute("cmd")
                .and_then(shlex::split)
                .filter(|it| !it.is_empty());
            let mut arguments = command
                .with_context(|| format!("{} is missing, and has no generator", input.display()))?;
            let generator = self.generator(&arguments.remove(0), &mut problem.generators)?;
            case.generated = Some(Generated {
                generator,
                arguments,
            });
        }
        Ok(Case {
            input,
            answer,
            ..case
        })
    }

    /// Its index among the `known`, to which it is added if it is new.
    fn generator(&self, name: &str, known: &mut Vec<Source>) -> Result<usize> {
        let is_it = |path: &Path| {
            path.file_stem()
                .is_some_and(|it| it == name.trim_end_matches(".exe"))
        };
        if let Some(index) = known.iter().position(|it| is_it(&it.path)) {
            return Ok(index);
        }
        let found =
            all(self.root, "files/executables/executable").find(|it| is_it(&self.path_of(*it)));
        known.push(
            self.required(found.with_context(|| format!("there is no generator `{name}`"))?)?,
        );
        Ok(known.len() - 1)
    }

    fn solution(&self, node: Node) -> Solution {
        let tag = node.attribute("tag").unwrap_or_default();
        let verdicts: &[Verdict] = match tag {
            "main" | "accepted" => &[Accepted],
            // Polygon no longer tells the two apart.
            "wrong-answer" => &[WrongAnswer, PresentationError],
            "presentation-error" => &[PresentationError, WrongAnswer],
            "time-limit-exceeded" => &[TimeLimitExceeded],
            "memory-limit-exceeded" => &[MemoryLimitExceeded],
            "time-limit-exceeded-or-accepted" => &[TimeLimitExceeded, Accepted],
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                &[TimeLimitExceeded, MemoryLimitExceeded]
            }
            "rejected" | "failed" => &Verdict::FAILURES,
            _ => {
                return Solution::expecting(
                    self.name_of(node),
                    Err(format!("its tag is `{tag}`")),
                    &[],
                );
            }
        };

        Solution::expecting(self.name_of(node), self.source(node), verdicts)
    }

    fn path_of(&self, node: Node) -> PathBuf {
        self.folder.join(
            all(node, "source")
                .next()
                .and_then(|it| it.attribute("path"))
                .unwrap_or_default(),
        )
    }

    fn name_of(&self, node: Node) -> String {
        name_of(&self.path_of(node))
    }

    /// Types are such as `cpp.g++17`, `cpp.gcc14-64-msys2-g++23` and `python.pypy3-64`.
    fn source(&self, node: Node) -> Result<Source, String> {
        let kind = all(node, "source")
            .next()
            .and_then(|it| it.attribute("type"))
            .ok_or("it has no source")?;
        if kind == "python.2" || kind.starts_with("python.pypy2") {
            return Err("Python 2 is not supported".into());
        }
        let mut source = self.programs.optional(&self.path_of(node), None)?;
        let year = kind
            .rsplit_once("g++")
            .map(|it| it.1)
            .filter(|it| ["11", "14", "17", "20", "23"].contains(it));
        source.standard = year
            .filter(|_| source.language == "cpp")
            .map(|it| format!("gnu++{it}"));
        if kind.starts_with("python.pypy3") {
            source.language = "pypy".into();
        }
        Ok(source)
    }

    fn required(&self, node: Node) -> Result<Source> {
        self.source(node)
            .map_err(|cause| anyhow!("{} cannot be run: {cause}", self.path_of(node).display()))
    }
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> String {
    let parts = pattern
        .trim()
        .split_once('%')
        .and_then(|(start, rest)| Some((start, rest.split_once('d')?)));
    let (start, (width, end)) = parts.unwrap_or((pattern, ("", "")));
    format!(
        "{start}{number:0width$}{end}",
        width = width.parse::<u8>().unwrap_or(0).into()
    )
}
