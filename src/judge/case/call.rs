//! Judges the outcome of a function call.
//!
//! The program controls all that a harness reports. A reason for a hidden case is therefore made
//! only of fixed phrases, the name of the function under test, and names from the program's source.

use std::io::Read;

use super::data::DataFile;
use super::verdict::Judgement;
use crate::check::value::{self, MAX_BYTES, Value};
use crate::files::{display_name, text, truncate};
use crate::judge::error::Abort;
use crate::language::call::{Harness, Outcome};
use crate::language::syntax::Syntax;
use crate::language::syntax::{called_names, defined_names, plain_names};
use crate::language::{BuildError, Program};
use crate::model::{Case, FunctionCall, Problem, Verdict};
use crate::sandbox::{CollectedFile, Run};

/// A call or a value is shortened to this many characters in a reason.
const SHOWN_CHARACTERS: usize = 80;
/// How many characters are shown before the place where two long values first differ.
const CONTEXT_CHARACTERS: usize = 20;

/// Built-in functions that a call may wrap around the function under test.
const WRAPPERS: [&str; 22] = [
    "abs",
    "all",
    "any",
    "bool",
    "dict",
    "float",
    "int",
    "isinstance",
    "len",
    "list",
    "max",
    "min",
    "next",
    "repr",
    "round",
    "set",
    "sorted",
    "str",
    "sum",
    "tuple",
    "String",
    "Set",
];

/// Common exceptions of which none is a subclass of another.
const UNRELATED_EXCEPTIONS: [&str; 12] = [
    "ValueError",
    "TypeError",
    "KeyError",
    "IndexError",
    "ZeroDivisionError",
    "AttributeError",
    "RuntimeError",
    "AssertionError",
    "OSError",
    "StopIteration",
    "RangeError",
    "SyntaxError",
];

/// Rejects a submission whose functions cannot be called, if the problem calls any.
pub fn require_callable(
    problem: &Problem,
    language: &str,
    syntax: Option<Syntax>,
) -> Result<(), BuildError> {
    if Harness::for_syntax(syntax).is_some()
        || problem.cases.iter().all(|case| case.rules.call.is_none())
    {
        return Ok(());
    }
    Err(BuildError::rejected(format!(
        "this problem calls functions, so it accepts only Python or JavaScript, not {language}"
    )))
}

/// Reads the harness's file, which is the last one that `run` collected.
pub fn outcome(run: &Run) -> Result<Outcome, Abort> {
    match run.collected.last() {
        Some(CollectedFile::Found(file)) => {
            Outcome::read(file.reader()).map_err(Abort::work_folder)
        }
        _ => Ok(Outcome::Unknown),
    }
}

/// One case's call of one program.
pub struct CallJudge<'a> {
    pub case: &'a Case,
    pub call: &'a FunctionCall,
    pub program: &'a Program,
    /// Whether a reason may quote the call and the values.
    pub is_shown: bool,
}

