//! Reads a case's files as the problem means them, and saves those that are made in their place.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::check;
use crate::check::Difference;
use crate::files::text;
use crate::judge::error::Abort;
use crate::model::Comparison;
use crate::sandbox::Input;

/// Where a case's data is to be read: the problem's own files, or ones made in their place.
#[derive(Debug, Clone)]
pub struct CaseFiles {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Whether the answer is an empty stand-in, for an interactor that needs none.
    pub is_blank: bool,
}

/// One of those files, with its bytes if they are at hand already.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub path: &'a Path,
    pub held: Option<&'a [u8]>,
}

impl<'a> Data<'a> {
    pub fn at(path: &'a Path) -> Self {
        Self { path, held: None }
    }

    pub fn as_input(self, rule: Comparison) -> Result<Input> {
        let loaded = Input::written_by(|input| {
            let (mut source, mut input) = (self.open(rule)?, BufWriter::new(input));
            match rule.is_verbatim {
                true => io::copy(&mut source, &mut input).map(drop),
                false => text::copy_with_unix_lines(source, &mut input),
            }?;
            input.flush()
        });
        loaded.map_err(|error| unreadable(self.path, &error))
    }

    pub fn open(self, rule: Comparison) -> io::Result<Box<dyn Read + 'a>> {
        let bytes: Box<dyn Read> = match self.held {
            Some(bytes) => Box::new(bytes),
            None => Box::new(text::open(self.path)?),
        };
        Ok(match rule.is_verbatim {
            true => bytes,
            false => Box::new(text::decoded(bytes)),
        })
    }

    /// With this as the answer.
    pub fn compare<O: Read>(
        self,
        output: impl Fn() -> O,
        rule: Comparison,
    ) -> Result<Option<Difference>> {
        check::compare(|| self.open(rule), output, rule)
            .map_err(|error| unreadable(self.path, &error))
    }
}

fn unreadable(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!(text::unreadable(path, error))
}

/// To a file in the work folder.
pub fn save(mut content: impl Read, to: &Path) -> Result<(), Abort> {
    let saved = File::create(to).and_then(|mut file| io::copy(&mut content, &mut file));
    saved.map(drop).map_err(Abort::work_folder)
}

pub fn bytes_of(mut source: impl Read) -> Result<Vec<u8>, Abort> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(Abort::work_folder)?;
    Ok(bytes)
}
