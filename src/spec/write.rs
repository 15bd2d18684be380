//! Writes the values of an input as text, by walking the statements of the spec.
//!
//! Values are separated by one space, and every line ends with a newline and no trailing space.

use std::fmt::Write;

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
            let codes = item.items().iter().filter_map(Node::value);
            let string: String = codes
                .filter_map(|code| char::from_u32(code as u32))
                .collect();
            text.push_str(string.trim_matches(' '));
        }
        if !text.is_empty() && !text.ends_with([' ', '\n']) {
            text.push(' ');
        }
    }

    /// Writes the integer, decimal, word or character that `value` stands for.
    pub(super) fn write_value(&self, value_type: ValueType, value: i64, text: &mut String) {
        // Writing to a `String` cannot fail.
        let _ = match value_type {
            ValueType::Number(places @ 1..) => {
                let sign = if value < 0 { "-" } else { "" };
                let scale = 10_u64.pow(places);
                let whole = value.unsigned_abs() / scale;
                let fraction = value.unsigned_abs() % scale;
                write!(
                    text,
                    "{sign}{whole}.{fraction:0width$}",
                    width = places as usize
                )
            }
            ValueType::Text => match self.words.get((value - FIRST_WORD_CODE) as usize) {
                Some(word) => text.write_str(word),
                None => text.write_char(char::from_u32(value as u32).unwrap_or_default()),
            },
            _ => write!(text, "{value}"),
        };
    }
}
