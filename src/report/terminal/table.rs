//! Aligns cells into columns by the width that they take on a terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::report::text::{BOLD, painted, sanitize};

pub struct Cell {
    text: String,
    style: Style,
    flush_right: bool,
}

impl Cell {
    pub fn new(text: &str) -> Self {
        Self::styled(text, Style::new())
    }

    pub fn styled(text: &str, style: Style) -> Self {
        Self {
            text: sanitize(text),
            style,
            flush_right: false,
        }
    }

    pub fn heading(text: &str) -> Self {
        Self::styled(text, BOLD)
    }

    pub fn flush_right(mut self) -> Self {
        self.flush_right = true;
        self
    }
}

pub fn render(rows: &[Vec<Cell>]) -> String {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.text.width().max(*width);
        }
    }
    let mut table = String::new();
    for row in rows {
        let cells = row.iter().zip(&widths).map(|(cell, width)| {
            let padding = " ".repeat(width - cell.text.width());
            match (cell.text.is_empty(), cell.flush_right) {
                (true, _) => padding,
                (_, true) => padding + &painted(cell.style, &cell.text),
                (_, false) => painted(cell.style, &cell.text) + &padding,
            }
        });
        table += cells.collect::<Vec<_>>().join("  ").trim_end();
        table.push('\n');
    }
    table
}
