//! Turns the tests of a Polygon testset into cases.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use super::checker_group;
use super::package::Package;
use super::xml::{child_number, find_all, find_first, points_of};
use crate::model::{Case, GeneratorCall, Layout, Problem, Source};
use crate::problem::listing::file_name;

/// Adds the cases of `testset` to `problem`, with the generators that they need. `tests` holds the
/// `<test>` elements, and is empty if the testset only states a count.
pub fn read(package: &Package, testset: Node, tests: &[Node], problem: &mut Problem) -> Result<()> {
    let count = if tests.is_empty() {
        child_number(testset, "test-count", 1e6)? as usize
    } else {
        tests.len()
    };
    let mut checkers = problem.kind.checkers().iter();
    let tells_checker = checkers.any(|checker| checker_group::is_wanted(&checker.source));
    for index in 0..count {
        let test = Test {
            package,
            testset,
            node: tests.get(index).copied(),
            number: index + 1,
        };
        let mut case = test.to_case(problem)?;
        if tells_checker {
            case.rules.checker_arguments = test.group_arguments();
        }
        problem.cases.push(case);
    }
    Ok(())
}

/// One test of a testset.
struct Test<'a> {
    package: &'a Package<'a>,
    testset: Node<'a, 'a>,
    /// The `<test>` element, if the testset lists its tests.
    node: Option<Node<'a, 'a>>,
    /// The position in the testset, counting from 1.
    number: usize,
}

impl Test<'_> {
    fn to_case(&self, problem: &mut Problem) -> Result<Case> {
        let input = self.file_path("input-path-pattern", "tests/%02d");
        let answer = self.file_path("answer-path-pattern", "tests/%02d.a");
        let generated = if input.exists() {
            None
        } else {
            Some(self.generator_call(&input, &mut problem.generators)?)
        };
        let mut case = Case {
            name: format!("tests/{}", file_name(&input)),
            hidden: self.attribute("sample") != Some("true"),
            has_answer: answer.exists(),
            input,
            answer,
            generated,
            validator_arguments: vec![self.group_arguments(); problem.validators.len()],
            ..Case::default()
        };
        case.rules.comparison.layout = Layout::Tokens;
        case.rules.full_points = self.full_points();
        Ok(case)
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        self.node?.attribute(name)
    }

    /// The path of the input or the answer, from the pattern in the testset's element `tag`.
    fn file_path(&self, tag: &str, default_pattern: &str) -> PathBuf {
        let pattern = find_first(self.testset, tag).and_then(|node| node.text());
        let path = fill_in_number(pattern.unwrap_or(default_pattern), self.number);
        self.package.folder.join(path)
    }

    /// The arguments that tell a validator or a checker where the test belongs.
    fn group_arguments(&self) -> Vec<String> {
        let mut arguments = vec!["--testset", "tests"];
        if let Some(group) = self.attribute("group") {
            arguments.extend(["--group", group]);
        }
        arguments.into_iter().map(String::from).collect()
    }

    /// The points with which the checker gives full credit: 100 if it reports percentages, and
    /// otherwise the points of the test or of its group.
    fn full_points(&self) -> Option<f64> {
        let reports_percent = find_all(self.package.root, "judging").any(|judging| {
            judging.attribute("treat-points-from-checker-as-percent") == Some("true")
        });
        if reports_percent {
            return Some(100.0);
        }
        let test_points = self.node.and_then(points_of);
        let group_points = find_all(self.testset, "groups/group")
            .find(|group| group.attribute("name") == self.attribute("group"))
            .and_then(points_of);
        let mut candidates = test_points.into_iter().chain(group_points);
        candidates.find(|&points| points > 0.0).or(test_points)
    }

    /// How to generate the missing `input`, from the test's command line.
    fn generator_call(&self, input: &Path, generators: &mut Vec<Source>) -> Result<GeneratorCall> {
        ensure!(
            self.attribute("from-file").is_none(),
            "test {} comes from a generator that writes several files, which is not supported; download the full package",
            self.number
        );
        let command = self
            .attribute("cmd")
            .and_then(shlex::split)
            .unwrap_or_default();
        let (name, arguments) = command.split_first().with_context(|| {
            format!(
                "{} is missing and has no generator; download the full package",
                input.display()
            )
        })?;
        Ok(GeneratorCall {
            generator: self.package.generator_index(name, generators)?,
            arguments: arguments.to_vec(),
        })
    }
}

/// Puts `number` into a printf-style pattern such as `tests/%02d.a`. A pattern without a
/// placeholder gets the number appended.
fn fill_in_number(pattern: &str, number: usize) -> String {
    if let Some((prefix, rest)) = pattern.trim().split_once('%')
        && let Some((width, suffix)) = rest.split_once('d')
    {
        let width = usize::from(width.parse::<u8>().unwrap_or(0));
        return format!("{prefix}{number:0width$}{suffix}");
    }
    format!("{pattern}{number}")
}
