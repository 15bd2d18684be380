//! Parses Canvas's names, such as `parkmina_LATE_31_905_Main-1.java`: the student, a mark if the
//! upload was late, the student's id, the attachment number and the file's own name.
//!
//! Under anonymous grading a name is like `LATE_anon_aB3xZ_905_Main.java` instead.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Upload, Uploads};
use crate::files::text::constant_regex;
use crate::model::Platform;
use crate::submission::authors::identity::{Id, Identity};
use crate::submission::authors::tree::FolderEntry;
use crate::submission::naming::words;

/// What comes before an author's id in their name, under anonymous grading.
pub const CANVAS_ANONYMOUS_PREFIX: &str = "anon_";
/// A smaller attachment number after a name of digits is more likely part of a date or a time.
const MIN_CONVINCING_ATTACHMENT: i64 = 100;

/// A text entry or a link is saved as an HTML `page`, which has no attachment number.
static UPLOAD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(concat!(
        r"^(?:(?<anonymous_late>LATE_|late_)?anon_(?<anonymous_id>[A-Za-z0-9]{5})",
        r"|(?<student>[^_]+|\D+?)(?<late>_LATE|_late)?_(?<id>\d+))_",
        r"(?:(?<attachment>[1-9]\d*)_(?<file>.+)|(?<page>(?:text|link)\.html))$",
    ))
});
/// What Canvas adds to a file that is handed in again, and the extensions after it. That is a
/// number such as `-1` at first, and a UUID from the eighth time on.
static RESUBMISSION_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(concat!(
        r"-(?:\d\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
        r"(?<extension>(?:\.[A-Za-z][A-Za-z0-9]*)*\.[^.]+)?$",
    ))
});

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
    let has_usual_name = uploads
        .values()
        .any(|upload| is_usual(upload, &is_problem_name));
    let most_entries_fit = uploads.len() * 2 > entries.len();
    let mut names_by_id = HashMap::<_, HashSet<_>>::new();
    for Upload { identity, .. } in uploads.values() {
        let id = identity.id.as_ref().map(Id::as_str);
        names_by_id.entry(id).or_default().insert(&identity.name);
    }
    // In `ann_2026_1_sum.py` beside `bob_2026_1_sum.py`, the number is not a student's id.
    let shared_id_count = names_by_id.values().filter(|names| names.len() > 1).count();
    let are_ids_personal = shared_id_count * 2 < names_by_id.len();
    if has_usual_name && most_entries_fit && are_ids_personal && names_by_id.len() >= min_authors {
        uploads
    } else {
        Uploads::new()
    }
}

/// Whether the student's name looks as Canvas usually writes it. Other names are accepted only in a
/// folder that has at least one usual name.
fn is_usual(upload: &Upload, is_problem_name: impl Fn(&str) -> bool) -> bool {
    let Identity { name, id } = &upload.identity;
    if name.contains(char::is_alphabetic) {
        // Canvas squeezes a name into one word.
        !name.contains('_') || matches!(id, Some(Id::CanvasAnonymous(_)))
    } else {
        upload.sequence >= MIN_CONVINCING_ATTACHMENT && !is_problem_name(name)
    }
}

fn parse(name: &str, is_problem_name: impl Fn(&str) -> bool) -> Option<Upload> {
    let captures = UPLOAD_NAME.captures(name)?;
    let identity = match captures.name("anonymous_id").map(|id| id.as_str()) {
        Some(id) => Identity::with_id(
            &format!("{CANVAS_ANONYMOUS_PREFIX}{id}"),
            Id::CanvasAnonymous(id.into()),
        ),
        // `BOJ_12100_2048_Easy.java` fits the form, but does not start with a student's name.
        None if words::is_generic(&captures["student"]) => return None,
        None => Identity::with_id(&captures["student"], Id::Canvas(captures["id"].into())),
    };
    let file_name = captures.name("file").or(captures.name("page"))?.as_str();
    let attachment_number = captures
        .name("attachment")
        .and_then(|number| number.as_str().parse().ok());
    let mut upload = Upload::new(Platform::Canvas, identity);
    upload.record.attachment = attachment_number.map(i64::unsigned_abs);
    Some(Upload {
        late: captures
            .name("late")
            .or(captures.name("anonymous_late"))
            .is_some(),
        original_name: without_resubmission_suffix(file_name, is_problem_name),
        sequence: attachment_number.unwrap_or(0),
        ..upload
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
