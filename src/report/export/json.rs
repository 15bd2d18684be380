//! Writes the JSON report, and reads a saved one back.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::files::{display_name, text};
use crate::model::{MIB, Report, SCHEMA};

const MAX_BYTES: u64 = 2048 * MIB;

/// Writes any record as indented JSON.
pub fn write(record: &impl Serialize, writer: &mut dyn Write) -> io::Result<()> {
    write_escaped(&serde_json::to_string_pretty(record)?, writer)?;
    writeln!(writer)
}

/// Writes `json` with control characters and `##[` escaped.
///
/// The JSON may be printed, and serde_json leaves in these sequences, which a terminal or GitHub's
/// runner would obey. They occur only inside strings, where a `\u` escape has the same meaning.
pub(in crate::report) fn write_escaped(json: &str, writer: &mut dyn Write) -> io::Result<()> {
    let may_need_escape = |character| matches!(character, '[' | '\u{7f}'..='\u{9f}');
    let mut written = 0;
    for (offset, character) in json.match_indices(may_need_escape) {
        if character == "[" && !json[..offset].ends_with("##") {
            continue;
        }
        writer.write_all(&json.as_bytes()[written..offset])?;
        for unit in character.encode_utf16() {
            write!(writer, "\\u{unit:04x}")?;
        }
        written = offset + character.len();
    }
    writer.write_all(&json.as_bytes()[written..])
}

/// The few fields that are needed to say why a JSON object is not a usable report.
#[derive(Deserialize)]
struct Heading {
    schema: u32,
    #[serde(default)]
    dry_run: bool,
}

/// Reads a report that `--json` saved.
pub fn read(path: &Path) -> Result<Report> {
    let name = display_name(path);
    let unreadable = |error: io::Error| anyhow!(text::unreadable_message(path, &error));
    ensure!(
        !path.is_dir(),
        "{name} is a folder; name the reports in it, as in {}",
        path.join("*.json").display()
    );
    let (file, metadata) = text::open_with_metadata(path).map_err(unreadable)?;
    ensure!(
        metadata.len() <= MAX_BYTES,
        "{name} is larger than {} MiB, the limit for one report; grade in more shards",
        MAX_BYTES / MIB
    );
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    text::decoded(file)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;

    let parse_error = match serde_json::from_slice::<Report>(&bytes) {
        Ok(report) if report.schema == SCHEMA => return Ok(report),
        Ok(_) => String::new(),
        Err(error) => error.to_string(),
    };
    // The file is unusable. Parsing only its heading tells which advice to give.
    const REMEDY: &str = "make it again with `grader grade --json`";
    match serde_json::from_slice(&bytes) {
        Err(error) if error.is_eof() => bail!("{name} is empty or cut short; {REMEDY}"),
        Err(error) => bail!("{name} is no JSON report of the grader's: {error}; {REMEDY}"),
        Ok(Heading { schema, .. }) if schema != SCHEMA => bail!(
            "{name} has schema {schema}, and this grader reads {SCHEMA}; merge it with the version that wrote it"
        ),
        Ok(Heading { dry_run: true, .. }) => {
            bail!("{name} is from a dry run, and has no results; grade without --dry-run")
        }
        Ok(_) => bail!("{name} is damaged: {parse_error}; {REMEDY}"),
    }
}
