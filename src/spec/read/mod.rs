//! The validator: reads an input against a spec, and reports the first rule that it breaks.
//!
//! The reader walks the statements of the spec and the lines of the input together. It stores each
//! field as soon as it is read, so that later bounds and counts, such as the `N` of `a[N]: 1..N`,
//! can be evaluated.

mod graph;
mod item;
mod number;
mod scanner;
mod violation;

use std::ops::{Range, RangeInclusive};

use self::item::PreviousItem;
pub use self::number::parse as parse_number;
use self::scanner::Scanner;
use self::violation::Violation;
use super::distinct::DuplicateFinder;
use super::evaluate::EvalError;
use super::input_values::{IndexPath, InputValues, Node};
use super::syntax::{AxisId, Condition, FieldId, Rule, Spec, Statement, quotation};

/// The limit on an input's numbers, words, characters and rows together.
const MAX_VALUES: usize = 20_000_000;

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
        let cause = format!("the line has the extra value `{}`", quotation(extra));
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
            let cause = "the input continues after its last expected line".into();
            return Err(self.violation(cause, &last.rule));
        }
        Ok(())
    }

    fn count_values(&mut self, count: usize, rule: &Rule) -> Result<(), Violation> {
        self.value_count += count;
        if self.value_count > MAX_VALUES {
            let cause = format!(
                "the input needs a validator program, because it has more than the {MAX_VALUES} values that a spec can check"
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
