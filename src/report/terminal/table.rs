//! Aligns cells into columns by the width that they take on a terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::report::text::{BOLD, painted, sanitize};

/// One cell of a table. Its text is sanitized when the cell is made.
pub struct Cell {
    text: String,
    style: Style,
    is_right_aligned: bool,
}

impl Cell {
    pub fn new(text: &str) -> Self {
        Self::styled(text, Style::new())
    }

    pub fn empty() -> Self {
        Self::new("")
    }

    pub fn styled(text: &str, style: Style) -> Self {
        Self {
            text: sanitize(text),
            style,
            is_right_aligned: false,
        }
    }

    pub fn heading(text: &str) -> Self {
        Self::styled(text, BOLD)
    }

    pub fn align_right(mut self) -> Self {
        self.is_right_aligned = true;
        self
    }

    fn padded_to(&self, width: usize) -> String {
        let padding = " ".repeat(width - self.text.width());
        if self.text.is_empty() {
            padding
        } else if self.is_right_aligned {
            padding + &painted(self.style, &self.text)
        } else {
            painted(self.style, &self.text) + &padding
        }
    }
}

/// Lays out the rows, which may differ in length, with two spaces between columns.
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
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| cell.padded_to(width));
        table += cells.collect::<Vec<_>>().join("  ").trim_end();
        table.push('\n');
    }
    table
}
