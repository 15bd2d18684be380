//! Reads text as its author meant it, whichever editor or system saved it.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::names::display_name;

/// Drops a byte order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Refuses what is not a plain file, and does not wait for a named pipe to open.
pub fn open(path: &Path) -> io::Result<File> {
    Ok(open_with_metadata(path)?.0)
}

pub fn open_with_metadata(path: &Path) -> io::Result<(File, Metadata)> {
    let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
    let file = File::options().read(true).custom_flags(flags).open(path)?;
    match file.metadata()? {
        metadata if metadata.is_file() => Ok((file, metadata)),
        _ => Err(io::Error::other("not a regular file")),
    }
}

/// The text of a file of settings. One that is not there reads as an empty one.
pub fn read_settings(path: &Path) -> Result<String> {
    const MAX_BYTES: u64 = 16 << 20;
    let shown = path.display();
    let mut bytes = Vec::new();
    let read =
        open(path).and_then(|file| decoded(file).take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {}
        Err(error) => bail!("cannot read {shown}: {error}"),
        Ok(size) if size as u64 > MAX_BYTES => {
            bail!("{shown} is larger than {} MiB, the limit", MAX_BYTES >> 20)
        }
        Ok(_) => {}
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        anyhow!("{shown}:{line}: this line is not UTF-8; save the file as UTF-8")
    })?;
    Ok(text)
}

pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + (text.iter().take(offset).filter(|&&byte| byte == b'\n')).count()
}

pub fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> String {
    let path = display_name(path);
    format!("cannot read {path}: {cause}; check the path and its permissions")
}

/// Copies with LF for CRLF, and ends the last line.
pub fn copy_with_unix_lines(from: impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut from = BufReader::with_capacity(32 << 10, from);
    let mut last = b'\n';
    while let chunk @ &[first, ..] = from.fill_buf()? {
        // A CR at the end of a chunk is held back until the next byte is known.
        if last == b'\r' && first != b'\n' {
            to.write_all(b"\r")?;
        }
        last = chunk[chunk.len() - 1];
        let certain = chunk.strip_suffix(b"\r").unwrap_or(chunk);
        match certain.find_byte(b'\r') {
            None => to.write_all(certain)?,
            Some(_) => to.write_all(&certain.replace("\r\n", "\n"))?,
        }
        let length = chunk.len();
        from.consume(length);
    }
    if last != b'\n' {
        to.write_all(b"\n")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(from: impl Read) -> Vec<u8> {
        let mut clean = Vec::new();
        copy_with_unix_lines(from, &mut clean).unwrap();
        clean
    }

    #[test]
    fn lines_end_in_lf_wherever_the_reads_are_split() {
        let text = b"1 2\r\na\rb\r\n\r\nend";
        for split in 0..=text.len() {
            let (head, tail) = text.split_at(split);
            assert_eq!(cleaned(head.chain(tail)), b"1 2\na\rb\n\nend\n");
        }
        assert_eq!(cleaned(&b""[..]), b"");
    }

    #[test]
    fn marked_text_becomes_utf8_and_other_bytes_stay() {
        assert_eq!(cleaned(decoded(&b"\xEF\xBB\xBF7\n"[..])), b"7\n");
        assert_eq!(cleaned(decoded(&b"\xFF\xFE7\0\r\0\n\0"[..])), b"7\n");
        assert_eq!(cleaned(decoded(&b"\xB0\xA1\n"[..])), b"\xB0\xA1\n");
    }
}
