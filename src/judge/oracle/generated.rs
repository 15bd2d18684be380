//! Presents a generated input, which is only in memory, as the data of a test case.

use std::path::Path;

use crate::check::excerpt;
use crate::judge::case::data::{CaseData, DataFile};
use crate::judge::error::Abort;

/// The number of an input's lines that an error message quotes.
const QUOTED_LINES: usize = 5;
/// What messages call a generated input, which has no file.
pub const GENERATED_INPUT: &str = "a generated input";

pub fn in_memory(bytes: &[u8]) -> DataFile<'_> {
    DataFile {
        path: Path::new(GENERATED_INPUT),
        bytes: Some(bytes),
    }
}

pub fn generated_data<'a>(input: &'a [u8], answer: &'a [u8]) -> CaseData<'a> {
    CaseData::of_streams(in_memory(input), in_memory(answer))
}

/// Adds the start of `input` to a fault's message, because the input is in no file that the user
/// could open.
pub fn with_input_quoted(abort: Abort, input: &[u8]) -> Abort {
    match (abort, excerpt::first_lines(input, QUOTED_LINES)) {
        (Abort::Fault(reason), Ok(start)) => Abort::Fault(format!(
            "{reason}. If that input is invalid, rule it out in input.spec or a validator. The input {}: {}",
            if start.truncated { "starts" } else { "is" },
            start.text.trim_end().replace('\n', " / ")
        )),
        (abort, _) => abort,
    }
}
