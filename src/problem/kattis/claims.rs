//! Works out what a package claims about a solution's results: in the rules of `submissions.yaml`,
//! in the name of the solution's folder, and in DOMjudge's comments.

use anyhow::Result;
use bstr::ByteSlice;

use super::package::Version;
use super::pattern::PathPattern;
use crate::files::content;
use crate::model::Verdict::{self, *};
use crate::model::{CaseNames, Claim, MIB, Problem, Solution, Source};
use crate::problem::yaml::{self, YamlMap};

// The format has only four verdicts, so its WA and RTE each cover several of the grader's.
const KATTIS_WA: [Verdict; 3] = [WrongAnswer, PresentationError, OutputLimitExceeded];
const KATTIS_RTE: [Verdict; 3] = [RuntimeError, MemoryLimitExceeded, OutputLimitExceeded];

const TIMING_KEY: &str = "use_for_time_limit";

/// The keys of a rule. Any other key is a pattern, with a nested rule for the cases that it
/// matches.
const RULE_KEYS: [&str; 10] = [
    "permitted",
    "required",
    "score",
    "message",
    TIMING_KEY,
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "version",
];

/// The cases and groups that a rule applies to.
struct Scope {
    cases: CaseNames,
    /// The names of the groups. `None` stands for the whole problem.
    groups: Vec<Option<String>>,
}

impl Scope {
    fn whole_problem() -> Self {
        Self {
            cases: None,
            groups: vec![None],
        }
    }

    /// The scope of the nested `rule` under the pattern `key`, which must match at least one case.
    fn matching(key: &str, rule: &YamlMap, problem: &Problem) -> Result<Self> {
        let pattern = parse_pattern(rule, key)?;
        let cases: Vec<_> = problem
            .cases
            .iter()
            .filter(|case| pattern.matches(&case.name))
            .map(|case| case.name.clone())
            .collect();
        if cases.is_empty() {
            return Err(rule.invalid_value(
                key,
                "a known key, or a pattern that matches a case or a group",
            ));
        }
        let groups = problem
            .scoring
            .iter()
            .flat_map(|scoring| scoring.root.names())
            .filter(|name| pattern.matches(name))
            .map(Some)
            .collect();
        Ok(Self {
            cases: Some(cases),
            groups,
        })
    }
}

/// Parses a key of `submissions.yaml` as a pattern. The error names the file that `map` came from.
pub fn parse_pattern(map: &YamlMap, key: &str) -> Result<PathPattern> {
    PathPattern::parse(key)
        .ok_or_else(|| map.invalid_value(key, "a valid pattern, which may use * and {a,b}"))
}

/// Adds the claims of a rule in `submissions.yaml`, and of the rules nested in it.
pub fn add_from_rule(rule: &YamlMap, problem: &Problem, solution: &mut Solution) -> Result<()> {
    let may_be_timed = rule.flag(TIMING_KEY) != Some(false);
    add_in_scope(rule, Scope::whole_problem(), may_be_timed, solution)?;
    for key in rule.entries.keys() {
        if !RULE_KEYS.contains(&key.as_str()) {
            let nested_rule = rule.submap(key)?;
            let scope = Scope::matching(key, &nested_rule, problem)?;
            let may_be_timed = nested_rule.flag(TIMING_KEY).unwrap_or(may_be_timed);
            add_in_scope(&nested_rule, scope, may_be_timed, solution)?;
        }
    }
    Ok(())
}

/// Adds the claims that `use_for_time_limit: lower` and `upper` stand for.
fn add_from_timing_key(rule: &YamlMap, cases: &CaseNames, solution: &mut Solution) -> Result<()> {
    match rule.text(TIMING_KEY).as_deref() {
        Some("lower") => {
            solution.add_timed_cases(cases);
            let in_time = [&[Accepted][..], &KATTIS_WA, &KATTIS_RTE].concat();
            solution.claims.push(Claim::Every(cases.clone(), in_time));
        }
        Some("upper") => {
            let required = vec![TimeLimitExceeded];
            solution.claims.push(Claim::Some(cases.clone(), required));
        }
        Some(_) if rule.flag(TIMING_KEY).is_none() => {
            return Err(rule.invalid_value(TIMING_KEY, "true, false, lower or upper"));
        }
        _ => {}
    }
    Ok(())
}

