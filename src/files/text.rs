//! Opens and reads text files, whichever encoding and line endings their editor used.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::names::display_name;

/// Strips a byte order mark, and converts UTF-16 that starts with one to UTF-8. Any other bytes
/// pass through unchanged.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Opens a regular file for reading. Anything else is an error, and a named pipe does not block.
pub fn open(path: &Path) -> io::Result<File> {
    let (file, _) = open_with_metadata(path)?;
    Ok(file)
}

/// Like [`open`], but also returns the file's metadata.
pub fn open_with_metadata(path: &Path) -> io::Result<(File, Metadata)> {
    let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
    let file = File::options().read(true).custom_flags(flags).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((file, metadata))
}

/// Reads a settings file as UTF-8. A missing file reads as empty, but a dangling symlink is an
/// error.
pub fn read_settings(path: &Path) -> Result<String> {
    const MAX_BYTES: u64 = 16 << 20;
    let shown = path.display();
    let mut bytes = Vec::new();
    let bytes_read =
        open(path).and_then(|file| decoded(file).take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match bytes_read {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {}
        Err(error) => bail!("cannot read {shown}: {error}"),
        Ok(size) if size as u64 > MAX_BYTES => {
            bail!(
                "{shown} is larger than {} MiB, which is the limit; make the file smaller",
                MAX_BYTES >> 20
            )
        }
        Ok(_) => {}
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_number_at(error.as_bytes(), error.utf8_error().valid_up_to());
        anyhow!("{shown}:{line}: this line is not UTF-8; save the file as UTF-8")
    })
}

/// Compiles a pattern that is written in the grader's own source.
pub fn constant_regex(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(pattern).expect("the pattern is a constant")
}

/// The number of the line that holds the byte at `offset`, counting from 1.
pub fn line_number_at(text: &[u8], offset: usize) -> usize {
    let before = text.iter().take(offset);
    1 + before.filter(|&&byte| byte == b'\n').count()
}

/// The message for a file that cannot be read.
pub fn unreadable_message(path: &Path, cause: &dyn std::fmt::Display) -> String {
    let path = display_name(path);
    format!("cannot read {path}: {cause}; check the path and its permissions")
}

/// The message for a file that cannot be written.
pub fn unwritable_message(path: &Path, cause: &io::Error) -> String {
    let path = display_name(path);
    format!("cannot write {path}: {cause}; check its folder and the disk")
}

/// Reads a text file through [`decoded`] and [`copy_with_unix_lines`], so that the result does not
/// depend on the editor that saved the file.
pub fn read_normalized(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    copy_with_unix_lines(decoded(open(path)?), &mut bytes)?;
    Ok(bytes)
}

/// Copies text, converting CRLF to LF and adding a final LF if the last line lacks one.
pub fn copy_with_unix_lines(from: impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut from = BufReader::with_capacity(32 << 10, from);
    let mut last_byte = b'\n';
    while let chunk @ &[first_byte, ..] = from.fill_buf()? {
        // A CR at the end of a chunk is held back until the next byte is known.
        if last_byte == b'\r' && first_byte != b'\n' {
            to.write_all(b"\r")?;
        }
        last_byte = chunk[chunk.len() - 1];
        let writable = chunk.strip_suffix(b"\r").unwrap_or(chunk);
        if writable.find_byte(b'\r').is_some() {
            to.write_all(&writable.replace("\r\n", "\n"))?;
        } else {
            to.write_all(writable)?;
        }
        let length = chunk.len();
        from.consume(length);
    }
    if last_byte != b'\n' {
        to.write_all(b"\n")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_unix_lines(from: impl Read) -> Vec<u8> {
        let mut copy = Vec::new();
        copy_with_unix_lines(from, &mut copy).unwrap();
        copy
    }

    #[test]
    fn lines_end_in_lf_wherever_the_reads_are_split() {
        let text = b"1 2\r\na\rb\r\n\r\nend";
        for split in 0..=text.len() {
            let (head, tail) = text.split_at(split);
            assert_eq!(with_unix_lines(head.chain(tail)), b"1 2\na\rb\n\nend\n");
        }
        assert_eq!(with_unix_lines(&b""[..]), b"");
    }

    #[test]
    fn text_with_a_byte_order_mark_becomes_utf8_and_other_bytes_stay() {
        assert_eq!(with_unix_lines(decoded(&b"\xEF\xBB\xBF7\n"[..])), b"7\n");
        assert_eq!(
            with_unix_lines(decoded(&b"\xFF\xFE7\0\r\0\n\0"[..])),
            b"7\n"
        );
        assert_eq!(with_unix_lines(decoded(&b"\xB0\xA1\n"[..])), b"\xB0\xA1\n");
    }
}
