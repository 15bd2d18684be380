//! Reads who is in the class, from a plain table or from a course platform's own sheet.

mod sheet;

mod mark_column;

mod columns;
mod table;
mod workbook;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use self::columns::{Columns, MAX_HEADING_ROW, heading_key, participant_number};
pub use self::mark_column::ColumnChoice;
pub use self::sheet::{Sheet, SheetEntry};
use self::table::{Table, TableRow, TableText};
use crate::files::display_name;
use crate::model::{Platform, id_key};

pub struct Roster {
    /// The file's name in messages.
    pub name: String,
    pub people: Vec<Person>,
    table: Table,
    columns: Columns,
    /// The position of Canvas's row `Points Possible` among the table's rows.
    points_row: Option<usize>,
}

/// One row of a roster. A text is empty if the roster does not give it.
#[derive(Clone, Default)]
pub struct Person {
    /// The position among the table's rows.
    pub row: usize,
    pub line: usize,
    pub name: String,
    /// The name in the assignment's sheet, which the download has too.
    pub platform_name: String,
    /// The ids and user names that stay the same for the whole course.
    pub ids: Vec<String>,
    pub email: String,
    /// Moodle's number for the person in one assignment.
    pub participant: String,
    pub group: String,
    /// The time of the upload, as it is written.
    pub submitted: String,
    /// The due date that the teacher gave this student in Moodle, as it is written.
    pub extension: Option<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let name = display_name(path);
        let text = TableText::read(path)?;
        let (delimiter, columns) = columns::find(&text).with_context(|| {
            format!("{name} has no headings in its first {MAX_HEADING_ROW} rows; add a row of headings with at least one of `id`, `name` and `email`")
        })?;
        let mut roster = Self {
            name,
            people: Vec::new(),
            table: Table::new(text, delimiter),
            columns,
            points_row: None,
        };
        for index in roster.columns.heading_row + 1..roster.table.rows.len() {
            let row = &roster.table.rows[index];
            let person = roster
                .read_person(index, row)
                .with_context(|| format!("{}:{}", roster.name, row.line))?;
            if heading_key(row.cell(0)) == "pointspossible" {
                roster.points_row = Some(index);
            } else if person.is_someone() && !roster.is_no_student(row, &person) {
                roster.people.push(person);
            }
        }
        ensure!(
            !roster.people.is_empty(),
            "{} lists nobody below its headings; add a row for each student",
            roster.name
        );
        roster.refuse_repeated_ids()?;
        Ok(roster)
    }

    /// The platform that wrote the file, or `None` for a plain table.
    pub fn platform(&self) -> Option<Platform> {
        self.columns.platform
    }

    /// Whether any cell excuses a student from some assignment.
    pub fn has_excuse(&self) -> bool {
        let mut cells = self.table.rows.iter().flat_map(|row| &row.cells);
        self.platform() == Some(Platform::Canvas) && cells.any(|cell| cell.text.trim() == "EX")
    }

    /// Whether the row repeats the headings, or is the account with which a teacher tries out Canvas.
    fn is_no_student(&self, row: &TableRow, person: &Person) -> bool {
        self.columns
            .identifying()
            .all(|column| row.cell(column) == self.headings().cell(column))
            || (self.platform() == Some(Platform::Canvas)
                && ["Student, Test", "Test Student"].contains(&&*person.name))
    }

    fn headings(&self) -> &TableRow {
        &self.table.rows[self.columns.heading_row]
    }

    fn read_person(&self, index: usize, row: &TableRow) -> Result<Person> {
        let columns = &self.columns;
        ensure!(
            !self.table.has_unclosed_quote(row),
            "a quotation mark is not closed; close it, or remove it"
        );
        let width = self.headings().cells.len();
        ensure!(
            (width..row.cells.len()).all(|column| row.cell(column).is_empty()),
            "this row has more cells than there are headings; put quotes around a name that has a comma"
        );
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let name_words = columns
            .name
            .iter()
            .flat_map(|&column| row.cell(column).split_whitespace());
        let mut ids = Vec::new();
        for &column in &columns.ids {
            ids.extend(read_id(row.cell(column))?);
        }
        let participant = match cell(columns.participant) {
            "" => "",
            written => participant_number(written).with_context(|| {
                format!("`{written}` has no participant's number; download the worksheet again")
            })?,
        };
        // Moodle writes `-` for no time, and keeps the time of a submission that was removed.
        let mut times = columns.times.iter().map(|&column| row.cell(column));
        let has_submission = !cell(columns.status).starts_with("No submission");
        let submitted = times.find(|time| has_submission && !matches!(*time, "" | "-" | "'-"));
        Ok(Person {
            row: index,
            line: row.line,
            name: Vec::from_iter(name_words).join(" ").nfc().collect(),
            platform_name: String::new(),
            ids,
            email: cell(columns.email).into(),
            participant: participant.into(),
            group: cell(columns.group).into(),
            submitted: submitted.unwrap_or_default().into(),
            extension: cell(columns.status)
                .split(" - ")
                .find_map(|part| part.strip_prefix("Extension granted until:"))
                .map(|time| time.trim().into()),
        })
    }

    fn refuse_repeated_ids(&self) -> Result<()> {
        let mut first_lines = HashMap::new();
        for person in &self.people {
            let id = match &*person.participant {
                "" => person.id(),
                participant => participant,
            };
            if let Some(first_line) = first_lines
                .insert(id_key(id), person.line)
                .filter(|_| !id.is_empty())
            {
                bail!(
                    "{}:{}: `{id}` is on line {first_line} too; keep one row for each student",
                    self.name,
                    person.line
                );
            }
        }
        Ok(())
    }
}

