//! The validator: reads an input by a spec, and says where it first breaks which rule.

use std::fmt;
use std::ops::Range;
use std::str::Split;

use super::domain::Domain;
use super::input_values::{IndexPath, InputValues, Node, Seen, Undefined};
use super::lexer::quotation;
use super::number;
use super::syntax::{Expr, Kind, Order, Rule, Spec, Statement, Values};

/// Numbers, words, characters and lines together.
const MAX_VALUES: usize = 20_000_000;
const BLANKS: [char; 3] = [' ', '\t', '\r'];

#[derive(Debug)]
pub struct Objection {
    /// The column counts characters.
    position: (usize, usize),
    /// It may quote the input.
    cause: String,
    /// As the spec cites it.
    pub rule: String,
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.position;
        write!(
            formatter,
            "line {line}, column {column}: {}, against {}",
            self.cause, self.rule
        )
    }
}

impl Spec {
    /// Extra spaces, and blank lines at the end, are let pass.
    pub fn read<'a>(&'a self, input: &str) -> Result<InputValues<'a>, Objection> {
        let input = input.trim_end_matches(|it| it == '\n' || BLANKS.contains(&it));
        let mut reader = Reader {
            spec: self,
            sheet: InputValues::new(self, Vec::new()),
            lines: input.split('\n'),
            line_count: input.lines().count(),
            number: 0,
            line: "",
            word: 0..0,
            values: 0,
            seen: self.fields.iter().map(|_| Seen::default()).collect(),
            previous: vec![None; self.fields.len()],
        };
        reader.statements(&self.body, &mut IndexPath::new())?;
        while reader.number < reader.line_count {
            reader.next_line();
            if let (Some(_), Some(last)) = (reader.next_word(false), self.fields.last()) {
                return Err(
                    reader.objection("the input goes on after its last line".into(), &last.rule)
                );
            }
        }
        Ok(reader.sheet)
    }
}

struct Reader<'a, 'b> {
    spec: &'a Spec,
    sheet: InputValues<'a>,
    lines: Split<'b, char>,
    line_count: usize,
    /// The line at hand, its number, and the bytes of the last word that was read in it.
    number: usize,
    line: &'b str,
    word: Range<usize>,
    values: usize,
    seen: Vec<Seen>,
    /// The last value of each sorted field.
    previous: Vec<Option<(IndexPath, Node)>>,
}

