//! Reads a submission's files for the reports that show them.

use crate::files::content;
use crate::language::EXECUTABLE;
use crate::model::{Source, SourceText};

const MAX_FILE_BYTES: u64 = 64 << 10;
const MAX_BYTES: u64 = 256 << 10;

/// A file that cannot be read is left out. Its verdict tells of that.
pub fn texts(source: &Source) -> Vec<SourceText> {
    let mut room = MAX_BYTES;
    let files = source
        .files
        .iter()
        .filter(|_| source.language != EXECUTABLE);
    let texts = files.filter_map(|file| {
        let (text, truncated) =
            content::read_start(&file.content, room.min(MAX_FILE_BYTES)).ok()?;
        room = room.saturating_sub(text.len() as u64);
        Some(SourceText {
            name: file.name.clone(),
            text,
            truncated,
        })
    });
    texts.collect()
}