fn add_in_scope(
    rule: &YamlMap,
    scope: Scope,
    may_be_timed: bool,
    solution: &mut Solution,
) -> Result<()> {
    let Scope { cases, groups } = scope;
    add_from_timing_key(rule, &cases, solution)?;
    if rule.get("permitted").is_some() {
        let permitted = read_verdicts(rule, "permitted")?;
        // An inferred time limit must leave room for a solution that may never time out.
        if may_be_timed && !permitted.contains(&TimeLimitExceeded) {
            solution.add_timed_cases(&cases);
        }
        solution.claims.push(Claim::Every(cases.clone(), permitted));
    }
    let required = read_verdicts(rule, "required")?;
    if !required.is_empty() {
        solution.claims.push(Claim::Some(cases.clone(), required));
    }
    if let Some(message) = rule.text("message") {
        solution.claims.push(Claim::Message(cases, message));
    }
    if let Some(score) = rule.get("score") {
        let bounds: Option<Vec<f64>> = yaml::to_words(score)
            .iter()
            .map(|word| word.parse().ok())
            .collect();
        let (low, high) = match bounds.as_deref() {
            Some(&[exact]) => (exact, exact),
            Some(&[low, high]) => (low, high),
            _ => return Err(rule.invalid_value("score", "a number, or a list of two numbers")),
        };
        for group in groups {
            solution.claims.push(Claim::Score {
                group,
                min: low,
                max: high,
            });
        }
    }
    Ok(())
}

/// The grader's verdicts for the list of the format's verdicts under `key`.
fn read_verdicts(rule: &YamlMap, key: &str) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in rule.words(key) {
        match code.as_str() {
            "AC" => verdicts.push(Accepted),
            "WA" => verdicts.extend(KATTIS_WA),
            "TLE" => verdicts.push(TimeLimitExceeded),
            "RTE" => verdicts.extend(KATTIS_RTE),
            _ => return Err(rule.invalid_value(key, "a list of AC, WA, TLE and RTE")),
        }
    }
    Ok(verdicts)
}

/// Adds the claim about a solution's overall verdict. It comes from the name of the solution's
/// folder or, if that name means nothing, from a DOMjudge comment.
pub fn add_from_folder_or_comment(
    folder_name: &str,
    version: Version,
    problem: &Problem,
    solution: &mut Solution,
) {
    let verdicts = match folder_name {
        "partially_accepted" if solution.claims.is_empty() => {
            solution.claims.push(Claim::Partial);
            let groups_give_verdict = problem
                .scoring
                .as_ref()
                .is_some_and(|scoring| scoring.gives_verdict);
            groups_give_verdict.then(|| vec![Accepted])
        }
        // In the current version, these folders have default rules instead.
        "accepted" | "wrong_answer" | "time_limit_exceeded" | "run_time_error"
            if version == Version::Current =>
        {
            None
        }
        "accepted" => Some(vec![Accepted]),
        // The legacy version lets a solution fail other cases only in a milder way.
        "wrong_answer" => {
            (solution.claims).push(Claim::fails_only_with(None, &KATTIS_WA));
            Some(KATTIS_WA.into())
        }
        "time_limit_exceeded" => {
            let allowed = [&KATTIS_WA[..], &[TimeLimitExceeded]].concat();
            solution.claims.push(Claim::fails_only_with(None, &allowed));
            Some(vec![TimeLimitExceeded])
        }
        "run_time_error" => Some(KATTIS_RTE.into()),
        "compile_error" | "compiler_error" => Some(vec![CompileError]),
        _ => solution.source.as_ref().ok().and_then(verdicts_in_comment),
    };
    if folder_name == "accepted" && version == Version::Legacy {
        solution.add_timed_cases(&None);
    }
    solution.claims.extend(verdicts.map(Claim::Verdict));
}

/// The verdicts in a DOMjudge comment such as `@EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR`.
fn verdicts_in_comment(source: &Source) -> Option<Vec<Verdict>> {
    let text = content::read_text(&source.files[0].content, MIB).ok()?;
    let markers = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];
    let (_, after_marker) = markers
        .iter()
        .find_map(|marker| text.split_once_str(marker))?;
    let line = after_marker.lines().next()?.to_str_lossy();
    let line = line.to_uppercase().replace('_', "-");
    let mut verdicts = Vec::new();
    for word in line.split(|character: char| !character.is_ascii_alphabetic() && character != '-') {
        match word {
            "CORRECT" | "ACCEPTED" => verdicts.push(Accepted),
            "WRONG-ANSWER" | "NO-OUTPUT" => verdicts.extend(KATTIS_WA),
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => verdicts.push(TimeLimitExceeded),
            "RUN-ERROR" | "RUN-TIME-ERROR" => verdicts.extend(KATTIS_RTE),
            "OUTPUT-LIMIT" => verdicts.push(OutputLimitExceeded),
            "COMPILER-ERROR" => verdicts.push(CompileError),
            _ => {}
        }
    }
    Some(verdicts)
}
