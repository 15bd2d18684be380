//! The protocols of checkers and interactors (testlib, Kattis and CMS): how such a program is
//! called, and what its reply means. "Checker" stands for both kinds of program here.

use bstr::ByteSlice;

use crate::model::{Credit, Protocol, Rules, Verdict};

// Exit codes.
const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
const TESTLIB_OK: i32 = 0;
const TESTLIB_WRONG_ANSWER: i32 = 1;
const TESTLIB_PRESENTATION_ERROR: i32 = 2;
const TESTLIB_FAIL: i32 = 3;
const TESTLIB_EXTRA_OUTPUT: i32 = 4;
const TESTLIB_POINTS: i32 = 7;
const TESTLIB_UNEXPECTED_EOF: i32 = 8;

/// The file in the feedback folder to which a Kattis checker adds its message in each pass.
pub const JUDGE_MESSAGE_FILE: &str = "judgemessage.txt";
/// The files in the feedback folder in which a Kattis checker may leave a message.
const KATTIS_MESSAGE_FILES: [&str; 3] = [JUDGE_MESSAGE_FILE, "teammessage.txt", "judgeerror.txt"];

/// A Kattis checker asks for another pass by writing its input to this file in the feedback folder.
pub const NEXT_PASS_FILE: &str = "nextpass.in";

/// How testlib begins the line of standard error that states its result.
const TESTLIB_RESULT_PREFIXES: [&str; 5] =
    ["ok ", "wrong ", "FAIL ", "points ", "partially correct ("];

/// The paths at which a checker finds the files of a case.
pub struct Paths {
    pub input: String,
    pub answer: String,
    pub output: String,
    /// A folder that the checker may write to. The path ends in `/`.
    pub feedback: String,
}

/// Everything that a checker left behind when it exited.
pub struct Reply<'a> {
    pub exit_code: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// Reads a file that the checker left in the feedback folder.
    pub read_feedback: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// A checker's verdict on one output.
#[derive(Debug, PartialEq)]
pub struct Decision {
    pub verdict: Verdict,
    /// The partial score, if the checker gave one.
    pub credit: Option<Credit>,
}

impl Decision {
    fn new(verdict: Verdict, credit: Option<Credit>) -> Self {
        Self { verdict, credit }
    }
}

/// The checker's command-line arguments. For a testlib interactor, `paths.output` is a file that it
/// writes for the checker to read.
pub fn arguments(
    protocol: Protocol,
    paths: &Paths,
    rules: &Rules,
    is_interactor: bool,
) -> Vec<String> {
    let Paths {
        input,
        answer,
        output,
        feedback,
    } = paths;
    let files = match protocol {
        Protocol::Testlib => [input, output, answer],
        Protocol::Kattis => [input, answer, feedback],
        Protocol::Cms => [input, answer, output],
    };
    let mut arguments = Vec::from(files.map(String::clone));
    // testlib would take an interactor's next argument for the name of a report file.
    if !(is_interactor && protocol == Protocol::Testlib) {
        arguments.extend_from_slice(&rules.checker_arguments);
    }
    arguments
}

pub fn reads_output_from_stdin(protocol: Protocol) -> bool {
    protocol == Protocol::Kattis
}

/// Whether `exit_code` may award credit. A submission that crashes afterwards must not keep that
/// credit.
pub fn may_give_credit(protocol: Protocol, exit_code: i32) -> bool {
    let accepting_code = match protocol {
        Protocol::Kattis => KATTIS_ACCEPTS,
        Protocol::Testlib | Protocol::Cms => 0,
    };
    exit_code == accepting_code || exit_code == TESTLIB_POINTS
}

/// Whether the checker must have chosen `exit_code` itself, because no runtime exits with that code
/// after an uncaught error.
pub fn is_deliberate_exit(exit_code: i32) -> bool {
    [0, KATTIS_ACCEPTS, KATTIS_REJECTS].contains(&exit_code)
}

/// The checker's comment on the output: its Kattis message files, or else its standard error.
pub fn message(protocol: Protocol, reply: &Reply) -> Vec<u8> {
    if protocol == Protocol::Kattis {
        let messages: Vec<_> = KATTIS_MESSAGE_FILES
            .into_iter()
            .filter_map(reply.read_feedback)
            .filter(|text| !text.trim().is_empty())
            .collect();
        if !messages.is_empty() {
            return bstr::join("\n", messages.iter().map(|text| text.trim_end()));
        }
    }
    // CMS checkers mark their standard messages for translation, as in `translate:success`.
    let without_marker = reply.stderr.trim_start().strip_prefix(b"translate:");
    without_marker.unwrap_or(reply.stderr).to_vec()
}

/// What `reply` means under `protocol`. The error says what is wrong with the checker, and quotes
/// nothing that it printed.
pub fn decision(protocol: Protocol, reply: &Reply, rules: &Rules) -> Result<Decision, String> {
    match protocol {
        Protocol::Testlib => testlib_decision(reply, rules.full_points.unwrap_or(1.0)),
        Protocol::Kattis => kattis_decision(reply, rules),
        Protocol::Cms if reply.exit_code != 0 => Err(unknown_exit_code(reply, "0")),
        Protocol::Cms => decision_for_share(first_number(reply.stdout)),
    }
}

