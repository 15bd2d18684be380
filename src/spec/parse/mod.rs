//! Parses the text of a spec in one pass, one statement on each line.
//!
//! A statement is `repeat`, `end`, `require`, `blank`, `ignore line breaks`, or a list of field
//! declarations. Names and types are checked as they are read, so a name can be used only after its
//! declaration. Parsing stops at the first error, whose message says what to write instead.

mod cursor;
mod declare;
mod formula;
mod lexer;
mod repeat;
mod typing;
mod values;

use std::path::Path;

use anyhow::{Result, anyhow, bail};

pub use self::lexer::{MAX_PLACES, QUOTES};

use self::cursor::{Cursor, ParseError};
use self::declare::add_field;
use self::formula::parse_condition;
use self::lexer::Token;
use self::repeat::OpenRepeat;
use super::syntax::{AxisId, Condition, Expr, Operator, Rule, Spec, Statement};
use crate::files::text;

const MAX_KIB: usize = 64;
const KEYWORDS: [&str; 4] = ["repeat", "end", "require", "blank"];

impl Spec {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(path, &text::read_settings(path)?)
    }

    /// Loads the spec of a group. One that has only `require` lines adds them to the problem's spec,
    /// which is at `problem_spec`.
    pub fn load_for_group(path: &Path, problem_spec: Option<&Path>) -> Result<Self> {
        let text = text::read_settings(path)?;
        if !has_only_conditions(&text) {
            return Self::parse(path, &text);
        }
        let Some(problem_spec) = problem_spec else {
            bail!(
                "{} has only conditions, and the problem has no spec to add them to; describe the whole input in this file, or in an input.spec in the problem's folder",
                path.display()
            );
        };
        let mut spec = Self::load(problem_spec)?;
        spec.inherited_conditions = Some(spec.conditions.len());
        spec.extended(path, &text)
    }

    /// `path` is used only in messages.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        Self::default().extended(path, text)
    }

    /// This spec with the statements of `text` after its own.
    fn extended(mut self, path: &Path, text: &str) -> Result<Self> {
        self.path = path.to_owned();
        let parser = Parser {
            spec: self,
            open_repeats: Vec::new(),
        };
        parser.parse(text).map_err(
            |ParseError {
                 line,
                 column,
                 cause,
             }| { anyhow!("{}:{line}:{column}: {cause}", path.display()) },
        )
    }
}

/// Whether `text` has statements, and all of them are `require`.
fn has_only_conditions(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let mut statements =
        (lines.filter(|line| !line.is_empty() && !line.starts_with('#'))).peekable();
    let is_condition = |line: &str| {
        (line.strip_prefix("require")).is_some_and(|rest| rest.starts_with([' ', '\t', '(']))
    };
    statements.peek().is_some() && statements.all(is_condition)
}

struct Parser {
    spec: Spec,
    /// From the outermost to the innermost.
    open_repeats: Vec<OpenRepeat>,
}

