//! Parses the names that course platforms give to what students upload. Each platform has its own
//! file, and [`recognize_uploads`] tries them all.

mod blackboard;
mod canvas;
mod moodle;

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;

use super::tree::FolderEntry;
use crate::model::Author;

/// What a platform's name for a file or folder says.
#[derive(Clone, Default)]
pub struct Upload {
    pub author: Author,
    pub late: bool,
    /// The name that the student gave the file. It is empty for a folder of uploads, and for the
    /// platform's own receipt.
    pub original_name: String,
    /// Identifies the attempt. Files of different attempts are never one program.
    pub attempt: i64,
    /// A number that is greater for a later upload.
    pub sequence: i64,
    /// The assignment's name, which may be a problem's. It is empty if the platform gives none.
    pub assignment: String,
}

/// Uploads, by the name that the platform gave each.
pub type Uploads = HashMap<String, Upload>;

/// Returns the uploads among the `entries` of one folder. Where a name fits two platforms, the
/// later one below wins.
///
/// Canvas's names count only if they come from at least `min_canvas_authors` students.
/// `is_problem_name` says whether a file's stem is a problem's id or title.
pub fn recognize_uploads(
    entries: &[FolderEntry],
    min_canvas_authors: usize,
    is_problem_name: impl Fn(&str) -> bool,
) -> Uploads {
    let mut uploads = canvas::recognize(entries, min_canvas_authors, is_problem_name);
    uploads.extend(moodle::recognize(entries));
    uploads.extend(blackboard::recognize(entries));
    add_ids_to_duplicate_names(&mut uploads);
    uploads
}

/// Whether an entry, taken by itself, has a platform's name.
pub fn is_upload(entry: FolderEntry) -> bool {
    let min_canvas_authors = 1;
    !recognize_uploads(&[entry], min_canvas_authors, |_| false).is_empty()
}

/// Distinguishes students who share a name by appending their ids. This works only within one
/// download, because Moodle gives a student a new id for each assignment.
fn add_ids_to_duplicate_names(uploads: &mut Uploads) {
    let mut authors: Vec<_> = uploads
        .values()
        .map(|upload| upload.author.clone())
        .collect();
    authors.sort();
    authors.dedup();
    let duplicate_names: HashSet<_> = authors
        .windows(2)
        .filter(|pair| pair[0].name == pair[1].name)
        .map(|pair| &pair[0].name)
        .collect();
    for Upload { author, .. } in uploads.values_mut() {
        if duplicate_names.contains(&author.name)
            && let Some(id) = &author.id
        {
            author.name += &format!(" ({id})");
        }
    }
}

fn student(name: &str, id: &str) -> Author {
    Author {
        name: name.into(),
        id: Some(id.into()),
    }
}

fn constant_regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}
