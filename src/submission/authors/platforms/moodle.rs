//! Parses Moodle's names: a folder `Mina Park_31_assignsubmission_file`, or a file with the
//! student's own name for it appended.
//!
//! A group's folder has the group's name and id instead. The students who are in no group share the
//! folder `Default group_assignsubmission_file`, which has no id.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Upload, Uploads};
use crate::files::text::constant_regex;
use crate::model::Platform;
use crate::submission::authors::identity::{Id, Identity};
use crate::submission::authors::tree::FolderEntry;

/// Moodle's name for everyone under anonymous grading.
pub const ANONYMOUS_MOODLE_NAME: &str = "Participant";

static UPLOAD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r"^(?<student>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$")
});

pub fn recognize(entries: &[FolderEntry]) -> Uploads {
    entries
        .iter()
        .filter_map(|entry| Some((entry.name.to_owned(), parse(entry.name)?)))
        .collect()
}

fn parse(name: &str) -> Option<Upload> {
    let captures = UPLOAD_NAME.captures(name)?;
    let identity = Identity {
        name: captures["student"].into(),
        id: captures.name("id").map(|id| Id::Moodle(id.as_str().into())),
    };
    Some(Upload {
        original_name: captures
            .name("file")
            .map_or("", |file| file.as_str())
            .into(),
        ..Upload::new(Platform::Moodle, identity)
    })
}
