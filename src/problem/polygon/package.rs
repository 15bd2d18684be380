//! A Polygon package, and the programs that its `problem.xml` declares.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use roxmltree::Node;

use super::xml::{find_all, find_first};
use crate::model::Verdict::{self, *};
use crate::model::{CheckerSpec, ProblemKind, Protocol, Solution, Source, Validator};
use crate::problem::listing::file_name;
use crate::problem::programs::ProgramLoader;

/// A package whose `problem.xml` has been parsed.
pub struct Package<'a> {
    pub folder: &'a Path,
    /// The root element of `problem.xml`.
    pub root: Node<'a, 'a>,
    pub programs: ProgramLoader<'a>,
}

impl Package<'_> {
    pub fn validators(&self) -> Vec<Validator> {
        find_all(self.root, "assets/validators/validator")
            .map(|node| Validator {
                name: file_name(&self.source_path(node)),
                source: self.load_program(node),
                valid_exits: &[0],
            })
            .collect()
    }

    /// The kind of the problem, with its checkers and its interactor.
    pub fn kind(&self) -> Result<ProblemKind> {
        let checkers = find_all(self.root, "assets/checker")
            .map(|node| self.checker_spec(node))
            .collect::<Result<_>>()?;
        let interactor = find_first(self.root, "assets/interactor")
            .map(|node| self.checker_spec(node))
            .transpose()?;
        Ok(ProblemKind::new(checkers, interactor))
    }

    fn checker_spec(&self, node: Node) -> Result<CheckerSpec> {
        Ok(CheckerSpec {
            source: self.load_required_program(node)?,
            protocol: Protocol::Testlib,
        })
    }

    /// The solution tagged `main`, if it can be run.
    pub fn main_solution(&self) -> Option<Source> {
        let node = find_all(self.root, "assets/solutions/solution")
            .find(|node| node.attribute("tag") == Some("main"))?;
        self.load_program(node).ok()
    }

    pub fn solutions(&self) -> Vec<Solution> {
        find_all(self.root, "assets/solutions/solution")
            .map(|node| self.solution(node))
            .collect()
    }

    fn solution(&self, node: Node) -> Solution {
        let name = file_name(&self.source_path(node));
        let tag = node.attribute("tag").unwrap_or_default();
        match allowed_verdicts(tag) {
            Some(verdicts) => Solution::expecting(name, self.load_program(node), verdicts),
            None => Solution::expecting(
                name,
                Err(format!("its tag is `{tag}`, which names no verdict")),
                &[],
            ),
        }
    }

    /// The index in `generators` of the generator called `name`, which is loaded and added on its
    /// first use.
    pub fn generator_index(&self, name: &str, generators: &mut Vec<Source>) -> Result<usize> {
        let stem = name.trim_end_matches(".exe");
        let has_stem = |path: &Path| path.file_stem() == Some(stem.as_ref());
        if let Some(index) = generators
            .iter()
            .position(|generator| has_stem(&generator.path))
        {
            return Ok(index);
        }
        let node = find_all(self.root, "files/executables/executable")
            .find(|node| has_stem(&self.source_path(*node)))
            .with_context(|| format!("there is no generator `{name}`"))?;
        generators.push(self.load_required_program(node)?);
        Ok(generators.len() - 1)
    }

    /// The path in the `<source>` child of a program's element.
    fn source_path(&self, node: Node) -> PathBuf {
        let path = find_first(node, "source").and_then(|source| source.attribute("path"));
        self.folder.join(path.unwrap_or_default())
    }

    /// Loads a program in the language that its source type names, such as `cpp.g++17`,
    /// `cpp.gcc14-64-msys2-g++23` or `python.pypy3-64`. The error says why it cannot be run.
    fn load_program(&self, node: Node) -> Result<Source, String> {
        let source_type = find_first(node, "source")
            .and_then(|source| source.attribute("type"))
            .ok_or("it has no source")?;
        if source_type == "python.2" || source_type.starts_with("python.pypy2") {
            return Err("Python 2 is not supported".into());
        }
        let mut source = self.programs.load(&self.source_path(node))?;
        source.standard = match source_type.rsplit_once("g++") {
            Some((_, year @ ("11" | "14" | "17" | "20" | "23"))) if source.language == "cpp" => {
                Some(format!("gnu++{year}"))
            }
            _ => None,
        };
        if source_type.starts_with("python.pypy3") {
            source.language = "pypy".into();
        }
        Ok(source)
    }

    fn load_required_program(&self, node: Node) -> Result<Source> {
        self.load_program(node).map_err(|cause| {
            anyhow!(
                "{} cannot be run: {cause}",
                self.source_path(node).display()
            )
        })
    }
}

/// The verdicts that a solution with this tag may get, or `None` if the tag promises none.
fn allowed_verdicts(tag: &str) -> Option<&'static [Verdict]> {
    Some(match tag {
        "main" | "accepted" => &[Accepted],
        // Polygon no longer distinguishes a wrong answer from a presentation error.
        "wrong-answer" => &[WrongAnswer, PresentationError],
        "presentation-error" => &[PresentationError, WrongAnswer],
        "time-limit-exceeded" => &[TimeLimitExceeded],
        "memory-limit-exceeded" => &[MemoryLimitExceeded],
        "time-limit-exceeded-or-accepted" => &[TimeLimitExceeded, Accepted],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimitExceeded, MemoryLimitExceeded],
        "rejected" | "failed" => &Verdict::FAILURES,
        _ => return None,
    })
}
