//! Writes to the standard streams, with colour only where it is wanted.

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};

use crate::report::text::{error_line, warning_line};

/// A reader that has left, such as `head`, is no error.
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

pub fn print_aside(text: &str) {
    // There is nowhere left to tell of a failure here.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn error(message: &str) {
    print_aside(&error_line(message));
}

pub fn warning(message: &str) {
    print_aside(&warning_line(message));
}
