//! The names that course platforms give to what students upload.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::item::Item;
use super::words;
use crate::files::content;
use crate::model::Author;

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.+?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?$"));
/// A text entry or a link has no attachment number.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^([^_]+|\D+?)(_LATE|_late)?_(\d+)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$")
});
/// The attempt's own note has no file name.
static BLACKBOARD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$"));
static NOTE: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^:]*:\s*(.*\S)\s*\((.+)\)\s*$"));
static RESUBMITTED: LazyLock<Regex> = LazyLock::new(|| regex(r"-\d\d?(\.[^.]+)?$"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// What a platform's name for a file or folder says.
#[derive(Clone, Default)]
pub struct Upload {
    pub author: Author,
    pub late: bool,
    /// The name that the student gave it. Empty for a folder of uploads, or the platform's note.
    pub file: String,
    /// Files of different attempts are never one program.
    pub attempt: i64,
    /// Greater for a later upload.
    pub serial: i64,
    pub assignment: String,
}

/// The uploads among the entries of one folder, by their names.
///
/// `entries` has a file of each entry. An ordinary name can fit Canvas's form by chance, so that
/// counts only where most entries fit it, by at least `least_authors` students.
pub fn uploads(
    entries: &[(&str, &Item)],
    least_authors: usize,
    is_problem: impl Fn(&str) -> bool,
) -> HashMap<String, Upload> {
    let mut uploads: HashMap<_, _> = (entries.iter())
        .filter_map(|(name, _)| Some((name.to_string(), canvas(name, &is_problem)?)))
        .collect();
    let authors: HashSet<_> = uploads.values().map(|it| &it.author.name).collect();
    // Canvas squeezes a name into one word, so one with `_` is believed only among others.
    let usual = uploads
        .values()
        .filter(|it| !it.author.name.contains('_'))
        .count();
    if usual == 0 || uploads.len() * 2 <= entries.len() || authors.len() < least_authors {
        uploads.clear();
    }
    uploads
        .extend((entries.iter()).filter_map(|(name, _)| Some((name.to_string(), moodle(name)?))));
    uploads.extend(blackboard(entries));
    tell_namesakes_apart(&mut uploads);
    uploads
}

fn moodle(name: &str) -> Option<Upload> {
    let found = MOODLE.captures(name)?;
    Some(Upload {
        author: author(&found[1], &found[2]),
        file: found.get(3).map_or("", |it| it.as_str()).into(),
        ..Upload::default()
    })
}

fn canvas(name: &str, is_problem: impl Fn(&str) -> bool) -> Option<Upload> {
    let found = CANVAS.captures(name)?;
    // `BOJ_12100_2048_Easy.java` is no student's name and numbers.
    if words::is_generic(&found[1]) || !found[1].contains(char::is_alphabetic) {
        return None;
    }
    let file = found.get(5).or(found.get(6))?.as_str();
    let is_named_so = is_problem(file.rsplit_once('.').map_or(file, |it| it.0))
        && !words::is_generic(file.split('.').next()?);
    Some(Upload {
        author: author(&found[1], &found[3]),
        late: found.get(2).is_some(),
        file: match is_named_so {
            true => file.into(),
            false => RESUBMITTED.replace(file, "$1").into(),
        },
        serial: found
            .get(4)
            .and_then(|it| it.as_str().parse().ok())
            .unwrap_or(0),
        ..Upload::default()
    })
}

fn blackboard(entries: &[(&str, &Item)]) -> Vec<(String, Upload)> {
    let matches: Vec<_> = (entries.iter())
        .filter_map(|&(name, item)| Some((name, item, BLACKBOARD.captures(name)?)))
        .collect();
    let notes: HashMap<_, _> = (matches.iter().filter(|it| it.2.get(3).is_none()))
        .filter_map(|(_, item, found)| Some((&found[1], student_in_note(item)?)))
        .collect();
    // Both the assignment and the user can hold `_`. What all names share is the assignment.
    let heads = || matches.iter().map(|(.., found)| &found[1]);
    let first = heads().next().unwrap_or_default();
    let shared = (first.rmatch_indices('_').map(|(at, _)| &first[..=at]))
        .find(|start| heads().all(|head| head.starts_with(start)));

    let upload = |found: &regex_lite::Captures| {
        let head = &found[1];
        let noted = notes
            .get(head)
            .filter(|it| it.id.as_ref().is_some_and(|id| head.ends_with(id)));
        let user = (noted.and_then(|it| it.id.as_deref()))
            .or(shared.map(|start| &head[start.len()..]))
            .or(head.rsplit('_').next())
            .unwrap_or(head);
        let time = found[2].replace('-', "").parse().unwrap_or(0);
        Upload {
            author: noted.cloned().unwrap_or_else(|| author(user, user)),
            late: false,
            file: found.get(3).map_or("", |it| it.as_str()).into(),
            attempt: time,
            serial: time,
            assignment: head[..head.len() - user.len()].into(),
        }
    };
    (matches
        .iter()
        .map(|(name, _, found)| (name.to_string(), upload(found))))
    .collect()
}

/// The note starts as `Name: Mina Park (mpark)`.
fn student_in_note(note: &Item) -> Option<Author> {
    let text = content::read_text(note.content.as_ref().filter(|_| !note.is_link)?, 1024).ok()?;
    let line = super::item::part(&*text.lines().next()?.to_str_lossy());
    NOTE.captures(&line)
        .map(|found| author(&found[1], &found[2]))
}

fn author(name: &str, id: &str) -> Author {
    Author {
        name: name.into(),
        id: Some(id.into()),
    }
}

/// Only within one download: Moodle gives a student a new id for each assignment.
fn tell_namesakes_apart(uploads: &mut HashMap<String, Upload>) {
    let mut authors: Vec<_> = uploads.values().map(|it| it.author.clone()).collect();
    authors.sort();
    authors.dedup();
    let pairs = authors
        .windows(2)
        .filter(|pair| pair[0].name == pair[1].name);
    let namesakes: HashSet<_> = pairs.map(|pair| &pair[0].name).collect();
    for Upload { author, .. } in uploads.values_mut() {
        if let Some(id) = author
            .id
            .as_ref()
            .filter(|_| namesakes.contains(&author.name))
        {
            author.name += &format!(" ({id})");
        }
    }
}
