//! Reads `submissions/`: the known solutions, and what their folders, `submissions.yaml` and
//! DOMjudge's comments claim of them.

use anyhow::Result;
use bstr::ByteSlice;
use serde_json::{Value, json};

use super::package::{Package, entries, is_beside_programs, languages_of};
use super::pattern::PathPattern;
use crate::files::content;
use crate::model::Verdict::{self, *};
use crate::model::{Cases, Claim, Problem, Solution, Source};
use crate::problem::listing::name_of;
use crate::problem::yaml::{self, Yaml};

/// The format has four verdicts, and ours fall under them.
const WRONG: [Verdict; 3] = [WrongAnswer, PresentationError, OutputLimitExceeded];
const CRASHED: [Verdict; 3] = [RuntimeError, MemoryLimitExceeded, OutputLimitExceeded];

const KEYS: [&str; 10] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "version",
];

pub fn read(package: &Package, problem: &Problem) -> Result<Vec<Solution>> {
    let root = package.folder.join("submissions");
    let file = Yaml::read(&root.join("submissions.yaml"))?;
    let mut solutions = Vec::new();
    for folder in entries(&root)?.into_iter().filter(|it| it.is_dir()) {
        let class = name_of(&folder);
        for path in entries(&folder)?
            .into_iter()
            .filter(|it| !is_beside_programs(it))
        {
            let name = format!("{class}/{}", name_of(&path));
            let rules = rules_for(&name, &class, &file, package.is_legacy)?;
            let setting = |key| rules.iter().rev().find_map(|it| it.text(key));
            let mut source = package
                .programs
                .optional(&path, setting("entrypoint").as_deref());
            if let (Some(code), Ok(found)) = (setting("language"), &source)
                && !languages_of(&code).contains(&found.language)
            {
                source = Err(format!("it is declared to be {code}"));
            }

            let mut solution = Solution {
                name,
                source,
                claims: Vec::new(),
                sets_time_limit: false,
            };
            for rule in &rules {
                add_claims(rule, None, problem, &mut solution)?;
            }
            add_legacy_claims(&class, package.is_legacy, problem, &mut solution);
            match setting("use_for_time_limit").as_deref() {
                Some("false" | "upper") => solution.sets_time_limit = false,
                Some("lower") => solution.sets_time_limit = true,
                _ => {}
            }
            if solution.claims.is_empty() {
                solution.source = Err("nothing declares its verdict".into());
            }
            solutions.push(solution);
        }
    }
    Ok(solutions)
}

/// A key that is just the folder's name changes that folder's defaults; others add to them.
fn rules_for(name: &str, class: &str, file: &Yaml, is_legacy: bool) -> Result<Vec<Yaml>> {
    let defaults = match class {
        _ if is_legacy => Value::Null,
        "accepted" => json!({ "permitted": "AC" }),
        "rejected" => json!({ "required": "RTE TLE WA" }),
        "wrong_answer" => json!({ "permitted": "AC WA", "required": "WA" }),
        "time_limit_exceeded" => json!({ "permitted": "AC TLE", "required": "TLE" }),
        "run_time_error" => json!({ "permitted": "AC RTE", "required": "RTE" }),
        "brute_force" => json!({ "permitted": "AC RTE TLE", "required": "RTE TLE" }),
        _ => Value::Null,
    };
    let mut of_folder = Yaml::default();
    of_folder.keys = defaults.as_object().cloned().unwrap_or_default();
    let mut rules = vec![file.map(class)?.over(&of_folder)];
    for pattern in file.keys.keys().filter(|it| *it != class) {
        if matcher(file, pattern)?(name) {
            rules.push(file.map(pattern)?);
        }
    }
    Ok(rules)
}

/// A path matches if it or a folder above it does.
fn matcher(file: &Yaml, pattern: &str) -> Result<impl Fn(&str) -> bool + use<>> {
    let parsed = PathPattern::parse(pattern);
    let parsed = parsed.ok_or_else(|| file.wrong(pattern, "a pattern with * and {a,b}"))?;
    Ok(move |path: &str| parsed.matches(path))
}

