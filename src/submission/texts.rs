//! Reads a submission's source files for the reports that show them.

use crate::files::content;
use crate::language::EXECUTABLE;
use crate::model::{Source, SourceText};

const MAX_FILE_BYTES: u64 = 64 << 10;
const MAX_TOTAL_BYTES: u64 = 256 << 10;

/// Returns the text of each file, truncated to the limits above. An executable has no text.
///
/// A file that cannot be read is left out, because the submission's verdict already reports that.
pub fn texts(source: &Source) -> Vec<SourceText> {
    if source.language == EXECUTABLE {
        return Vec::new();
    }
    let mut texts = Vec::new();
    let mut bytes_left = MAX_TOTAL_BYTES;
    for file in &source.files {
        let limit = bytes_left.min(MAX_FILE_BYTES);
        let Ok((text, truncated)) = content::read_start(&file.content, limit) else {
            continue;
        };
        bytes_left = bytes_left.saturating_sub(text.len() as u64);
        texts.push(SourceText {
            name: file.name.clone(),
            text,
            truncated,
        });
    }
    texts
}
