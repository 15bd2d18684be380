//! Reads the input and the answer of a test case.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::check::{self, Difference};
use crate::files::{display_name, lfs, text};
use crate::judge::error::Abort;
use crate::model::Comparison;
use crate::sandbox::Input;

/// Where a case's files are: in the problem's folder or, if they were generated for this run, in
/// the work folder.
#[derive(Debug, Clone)]
pub struct CasePaths {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Whether the answer is an empty placeholder, for an interactor that needs no answer.
    pub answer_is_placeholder: bool,
}

/// The data that a program is judged on.
#[derive(Clone, Copy)]
pub struct CaseData<'a> {
    pub input: DataFile<'a>,
    /// The expected output.
    pub answer: DataFile<'a>,
}

/// An input or an answer, on disk or already in memory.
#[derive(Clone, Copy)]
pub struct DataFile<'a> {
    /// The file to read, which is also the name that error messages use.
    pub path: &'a Path,
    /// The file's content, if it is in memory. The path is then never opened.
    pub bytes: Option<&'a [u8]>,
}

impl<'a> DataFile<'a> {
    pub fn on_disk(path: &'a Path) -> Self {
        Self { path, bytes: None }
    }

    /// Reads the file as text, without a byte order mark, unless the problem compares raw bytes.
    /// A Git LFS pointer is an error.
    pub fn open(self, comparison: Comparison) -> io::Result<Box<dyn Read + 'a>> {
        let raw: Box<dyn Read> = match self.bytes {
            Some(bytes) => Box::new(bytes),
            None => Box::new(text::open(self.path)?),
        };
        if comparison.is_verbatim {
            return Ok(Box::new(lfs::refuse_pointer(raw)?));
        }
        Ok(Box::new(lfs::refuse_pointer(text::decoded(raw))?))
    }

    /// Fails if the file cannot be opened, or is a Git LFS pointer.
    pub fn require_readable(self) -> Result<()> {
        let opened = self.open(Comparison::default());
        opened.map(drop).map_err(|error| self.read_error(&error))
    }

    /// The file as a program's standard input. Lines end in LF, unless the problem compares raw bytes.
    pub fn to_stdin(self, comparison: Comparison) -> Result<Input> {
        let stdin = Input::written_by(|stdin| {
            let mut reader = self.open(comparison)?;
            let mut writer = BufWriter::new(stdin);
            if comparison.is_verbatim {
                io::copy(&mut reader, &mut writer)?;
            } else {
                text::copy_with_unix_lines(reader, &mut writer)?;
            }
            writer.flush()
        });
        stdin.map_err(|error| self.read_error(&error))
    }

    /// The bytes that a program would read from [`Self::to_stdin`].
    pub fn stdin_bytes(self, comparison: Comparison) -> Result<Vec<u8>, Abort> {
        read_all(self.to_stdin(comparison)?.reader())
    }

    /// Finds the first difference between this answer and an output.
    pub fn compare<Output: Read>(
        self,
        open_output: impl Fn() -> Output,
        comparison: Comparison,
    ) -> Result<Option<Difference>> {
        check::compare(|| self.open(comparison), open_output, comparison)
            .map_err(|error| self.read_error(&error))
    }

    fn read_error(self, error: &io::Error) -> anyhow::Error {
        if lfs::is_pointer_error(error) {
            return anyhow!("cannot use {}: {error}", display_name(self.path));
        }
        anyhow!(text::unreadable_message(self.path, error))
    }
}

/// Writes `content` to a file in the work folder.
pub fn write_work_file(mut content: impl Read, path: &Path) -> Result<(), Abort> {
    let mut file = File::create(path).map_err(Abort::work_folder)?;
    io::copy(&mut content, &mut file).map_err(Abort::work_folder)?;
    Ok(())
}

/// Reads a program's captured input or output to its end.
pub fn read_all(mut reader: impl Read) -> Result<Vec<u8>, Abort> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(Abort::work_folder)?;
    Ok(bytes)
}
