//! How each kind of checker and interactor is called, and what its answer means.

use bstr::ByteSlice;

use crate::model::{Credit, Protocol, Rules, Verdict};

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
const TESTLIB_POINTS: i32 = 7;

/// Where a case's files are for the program. The folder ends in `/`, and is its own to write.
pub struct Paths {
    pub input: String,
    pub answer: String,
    pub output: String,
    pub feedback: String,
}

pub struct Reply<'a> {
    pub exit_code: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// Reads a file that it left in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// A verdict on one output. The error is what is wrong with the checker, in our own words.
pub type Decision = Result<(Verdict, Option<Credit>), String>;

/// An interactor of testlib's kind takes as `output` a file to write for the checker.
pub fn arguments(protocol: Protocol, paths: &Paths, rules: &Rules) -> Vec<String> {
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
    files
        .into_iter()
        .chain(&rules.checker_arguments)
        .cloned()
        .collect()
}

pub fn reads_output_from_stdin(protocol: Protocol) -> bool {
    protocol == Protocol::Kattis
}

/// Whether the exit code may give credit, which a program that then crashes must not keep.
pub fn may_give_credit(protocol: Protocol, exit_code: i32) -> bool {
    let accepts = match protocol {
        Protocol::Kattis => KATTIS_ACCEPTS,
        Protocol::Testlib | Protocol::Cms => 0,
    };
    [accepts, TESTLIB_POINTS].contains(&exit_code)
}

/// Whether no runtime exits so on an uncaught error.
pub fn is_deliberate(exit_code: i32) -> bool {
    [0, KATTIS_ACCEPTS, KATTIS_REJECTS].contains(&exit_code)
}

pub fn message(protocol: Protocol, reply: &Reply) -> Vec<u8> {
    let files = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"];
    let written = files
        .into_iter()
        .filter(|_| protocol == Protocol::Kattis)
        .filter_map(reply.feedback);
    let written: Vec<_> = written.filter(|it| !it.trim().is_empty()).collect();
    match written.is_empty() {
        true => reply
            .stderr
            .trim_start()
            .strip_prefix(b"translate:")
            .unwrap_or(reply.stderr)
            .to_vec(),
        false => bstr::join("\n", written.iter().map(|it| it.trim_end())),
    }
}

pub fn decision(protocol: Protocol, reply: &Reply, rules: &Rules) -> Decision {
    match protocol {
        Protocol::Testlib => testlib(reply, rules.full_points.unwrap_or(1.0)),
        Protocol::Kattis => kattis(reply),
        Protocol::Cms if reply.exit_code != 0 => Err(odd_exit(reply, "0")),
        Protocol::Cms => by_share(first_number(reply.stdout)),
    }
}

/// The name of the protocol in which a reply that `protocol` has no meaning for would have one.
pub fn likelier(protocol: Protocol, reply: &Reply) -> Option<&'static str> {
    match (protocol, reply.exit_code, first_number(reply.stdout)) {
        (Protocol::Testlib | Protocol::Cms, KATTIS_ACCEPTS | KATTIS_REJECTS, _) => Some("kattis"),
        (Protocol::Kattis, 0, Some(_)) => Some("cms"),
        (Protocol::Kattis | Protocol::Cms, 0..=3, None) => Some("testlib"),
        _ => None,
    }
}

fn testlib(reply: &Reply, full_points: f64) -> Decision {
    // Debug output may come first. What follows testlib's own line may be a submission's, quoted.
    let openings = ["ok ", "wrong ", "FAIL ", "points ", "partially correct ("];
    let opens = |line: &&[u8]| openings.iter().any(|it| line.starts_with(it.as_bytes()));
    let line = reply.stderr.lines().find(opens).unwrap_or_default();
    // Its exit code is then the percentage itself, and could be taken for a verdict.
    let percent = line
        .strip_prefix(b"partially correct (")
        .and_then(|it| first_number(it.split_str(")").next()?));
    if let Some(percent) =
        percent.filter(|it| [0.0, 50.0].contains(&(f64::from(reply.exit_code) - it)))
    {
        return by_share(Some(percent / 100.0));
    }
    match reply.exit_code {
        0 => Ok((Verdict::Accepted, None)),
        1 => Ok((Verdict::WrongAnswer, None)),
        2 | 4 | 8 => Ok((Verdict::PresentationError, None)),
        3 => Err("it says that the problem is at fault (exit code 3)".into()),
        TESTLIB_POINTS => {
            let points = line.strip_prefix(b"points ").and_then(first_number);
            by_share(points.map(|it| {
                if full_points == 0.0 {
                    1.0
                } else {
                    it / full_points
                }
            }))
        }
        _ => Err(odd_exit(reply, "0, 1, 2 or 7")),
    }
}

fn kattis(reply: &Reply) -> Decision {
    let [points, share] = ["score.txt", "score_multiplier.txt"].map(reply.feedback);
    let credit = match (reply.exit_code, points, share) {
        (KATTIS_ACCEPTS | KATTIS_REJECTS, ..) if (reply.feedback)("nextpass.in").is_some() => {
            return Err(
                "it asks for another pass, and multi-pass problems are not supported".into(),
            );
        }
        (KATTIS_REJECTS, None, None) => return Ok((Verdict::WrongAnswer, None)),
        (KATTIS_REJECTS, ..) => return Err("it gives a score to an output that it rejects".into()),
        (KATTIS_ACCEPTS, None, None) => None,
        (KATTIS_ACCEPTS, Some(text), None) => Some(Credit::Points(
            first_number(&text).ok_or("its score.txt holds no number")?,
        )),
        (KATTIS_ACCEPTS, None, Some(text)) => by_share(first_number(&text))?.1,
        (KATTIS_ACCEPTS, ..) => {
            return Err("it writes both score.txt and score_multiplier.txt".into());
        }
        _ => return Err(odd_exit(reply, "42 or 43")),
    };
    Ok((Verdict::Accepted, credit))
}

fn by_share(share: Option<f64>) -> Decision {
    match share {
        Some(1.0) => Ok((Verdict::Accepted, None)),
        Some(share @ 0.0..1.0) => Ok((Verdict::WrongAnswer, Some(Credit::Share(share)))),
        _ => Err("the credit that it gives is not a number from none to full".into()),
    }
}

fn first_number(text: &[u8]) -> Option<f64> {
    let number: f64 = text.fields().next()?.to_str().ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

fn odd_exit(reply: &Reply, known: &str) -> String {
    format!(
        "it exits with {}, where its protocol has {known}",
        reply.exit_code
    )
}