impl<'b> Reader<'_, 'b> {
    fn statements(
        &mut self,
        statements: &[Statement],
        place: &mut IndexPath,
    ) -> Result<(), Objection> {
        for (at, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Line(fields) => self.line(fields.clone(), place)?,
                Statement::Repeat(axis, body) => {
                    let after = statements[at..]
                        .iter()
                        .filter(|it| matches!(it, Statement::Line(_)));
                    self.repeat(*axis, body, place, after.count())?;
                }
                Statement::Require(condition) => {
                    let condition = &self.spec.conditions[*condition];
                    if !self.defined(self.sheet.holds(&condition.test, place), &condition.rule)? {
                        self.word = 0..0;
                        return Err(self.objection(
                            "the values up to this line do not meet the condition".into(),
                            &condition.rule,
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// A repeat of free length leaves `lines_after` it for what follows.
    fn repeat(
        &mut self,
        at: usize,
        body: &[Statement],
        place: &mut IndexPath,
        lines_after: usize,
    ) -> Result<(), Objection> {
        let (axis, start) = (&self.spec.axes[at], self.number);
        let (least, most) = self.defined(self.sheet.lengths(at, place), &axis.rule)?;
        for index in 0..most {
            if index >= least && self.number + lines_after >= self.line_count {
                break;
            }
            self.count(1, &axis.rule)?;
            place.push(index);
            self.statements(body, place)?;
            place.pop();
        }
        let Some(graph) = axis.graph else {
            return Ok(());
        };
        let vertices = self.defined(self.sheet.vertices(at, place), &axis.rule)?;
        graph
            .flaw(vertices, &self.sheet.edges(at, place))
            .map_or(Ok(()), |(edge, cause)| {
                let position = ((start + edge + 1).min(self.number), 1);
                Err(Objection {
                    position,
                    ..self.objection(cause, &axis.rule)
                })
            })
    }

    fn line(&mut self, fields: Range<usize>, place: &mut IndexPath) -> Result<(), Objection> {
        self.next_line();
        for at in fields.clone() {
            let field = &self.spec.fields[at];
            let node = if !self.defined(self.sheet.is_present(at, place), &field.rule)? {
                self.among_siblings(at, place, Node::Absent)?
            } else if field.depth() > place.len() {
                let items = self.array(at, place)?;
                self.among_siblings(at, place, Node::List(items))?
            } else {
                self.item(at, place)?
            };
            *self.sheet.node_mut(at, place) = node;
        }
        let Some(extra) = self.next_word(false) else {
            return Ok(());
        };
        let cause = format!("the line goes on with `{}`", quotation(extra));
        Err(match self.spec.fields[fields].last() {
            Some(last) => self.objection(cause, &last.rule),
            None => Objection {
                rule: "`blank`".into(),
                ..self.objection(cause, &Rule::default())
            },
        })
    }

    fn array(&mut self, at: usize, place: &mut IndexPath) -> Result<Vec<Node>, Objection> {
        let field = &self.spec.fields[at];
        let (least, most) = self.defined(
            self.sheet.lengths(field.axes[place.len()], place),
            &field.rule,
        )?;
        let mut items = Vec::new();
        while items.len() < most {
            if self.line.len() == self.word.end {
                if items.len() >= least {
                    break;
                }
                self.word.start = self.word.end;
                let cause = format!(
                    "{} after {} of {least} values",
                    self.what_ends(),
                    items.len()
                );
                return Err(self.objection(cause, &field.rule));
            }
            place.push(items.len());
            items.push(self.item(at, place)?);
            place.pop();
        }
        Ok(items)
    }

    /// One number, word or string.
    fn item(&mut self, at: usize, place: &IndexPath) -> Result<Node, Objection> {
        let field = &self.spec.fields[at];
        let (name, rule) = (&field.name, &field.rule);
        let word = self.next_word(field.has_spaces()).unwrap_or_default();
        let domain = self.defined(self.sheet.domain(at, place), rule)?;
        self.count(
            if field.is_string {
                word.chars().count()
            } else {
                1
            },
            rule,
        )?;
        let missing = || format!("{} before {name}", self.what_ends());
        let node = if field.is_string {
            let (least, most) =
                self.defined(self.sheet.lengths(field.axes[place.len()], place), rule)?;
            if let Some((offset, letter)) =
                word.char_indices().find(|it| !domain.contains(it.1 as i64))
            {
                self.word.start += offset;
                return Err(self.objection(format!("{name} holds {letter:?}"), rule));
            }
            match word.chars().count() {
                length if (least..=most).contains(&length) => {}
                0 => return Err(self.objection(missing(), rule)),
                length => {
                    return Err(self.objection(format!("{name} has {length} characters"), rule));
                }
            }
            Node::List(word.chars().map(|it| Node::Value(it as i64)).collect())
        } else {
            let value = match field.kind {
                Kind::Number(places) => number::parse(word, places),
                _ => self.spec.code_of(word),
            };
            match value.filter(|it| domain.contains(*it)) {
                Some(value) => Node::Value(value),
                None if word.is_empty() => return Err(self.objection(missing(), rule)),
                None => {
                    let flaw = match field.kind {
                        Kind::Number(places) => number::flaw(word, places),
                        _ => None,
                    };
                    let why = flaw.unwrap_or_else(|| self.bounds(at, domain));
                    return Err(
                        self.objection(format!("{name} is `{}`{why}", quotation(word)), rule)
                    );
                }
            }
        };
        self.among_siblings(at, place, node)
    }

    /// In figures, where the rule itself does not show them.
    fn bounds(&self, at: usize, domain: Domain) -> String {
        let (field, mut text) = (&self.spec.fields[at], String::new());
        if let Domain::Range(low, high) = domain
            && !matches!(
                field.values,
                Values::Range(Expr::Constant(_), Expr::Constant(_))
            )
        {
            for (before, bound) in [(" and not within ", low), ("..", high)] {
                text += before;
                self.spec.write_value(field.kind, bound, &mut text);
            }
        }
        text
    }

    /// Passes `node` on, if it is as distinct and as sorted as it must be.
    fn among_siblings(
        &mut self,
        at: usize,
        place: &IndexPath,
        node: Node,
    ) -> Result<Node, Objection> {
        let field = &self.spec.fields[at];
        if let Some(broken) = self.seen[at].repeats(&self.sheet, at, place, &node) {
            let broken = &field.distinct[broken];
            let what = if broken.with.is_empty() {
                &field.name
            } else {
                "line"
            };
            return Err(self.objection(format!("this {what} came before"), &broken.rule));
        }
        if let Some(order) = field
            .order
            .filter(|_| place.len() == field.depth() && node != Node::Absent)
        {
            let list = IndexPath::from_iter(place[..place.len() - 1].iter().copied());
            let previous = self.previous[at].replace((list.clone(), node.clone()));
            let is_broken = previous
                .filter(|it| it.0 == list)
                .is_some_and(|(_, previous)| match order {
                    Order::Ascending => previous > node,
                    Order::Descending => previous < node,
                });
            if is_broken {
                return Err(
                    self.objection(format!("this {} is out of order", field.name), &field.rule)
                );
            }
        }
        Ok(node)
    }

    /// Beyond the end there are empty ones, since an empty array may be last.
    fn next_line(&mut self) {
        self.line = self
            .lines
            .next()
            .unwrap_or_default()
            .trim_end_matches(BLANKS);
        self.number += 1;
        self.word = 0..0;
    }

    fn next_word(&mut self, takes_all: bool) -> Option<&'b str> {
        let rest = self.line[self.word.end..].trim_start_matches(BLANKS);
        let length = rest
            .find(|it| !takes_all && BLANKS.contains(&it))
            .unwrap_or(rest.len());
        let start = self.line.len() - rest.len();
        self.word = start..start + length;
        (length > 0).then(|| &rest[..length])
    }

    fn what_ends(&self) -> &'static str {
        match self.number > self.line_count {
            true => "the input ends",
            false => "the line ends",
        }
    }

    fn count(&mut self, values: usize, rule: &Rule) -> Result<(), Objection> {
        self.values += values;
        match self.values > MAX_VALUES {
            true => Err(self.objection(format!("a spec checks {MAX_VALUES} values at most, so this input needs a validator program"), rule)),
            false => Ok(()),
        }
    }

    fn defined<T>(&self, result: Result<T, Undefined>, rule: &Rule) -> Result<T, Objection> {
        result.map_err(|cause| self.objection(format!("a formula {cause}"), rule))
    }

    fn objection(&self, cause: String, rule: &Rule) -> Objection {
        let column = self.line[..self.word.start].chars().count() + 1;
        Objection {
            position: (self.number.max(1), column),
            cause,
            rule: self.spec.cite(rule),
        }
    }
}
