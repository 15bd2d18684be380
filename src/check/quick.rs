//! The fast way to say yes: most outputs match line for line, and need not be split into tokens.

use std::io::{self, BufRead, BufReader, Read};

use super::lexer::is_space;

const CHUNK: usize = 32 << 10;

/// Whether both are equal but for white space at the ends of lines and at the very end.
pub fn same_lines(left: impl Read, right: impl Read) -> io::Result<bool> {
    let (mut left, mut right) = (
        BufReader::with_capacity(CHUNK, left),
        BufReader::with_capacity(CHUNK, right),
    );
    // Once they differ within a line, both must have nothing more on it.
    let mut must_end = false;
    loop {
        let (ours, theirs) = (left.fill_buf()?, right.fill_buf()?);
        if ours.is_empty() || theirs.is_empty() {
            return Ok(is_blank(left)? && is_blank(right)?);
        }
        let (mut here, mut there) = (0, 0);
        loop {
            if !must_end {
                let same = common_prefix(&ours[here..], &theirs[there..]);
                (here, there) = (here + same, there + same);
            }
            (here, there, must_end) = match (ours.get(here), theirs.get(there)) {
                (None, _) | (_, None) => break,
                (Some(b'\n'), Some(b'\n')) => (here + 1, there + 1, false),
                (Some(&byte), _) if byte != b'\n' && is_space(byte) => (here + 1, there, true),
                (_, Some(&byte)) if byte != b'\n' && is_space(byte) => (here, there + 1, true),
                _ => return Ok(false),
            };
        }
        left.consume(here);
        right.consume(there);
    }
}

pub fn same_bytes(left: impl Read, right: impl Read) -> io::Result<bool> {
    let (mut left, mut right) = (
        BufReader::with_capacity(CHUNK, left),
        BufReader::with_capacity(CHUNK, right),
    );
    loop {
        let (ours, theirs) = (left.fill_buf()?, right.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours == theirs);
        }
        left.consume(length);
        right.consume(length);
    }
}

fn is_blank(text: impl BufRead) -> io::Result<bool> {
    let mut bytes = text.bytes();
    Ok(bytes
        .find(|it| !matches!(it, Ok(byte) if is_space(*byte)))
        .transpose()?
        .is_none())
}

/// Eight bytes at a step.
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let mut same = 0;
    for (ours, theirs) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        match u64::from_le_bytes(*ours) ^ u64::from_le_bytes(*theirs) {
            0 => same += 8,
            bits => return same + bits.trailing_zeros() as usize / 8,
        }
    }
    let rest = left[same..].iter().zip(&right[same..]);
    same + rest.take_while(|(ours, theirs)| ours == theirs).count()
}
