//! Reads one number, word or string of an input, and checks it against the rules of its field.

use super::violation::Violation;
use super::{Reader, number};
use crate::spec::domain::Domain;
use crate::spec::input_values::{IndexPath, Node};
use crate::spec::syntax::{AllowedValues, Expr, Field, FieldId, Order, ValueType, quotation};

/// The item that the next one in the same sorted list is compared with.
#[derive(Clone)]
pub(super) struct PreviousItem {
    list_path: IndexPath,
    node: Node,
}

impl Reader<'_, '_> {
    /// Reads one number, word or string.
    pub(super) fn read_item(
        &mut self,
        field_id: FieldId,
        path: &IndexPath,
    ) -> Result<Node, Violation> {
        let field = &self.spec.fields[field_id];
        let word = if field.may_hold_spaces() {
            self.scanner.rest_of_line()
        } else {
            self.scanner.next_word()
        };
        let domain = self.evaluated(self.input.domain(field_id, path), &field.rule)?;
        if field.is_string {
            self.parse_string(field, word, domain, path)
        } else {
            self.parse_value(field, word, domain)
        }
    }

    fn parse_string(
        &mut self,
        field: &Field,
        word: &str,
        alphabet: Domain,
        path: &IndexPath,
    ) -> Result<Node, Violation> {
        let Field { name, rule, .. } = field;
        let length = word.chars().count();
        self.count_values(length, rule)?;
        let allowed_lengths = self.allowed_lengths(field.axes[path.len()], path, rule)?;
        for (offset, character) in word.char_indices() {
            if !alphabet.contains(character as i64) {
                return Err(Violation {
                    column: self.scanner.column_in_word(offset),
                    ..self.violation(format!("{name} contains {character:?}"), rule)
                });
            }
        }
        if allowed_lengths.contains(&length) {
            Ok(Node::from_characters(word))
        } else if length == 0 {
            Err(self.missing_value(field))
        } else {
            Err(self.violation(format!("{name} has {length} characters"), rule))
        }
    }

    /// Parses a number, or a word of a set.
    fn parse_value(
        &mut self,
        field: &Field,
        word: &str,
        domain: Domain,
    ) -> Result<Node, Violation> {
        self.count_values(1, &field.rule)?;
        let value = match field.value_type {
            ValueType::Number(places) => number::parse(word, places),
            _ => self.spec.code_of(word),
        };
        if let Some(value) = value
            && domain.contains(value)
        {
            return Ok(Node::Value(value));
        }
        if word.is_empty() {
            return Err(self.missing_value(field));
        }
        let format_error = match field.value_type {
            ValueType::Number(places) => number::format_error(word, places),
            _ => None,
        };
        let detail = format_error.unwrap_or_else(|| self.describe_bounds(field, domain));
        let cause = format!("{} is `{}`{detail}", field.name, quotation(word));
        Err(self.violation(cause, &field.rule))
    }

    /// Gives the bounds in figures, as in " and not within 1..3", unless the rule itself shows them.
    fn describe_bounds(&self, field: &Field, domain: Domain) -> String {
        let is_constant = matches!(
            field.allowed,
            AllowedValues::Range {
                low: Expr::Constant(_),
                high: Expr::Constant(_)
            }
        );
        let mut text = String::new();
        if let Domain::Range { low, high } = domain
            && !is_constant
        {
            text += " and not within ";
            self.spec.write_value(field.value_type, low, &mut text);
            text += "..";
            self.spec.write_value(field.value_type, high, &mut text);
        }
        text
    }

    /// Compares `node` with the items before it in the same list.
    pub(super) fn check_distinct_and_sorted(
        &mut self,
        field_id: FieldId,
        path: &IndexPath,
        node: &Node,
    ) -> Result<(), Violation> {
        let field = &self.spec.fields[field_id];
        if let Some(broken) = self.duplicates[field_id].record(&self.input, field_id, path, node) {
            let subject = if broken.compares_lines() {
                "line"
            } else {
                &field.name
            };
            return Err(self.violation(format!("this {subject} is a duplicate"), &broken.rule));
        }
        let Some(order) = field.order else {
            return Ok(());
        };
        if path.len() != field.item_depth() || *node == Node::Absent {
            return Ok(());
        }
        let list_path = &path[..path.len() - 1];
        let current = PreviousItem {
            list_path: list_path.iter().copied().collect(),
            node: node.clone(),
        };
        if let Some(previous) = self.previous_items[field_id].replace(current)
            && previous.list_path[..] == *list_path
        {
            let is_in_order = match order {
                Order::Ascending => previous.node <= *node,
                Order::Descending => previous.node >= *node,
            };
            if !is_in_order {
                let cause = format!("this {} is out of order", field.name);
                return Err(self.violation(cause, &field.rule));
            }
        }
        Ok(())
    }

    fn missing_value(&self, field: &Field) -> Violation {
        let cause = format!("{} before {}", self.scanner.describe_end(), field.name);
        self.violation(cause, &field.rule)
    }
}