impl CallJudge<'_> {
    /// The problem's fault that `outcome` reports, if it reports one.
    pub fn fault(&self, outcome: &Outcome) -> Option<String> {
        let name = &self.case.name;
        let language = match self.program.harness()? {
            Harness::Python => "Python",
            Harness::JavaScript => "JavaScript",
        };
        match outcome {
            Outcome::BadCall => Some(format!(
                "the `call` of {name} is not an expression in {language}; fix it in cases.toml, or set `languages`"
            )),
            Outcome::BadSetup => Some("the problem's setup.py fails when it is run; fix it".into()),
            _ => None,
        }
    }

    /// The judgement on how the call ended, or `None` if it ended as the case asks: by returning,
    /// or with the right exception. `crash` is the judgement on the run, if that failed.
    pub fn wrong_ending(&self, outcome: &Outcome, crash: Option<Judgement>) -> Option<Judgement> {
        let subject = self.subject();
        let runtime_error = |reason: String| Some(Judgement::new(Verdict::RuntimeError, reason));
        let guard = match self.program.harness() {
            Some(Harness::JavaScript) => "if (require.main === module)",
            _ => "if __name__ == \"__main__\":",
        };
        let with_remark = |crash: Option<Judgement>, remark: &str| {
            let mut crash = crash
                .unwrap_or_else(|| Judgement::new(Verdict::RuntimeError, "uncaught exception"));
            crash.reason += remark;
            Some(crash)
        };
        match outcome {
            Outcome::Returned(_) if crash.is_some() => crash,
            Outcome::Returned(text) => {
                let expected = self.call.raises.as_ref()?;
                Some(self.wrong_answer(|| {
                    format!(
                        "{subject} returned {}, expected it to raise {expected}",
                        shortened(text)
                    )
                }))
            }
            Outcome::Raised(classes) if self.is_expected_exception(classes) => None,
            Outcome::Raised(classes) if !classes.iter().any(|class| class == "SystemExit") => {
                let remark = match &self.call.raises {
                    _ if !self.is_shown => String::new(),
                    Some(expected) => format!(", in {subject}, which should raise {expected}"),
                    None => format!(", in {subject}"),
                };
                with_remark(crash, &remark)
            }
            Outcome::Raised(_) | Outcome::Exited => runtime_error(format!(
                "{subject} ended the program with exit(); return the result instead"
            )),
            Outcome::Missing(name) => runtime_error(self.missing_reason(name)),
            Outcome::Unsettled => {
                runtime_error(format!("{subject} waits for a promise that never settles"))
            }
            Outcome::ExitedOnLoad => runtime_error(format!(
                "the file calls exit() while it is loaded, before any function is called; put that code under `{guard}`"
            )),
            Outcome::ReadInputOnLoad => with_remark(
                crash,
                &format!(
                    ", while the file was loaded; put the code that reads input under `{guard}`"
                ),
            ),
            Outcome::FailedOnLoad => with_remark(crash, ", while the file was loaded"),
            Outcome::BadCall | Outcome::BadSetup | Outcome::Unknown => crash
                .or_else(|| runtime_error(format!("the program ended before {subject} returned"))),
        }
    }

    /// Compares the text of a returned value with the case's answer.
    pub fn judge_value(
        &self,
        returned: &str,
        answer: DataFile,
        has_printed: bool,
    ) -> Result<Judgement, Abort> {
        let mut expected = Answer::read(self.case, answer)?;
        match self.program.harness() {
            Some(Harness::JavaScript) => expected.value.adapt_to_javascript(),
            _ => expected.value.adapt_to_python(),
        }
        let rule = self.case.rules.comparison;
        // An expected `None` also accepts JavaScript's `undefined`. An expected `null` does not.
        let allows_undefined = returned.contains("undefined")
            && plain_names(&expected.text, Syntax::Python).contains(&"None");
        let is_right = Value::parse(returned).is_ok_and(|mut value| {
            if allows_undefined {
                value.replace_undefined();
                expected.value.replace_undefined();
            }
            value::matches(expected.value, value, rule)
        });
        if is_right {
            return Ok(Judgement::new(Verdict::Accepted, ""));
        }
        let mut judgement = self.wrong_answer(|| {
            let [returned, expected] = shortened_pair(returned, &expected.text);
            format!(
                "{} returned {returned}, expected {expected}",
                self.subject()
            )
        });
        if has_printed && ["None", "undefined"].contains(&returned) {
            judgement.reason += "; printing a value does not return it";
        }
        Ok(judgement)
    }

    fn wrong_answer(&self, shown_reason: impl FnOnce() -> String) -> Judgement {
        let reason = if self.is_shown {
            shown_reason()
        } else {
            "wrong answer".into()
        };
        Judgement::new(Verdict::WrongAnswer, reason)
    }

    fn subject(&self) -> String {
        if self.is_shown {
            shortened(&self.call.expression)
        } else {
            "the function".into()
        }
    }

    /// A class may have two unrelated bases, as `io.UnsupportedOperation` does. A class with more is
    /// rejected, because it was written to match any expected exception.
    fn is_expected_exception(&self, classes: &[String]) -> bool {
        let has_class = |name: &str| classes.iter().any(|class| class == name);
        let expected = self
            .call
            .raises
            .as_ref()
            .and_then(|name| name.rsplit('.').next());
        expected.is_some_and(has_class)
            && UNRELATED_EXCEPTIONS
                .iter()
                .filter(|name| has_class(name))
                .count()
                <= 2
    }

    /// The reason for a call that uses the undefined `name`, as the program reported it.
    fn missing_reason(&self, name: &str) -> String {
        let syntax = self
            .program
            .harness()
            .map_or(Syntax::Python, Harness::syntax);
        let called = called_names(&self.call.expression, syntax);
        let under_test = called
            .iter()
            .find(|name| !WRAPPERS.contains(name))
            .or(called.first());
        if !self.is_shown && under_test != Some(&name) {
            return "a name that the case uses is not defined".into();
        }
        let reason = format!("`{}` is not defined", shortened(name));
        let source = self.program.main_source();
        let defined = defined_names(&source, syntax);
        if defined.contains(&name) {
            return format!("{reason} at the top level of the file");
        }
        match nearest_name(name, &defined) {
            Some(nearest) => format!("{reason}; the nearest name in the file is `{nearest}`"),
            None => reason,
        }
    }
}