fn add_claims(
    rule: &Yaml,
    pattern: Option<&str>,
    problem: &Problem,
    solution: &mut Solution,
) -> Result<()> {
    let matches = pattern.map(|it| matcher(rule, it)).transpose()?;
    let cases: Cases = matches.as_ref().map(|matches| {
        problem
            .cases
            .iter()
            .map(|it| it.name.clone())
            .filter(|it| matches(it))
            .collect()
    });
    if let Some(pattern) = pattern.filter(|_| cases.as_ref().is_some_and(Vec::is_empty)) {
        return Err(rule.wrong(pattern, "a known key, or match a case or a group"));
    }
    let verdicts = |key| {
        let named = rule.words(key).into_iter().map(|code| match &*code {
            "AC" => Ok(&[Accepted][..]),
            "WA" => Ok(&WRONG[..]),
            "TLE" => Ok(&[TimeLimitExceeded][..]),
            "RTE" => Ok(&CRASHED[..]),
            _ => Err(rule.wrong(key, "a list of AC, WA, TLE and RTE")),
        });
        rule.get(key)
            .map(|_| Ok::<_, anyhow::Error>(named.collect::<Result<Vec<_>>>()?.concat()))
            .transpose()
    };
    if let Some(permitted) = verdicts("permitted")? {
        solution.sets_time_limit |= cases.is_none() && !permitted.contains(&TimeLimitExceeded);
        solution.claims.push(Claim::Every(cases.clone(), permitted));
    }
    let required = verdicts("required")?.filter(|it| !it.is_empty());
    solution
        .claims
        .extend(required.map(|it| Claim::Some(cases.clone(), it)));
    solution.claims.extend(
        rule.text("message")
            .map(|it| Claim::Message(cases.clone(), it)),
    );
    if let Some(score) = rule.get("score") {
        let ends: Option<Vec<f64>> = yaml::words(score)
            .iter()
            .map(|it| it.parse().ok())
            .collect();
        let Some([low, high] | [low @ high]) = ends.as_deref() else {
            return Err(rule.wrong("score", "a number, or a list of two"));
        };
        let groups = problem.scoring.iter().flat_map(|it| it.root.names());
        let groups = matches.map_or(vec![None], |matches| {
            groups.filter(|it| matches(it)).map(Some).collect()
        });
        solution
            .claims
            .extend(groups.into_iter().map(|it| Claim::Score(it, *low, *high)));
    }
    for key in rule
        .keys
        .keys()
        .filter(|it| pattern.is_none() && !KEYS.contains(&it.as_str()))
    {
        add_claims(&rule.map(key)?, Some(key), problem, solution)?;
    }
    Ok(())
}

/// These are claims about the verdict of the whole.
fn add_legacy_claims(class: &str, is_legacy: bool, problem: &Problem, solution: &mut Solution) {
    let verdicts = match class {
        "partially_accepted" if solution.claims.is_empty() => {
            solution.claims.push(Claim::Partial);
            let gives_verdict = problem.scoring.as_ref().is_some_and(|it| it.gives_verdict);
            gives_verdict.then(|| vec![Accepted])
        }
        "accepted" | "wrong_answer" | "time_limit_exceeded" | "run_time_error" if !is_legacy => {
            None
        }
        "accepted" => Some(vec![Accepted]),
        "wrong_answer" => Some(WRONG.into()),
        "time_limit_exceeded" => Some(vec![TimeLimitExceeded]),
        "run_time_error" => Some(CRASHED.into()),
        "compile_error" | "compiler_error" => Some(vec![CompileError]),
        _ => solution.source.as_ref().ok().and_then(expected_results),
    };
    solution.sets_time_limit |= class == "accepted";
    solution.claims.extend(verdicts.map(Claim::Verdict));
}

fn expected_results(source: &Source) -> Option<Vec<Verdict>> {
    let text = content::read_text(&source.files[0].content, 1 << 20).ok()?;
    let line = text
        .split_once_str("@EXPECTED_RESULTS@:")?
        .1
        .lines()
        .next()?
        .to_str_lossy()
        .to_uppercase();
    let words = line.split(|it: char| !it.is_ascii_alphabetic() && !"-_".contains(it));
    let verdicts = words.flat_map(|word| match &*word.replace('_', "-") {
        "CORRECT" | "ACCEPTED" => &[Accepted][..],
        "WRONG-ANSWER" | "NO-OUTPUT" => &WRONG,
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimitExceeded],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &CRASHED,
        "OUTPUT-LIMIT" => &[OutputLimitExceeded],
        "COMPILER-ERROR" => &[CompileError],
        _ => &[],
    });
    Some(verdicts.copied().collect())
}