impl Parser {
    fn parse(mut self, text: &str) -> Result<Spec, ParseError> {
        if text.len() > MAX_KIB * 1024 {
            let cause = format!("a spec may be at most {MAX_KIB} KiB long; use arrays and repeats");
            return Err(ParseError::on_line(1, cause));
        }
        for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
            let mut cursor = Cursor::new(index + 1, line)?;
            self.parse_statement(&mut cursor)?;
            if cursor.peek() != Token::End {
                return Err(cursor.expected("the end of the line", "N: 1..100, M: 1..N"));
            }
        }
        if let Some(repeat) = self.open_repeats.last() {
            let cause = "this repeat has no `end`; add one after its lines";
            return Err(ParseError::on_line(
                self.spec.axes[repeat.axis].rule.line,
                cause,
            ));
        }
        if self.spec.fields.is_empty() {
            let cause = "this spec describes no input; start with a line such as `N: 1..100`";
            return Err(ParseError::on_line(1, cause));
        }
        if self.spec.ignores_line_breaks
            && let Some(line) = self.line_that_needs_line_breaks()
        {
            let cause = "only a line break shows where this list or string ends; give it a count, or remove `ignore line breaks`";
            return Err(ParseError::on_line(line, cause));
        }
        Ok(self.spec)
    }

    /// The line of a list of free length, or of a string with spaces.
    fn line_that_needs_line_breaks(&self) -> Option<usize> {
        let spec = &self.spec;
        spec.fields.iter().find_map(|field| {
            let mut lists = field.axes[..field.item_depth()].iter();
            match lists.find(|&&axis| spec.axes[axis].has_free_length()) {
                Some(&axis) => Some(spec.axes[axis].rule.line),
                None => field.may_hold_spaces().then_some(field.rule.line),
            }
        })
    }

    fn parse_statement(&mut self, cursor: &mut Cursor) -> Result<(), ParseError> {
        let axes: Vec<_> = self.open_repeats.iter().map(|repeat| repeat.axis).collect();
        // No word is reserved: `end: 1..9` declares a field. So a new keyword cannot break a spec.
        let is_declaration = matches!(cursor.peek_second(), Token::Symbol(":" | "["));
        match cursor.peek() {
            Token::End => Ok(()),
            Token::Name(keyword) if !is_declaration => {
                cursor.advance();
                self.parse_keyword_statement(keyword, cursor, &axes)
            }
            _ => self.parse_declarations(cursor, &axes),
        }
    }

    fn parse_declarations(
        &mut self,
        cursor: &mut Cursor,
        axes: &[AxisId],
    ) -> Result<(), ParseError> {
        let first_field = self.spec.fields.len();
        add_field(&mut self.spec, cursor, axes)?;
        while cursor.eat(",") {
            let start = cursor.position();
            add_field(&mut self.spec, cursor, axes)?;
            if let [earlier @ .., last] = &self.spec.fields[first_field..]
                && earlier.iter().any(|field| self.spec.is_free_array(field))
                && (last.is_array() || last.only_if.is_some() || last.may_hold_spaces())
            {
                let cause = "nothing shows where the array before this value ends; give the array a count, or let only single values follow it";
                return Err(cursor.error_at(start, cause));
            }
        }
        self.add_statement(Statement::Line(first_field..self.spec.fields.len()));
        Ok(())
    }

    fn parse_keyword_statement(
        &mut self,
        keyword: &str,
        cursor: &mut Cursor,
        axes: &[AxisId],
    ) -> Result<(), ParseError> {
        match keyword {
            "repeat" => {
                let repeat = OpenRepeat::parse(&mut self.spec, cursor, axes)?;
                self.open_repeats.push(repeat);
            }
            "end" => {
                let Some(repeat) = self.open_repeats.pop() else {
                    return Err(cursor.error_at(0, "there is no repeat to end; remove this `end`"));
                };
                let statement = repeat.close(&mut self.spec)?;
                self.add_statement(statement);
            }
            "require" => {
                let test = parse_condition(&mut self.spec, cursor, axes)?;
                self.add_condition(test, &cursor.rule_since(0), axes)?;
            }
            "blank" => self.add_statement(Statement::Line(0..0)),
            "ignore" => {
                cursor.expect("line", "ignore line breaks")?;
                cursor.expect("breaks", "ignore line breaks")?;
                self.spec.ignores_line_breaks = true;
            }
            _ => return Err(cursor.error_at(0, unknown_keyword_message(keyword))),
        }
        Ok(())
    }

    /// Each operand of an `and` becomes a condition of its own, so that the generator can meet them
    /// one at a time.
    fn add_condition(
        &mut self,
        test: Expr,
        rule: &Rule,
        axes: &[AxisId],
    ) -> Result<(), ParseError> {
        if let Expr::Binary(Operator::And, left, right) = test {
            self.add_condition(*left, rule, axes)?;
            return self.add_condition(*right, rule, axes);
        }
        let Some(last_field) = test.fields().into_iter().max() else {
            let cause = "this condition does not use any value of the input; fix or remove it";
            return Err(ParseError::on_line(rule.line, cause));
        };
        self.add_statement(Statement::Require(self.spec.conditions.len()));
        self.spec.conditions.push(Condition {
            rule: rule.clone(),
            test,
            axes: axes.to_vec(),
            last_field,
        });
        Ok(())
    }

    fn add_statement(&mut self, statement: Statement) {
        match self.open_repeats.last_mut() {
            Some(repeat) => repeat.body.push(statement),
            None => self.spec.body.push(statement),
        }
    }
}

/// The message for a line that starts with `word`, which is neither a keyword nor a declaration.
fn unknown_keyword_message(word: &str) -> String {
    let is_similar = |keyword: &&str| strsim::osa_distance(keyword, &word.to_lowercase()) < 2;
    if let Some(keyword) = KEYWORDS.into_iter().find(is_similar) {
        return format!("unknown word `{word}`; did you mean `{keyword}`?");
    }
    match word {
        "if" | "elif" | "else" => {
            "there are no `if` blocks; put the condition after each value that depends on it, as in `x: 1..9 if op == 1`".into()
        }
        "for" | "while" => format!("there is no `{word}`; write `repeat N`, then its lines, then `end`"),
        _ => format!(
            "a line starts with repeat, end, require, blank, or a name and its values; write it as in `{word}: 1..100`"
        ),
    }
}
