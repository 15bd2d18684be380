//! The step sizes of shrinking. Each sequence starts large and halves, as a binary search does, so
//! that a large input loses most of its size in a few edits.

use std::ops::Range;

/// The `max_chunks` for a large input, whose every try is costly.
pub const COARSE_CHUNKS: usize = 4;

/// `start`, half of it, and so on down to 1.
pub fn halvings(start: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(start), |step| Some(step / 2)).take_while(|&step| step > 0)
}

/// Chunks of `0..length` to try, from the size `max_size` down to single items, and from the end to
/// the start. For a length of 4 and a `max_size` of 2: `2..4`, `0..2`, `3..4`, `2..3`, `1..2`, `0..1`.
///
/// Where more than `max_chunks` of one size would fit, only the two at the ends are given.
pub fn chunks(length: usize, max_size: usize, max_chunks: usize) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    for size in halvings(max_size.min(length) as i128) {
        let size = size as usize;
        if length / size > max_chunks {
            chunks.push(length - size..length);
        } else {
            let ends = (size..=length).rev().step_by(size);
            chunks.extend(ends.map(|end| end - size..end));
        }
        if chunks.last() != Some(&(0..size)) {
            chunks.push(0..size);
        }
    }
    chunks
}
