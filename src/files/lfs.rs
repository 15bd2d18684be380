//! Recognises the pointers that Git leaves in place of files that Git LFS has not fetched.

use std::io::{self, Cursor, Read};
use std::{error, fmt};

/// The lines that a pointer may start with, according to the Git LFS specification. The longest
/// comes first.
const FIRST_LINES: [&[u8]; 2] = [
    b"version https://git-lfs.github.com/spec/v1",
    b"version https://hawser.github.com/spec/v1",
];

/// The cause of the error that [`refuse_pointer`] gives.
#[derive(Debug)]
struct LfsPointer;

impl error::Error for LfsPointer {}

impl fmt::Display for LfsPointer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            "it is a Git LFS pointer, and not the data; run `git lfs install` and `git lfs pull`, or set `lfs: true` on actions/checkout",
        )
    }
}

/// Passes `content` on unchanged, unless it starts as a pointer does.
pub fn refuse_pointer(mut content: impl Read) -> io::Result<impl Read> {
    let length = FIRST_LINES[0].len();
    let mut start = Vec::with_capacity(length);
    content
        .by_ref()
        .take(length as u64)
        .read_to_end(&mut start)?;
    if FIRST_LINES.iter().any(|line| start.starts_with(line)) {
        return Err(io::Error::other(LfsPointer));
    }
    Ok(Cursor::new(start).chain(content))
}

/// Whether `error` says that a file is a pointer.
pub fn is_pointer_error(error: &io::Error) -> bool {
    error
        .get_ref()
        .is_some_and(|cause| cause.is::<LfsPointer>())
}
