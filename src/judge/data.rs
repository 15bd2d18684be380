//! Reads a case's files as the problem means them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::check::{self, Difference};
use crate::files::text;
use crate::model::{Comparison, Layout};
use crate::sandbox::Input;

/// Where a case's data is to be read: the problem's own files, or ones made in their place.
#[derive(Debug, Clone)]
pub struct CaseFiles {
    pub input: PathBuf,
    pub answer: PathBuf,
}

pub fn load_input(path: &Path, rule: Comparison) -> Result<Input> {
    let loaded = Input::written_by(|input| {
        let mut source = open(path, rule)?;
        match rule.layout {
            Layout::Exact => io::copy(&mut source, input).map(drop),
            _ => text::copy_with_unix_lines(source, input),
        }
    });
    loaded.map_err(|error| unreadable(path, &error))
}

pub fn open(path: &Path, rule: Comparison) -> io::Result<Box<dyn Read>> {
    let file = text::open(path)?;
    Ok(match rule.layout {
        Layout::Exact => Box::new(file),
        _ => Box::new(text::decoded(file)),
    })
}

pub fn compare<O: Read>(
    answer: &Path,
    output: impl Fn() -> O,
    rule: Comparison,
) -> Result<Option<Difference>> {
    check::compare(|| open(answer, rule), output, rule).map_err(|error| unreadable(answer, &error))
}

pub fn unreadable(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!(text::unreadable(path, error))
}
