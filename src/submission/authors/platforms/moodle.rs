//! Parses Moodle's names: a folder `Mina Park_31_assignsubmission_file`, or a file with the
//! student's own name for it appended.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Upload, Uploads, constant_regex, student};
use crate::submission::authors::tree::FolderEntry;

static UPLOAD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r"^(?<student>.+?)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$")
});

pub fn recognize(entries: &[FolderEntry]) -> Uploads {
    entries
        .iter()
        .filter_map(|entry| Some((entry.name.to_owned(), parse(entry.name)?)))
        .collect()
}

fn parse(name: &str) -> Option<Upload> {
    let captures = UPLOAD_NAME.captures(name)?;
    Some(Upload {
        author: student(&captures["student"], &captures["id"]),
        original_name: captures
            .name("file")
            .map_or("", |file| file.as_str())
            .into(),
        ..Upload::default()
    })
}
