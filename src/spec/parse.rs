//! Parses a spec line by line: lines of values, repeats and conditions.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::declare;
use super::formula::{Formulas, has_index};
use super::lexer::{Cursor, Mistake, Token};
use super::syntax::{
    Condition, Distinct, Expr, Graph, Kind, MAX_NESTING, Operator, Rule, Spec, Statement,
};
use crate::files::{text, unknown_name_message};

const MAX_BYTES: usize = 64 << 10;
const KEYWORDS: [&str; 4] = ["repeat", "end", "require", "blank"];
const SHAPES: [&str; 8] = [
    "tree",
    "graph",
    "simple",
    "connected",
    "directed",
    "acyclic",
    "distinct",
    "lines",
];

impl Spec {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(path, &text::read_settings(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let spec = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        let parsed = Parser {
            spec,
            open: Vec::new(),
        }
        .all(text);
        parsed.map_err(|it| anyhow!("{}:{}:{}: {}", path.display(), it.line, it.column, it.cause))
    }
}

struct Parser {
    spec: Spec,
    /// The repeats that have not ended yet.
    open: Vec<Repeat>,
}

struct Repeat {
    axis: usize,
    has_distinct_lines: bool,
    body: Vec<Statement>,
}

fn on_line(line: usize, cause: impl Into<String>) -> Mistake {
    Mistake {
        line,
        column: 1,
        cause: cause.into(),
    }
}

/// The complaint about a line that starts with `word`.
fn no_keyword(word: &str) -> String {
    let is_near = |keyword: &&str| strsim::osa_distance(keyword, &word.to_lowercase()) < 2;
    match KEYWORDS.into_iter().find(is_near) {
        Some(keyword) => format!("unknown word `{word}`; did you mean `{keyword}`?"),
        None if ["if", "elif", "else"].contains(&word) => {
            "there are no `if` blocks; put the condition after each value that depends on it, as in `x: 1..9 if op == 1`".into()
        }
        None if ["for", "while"].contains(&word) => {
            format!("there is no `{word}`; write `repeat N`, then its lines, then `end`")
        }
        None => format!(
            "a line starts with repeat, end, require, blank, or a name and its values; write it as in `{word}: 1..100`"
        ),
    }
}

impl Parser {
    fn all(mut self, text: &str) -> Result<Spec, Mistake> {
        if text.len() > MAX_BYTES {
            return Err(on_line(
                1,
                format!(
                    "a spec may have {} KiB; use arrays and repeats",
                    MAX_BYTES >> 10
                ),
            ));
        }
        for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
            let mut cursor = Cursor::new(index + 1, line)?;
            self.statement(&mut cursor)?;
            if cursor.peek() != Token::End {
                return Err(cursor.expected("the end of the line", "N: 1..100, M: 1..N"));
            }
        }
        match self.open.last() {
            Some(repeat) => Err(on_line(
                self.spec.axes[repeat.axis].rule.line,
                "this repeat has no `end`; add one after its lines",
            )),
            None if self.spec.fields.is_empty() => Err(on_line(
                1,
                "this describes no input; start with a line such as `N: 1..100`",
            )),
            None => Ok(self.spec),
        }
    }

    fn statement(&mut self, cursor: &mut Cursor) -> Result<(), Mistake> {
        let axes = Vec::from_iter(self.open.iter().map(|it| it.axis));
        let first = self.spec.fields.len();
        // No word is reserved, so a later keyword cannot break a spec.
        let word = match (cursor.peek(), cursor.ahead(1)) {
            (Token::End, _) => return Ok(()),
            (Token::Name(word), next) if !matches!(next, Token::Symbol(":" | "[")) => word,
            _ => {
                declare::field(&mut self.spec, cursor, &axes)?;
                while cursor.eat(",") {
                    declare::field(&mut self.spec, cursor, &axes)?;
                }
                self.add(Statement::Line(first..self.spec.fields.len()));
                return Ok(());
            }
        };
        cursor.at += 1;
        match word {
            "repeat" => self.repeat(cursor, &axes),
            "end" => self.end(cursor),
            "require" => {
                let test = Formulas::new(&mut self.spec, cursor, &axes).condition()?;
                self.require(test, &cursor.rule(0), &axes)
            }
            "blank" => {
                self.add(Statement::Line(first..first));
                Ok(())
            }
            _ => Err(cursor.mistake(0, no_keyword(word))),
        }
    }

    fn add(&mut self, statement: Statement) {
        self.open
            .last_mut()
            .map_or(&mut self.spec.body, |it| &mut it.body)
            .push(statement);
    }

