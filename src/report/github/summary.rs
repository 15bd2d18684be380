//! Writes the step's summary.
//!
//! The summary is a Markdown file, but it is written as HTML blocks, one on each line, in which
//! GitHub reads no Markdown. Untrusted text also goes inside `<code>`, where GitHub makes no links,
//! mentions or emoji.

use super::page::{Finding, Page};
use crate::report::text::{pluralize, sanitize};

/// GitHub drops the whole summary if it is larger than this.
const MAX_BYTES: u64 = 1 << 20;
/// Space kept free for the tags and notes around the rows and findings.
const RESERVED_BYTES: u64 = 1 << 10;

impl Page {
    /// Returns as much of the page as fits in a summary file that already holds `used_bytes`.
    pub fn summary(&self, used_bytes: u64) -> String {
        if self.headline.is_empty() && self.findings.is_empty() {
            return String::new();
        }
        let headline = format!("<h3>{}</h3>\n", escape(&self.headline));
        let needed_bytes = used_bytes + headline.len() as u64;
        let Some(free_bytes) = (MAX_BYTES - RESERVED_BYTES).checked_sub(needed_bytes) else {
            return String::new();
        };
        let free_bytes = free_bytes as usize;

        // The empty line ends any Markdown block that an earlier command left open.
        let mut text = String::from("\n\n");
        if !self.headline.is_empty() {
            text += &headline;
        }

        let table_bytes = if self.findings.is_empty() {
            free_bytes
        } else {
            free_bytes / 2
        };
        let all_rows = self
            .table
            .iter()
            .enumerate()
            .map(|(index, cells)| match index {
                0 => heading_row(cells),
                _ => author_row(cells),
            });
        let rows = take_fitting(all_rows, table_bytes);
        if !rows.html.is_empty() {
            text += &format!("<table>\n{}</table>\n", rows.html);
        }
        text += &omission_note(rows.omitted, "more row");

        let all_findings = self.findings.iter().map(finding_block);
        let findings = take_fitting(all_findings, free_bytes - rows.html.len());
        text += &findings.html;
        text += &omission_note(findings.omitted, "more finding");
        text + "\n"
    }
}

/// The first few of a list of HTML blocks.
struct FittingBlocks {
    html: String,
    /// How many blocks were left out.
    omitted: usize,
}

/// Joins blocks until one does not fit in `max_bytes`.
fn take_fitting(blocks: impl ExactSizeIterator<Item = String>, max_bytes: usize) -> FittingBlocks {
    let mut html = String::new();
    let mut omitted = blocks.len();
    for block in blocks {
        if html.len() + block.len() > max_bytes {
            break;
        }
        html += &block;
        omitted -= 1;
    }
    FittingBlocks { html, omitted }
}

fn omission_note(omitted: usize, noun: &str) -> String {
    match omitted {
        0 => String::new(),
        count => format!("<p>The log has {}.</p>\n", pluralize(count, noun)),
    }
}

fn heading_row(headings: &[String]) -> String {
    let mut html = String::from("<tr>");
    for heading in headings {
        html += &format!("<th>{}</th>", code(heading));
    }
    html + "</tr>\n"
}

fn author_row(cells: &[String]) -> String {
    let mut html = String::from("<tr>");
    for (column, text) in cells.iter().enumerate() {
        // Only the first cell, the author's name, is untrusted.
        let content = if column == 0 {
            code(text)
        } else {
            escape(text)
        };
        html += &format!("<td>{content}</td>");
    }
    html + "</tr>\n"
}

fn finding_block(finding: &Finding) -> String {
    let file = match &finding.file {
        Some(path) => code(&sanitize(path)) + " ",
        None => String::new(),
    };
    let title = code(&finding.title);
    let text = code(&finding.text);
    format!("<details><summary>{file}{title}</summary><pre>{text}</pre></details>\n")
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

/// Escapes the special characters of HTML. Those of Markdown are escaped too, in case an earlier
/// command left the file in the middle of a Markdown construct.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "&<>\"\n\\`*_~[]|$".contains(character) {
            escaped += &format!("&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
