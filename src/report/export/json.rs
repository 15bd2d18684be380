//! Writes the JSON report, and reads a saved one back.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::files::{display_name, text};
use crate::model::{MIB, Report, SCHEMA};

const MAX_BYTES: u64 = 2048 * MIB;

pub fn write(record: &impl Serialize, to: &mut dyn Write) -> io::Result<()> {
    write_defused(&serde_json::to_string_pretty(record)?, to)?;
    writeln!(to)
}

/// JSON may be printed, and serde_json leaves in what a terminal or GitHub's runner would obey.
/// That occurs only inside strings, where an escape means the same.
pub(in crate::report) fn write_defused(json: &str, to: &mut dyn Write) -> io::Result<()> {
    let mut written = 0;
    for (at, sign) in json.match_indices(|it| matches!(it, '[' | '\u{7f}'..='\u{9f}')) {
        if sign != "[" || json[..at].ends_with("##") {
            to.write_all(&json.as_bytes()[written..at])?;
            (sign.encode_utf16()).try_for_each(|unit| write!(to, "\\u{unit:04x}"))?;
            written = at + sign.len();
        }
    }
    to.write_all(&json.as_bytes()[written..])
}

/// Enough of any JSON object to say why it is no report of ours.
#[derive(Deserialize)]
struct Heading {
    schema: u32,
    #[serde(default)]
    dry_run: bool,
}

pub fn read(path: &Path) -> Result<Report> {
    let name = display_name(path);
    let unreadable = |error: io::Error| anyhow!(text::unreadable(path, &error));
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
    (text::decoded(file).read_to_end(&mut bytes)).map_err(unreadable)?;

    let damage = match serde_json::from_slice::<Report>(&bytes) {
        Ok(report) if report.schema == SCHEMA => return Ok(report),
        other => other.err().map(|it| it.to_string()).unwrap_or_default(),
    };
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
        Ok(_) => bail!("{name} is damaged: {damage}; {REMEDY}"),
    }
}
