//! Parses the report that the sanitizers write to standard error, under the options that
//! `sanitizer_support.c` gives them.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::causes;
use crate::files::text::constant_regex;
use crate::files::truncate;

const MEMORY_ERROR_MARKER: &str = "ERROR: AddressSanitizer: ";
/// AddressSanitizer says this when it has lost track of the stack, as after a throw from very deep.
const UNRELIABLE_MARKER: &str = "False positive error reports may follow";
/// How a line that holds the address of one call begins.
const CALL_PREFIX: &str = "@0x";

/// A stack that overflows with this many calls on it was filled by recursion.
const MIN_RECURSION_CALLS: usize = 50;
const MAX_MESSAGE_CHARS: usize = 200;

static UNDEFINED_BEHAVIOUR: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"([^\s:]+):(\d+)(?::\d+)?: runtime error: (.*)"));
/// libstdc++ quotes the condition as `'…'`. The C library's `assert` opens with a backtick.
static LIBRARY_ASSERTION: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"Assertion '(.*)' failed"));
static ACCESS: LazyLock<Regex> = LazyLock::new(|| constant_regex(r"(?:READ|WRITE) of size \d+"));
/// Newer versions say `after` and `before` in place of `to the right of` and `to the left of`.
static NEIGHBOUR: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(
        r"is located ((\d+) bytes (to the \w+ of|after|before|inside of) (?:\d+-byte region|global variable '[^']*'))",
    )
});
static LOCAL_NEIGHBOUR: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(
        r"('[^'\n]*').* <== Memory access at offset \d+ (?:partially )?(overflows|underflows)",
    )
});
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| constant_regex(r"0x[0-9a-f]+"));

/// The first fault that the sanitizers reported.
#[derive(Debug)]
pub struct Report {
    pub cause: &'static str,
    /// The report's own summary, without the addresses, which differ from run to run.
    pub message: Option<String>,
    /// The file and the line that the report itself names.
    pub named_line: Option<(String, u64)>,
    /// The addresses of the calls that led to the fault, innermost first.
    pub calls: Vec<u64>,
}

impl Report {
    /// Returns `None` if `stderr` holds no report that can be trusted.
    pub fn parse(stderr: &[u8]) -> Option<Self> {
        let text = stderr.to_str_lossy();
        if text.contains(UNRELIABLE_MARKER) {
            return None;
        }
        let Some((before, after)) = text.rsplit_once(MEMORY_ERROR_MARKER) else {
            return Self::of_undefined_behaviour(&text);
        };
        let mut report = Self::of_memory_error(after);
        if report.cause != causes::ABORTED {
            return Some(report);
        }
        // AddressSanitizer also reports the abort with which another check ends the program.
        if let Some(assertion) = LIBRARY_ASSERTION.captures_iter(before).last() {
            report.cause = causes::of_library_assertion(&assertion[1]);
        }
        Self::of_undefined_behaviour(before).or(Some(report))
    }

    fn of_undefined_behaviour(text: &str) -> Option<Self> {
        let found = UNDEFINED_BEHAVIOUR.captures_iter(text).last()?;
        let message = ADDRESS.replace_all(&found[3], "0x…");
        Some(Self {
            cause: causes::of_undefined_behaviour(&found[3]),
            message: Some(truncate(&message, MAX_MESSAGE_CHARS)),
            named_line: (found[2].parse().ok()).map(|line| (found[1].to_owned(), line)),
            calls: first_calls(&text[found.get(0)?.end()..]),
        })
    }

    /// `text` starts just after [`MEMORY_ERROR_MARKER`].
    fn of_memory_error(text: &str) -> Self {
        let headline = text.lines().next().unwrap_or_default();
        let kind = headline.split(' ').next().unwrap_or_default();
        let calls = first_calls(text);
        let access = ACCESS.find(text).map(|access| access.as_str());
        let neighbour = Neighbour::nearest(text);

        let cause = match (causes::of_memory_error(headline), access) {
            (_, Some(access)) if kind.contains("-buffer-") => {
                let is_before_start = kind.ends_with("underflow")
                    || neighbour.as_ref().is_some_and(|array| array.starts_later);
                causes::of_access_beside_array(access.starts_with("WRITE"), is_before_start)
            }
            (causes::LARGE_FRAME, _) if calls.len() >= MIN_RECURSION_CALLS => {
                causes::DEEP_RECURSION
            }
            (cause, _) => cause,
        };
        let message = access.map(|access| {
            let place = neighbour.map_or(String::new(), |array| format!(", {}", array.place));
            truncate(&format!("{kind}: {access}{place}"), MAX_MESSAGE_CHARS)
        });
        Self {
            cause,
            message,
            named_line: None,
            calls,
        }
    }
}

