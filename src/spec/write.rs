//! Turns a sheet into the text of its input.

use std::fmt::Write;

use super::input_values::{IndexPath, InputValues, Node};
use super::syntax::{FIRST_WORD, Field, Kind, Spec, Statement};

impl InputValues<'_> {
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write_all(&self.spec.body, &mut IndexPath::new(), &mut text);
        text
    }

    fn write_all(&self, statements: &[Statement], place: &mut IndexPath, text: &mut String) {
        for statement in statements {
            match statement {
                Statement::Require(_) => {}
                Statement::Repeat(axis, body) => {
                    let rows = self.node(self.spec.axes[*axis].fields.start, place).items();
                    for index in 0..rows.len() {
                        place.push(index);
                        self.write_all(body, place, text);
                        place.pop();
                    }
                }
                Statement::Line(fields) => {
                    for at in fields.clone() {
                        let field = &self.spec.fields[at];
                        self.visit(at, place, field.depth(), |_, node| {
                            self.spec.write_word(field, node, text);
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
    /// With a space after it, unless it is empty.
    fn write_word(&self, field: &Field, node: &Node, text: &mut String) {
        let letters = || {
            String::from_iter(
                node.items()
                    .iter()
                    .flat_map(|it| char::from_u32(it.value()? as u32)),
            )
        };
        match node.value() {
            Some(value) => self.write_value(field.kind, value, text),
            None => text.push_str(letters().trim_matches(' ')),
        }
        if !text.is_empty() && !text.ends_with([' ', '\n']) {
            text.push(' ');
        }
    }

    pub(super) fn write_value(&self, kind: Kind, value: i64, text: &mut String) {
        let _ = match kind {
            Kind::Number(places @ 1..) => {
                let (unit, digits) = (10_u64.pow(places), value.unsigned_abs());
                let sign = if value < 0 { "-" } else { "" };
                write!(
                    text,
                    "{sign}{}.{:02$}",
                    digits / unit,
                    digits % unit,
                    places as usize
                )
            }
            Kind::Text => match self.words.get((value - FIRST_WORD) as usize) {
                Some(word) => text.write_str(word),
                None => text.write_char(char::from_u32(value as u32).unwrap_or_default()),
            },
            _ => write!(text, "{value}"),
        };
    }
}
