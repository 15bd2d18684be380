//! The step's summary. It is written as HTML blocks, a line each, in which no Markdown is read.
//! Strangers' text also sits in `<code>`, where GitHub makes no links, mentions or emoji.

use super::page::{Finding, Page};
use crate::report::text::{pluralize, sanitize};

/// GitHub drops a larger summary whole.
const MAX_BYTES: u64 = 1 << 20;
/// For the tags and notes around what is counted.
const RESERVED_BYTES: u64 = 1 << 10;

impl Page {
    /// As much as fits after the `used` bytes that the summary has.
    pub fn summary(&self, used: u64) -> String {
        let headline = format!("<h3>{}</h3>\n", escaped(&self.headline));
        let Some(room) = (MAX_BYTES - RESERVED_BYTES).checked_sub(used + headline.len() as u64)
        else {
            return String::new();
        };
        if self.headline.is_empty() && self.findings.is_empty() {
            return String::new();
        }
        // The empty line ends whatever came before.
        let mut text = String::from("\n\n");
        if !self.headline.is_empty() {
            text += &headline;
        }
        let rows = (self.table.iter().enumerate()).map(|(index, cells)| row(cells, index == 0));
        let share = if self.findings.is_empty() {
            room
        } else {
            room / 2
        };
        let (rows, left_out) = fitting(rows, share as usize);
        if !rows.is_empty() {
            text += &format!("<table>\n{rows}</table>\n");
        }
        text += &note(left_out, "more row");
        let (findings, left_out) = fitting(
            self.findings.iter().map(details),
            room as usize - rows.len(),
        );
        text + &findings + &note(left_out, "more finding") + "\n"
    }
}

/// The first pieces, and how many are left.
fn fitting(pieces: impl ExactSizeIterator<Item = String>, room: usize) -> (String, usize) {
    let (mut text, mut left) = (String::new(), pieces.len());
    for piece in pieces {
        if text.len() + piece.len() > room {
            break;
        }
        text += &piece;
        left -= 1;
    }
    (text, left)
}

fn note(left_out: usize, noun: &str) -> String {
    match left_out {
        0 => String::new(),
        count => format!("<p>The log has {}.</p>\n", pluralize(count, noun)),
    }
}

fn row(cells: &[String], is_heading: bool) -> String {
    let cell = |(column, text): (usize, &String)| match (is_heading, column) {
        (true, _) => format!("<th>{}</th>", code(text)),
        (false, 0) => format!("<td>{}</td>", code(text)),
        (false, _) => format!("<td>{}</td>", escaped(text)),
    };
    format!(
        "<tr>{}</tr>\n",
        String::from_iter(cells.iter().enumerate().map(cell))
    )
}

fn details(finding: &Finding) -> String {
    let file = (finding.file.as_deref()).map_or(String::new(), |it| code(&sanitize(it)) + " ");
    let (title, text) = (code(&finding.title), code(&finding.text));
    format!("<details><summary>{file}{title}</summary><pre>{text}</pre></details>\n")
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

/// Markdown's signs too, in case an earlier command has left the file in the middle of something.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match "&<>\"\n\\`*_~[]|$".contains(character) {
            true => safe += &format!("&#{};", u32::from(character)),
            false => safe.push(character),
        }
    }
    safe
}