    /// The parts of an `and` stand alone, so that a generator can meet them one at a time.
    fn require(&mut self, test: Expr, rule: &Rule, axes: &[usize]) -> Result<(), Mistake> {
        if let Expr::Binary(Operator::And, left, right) = test {
            return [left, right]
                .into_iter()
                .try_for_each(|it| self.require(*it, rule, axes));
        }
        let last = test.fields().into_iter().max();
        let last = last.ok_or_else(|| {
            on_line(
                rule.line,
                "this condition names no value; mend or remove it",
            )
        })?;
        self.add(Statement::Require(self.spec.conditions.len()));
        self.spec.conditions.push(Condition {
            rule: rule.clone(),
            test,
            axes: axes.to_vec(),
            last,
        });
        Ok(())
    }

    fn repeat(&mut self, cursor: &mut Cursor, outer: &[usize]) -> Result<(), Mistake> {
        if outer.len() == MAX_NESTING {
            return Err(cursor.mistake(
                0,
                format!("repeats may be nested {MAX_NESTING} deep; check for a missing `end`"),
            ));
        }
        let follows_free = (self.spec.body.iter()).any(
            |it| matches!(it, Statement::Repeat(axis, _) if self.spec.axes[*axis].most.is_some()),
        );
        let axis = declare::axis(&mut self.spec, cursor, outer, 0)?;
        if follows_free || !outer.is_empty() && self.spec.axes[axis].most.is_some() {
            let cause = "a repeat with a range reads to the end of the input, so it must be the last and outermost one; give it a count";
            return Err(cursor.mistake(0, cause));
        }
        let mut words = Vec::new();
        if cursor.eat("as") {
            while let Token::Name(word) = cursor.peek() {
                if !SHAPES.contains(&word) {
                    return Err(
                        cursor.mistake(cursor.at, unknown_name_message("word", word, &SHAPES))
                    );
                }
                words.push(word);
                cursor.at += 1;
            }
            let is_known = match words[..] {
                ["distinct", "lines"] | ["tree"] => true,
                [ref traits @ .., "graph"] => {
                    traits.iter().all(|it| SHAPES[2..6].contains(it))
                        && (!traits.contains(&"acyclic") || traits.contains(&"directed"))
                }
                _ => false,
            };
            if !is_known {
                let cause = "write `as tree`, `as distinct lines` or `as graph`; a graph may be `connected`, `directed` or `directed acyclic`";
                return Err(cursor.mistake(cursor.at - words.len(), cause));
            }
        }
        let has = |word| words.contains(&word);
        self.spec.axes[axis].rule = cursor.rule(0);
        self.spec.axes[axis].graph = (has("tree") || has("graph")).then(|| Graph {
            is_tree: has("tree"),
            is_connected: has("tree") || has("connected"),
            is_directed: has("directed"),
            is_acyclic: has("acyclic"),
        });
        // As those who know Python will write.
        cursor.eat(":");
        self.open.push(Repeat {
            axis,
            has_distinct_lines: has("lines"),
            body: Vec::new(),
        });
        Ok(())
    }

    fn end(&mut self, cursor: &Cursor) -> Result<(), Mistake> {
        let repeat = self.open.pop();
        let repeat =
            repeat.ok_or_else(|| cursor.mistake(0, "there is no repeat to end; remove this"))?;
        let axis = &mut self.spec.axes[repeat.axis];
        axis.fields.end = self.spec.fields.len();
        let (fields, rule, depth) = (axis.fields.clone(), axis.rule.clone(), axis.depth + 1);
        let is_graph = axis.graph.is_some();
        let mut parts = repeat
            .body
            .iter()
            .filter(|it| !matches!(it, Statement::Require(_)));
        let is_one_line = matches!(
            (parts.next(), parts.next()),
            (Some(Statement::Line(_)), None)
        );
        if fields.is_empty() {
            return Err(on_line(
                rule.line,
                "this repeat has no values; describe its lines before `end`",
            ));
        }
        if (is_graph || repeat.has_distinct_lines) && !is_one_line {
            return Err(on_line(
                rule.line,
                "such a repeat describes one line; put its values on one, with commas",
            ));
        }
        if is_graph && !self.has_ends(repeat.axis, depth) {
            return Err(on_line(
                rule.line,
                "an edge starts with its two ends, from the first vertex to the last; write `u: 1..N, v: 1..N`",
            ));
        }
        if repeat.has_distinct_lines {
            let with = fields.start..fields.end - 1;
            self.spec.fields[with.end]
                .distinct
                .push(Distinct { depth, with, rule });
        }
        self.add(Statement::Repeat(repeat.axis, repeat.body));
        Ok(())
    }

    fn has_ends(&self, axis: usize, depth: usize) -> bool {
        let first = self.spec.axes[axis].fields.start;
        let is_fixed = |bound: &Expr| !bound.mentions(first) && !has_index(bound);
        self.spec
            .vertex_bounds(axis)
            .is_some_and(|(low, high)| is_fixed(low) && is_fixed(high))
            && self.spec.fields[first..first + 2].iter().all(|it| {
                it.kind == Kind::Number(0) && it.axes.len() == depth && it.only_if.is_none()
            })
    }
}
