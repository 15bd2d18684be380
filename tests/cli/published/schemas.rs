//! The JSON Schemas in `schemas/`: they are current, accept what the grader accepts, and flag mistakes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use boon::{Compiler, SchemaIndex, Schemas};
use regex_lite::Regex;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::*;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// The files are compiled in, for a user who cannot read the checkout.
const STORED: [(&str, &str); 5] = [
    ("problem", include_str!("../../../schemas/problem.json")),
    ("cases", include_str!("../../../schemas/cases.json")),
    ("course", include_str!("../../../schemas/course.json")),
    ("grader", include_str!("../../../schemas/grader.json")),
    ("report", include_str!("../../../schemas/report.json")),
];
const TOML_FILES: [&str; 4] = ["problem", "cases", "course", "grader"];

/// Checks `value` against the stored schema called `name`.
fn validate(name: &str, value: &Value) -> Result<(), String> {
    static COMPILED: LazyLock<(Schemas, [SchemaIndex; 5])> = LazyLock::new(|| {
        let mut schemas = Schemas::new();
        let mut compiler = Compiler::new();
        let indices = STORED.map(|(name, text)| {
            let url = format!("file:///{name}.json");
            let schema = serde_json::from_str(text).unwrap();
            compiler.add_resource(&url, schema).unwrap();
            compiler.compile(&url, &mut schemas).unwrap()
        });
        (schemas, indices)
    });
    let (schemas, indices) = &*COMPILED;
    let position = STORED.iter().position(|stored| stored.0 == name).unwrap();
    let result = schemas.validate(value, indices[position]);
    result.map_err(|error| format!("{error:#}"))
}

fn validate_toml(name: &str, text: &str) -> Result<(), String> {
    /// As in Taplo, a date becomes a string.
    fn to_json(value: toml::Value) -> Value {
        match value {
            toml::Value::Datetime(date) => date.to_string().into(),
            toml::Value::Array(items) => items.into_iter().map(to_json).collect(),
            toml::Value::Table(table) => (table.into_iter())
                .map(|(key, value)| (key, to_json(value)))
                .collect(),
            scalar => json!(scalar),
        }
    }
    let table = text
        .parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    validate(name, &to_json(toml::Value::Table(table)))
}

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let paths = entries.map(|entry| entry.into_path());
    paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect()
}

/// Validates each of the four kinds of TOML file under `folder`, and returns how many there were.
fn assert_settings_are_valid(folder: &Path) -> usize {
    let mut count = 0;
    for path in files_under(folder, "toml") {
        let name = match path.file_stem().unwrap().to_str().unwrap() {
            "languages" => "grader",
            name if TOML_FILES.contains(&name) => name,
            _ => continue,
        };
        let result = validate_toml(name, &fs::read_to_string(&path).unwrap());
        let is_broken_on_purpose = path.ends_with("faulty/problems/broken/problem.toml");
        assert_eq!(
            result.is_err(),
            is_broken_on_purpose,
            "{path:?}: {result:?}"
        );
        count += 1;
    }
    count
}

#[test]
fn stored_schemas_are_current() {
    let workspace = Workspace::new();
    for (name, stored) in STORED {
        assert!(
            workspace.run(&format!("schema {name}")).stdout == stored,
            "a schema is out of date; run `cargo run -- schema {name} > schemas/{name}.json`"
        );
    }
}

#[test]
fn every_key_has_a_description_for_users() {
    fn check(schema: &Value, rust_words: &Regex) {
        for (key, value) in schema["properties"].as_object().into_iter().flatten() {
            // The schema of a variant of an enum is described as a whole.
            let is_variant =
                schema["additionalProperties"] == false && schema["required"] == json!([key]);
            assert!(
                value["description"].is_string() || is_variant && schema["description"].is_string(),
                "{key}"
            );
        }
        let description = schema["description"].as_str().unwrap_or_default();
        assert!(!rust_words.is_match(description), "{description}");
        match schema {
            Value::Object(fields) => fields.values().for_each(|inner| check(inner, rust_words)),
            Value::Array(items) => items.iter().for_each(|inner| check(inner, rust_words)),
            _ => {}
        }
    }
    let rust_words = Regex::new(r"\[`|::|`None`|`Some|\n").unwrap();
    for (_, stored) in STORED {
        check(&serde_json::from_str(stored).unwrap(), &rust_words);
    }
}

