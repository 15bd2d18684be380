//! Loads Polygon packages. A standard package lacks its generated tests and its answers, so the
//! judge later makes them with the package's generators and its main solution.

mod cases;
mod checker_group;
mod package;
mod scoring;
mod xml;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use self::package::Package;
use self::xml::{child_number, find_all};
use super::programs::ProgramLoader;
use super::unjudged;
use crate::files::text;
use crate::language::Languages;
use crate::model::{Limits, Problem};

pub const MANIFEST: &str = "problem.xml";

/// The longest name that Linux allows a file.
const MAX_FILE_NAME_BYTES: usize = 255;

/// The problem's name in each of its languages.
pub fn titles(folder: &Path) -> Result<Vec<String>> {
    with_manifest(folder, |root| {
        let names = find_all(root, "names/name").filter_map(|name| name.attribute("value"));
        Ok(names.map(String::from).collect())
    })
}

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let programs = ProgramLoader::new(languages, vec![folder.join("files"), folder.to_owned()]);
    with_manifest(folder, |root| {
        read_problem(&Package {
            folder,
            root,
            programs,
        })
    })
}

/// Parses `problem.xml` and calls `read` on its root element. Any error names the file.
fn with_manifest<T>(folder: &Path, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    let path = folder.join(MANIFEST);
    let text = text::read_settings(&path)?;
    let context = || path.display().to_string();
    let document = Document::parse(&text).with_context(context)?;
    read(document.root_element()).with_context(context)
}

fn read_problem(package: &Package) -> Result<Problem> {
    refuse_unsupported_features(package.root)?;
    let testset = find_all(package.root, "judging/testset")
        .find(|testset| testset.attribute("name") == Some("tests"))
        .context("it has no testset named `tests`")?;
    let mut problem = Problem {
        folder: package.folder.to_owned(),
        limits: read_limits(testset)?,
        validators: package.validators(),
        solutions: package.solutions(),
        kind: package.kind()?,
        reference: package.main_solution(),
        warnings: ignored_testset_warnings(package, testset),
        ..Problem::default()
    };
    let tests: Vec<_> = find_all(testset, "tests/test").collect();
    cases::read(package, testset, &tests, &mut problem)?;
    name_streams(testset, &mut problem)?;
    let places = vec![package.folder.join("tests")];
    unjudged::warn_of_unused_files(
        &mut problem,
        places,
        "only the tests that problem.xml lists are judged",
    );
    problem.scoring = scoring::build(testset, &tests)?;
    Ok(problem)
}

fn refuse_unsupported_features(root: Node) -> Result<()> {
    for judging in find_all(root, "judging") {
        let count = judging.attribute("run-count").unwrap_or_default();
        ensure!(
            ["", "1"].contains(&count),
            "run-count=\"{count}\" is not supported, because the grader runs a submission once on each test"
        );
    }
    let mut assets = find_all(root, "files/resources/file/assets/asset");
    ensure!(
        !assets.any(|asset| asset.attribute("name") == Some("solution")),
        "resources that are compiled with a solution are not supported"
    );
    Ok(())
}

/// Gives every case the files that `<judging>` names in place of the standard streams.
fn name_streams(testset: Node, problem: &mut Problem) -> Result<()> {
    let file_name = |attribute: &str, stream: &str| {
        let name = testset
            .parent()
            .and_then(|judging| judging.attribute(attribute));
        let Some(name) = name.filter(|name| !["", stream].contains(name)) else {
            return Ok(None);
        };
        ensure!(
            problem.kind.interactor().is_none(),
            "{attribute}=\"{name}\" is not supported with an interactor, which talks over the standard streams"
        );
        ensure!(
            Path::new(name).file_name() == Some(name.as_ref()) && name.len() <= MAX_FILE_NAME_BYTES,
            "{attribute}=\"{name}\" must be the name of a file, without a folder"
        );
        Ok(Some(name.to_owned()))
    };
    let input_file = file_name("input-file", "stdin")?;
    let output_file = file_name("output-file", "stdout")?;
    for case in &mut problem.cases {
        case.rules.input_file.clone_from(&input_file);
        case.rules.output_file.clone_from(&output_file);
    }
    Ok(())
}

fn read_limits(testset: Node) -> Result<Limits> {
    let milliseconds = child_number(testset, "time-limit", 3.6e6)?;
    let memory_bytes = child_number(testset, "memory-limit", 1e12)?;
    Ok(Limits {
        time: Duration::from_secs_f64(milliseconds / 1000.0),
        memory: memory_bytes as u64,
        ..Limits::default()
    })
}

fn ignored_testset_warnings(package: &Package, judged_testset: Node) -> Vec<String> {
    let folder = package.folder.display();
    find_all(package.root, "judging/testset")
        .filter(|testset| *testset != judged_testset)
        .filter_map(|testset| testset.attribute("name"))
        .map(|name| {
            format!(
                "{folder}: the testset `{name}` is not judged; only the testset `tests` is judged"
            )
        })
        .collect()
}
