//! Writes to the standard streams, with colour only where it is wanted.

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};

use crate::report::text::{error_line, warning_line};

/// Writes to standard output. It is no error if the reader has gone, as `head` does.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            bail!("cannot write to standard output: {error}")
        }
        _ => Ok(()),
    }
}

pub fn print_to_stderr(text: &str) {
    // If standard error fails, there is nowhere left to report that.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn error(message: &str) {
    print_to_stderr(&error_line(message));
}

pub fn warning(message: &str) {
    print_to_stderr(&warning_line(message));
}
