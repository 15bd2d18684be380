//! Reads a source file alike from the disk and from an unpacked zip.

use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use super::text;
use crate::model::Content;

pub fn size(content: &Content) -> io::Result<u64> {
    match content {
        Content::File(path) => Ok(path.metadata()?.len()),
        Content::Unpacked(_, range) => Ok(range.end - range.start),
    }
}

/// The first `most` bytes, or all if there are fewer.
pub fn read(content: &Content, most: u64) -> io::Result<Vec<u8>> {
    let size = size(content)?.min(most) as usize;
    let mut bytes = Vec::with_capacity(size);
    match content {
        Content::File(path) => drop(text::open(path)?.take(most).read_to_end(&mut bytes)?),
        Content::Unpacked(file, range) => {
            bytes.resize(size, 0);
            file.read_exact_at(&mut bytes, range.start)?;
        }
    }
    Ok(bytes)
}

/// Like [`read`], then [decoded](text::decoded).
pub fn read_text(content: &Content, most: u64) -> io::Result<Vec<u8>> {
    let mut decoded = Vec::new();
    text::decoded(&read(content, most)?[..]).read_to_end(&mut decoded)?;
    Ok(decoded)
}

/// The first `most` bytes as text to show, and whether there is more.
pub fn read_start(content: &Content, most: u64) -> io::Result<(String, bool)> {
    let bytes = read_text(content, most)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(match size(content)? > most {
        // The cut may have split a character.
        true => (text.trim_end_matches('\u{FFFD}').to_owned(), true),
        false => (text.into_owned(), false),
    })
}