/// Removes what people add so that a spreadsheet keeps an id's leading zeros: `'007` and `="007"`.
fn read_id(cell: &str) -> Result<Option<String>> {
    let id = cell.trim_start_matches(['=', '\'']).trim_matches('"');
    let is_rounded = id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok();
    ensure!(
        !is_rounded,
        "a spreadsheet has rounded an id to {id}; use the original file, or format the column as text"
    );
    Ok((!id.is_empty()).then(|| id.into()))
}

impl Person {
    /// The id that reports show. It is empty if the person has only a name.
    pub fn id(&self) -> &str {
        let mut ids = self.ids.iter().chain([&self.participant, &self.email]);
        ids.find(|id| !id.is_empty()).map_or("", String::as_str)
    }

    /// Whether the row is a person's, and not empty or a spreadsheet's row of totals.
    fn is_someone(&self) -> bool {
        let is_summary =
            |text: &str| ["", "total", "totals", "average", "mean"].contains(&&*heading_key(text));
        !is_summary(&self.name) || !is_summary(self.id())
    }

    /// Adds what the person's row in an assignment's sheet says.
    pub fn add_facts_of(&mut self, row: &Self) {
        self.ids.extend_from_slice(&row.ids);
        for (own, new) in [
            (&mut self.participant, &row.participant),
            (&mut self.group, &row.group),
            (&mut self.submitted, &row.submitted),
        ] {
            if !new.is_empty() {
                own.clone_from(new);
            }
        }
        if self.email.is_empty() {
            self.email.clone_from(&row.email);
        }
        self.platform_name.clone_from(&row.name);
    }

    /// The name or, without one, the id.
    pub fn label(&self) -> &str {
        if self.name.is_empty() {
            self.id()
        } else {
            &self.name
        }
    }

    /// The name with what distinguishes the person from others of that name, as in `Jo Kim (7)`.
    pub fn full_label(&self) -> String {
        match self.id() {
            id if self.name.is_empty() => id.into(),
            "" => format!("{} (line {})", self.name, self.line),
            id => format!("{} ({id})", self.name),
        }
    }
}