/// For a reply that is invalid under `protocol`, names the protocol that the checker was more
/// likely written for.
pub fn likelier_protocol(protocol: Protocol, reply: &Reply) -> Option<&'static str> {
    match (protocol, reply.exit_code, first_number(reply.stdout)) {
        (Protocol::Testlib | Protocol::Cms, KATTIS_ACCEPTS | KATTIS_REJECTS, _) => Some("kattis"),
        (Protocol::Kattis, 0, Some(_)) => Some("cms"),
        (Protocol::Kattis | Protocol::Cms, TESTLIB_OK..=TESTLIB_FAIL, None) => Some("testlib"),
        _ => None,
    }
}

fn testlib_decision(reply: &Reply, full_points: f64) -> Result<Decision, String> {
    let result_line = testlib_result_line(reply.stderr);
    // This comes first because the exit code of a partial result could be mistaken for a verdict.
    if let Some(percent) = testlib_partial_percent(result_line, reply.exit_code) {
        return decision_for_share(Some(percent / 100.0));
    }
    match reply.exit_code {
        TESTLIB_OK => Ok(Decision::new(Verdict::Accepted, None)),
        TESTLIB_WRONG_ANSWER => Ok(Decision::new(Verdict::WrongAnswer, None)),
        TESTLIB_PRESENTATION_ERROR | TESTLIB_EXTRA_OUTPUT | TESTLIB_UNEXPECTED_EOF => {
            Ok(Decision::new(Verdict::PresentationError, None))
        }
        TESTLIB_FAIL => Err("it says that the problem is at fault (exit code 3)".into()),
        TESTLIB_POINTS if result_line.starts_with(b"points points_info=") => {
            Err("it ends with `quitpi`, which is not supported (`quitp` is)".into())
        }
        TESTLIB_POINTS => {
            let points = result_line.strip_prefix(b"points ").and_then(first_number);
            let share = match points {
                Some(_) if full_points == 0.0 => Some(1.0),
                Some(points) => Some(points / full_points),
                None => None,
            };
            decision_for_share(share)
        }
        _ => Err(unknown_exit_code(reply, "0, 1, 2 or 7")),
    }
}

/// The line in which testlib states its result, or an empty line. Debug output may come before it.
/// The first match counts, because later lines may quote the submission's output.
fn testlib_result_line(stderr: &[u8]) -> &[u8] {
    let states_result = |line: &&[u8]| {
        TESTLIB_RESULT_PREFIXES
            .iter()
            .any(|prefix| line.starts_with_str(prefix))
    };
    stderr.lines().find(states_result).unwrap_or_default()
}

/// The percentage in `partially correct (N)`, if the exit code agrees with it. testlib exits with
/// the percentage plus a base, which is 0 or 50 depending on how it was built.
fn testlib_partial_percent(result_line: &[u8], exit_code: i32) -> Option<f64> {
    let rest = result_line.strip_prefix(b"partially correct (")?;
    let percent = first_number(rest.split_str(")").next()?)?;
    let base = f64::from(exit_code) - percent;
    (base == 0.0 || base == 50.0).then_some(percent)
}

fn kattis_decision(reply: &Reply, rules: &Rules) -> Result<Decision, String> {
    if ![KATTIS_ACCEPTS, KATTIS_REJECTS].contains(&reply.exit_code) {
        return Err(unknown_exit_code(reply, "42 or 43"));
    }
    let read_feedback = reply.read_feedback;
    if read_feedback(NEXT_PASS_FILE).is_some() {
        return match (rules.max_passes, reply.exit_code) {
            (None, _) => Err("it asks for another pass, but the problem is not multi-pass".into()),
            (_, KATTIS_REJECTS) => {
                Err("it rejects an output, but also asks for another pass".into())
            }
            // Only the last pass gives a score.
            _ => Ok(Decision::new(Verdict::Accepted, None)),
        };
    }
    let score = read_feedback("score.txt");
    let multiplier = read_feedback("score_multiplier.txt");
    if reply.exit_code == KATTIS_REJECTS {
        if score.is_some() || multiplier.is_some() {
            return Err("it gives a score to an output that it rejects".into());
        }
        return Ok(Decision::new(Verdict::WrongAnswer, None));
    }
    let credit = match (score, multiplier) {
        (None, None) => None,
        (Some(score), None) => {
            let points = first_number(&score).ok_or("its score.txt holds no number")?;
            Some(Credit::Points(points))
        }
        (None, Some(multiplier)) => decision_for_share(first_number(&multiplier))?.credit,
        (Some(_), Some(_)) => {
            return Err("it writes both score.txt and score_multiplier.txt".into());
        }
    };
    Ok(Decision::new(Verdict::Accepted, credit))
}

/// `share` is the fraction of full credit, or `None` if the checker gave no number.
fn decision_for_share(share: Option<f64>) -> Result<Decision, String> {
    match share {
        Some(1.0) => Ok(Decision::new(Verdict::Accepted, None)),
        Some(share @ 0.0..1.0) => Ok(Decision::new(
            Verdict::WrongAnswer,
            Some(Credit::Share(share)),
        )),
        _ => Err("its score is not a number between zero and full credit".into()),
    }
}

/// The first word of `text`, if that word is a finite number.
fn first_number(text: &[u8]) -> Option<f64> {
    let number: f64 = text.fields().next()?.to_str().ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

fn unknown_exit_code(reply: &Reply, known_codes: &str) -> String {
    let exit_code = reply.exit_code;
    format!("it exits with {exit_code}, but its protocol allows only {known_codes}")
}
