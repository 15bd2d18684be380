//! Parses Blackboard's names, such as `HW_mpark_attempt_2026-03-01-10-00-00_Main.java`: the
//! assignment, the user name, the time and the file's own name. The word `attempt` is in the
//! course's language, such as `poging` in Dutch.
//!
//! Each attempt also has a receipt, `HW_mpark_attempt_2026-03-01-10-00-00.txt`, which gives the
//! student's full name and user name.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::{Upload, Uploads};
use crate::files::content;
use crate::files::text::constant_regex;
use crate::model::{Platform, UploadRecord};
use crate::submission::authors::identity::{Id, Identity};
use crate::submission::authors::tree::FolderEntry;
use crate::submission::listing::{FoundFile, normalize_name};

/// How much of a receipt is read to find its first line.
const MAX_RECEIPT_BYTES: u64 = 1024;
const ENGLISH_WORD: &str = "attempt";

static UPLOAD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(concat!(
        r"^(?<prefix>.+?)_(?<word>[^_\d]+)_",
        r"(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$",
    ))
});
/// A receipt's first line, such as `Name: Mina Park (mpark)`.
static RECEIPT_LINE: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"^[^:]*:\s*(?<name>.*\S)\s*\((?<user>.+)\)\s*$"));

/// An entry whose name has Blackboard's form.
struct ParsedEntry<'a> {
    entry: FolderEntry<'a>,
    /// The assignment and the user name, joined by `_`. Either can contain `_` too.
    prefix: &'a str,
    /// The word for an attempt.
    word: &'a str,
    /// The digits of the attempt's date and time, as one number.
    time: i64,
    /// The same, written as `2026-03-01T10:00:00`.
    written_time: String,
    /// `None` for a receipt.
    original_name: Option<&'a str>,
}

/// What a receipt says about the prefix in its own name.
struct Receipt<'a> {
    student: Identity,
    /// The prefix without the student's user name.
    assignment: &'a str,
}

pub fn recognize(entries: &[FolderEntry], is_problem_name: impl Fn(&str) -> bool) -> Uploads {
    let mut parsed_entries: Vec<_> = entries.iter().copied().filter_map(parse).collect();
    // The translation of `attempt` is the same in every file name. If the word varies, it may be a
    // student's name instead.
    let mut words: HashSet<_> = parsed_entries.iter().map(|parsed| parsed.word).collect();
    words.remove(ENGLISH_WORD);
    parsed_entries.retain(|parsed| {
        parsed.word == ENGLISH_WORD || (words.len() == 1 && parsed.has_user_name(&is_problem_name))
    });
    let receipts_by_prefix: HashMap<_, _> = parsed_entries
        .iter()
        .filter(|parsed| parsed.original_name.is_none())
        .filter_map(|parsed| {
            Some((
                parsed.prefix,
                read_receipt(parsed.entry.file, parsed.prefix)?,
            ))
        })
        .collect();
    // A receipt shows where the assignment's name ends, for the students without a receipt too.
    let stated_assignments: HashSet<_> = receipts_by_prefix
        .values()
        .map(|receipt| receipt.assignment)
        .collect();
    let common_assignment = common_assignment(&parsed_entries);
    let mut uploads = Uploads::new();
    for parsed in &parsed_entries {
        let prefix = parsed.prefix;
        let stated = possible_assignments(prefix).find(|start| stated_assignments.contains(start));
        let assignment = stated
            .or(common_assignment)
            .or_else(|| possible_assignments(prefix).next())
            .unwrap_or_default();
        let upload = match receipts_by_prefix.get(prefix) {
            Some(receipt) => parsed.to_upload(receipt.student.clone(), receipt.assignment),
            None => {
                let user_name = &prefix[assignment.len()..];
                Upload {
                    is_user_name_guessed: stated.is_none() && assignment.matches('_').count() > 1,
                    ..parsed.to_upload(student(user_name, user_name), assignment)
                }
            }
        };
        uploads.insert(parsed.entry.name.to_owned(), upload);
    }
    uploads
}

impl ParsedEntry<'_> {
    /// Whether the prefix has an assignment, and then something that can be a user name.
    fn has_user_name(&self, is_problem_name: impl Fn(&str) -> bool) -> bool {
        self.prefix
            .rsplit_once('_')
            .is_some_and(|(_, name)| !is_problem_name(name))
    }

    fn to_upload(&self, identity: Identity, assignment: &str) -> Upload {
        Upload {
            identity,
            record: UploadRecord {
                platform: Platform::Blackboard,
                time: Some(self.written_time.clone()),
                attachment: None,
            },
            late: false,
            original_name: self.original_name.unwrap_or_default().into(),
            attempt: self.time,
            sequence: self.time,
            assignment: assignment.into(),
            is_user_name_guessed: false,
        }
    }
}

fn parse(entry: FolderEntry<'_>) -> Option<ParsedEntry<'_>> {
    let captures = UPLOAD_NAME.captures(entry.name)?;
    let (date, clock) = captures["time"].split_at("2026-03-01".len());
    Some(ParsedEntry {
        written_time: format!("{date}T{}", clock[1..].replace('-', ":")),
        entry,
        prefix: captures.name("prefix")?.as_str(),
        word: captures.name("word")?.as_str(),
        time: captures["time"].replace('-', "").parse().unwrap_or(0),
        original_name: captures.name("file").map(|file| file.as_str()),
    })
}

/// Returns the longest start that all prefixes share and that ends in `_`. That is taken to be the
/// assignment.
fn common_assignment<'a>(entries: &[ParsedEntry<'a>]) -> Option<&'a str> {
    possible_assignments(entries.first()?.prefix)
        .find(|start| entries.iter().all(|entry| entry.prefix.starts_with(start)))
}

/// Each start of `prefix` that ends in `_`, from the longest to the shortest.
fn possible_assignments(prefix: &str) -> impl Iterator<Item = &str> {
    prefix
        .rmatch_indices('_')
        .map(|(index, _)| &prefix[..=index])
}

/// Returns `None` if the receipt cannot be read, or if `prefix` does not end in its user name.
fn read_receipt<'a>(receipt: &FoundFile, prefix: &'a str) -> Option<Receipt<'a>> {
    // Links have not been checked yet, so this one could lead to any file.
    if receipt.is_link {
        return None;
    }
    let text = content::read_text(receipt.content.as_ref()?, MAX_RECEIPT_BYTES).ok()?;
    let first_line = normalize_name(&*text.lines().next()?.to_str_lossy());
    let captures = RECEIPT_LINE.captures(&first_line)?;
    Some(Receipt {
        student: student(&captures["name"], &captures["user"]),
        assignment: prefix.strip_suffix(&captures["user"])?,
    })
}

fn student(name: &str, user_name: &str) -> Identity {
    Identity::with_id(name, Id::Blackboard(user_name.into()))
}
