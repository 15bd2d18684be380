//! Writes the JSON report, and reads a saved one back.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use crate::files::{display_name, schema, text};
use crate::model::{MIB, Report, SCHEMA};
use crate::report::gradebook::{Gradebook, Withheld};
use crate::report::text::round_score;

const MAX_BYTES: u64 = 2048 * MIB;

/// The report that `grader grade`, `grader merge` and `grader course` write as JSON. Later versions
/// may add fields.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "The grader's JSON report")]
struct ReportWithMarks<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// The marks, if a roster was given. There is a row for each student, and then a row for each
    /// author who matches no student.
    #[schemars(default)]
    gradebook: Vec<GradebookRow<'a>>,
}

/// The marks of one student or author, after penalties and overrides.
#[derive(Serialize, JsonSchema)]
struct GradebookRow<'a> {
    /// The name of the student or the author.
    name: &'a str,
    /// Their id. It is empty if none is known.
    id: String,
    /// Whether the row is for a student of the roster.
    on_roster: bool,
    /// The mark for each problem, by its id. It is null where there is no mark to show.
    marks: BTreeMap<&'a str, Option<f64>>,
    /// The sum of the marks, or null if it is not final.
    total: Option<f64>,
    /// Why the total is not final.
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<&'static str>,
}

/// Writes the report. If it has a roster, the gradebook is added, so that a script need not work out
/// the marks. That part is never read back.
pub fn write_report(
    report: &Report,
    gradebook: &Gradebook,
    writer: &mut dyn Write,
) -> io::Result<()> {
    if !report.has_roster() {
        return write(report, writer);
    }
    let rows = gradebook.rows.iter().map(|row| GradebookRow {
        name: row.name,
        id: row.joined_ids(),
        on_roster: !row.is_unmatched,
        marks: row
            .marks
            .iter()
            .map(|mark| (mark.problem, row.points_to_show(mark).map(round_score)))
            .collect(),
        total: row.total.ok().map(round_score),
        withheld: row.total.err().map(Withheld::description),
    });
    write(
        &ReportWithMarks {
            report,
            gradebook: rows.collect(),
        },
        writer,
    )
}

pub fn report_schema() -> Schema {
    schema::of_json::<ReportWithMarks>()
}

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
        Err(error) => bail!("{name} is not a JSON report from the grader: {error}; {REMEDY}"),
        Ok(Heading { schema, .. }) if schema != SCHEMA => bail!(
            "{name} has schema {schema}, and this grader reads {SCHEMA}; merge it with the version that wrote it"
        ),
        Ok(Heading { dry_run: true, .. }) => {
            bail!("{name} is from a dry run, and has no results; grade without --dry-run")
        }
        Ok(_) => bail!("{name} is damaged: {parse_error}; {REMEDY}"),
    }
}
