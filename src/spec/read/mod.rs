//! The validator: reads an input against a spec, and reports the first rule that it breaks.
//!
//! The reader walks the statements of the spec and the lines of the input together. It stores each
//! field as soon as it is read, so that later bounds and counts, such as the `N` of `a[N]: 1..N`,
//! can be evaluated.

mod graph;
mod number;
mod scanner;

use std::fmt;
use std::ops::{Range, RangeInclusive};

pub use self::number::parse as parse_number;
use self::scanner::Scanner;
use super::distinct::DuplicateFinder;
use super::domain::Domain;
use super::evaluate::EvalError;
use super::input_values::{IndexPath, InputValues, Node};
use super::syntax::{
    AllowedValues, AxisId, Condition, Expr, Field, FieldId, Order, Rule, Spec, Statement,
    ValueType, quotation,
};

/// The limit on an input's numbers, words, characters and rows together.
const MAX_VALUES: usize = 20_000_000;

/// Where and how an input breaks its spec.
#[derive(Debug)]
pub struct Violation {
    line: usize,
    /// Counts characters, from 1.
    column: usize,
    /// The cause may quote the input.
    cause: String,
    /// The broken rule, as `Spec::cite` gives it.
    pub rule: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            line,
            column,
            cause,
            rule,
        } = self;
        write!(
            formatter,
            "line {line}, column {column}: {cause}, against {rule}"
        )
    }
}

impl Spec {
    /// Validates an input and returns its values. Extra spaces, and blank lines at the end, pass.
    pub fn read<'a>(&'a self, text: &str) -> Result<InputValues<'a>, Violation> {
        let mut reader = Reader {
            spec: self,
            input: InputValues::empty(self),
            scanner: Scanner::new(text, self.ignores_line_breaks),
            value_count: 0,
            duplicates: self
                .fields
                .iter()
                .map(|_| DuplicateFinder::default())
                .collect(),
            previous_items: vec![None; self.fields.len()],
        };
        reader.read_statements(&self.body, &mut IndexPath::new())?;
        reader.expect_end_of_input()?;
        Ok(reader.input)
    }
}

struct Reader<'spec, 'text> {
    spec: &'spec Spec,
    /// The values read so far.
    input: InputValues<'spec>,
    scanner: Scanner<'text>,
    /// Counts toward `MAX_VALUES`.
    value_count: usize,
    /// Indexed by field.
    duplicates: Vec<DuplicateFinder>,
    /// Indexed by field, and set only for the fields that must be sorted.
    previous_items: Vec<Option<PreviousItem>>,
}

/// The item that the next one in the same sorted list is compared with.
#[derive(Clone)]
struct PreviousItem {
    list_path: IndexPath,
    node: Node,
}