#[test]
fn bundled_settings_and_reports_are_valid() {
    let repository = Path::new(REPOSITORY);
    for folder in ["examples", "problems", "recipes", "src", "tests/releases"] {
        assert!(assert_settings_are_valid(&repository.join(folder)) > 0);
    }
    let mut reports = files_under(&repository.join("tests/releases"), "json");
    reports.retain(|path| !path.ends_with("dry-run.json"));
    assert!(!reports.is_empty());
    for path in reports {
        let report = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(validate("report", &report), Ok(()), "{path:?}");
    }
}

#[test]
fn toml_in_the_bundled_manual_is_valid() {
    let block = Regex::new(r"(?s)```toml[^\n]*\n(.*?)```").unwrap();
    let mut count = 0;
    for page in files_under(&Path::new(REPOSITORY).join("docs"), "md") {
        for found in block.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let text = &found[1];
            // The keys of expected.toml are paths, and `[[rule]]` is from taplo.toml.
            if text.starts_with('"') || text.contains("[[rule]]") {
                continue;
            }
            // An excerpt of course.toml leaves out the keys that every course needs.
            let is_only_incomplete = |error: &str| {
                let mut causes = error.lines().skip(1);
                causes.all(|cause| {
                    cause.contains("missing properties") || cause.ends_with("validation failed")
                })
            };
            let results = TOML_FILES.map(|name| match validate_toml(name, text) {
                Err(error) if name == "course" && is_only_incomplete(&error) => Ok(()),
                result => result,
            });
            assert!(results.contains(&Ok(())), "{page:?}:\n{text}\n{results:#?}");
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn what_the_grader_writes_is_valid() {
    needs!("gcc", "python3");
    let workspace = class_with_uncaught_bug();
    workspace.submit("broken", "c", "int main(");
    workspace.write(
        "roster.csv",
        "name,id\nshort,1\nlucky,2\nright,3\nbroken,4\nabsent,5\n",
    );
    workspace.configure("scoring = 'cases'");
    for command in [
        "grade --json shard-1.json --shard 1/2",
        "grade --json shard-2.json --shard 2/2",
        "merge shard-1.json shard-2.json --json merged.json",
        "merge merged.json --roster roster.csv --json with-roster.json",
        "grade --json plain.json",
        "grade --json explained.json --explain --stress --save --reveal",
    ] {
        let command = match command.starts_with("grade") {
            true => format!("{command} --cache-dir cache"),
            false => command.into(),
        };
        workspace.run(&command).assert_exit(1);
    }
    for kind in ["io", "prompts", "function", "tool"] {
        let command = format!("new {kind} --kind {kind}");
        workspace.run(&command).assert_exit(0);
    }
    for command in ["kit kit", "init term --course", "course --problems term"] {
        workspace.run(command).assert_exit(0);
    }

    assert!(assert_settings_are_valid(&workspace.path("")) >= 18);
    let reports = files_under(&workspace.path(""), "json");
    assert_eq!(reports.len(), 8, "{reports:?}");
    for path in reports {
        let mut report: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(validate("report", &report), Ok(()), "{path:?}");
        report["submissions"][0]["verdict"] = "OK".into();
        assert!(validate("report", &report).is_err());
    }
}

/// Asserts that the grader and the schema agree on each line of `valid` and `invalid`, when it is
/// put at the end of `start`. In a line, `; ` stands for a line break.
fn assert_agreement(name: &str, start: &str, valid: &[&str], invalid: &[&str]) {
    let workspace = Workspace::new();
    workspace.write("problems/sum/hidden/a.txt", "");
    workspace.write("roster.csv", "name,id\nAnn,101\n");
    // Each command reads the file, and runs no program.
    let (path, command, success) = match name {
        "problem" => ("problems/sum/problem.toml", "kit kit", "Wrote"),
        "cases" => ("problems/sum/hidden/cases.toml", "kit kit", "Wrote"),
        "course" => ("course.toml", "course none", "unknown assignment `none`"),
        _ => ("grader.toml", "kit kit", "Wrote"),
    };
    for (lines, is_valid) in [(valid, true), (invalid, false)] {
        for line in lines {
            let text = format!("{start}{line}").replace("; ", "\n");
            let result = validate_toml(name, &text);
            assert_eq!(result.is_ok(), is_valid, "{text}\n{result:?}");
            let _ = fs::remove_dir_all(workspace.path("kit"));
            let finished = workspace.write(path, &text).run(command);
            finished.assert_printed(if is_valid { success } else { ".toml:" });
        }
    }
}

#[test]
fn the_schema_of_a_problem_agrees_with_the_grader() {
    let valid = [
        "time_limit = 1; memory_limit = 0.5; points = 7.5; float_tolerance = 0",
        "aliases = 'a, b'; languages = 'C++ python3'; forbid = ['goto']",
        "aliases = [12100, 'b']; flags = '-O0 -Wall'; exit = 'Any'",
        "aliases = 12100; flags = { c = ['-O0'], rust = '-g' }; exit = 255",
        "compare = 'ends'; ignore_case = true; scoring = 'lowest'",
    ];
    let invalid = [
        "timelimit = 2",
        "time_limit = '2s'",
        "time_limit = 2000",
        "memory_limit = 0",
        "compare = 'token'",
        "scoring = 'partial'",
        "interactor = 'cms'",
        "exit = 256",
        "exit = '1'",
        "extract = ''",
        "flags = { c = true }",
        "languages = [1.5]",
        "sanitize = 'yes'",
        "[groups.small]",
        "[groups.small]; points = 30; require = 'sample'",
        "[generate]; 01.in = '1 2'",
    ];
    assert_agreement("problem", "", &valid, &invalid);

    // Only `verify` reads these entries.
    let verdicts = |words| validate_toml("problem", &format!("verdicts.'a.c'.small = {words}"));
    for words in ["'AC'", "'TLE MLE'", "['TLE', 'RE']"] {
        assert_eq!(verdicts(words), Ok(()));
    }
    for words in ["'OK'", "'TLEMLE'", "[]"] {
        assert!(verdicts(words).is_err(), "{words}");
    }
}

#[test]
fn the_schema_of_cases_agrees_with_the_grader() {
    let valid = [
        "name = 7; args = 5; files = 'a.txt'",
        "name = 'a'; args = \"-n 'a b'\"; files = ['a.txt']; weight = 0.5",
        "name = 'a'; args = ['-n', 5]; files = { 'b.txt' = 'a.txt' }; exit = 'any'",
    ];
    let invalid = [
        "args = ['-n']",
        "name = 'a'; input = '1 2'",
        "name = 'a'; args = [1.5]",
        "name = 'a'; files = true",
        "name = 'a'; stdin = 12",
        "name = 'a'; weight = -1",
        "name = 'a'; creates = ['out.txt']",
    ];
    assert_agreement("cases", "[[case]]; stdout = '3'; ", &valid, &invalid);
}

#[test]
fn the_schema_of_a_course_agrees_with_the_grader() {
    let valid = [
        "submissions = ['a.zip', 'b']; due = 2026-03-01; attempt = 'last'",
        "submissions = 'a'; due = 2026-03-01T23:59:00; extensions = { 101 = 2026-03-04 }",
        "submissions = 'a'; due = 2026-03-01T23:59:00+01:00; late = { percent_per_day = 2.5 }",
        "submissions = 'a'; due = '2026-03-01 23:59 UTC'",
        "submissions = 'a'; overrides = [{ student = 101, problem = 'sum', score = 1 }]",
    ];
    let invalid = [
        "sheet = 'a.csv'",
        "submissions = 5",
        "submissions = 'a'; deadline = 2026-03-01",
        "submissions = 'a'; due = '01/03/2026'",
        "submissions = 'a'; due = 23:59:00",
        "submissions = 'a'; due = 2026-03-01; late = { percent_per_day = 110 }",
        "submissions = 'a'; attempt = 'first'",
        "submissions = 'a'; overrides = [{ student = 101, score = 1 }]",
    ];
    let start = "roster = 'roster.csv'; [assignments.hw1]; problems.sum = 5; ";
    assert_agreement("course", start, &valid, &invalid);
}

#[test]
fn the_schema_of_a_workspace_agrees_with_the_grader() {
    let valid = [
        "[build]; time_limit = 60; include = ['lib']; [cache]; size_limit = 100",
        "[languages.rust]; standards = [2021, '2024']; static = ''; env = { A = 'b' }",
        "[languages.perl]; extensions = 'pl'; run = ['perl', '{source}']; fallback.run = 'perl5'",
    ];
    let invalid = [
        "[language.c]",
        "[build]; include = 'lib'",
        "[languages.c]; flags = '-O0'",
        "[languages.c]; time_factor = 0",
        "[languages.c]; syntax = 'cpp'",
        "[languages.c]; env = { A = 1 }",
        "[languages.c.fallback]; compile = 'cc'",
    ];
    assert_agreement("grader", "", &valid, &invalid);
}