/// The array that a bad access was meant for, as far as its address shows.
struct Neighbour {
    /// Where the access is, such as "0 bytes after 20-byte region".
    place: String,
    /// Whether the access is before the array's start.
    starts_later: bool,
}

impl Neighbour {
    /// An address between two global variables is described by its distance from each.
    fn nearest(text: &str) -> Option<Self> {
        if let Some(found) = LOCAL_NEIGHBOUR.captures(text) {
            return Some(Self {
                place: format!("which {} {}", &found[2], &found[1]),
                starts_later: &found[2] == "underflows",
            });
        }
        let found = NEIGHBOUR
            .captures_iter(text)
            .min_by_key(|found| found[2].parse().unwrap_or(u64::MAX))?;
        Some(Self {
            place: found[1].to_owned(),
            starts_later: matches!(&found[3], "to the left of" | "before"),
        })
    }
}

/// The first list of calls in `text`. Later ones say where memory was allocated or freed.
fn first_calls(text: &str) -> Vec<u64> {
    let address = |line: &str| u64::from_str_radix(line.strip_prefix(CALL_PREFIX)?, 16).ok();
    let addresses = text.lines().map(address);
    addresses
        .skip_while(Option::is_none)
        .map_while(|address| address)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(stderr: &str) -> Report {
        Report::parse(stderr.as_bytes()).unwrap()
    }

    #[test]
    fn the_nearest_array_decides_the_side_in_old_and_new_wording() {
        for (left, right) in [("to the left of", "to the right of"), ("before", "after")] {
            let between = |before: u32, after: u32| {
                parse(&format!(
                    "==7==ERROR: AddressSanitizer: global-buffer-overflow on address 0x40\n\
                     READ of size 4 at 0x40 thread T0\n@0x4011\n@0x4022\n\n\
                     0x40 is located {before} bytes {left} global variable 'b' defined in 'a.c'\n\
                     0x40 is located {after} bytes {right} global variable 'a' defined in 'a.c'\n@0x4033"
                ))
            };
            assert_eq!(between(4, 40).cause, "read before the start of an array");
            let past_end = between(44, 0);
            assert_eq!(past_end.cause, "read past the end of an array");
            assert_eq!(past_end.calls, [0x4011, 0x4022]);
            assert!(past_end.message.unwrap().ends_with("global variable 'a'"));
        }
    }

    #[test]
    fn the_marked_local_array_is_named() {
        let report = parse(
            "==7==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x40\n\
             WRITE of size 4 at 0x40 thread T0\n@0x4011\n\n\
             [48, 52) 'n' (line 5)\n\
             [64, 84) 'v' (line 6) <== Memory access at offset 60 underflows this variable",
        );
        assert_eq!(report.cause, "wrote before the start of an array");
        assert_eq!(
            report.message.unwrap(),
            "stack-buffer-overflow: WRITE of size 4, which underflows 'v'"
        );
    }

    #[test]
    fn a_message_holds_no_address() {
        let report = parse("a.c:3:1: runtime error: load of misaligned address 0x7ffd01 for type");
        assert_eq!(
            report.message.unwrap(),
            "load of misaligned address 0x… for type"
        );
        assert_eq!(report.named_line, Some(("a.c".into(), 3)));
    }

    #[test]
    fn other_text_and_unreliable_reports_are_no_report() {
        for stderr in [
            "runtime error: division by zero",
            "==7==ERROR: AddressSanitizer failed to allocate 0x1000 bytes",
            "False positive error reports may follow\n==7==ERROR: AddressSanitizer: SEGV on",
        ] {
            assert!(Report::parse(stderr.as_bytes()).is_none(), "{stderr}");
        }
    }
}
