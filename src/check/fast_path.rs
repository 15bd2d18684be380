//! Recognises right outputs quickly. Most match the answer line for line, and need not be split
//! into tokens.

use std::io::{self, BufRead, BufReader, Read};

use super::lexer::is_space;

const CHUNK_BYTES: usize = 32 << 10;

/// Whether two texts are equal except for whitespace at the ends of lines and at the very end.
pub fn same_lines(left: impl Read, right: impl Read) -> io::Result<bool> {
    let mut left = BufReader::with_capacity(CHUNK_BYTES, left);
    let mut right = BufReader::with_capacity(CHUNK_BYTES, right);
    // Once the texts differ within a line, only whitespace may follow on that line in both.
    let mut in_trailing_space = false;
    loop {
        let left_chunk = left.fill_buf()?;
        let right_chunk = right.fill_buf()?;
        if left_chunk.is_empty() || right_chunk.is_empty() {
            return Ok(is_blank(left)? && is_blank(right)?);
        }
        let mut left_index = 0;
        let mut right_index = 0;
        loop {
            if !in_trailing_space {
                let common =
                    common_prefix_length(&left_chunk[left_index..], &right_chunk[right_index..]);
                left_index += common;
                right_index += common;
            }
            match (left_chunk.get(left_index), right_chunk.get(right_index)) {
                (None, _) | (_, None) => break,
                (Some(b'\n'), Some(b'\n')) => {
                    left_index += 1;
                    right_index += 1;
                    in_trailing_space = false;
                }
                (Some(&byte), _) if is_space_within_line(byte) => {
                    left_index += 1;
                    in_trailing_space = true;
                }
                (_, Some(&byte)) if is_space_within_line(byte) => {
                    right_index += 1;
                    in_trailing_space = true;
                }
                _ => return Ok(false),
            }
        }
        left.consume(left_index);
        right.consume(right_index);
    }
}

/// Whether two streams are equal byte for byte.
pub fn same_bytes(left: impl Read, right: impl Read) -> io::Result<bool> {
    let mut left = BufReader::with_capacity(CHUNK_BYTES, left);
    let mut right = BufReader::with_capacity(CHUNK_BYTES, right);
    loop {
        let left_chunk = left.fill_buf()?;
        let right_chunk = right.fill_buf()?;
        let length = left_chunk.len().min(right_chunk.len());
        if length == 0 {
            return Ok(left_chunk.is_empty() && right_chunk.is_empty());
        }
        if left_chunk[..length] != right_chunk[..length] {
            return Ok(false);
        }
        left.consume(length);
        right.consume(length);
    }
}

/// The number of bytes at the start that are equal. For speed, eight are compared at a time.
pub fn common_prefix_length(left: &[u8], right: &[u8]) -> usize {
    let (left_words, _) = left.as_chunks();
    let (right_words, _) = right.as_chunks();
    let mut length = 0;
    for (left_word, right_word) in left_words.iter().zip(right_words) {
        let differing_bits = u64::from_le_bytes(*left_word) ^ u64::from_le_bytes(*right_word);
        if differing_bits != 0 {
            return length + differing_bits.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    let remaining_pairs = left[length..].iter().zip(&right[length..]);
    let equal_pairs = remaining_pairs.take_while(|(left_byte, right_byte)| left_byte == right_byte);
    length + equal_pairs.count()
}

fn is_space_within_line(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

fn is_blank(text: impl BufRead) -> io::Result<bool> {
    for byte in text.bytes() {
        if !is_space(byte?) {
            return Ok(false);
        }
    }
    Ok(true)
}
