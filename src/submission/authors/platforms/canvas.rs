//! Parses Canvas's names, such as `parkmina_LATE_31_905_Main-1.java`: the student, a mark if the
//! upload was late, the student's id, the attachment number and the file's own name.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Upload, Uploads, constant_regex, student};
use crate::submission::authors::tree::FolderEntry;
use crate::submission::naming::words;

/// A text entry or a link is saved as an HTML `page`, which has no attachment number.
static UPLOAD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(concat!(
        r"^(?<student>[^_]+|\D+?)(?<late>_LATE|_late)?_(?<id>\d+)_",
        r"(?:(?<attachment>[1-9]\d*)_(?<file>.+)|(?<page>(?:text|link)\.html))$",
    ))
});
/// The `-1` that Canvas adds to a file that is handed in again, and the extension after it.
static RESUBMISSION_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"-\d\d?(?<extension>\.[^.]+)?$"));

/// An ordinary name can fit Canvas's form by chance. So nothing is recognised unless most of the
/// `entries` fit it, and they come from at least `min_authors` students.
pub fn recognize(
    entries: &[FolderEntry],
    min_authors: usize,
    is_problem_name: impl Fn(&str) -> bool,
) -> Uploads {
    let uploads: Uploads = entries
        .iter()
        .filter_map(|entry| Some((entry.name.to_owned(), parse(entry.name, &is_problem_name)?)))
        .collect();
    let authors: HashSet<_> = uploads.values().map(|upload| &upload.author.name).collect();
    // Canvas squeezes a name into one word, so a name with `_` is believed only among usual ones.
    let has_usual_name = authors.iter().any(|name| !name.contains('_'));
    let most_entries_fit = uploads.len() * 2 > entries.len();
    if has_usual_name && most_entries_fit && authors.len() >= min_authors {
        uploads
    } else {
        Uploads::new()
    }
}

fn parse(name: &str, is_problem_name: impl Fn(&str) -> bool) -> Option<Upload> {
    let captures = UPLOAD_NAME.captures(name)?;
    let student_name = &captures["student"];
    // `BOJ_12100_2048_Easy.java` fits the form, but does not start with a student's name.
    if words::is_generic(student_name) || !student_name.contains(char::is_alphabetic) {
        return None;
    }
    let file_name = captures.name("file").or(captures.name("page"))?.as_str();
    let attachment_number = captures
        .name("attachment")
        .and_then(|number| number.as_str().parse().ok());
    Some(Upload {
        author: student(student_name, &captures["id"]),
        late: captures.name("late").is_some(),
        original_name: without_resubmission_suffix(file_name, is_problem_name),
        sequence: attachment_number.unwrap_or(0),
        ..Upload::default()
    })
}

/// Turns `Main-1.java` into `Main.java`. The suffix stays where it is part of a problem's name.
fn without_resubmission_suffix(file_name: &str, is_problem_name: impl Fn(&str) -> bool) -> String {
    let stem = file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem);
    let before_first_dot = file_name.split('.').next().unwrap_or_default();
    if is_problem_name(stem) && !words::is_generic(before_first_dot) {
        return file_name.into();
    }
    RESUBMISSION_SUFFIX.replace(file_name, "$extension").into()
}
