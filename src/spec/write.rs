//! Writes the values of an input as text, by walking the statements of the spec.
//!
//! Values are separated by one space, and every line ends with a newline and no trailing space.

use std::fmt::{self, Write};

use super::input_values::{IndexPath, InputValues, Node};
use super::syntax::{FIRST_WORD_CODE, Field, Spec, Statement, ValueType};

impl InputValues<'_> {
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write_statements(&self.spec.body, &mut IndexPath::new(), &mut text);
        text
    }

    fn write_statements(&self, statements: &[Statement], path: &mut IndexPath, text: &mut String) {
        for statement in statements {
            match statement {
                Statement::Require(_) => {}
                Statement::Repeat { axis, body } => {
                    for row in 0..self.length(*axis, path) {
                        path.push(row);
                        self.write_statements(body, path, text);
                        path.pop();
                    }
                }
                Statement::Line(fields) => {
                    for field_id in fields.clone() {
                        let field = &self.spec.fields[field_id];
                        self.visit(field_id, path, field.item_depth(), |_, item| {
                            self.spec.write_item(field, item, text);
                        });
                    }
                    text.truncate(text.trim_end_matches(' ').len());
                    text.push('\n');
                }
            }
        }
    }
}

impl Spec {
    /// Writes a number, a word or a string, and then a space unless the item is empty.
    fn write_item(&self, field: &Field, item: &Node, text: &mut String) {
        if let Some(value) = item.value() {
            self.write_value(field.value_type, value, text);
        } else {
            text.push_str(item.characters().trim_matches(' '));
        }
        if !text.is_empty() && !text.ends_with([' ', '\n']) {
            text.push(' ');
        }
    }

    /// Writes the integer, decimal, word or character that `value` stands for.
    pub(super) fn write_value(&self, value_type: ValueType, value: i64, text: &mut String) {
        // Writing to a `String` cannot fail.
        let _ = match value_type {
            ValueType::Number(places) => write_number(value, places, text),
            ValueType::Text => match self.words.get((value - FIRST_WORD_CODE) as usize) {
                Some(word) => text.write_str(word),
                None => text.write_char(char::from_u32(value as u32).unwrap_or_default()),
            },
            ValueType::Boolean => write_number(value, 0, text),
        };
    }
}

/// The text of a number that is scaled to an integer: with 2 places, 150 is `1.50`.
pub fn number_text(value: i64, places: u32) -> String {
    let mut text = String::new();
    let _ = write_number(value, places, &mut text);
    text
}

fn write_number(value: i64, places: u32, text: &mut String) -> fmt::Result {
    if places == 0 {
        return write!(text, "{value}");
    }
    let sign = if value < 0 { "-" } else { "" };
    let scale = 10_u64.pow(places);
    let (whole, fraction) = (value.unsigned_abs() / scale, value.unsigned_abs() % scale);
    let width = places as usize;
    write!(text, "{sign}{whole}.{fraction:0width$}")
}