impl Reader<'_, '_> {
    fn read_statements(
        &mut self,
        statements: &[Statement],
        path: &mut IndexPath,
    ) -> Result<(), Violation> {
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Line(fields) => self.read_line(fields.clone(), path)?,
                Statement::Repeat { axis, body } => {
                    let lines_after = statements[index..]
                        .iter()
                        .filter(|later| matches!(later, Statement::Line(_)))
                        .count();
                    let first_line = self.scanner.line_number() + 1;
                    self.read_repeat(*axis, body, path, lines_after)?;
                    self.check_graph(*axis, path, first_line)?;
                }
                Statement::Require(condition) => {
                    self.check_condition(&self.spec.conditions[*condition], path)?;
                }
            }
        }
        Ok(())
    }

    /// A repeat of free length stops when only `lines_after` lines are left for what follows it.
    fn read_repeat(
        &mut self,
        axis: AxisId,
        body: &[Statement],
        path: &mut IndexPath,
        lines_after: usize,
    ) -> Result<(), Violation> {
        let rule = &self.spec.axes[axis].rule;
        let (min, max) = self.allowed_lengths(axis, path, rule)?.into_inner();
        for row in 0..max {
            if row >= min && self.scanner.lines_left() <= lines_after {
                break;
            }
            self.count_values(1, rule)?;
            path.push(row);
            self.read_statements(body, path)?;
            path.pop();
        }
        Ok(())
    }

    fn read_line(&mut self, fields: Range<FieldId>, path: &mut IndexPath) -> Result<(), Violation> {
        if !self.spec.ignores_line_breaks {
            self.scanner.next_line();
        }
        for field_id in fields.clone() {
            let field = &self.spec.fields[field_id];
            let node = if !self.evaluated(self.input.is_present(field_id, path), &field.rule)? {
                Node::Absent
            } else if field.is_array() {
                self.read_array(field_id, path, fields.end - field_id - 1)?
            } else {
                self.read_item(field_id, path)?
            };
            self.check_distinct_and_sorted(field_id, path, &node)?;
            *self.input.node_mut(field_id, path) = node;
        }
        if self.spec.ignores_line_breaks {
            return Ok(());
        }
        let extra = self.scanner.next_word();
        if extra.is_empty() {
            return Ok(());
        }
        let cause = format!("the line goes on with `{}`", quotation(extra));
        Err(match self.spec.fields[fields].last() {
            Some(last) => self.violation(cause, &last.rule),
            None => Violation {
                rule: "`blank`".into(),
                ..self.violation(cause, &Rule::default())
            },
        })
    }

    /// An array of free length leaves a word for each of the `fields_after` it on its line.
    fn read_array(
        &mut self,
        field_id: FieldId,
        path: &mut IndexPath,
        fields_after: usize,
    ) -> Result<Node, Violation> {
        let field = &self.spec.fields[field_id];
        let (min, mut max) = self
            .allowed_lengths(field.axes[path.len()], path, &field.rule)?
            .into_inner();
        if fields_after > 0 && min < max {
            max = self
                .scanner
                .words_left()
                .saturating_sub(fields_after)
                .clamp(min, max);
        }
        let mut items = Vec::new();
        while items.len() < max && !self.scanner.is_at_line_end() {
            path.push(items.len());
            let item = self.read_item(field_id, path)?;
            self.check_distinct_and_sorted(field_id, path, &item)?;
            items.push(item);
            path.pop();
        }
        if items.len() < min {
            let end = self.scanner.describe_end();
            let cause = format!("{end} after {} of {min} values", items.len());
            return Err(Violation {
                column: self.scanner.column_after_word(),
                ..self.violation(cause, &field.rule)
            });
        }
        Ok(Node::List(items))
    }

    /// Reads one number, word or string.
    fn read_item(&mut self, field_id: FieldId, path: &IndexPath) -> Result<Node, Violation> {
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
                    ..self.violation(format!("{name} holds {character:?}"), rule)
                });
            }
        }
        if allowed_lengths.contains(&length) {
            let codes = word.chars().map(|character| Node::Value(character as i64));
            Ok(Node::List(codes.collect()))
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
    fn check_distinct_and_sorted(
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
            return Err(self.violation(format!("this {subject} came before"), &broken.rule));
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

    fn check_condition(&self, condition: &Condition, path: &IndexPath) -> Result<(), Violation> {
        if self.evaluated(self.input.holds(&condition.test, path), &condition.rule)? {
            return Ok(());
        }
        let cause = "the values up to this line do not meet the condition".into();
        Err(Violation {
            column: 1,
            ..self.violation(cause, &condition.rule)
        })
    }

    /// Checks the rows that were just read, from `first_line` on, if they must form a graph.
    fn check_graph(
        &self,
        axis_id: AxisId,
        path: &IndexPath,
        first_line: usize,
    ) -> Result<(), Violation> {
        let axis = &self.spec.axes[axis_id];
        let Some(kind) = axis.graph else {
            return Ok(());
        };
        let vertices = self.evaluated(self.input.vertices(axis_id, path), &axis.rule)?;
        graph::check(kind, vertices, &self.input.edges(axis_id, path)).map_err(|error| Violation {
            line: (first_line + error.edge_index).min(self.scanner.line_number()),
            column: 1,
            ..self.violation(error.cause, &axis.rule)
        })
    }

    fn expect_end_of_input(&mut self) -> Result<(), Violation> {
        self.scanner.skip_finished_lines();
        if !self.scanner.next_word().is_empty()
            && let Some(last) = self.spec.fields.last()
        {
            let cause = "the input goes on after its last line".into();
            return Err(self.violation(cause, &last.rule));
        }
        Ok(())
    }

    fn count_values(&mut self, count: usize, rule: &Rule) -> Result<(), Violation> {
        self.value_count += count;
        if self.value_count > MAX_VALUES {
            let cause = format!(
                "a spec checks {MAX_VALUES} values at most, so this input needs a validator program"
            );
            return Err(self.violation(cause, rule));
        }
        Ok(())
    }

    fn allowed_lengths(
        &self,
        axis: AxisId,
        path: &IndexPath,
        rule: &Rule,
    ) -> Result<RangeInclusive<usize>, Violation> {
        self.evaluated(self.input.allowed_lengths(axis, path), rule)
    }

    /// Reports a formula that cannot be evaluated as a violation of the rule that holds it.
    fn evaluated<T>(&self, result: Result<T, EvalError>, rule: &Rule) -> Result<T, Violation> {
        result.map_err(|error| self.violation(format!("a formula {error}"), rule))
    }

    fn missing_value(&self, field: &Field) -> Violation {
        let cause = format!("{} before {}", self.scanner.describe_end(), field.name);
        self.violation(cause, &field.rule)
    }

    /// A violation at the last word read.
    fn violation(&self, cause: String, rule: &Rule) -> Violation {
        Violation {
            line: self.scanner.line_number().max(1),
            column: self.scanner.column(),
            cause,
            rule: self.spec.cite(rule),
        }
    }
}
