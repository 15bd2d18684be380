//! Parses the names that course platforms give to what students upload. Each platform has its own
//! file, and [`recognize_uploads`] tries them all.

mod blackboard;
mod canvas;
mod moodle;

use std::collections::HashMap;

pub use canvas::CANVAS_ANONYMOUS_PREFIX;
pub use moodle::ANONYMOUS_MOODLE_NAME;

use super::identity::Identity;
use super::tree::FolderEntry;
use crate::model::{Platform, UploadRecord};

/// What a platform's name for a file or folder says.
#[derive(Clone)]
pub struct Upload {
    pub identity: Identity,
    /// What reports keep of the upload.
    pub record: UploadRecord,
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
    /// Whether the user name may really be longer, and include the end of `assignment`.
    pub is_user_name_guessed: bool,
}

impl Upload {
    /// An upload of which only the platform and the student are known.
    fn new(platform: Platform, identity: Identity) -> Self {
        Self {
            identity,
            record: UploadRecord {
                platform,
                time: None,
                attachment: None,
            },
            late: false,
            original_name: String::new(),
            attempt: 0,
            sequence: 0,
            assignment: String::new(),
            is_user_name_guessed: false,
        }
    }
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
    let mut uploads = canvas::recognize(entries, min_canvas_authors, &is_problem_name);
    uploads.extend(moodle::recognize(entries));
    uploads.extend(blackboard::recognize(entries, &is_problem_name));
    uploads
}

/// Whether an entry, taken by itself, has a platform's name.
pub fn is_upload(entry: FolderEntry) -> bool {
    let min_canvas_authors = 1;
    !recognize_uploads(&[entry], min_canvas_authors, |_| false).is_empty()
}