/// The value that a case expects.
struct Answer {
    text: String,
    value: Value,
}

impl Answer {
    fn read(case: &Case, answer: DataFile) -> Result<Self, Abort> {
        let mut text = String::new();
        // The limit leaves room for a line ending.
        answer
            .open(Default::default())
            .and_then(|file| file.take(MAX_BYTES as u64 + 3).read_to_string(&mut text))
            .map_err(|error| Abort::Fault(text::unreadable_message(answer.path, &error)))?;
        let value = Value::parse(&text).map_err(|error| {
            Abort::Fault(format!(
                "{} does not hold a value for the call: {error}; write one such as [9, 7] or 'text', or run `grader regen`",
                display_name(&case.answer)
            ))
        })?;
        Ok(Self {
            text: text.trim().into(),
            value,
        })
    }
}

/// Describes how the value that the reference returned differs from the stored one, if it does.
pub fn disagreement(
    case: &Case,
    stored: DataFile,
    returned: DataFile,
) -> Result<Option<String>, Abort> {
    let mut stored = Answer::read(case, stored)?;
    let mut returned = Answer::read(case, returned)?;
    let [stored_text, returned_text] = shortened_pair(&stored.text, &returned.text);
    // The two may be in the spellings of different languages.
    for answer in [&mut stored, &mut returned] {
        answer.value.adapt_to_python();
        answer.value.adapt_to_javascript();
    }
    let agrees = value::matches(stored.value, returned.value, case.rules.comparison);
    Ok((!agrees).then(|| {
        format!(
            "{}, in {}: the sample has {stored_text}, the reference returns {returned_text}",
            display_name(&case.answer),
            case.name
        )
    }))
}

fn nearest_name<'a>(name: &str, defined: &[&'a str]) -> Option<&'a str> {
    let plain = |name: &str| {
        truncate(name, SHOWN_CHARACTERS)
            .to_lowercase()
            .replace('_', "")
    };
    let wanted = plain(name);
    let candidates = defined
        .iter()
        .filter(|candidate| candidate.len() <= SHOWN_CHARACTERS);
    candidates
        .min_by_key(|candidate| strsim::osa_distance(&wanted, &plain(candidate)))
        .copied()
}

/// The start of `text`, on one line.
fn shortened(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).take(SHOWN_CHARACTERS).collect();
    truncate(&lines.join(" "), SHOWN_CHARACTERS).replace(char::is_control, "\u{fffd}")
}

/// Shortens two texts so that the place where they first differ is still in them.
fn shortened_pair(left: &str, right: &str) -> [String; 2] {
    let is_alike = |(left, right): &(char, char)| {
        left == right || [left, right].iter().all(|quote| "'\"".contains(**quote))
    };
    let common = left.chars().zip(right.chars()).take_while(is_alike).count();
    [left, right].map(|text| {
        if common + CONTEXT_CHARACTERS <= SHOWN_CHARACTERS {
            return shortened(text);
        }
        let rest: String = text.chars().skip(common - CONTEXT_CHARACTERS).collect();
        format!("…{}", shortened(&rest))
    })
}
