//! Parses the formulas of bounds, counts and conditions, and checks their names and types.
//!
//! This is a recursive-descent parser. From the loosest to the tightest, it knows `or`, `and`,
//! `not`, comparisons, `+ -`, `* / %`, unary `-`, and `^`. Comparisons chain as in mathematics:
//! `a < b < c` means `a < b and b < c`.

use super::cursor::{Cursor, ParseError};
use super::lexer::Token;
use super::typing::{self, TypedExpr};
use crate::files::unknown_name_message;
use crate::spec::syntax::Operator::{self, *};
use crate::spec::syntax::{Aggregate, AggregateKind, AxisId, Expr, Spec, ValueType};

const MAX_DEPTH: usize = 32;
const FUNCTIONS: [&str; 8] = ["min", "max", "abs", "sum", "len", "count", "any", "all"];

/// The left-associative operators by precedence level, from the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Or)],
    &[("and", And)],
    &[
        ("==", Equal),
        ("!=", NotEqual),
        ("<=", AtMost),
        (">=", AtLeast),
        ("<", Less),
        (">", Greater),
    ],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply), ("/", Divide), ("%", Remainder)],
];
const LOOSEST_LEVEL: usize = 0;
const COMPARISON_LEVEL: usize = 2;
const SUM_LEVEL: usize = 3;

/// A numeric formula, scaled to an integer.
pub struct NumberExpr {
    pub expr: Expr,
    pub places: u32,
}

/// Parses a formula that is true or false. `axes` are the axes that enclose it.
pub fn parse_condition(
    spec: &mut Spec,
    cursor: &mut Cursor,
    axes: &[AxisId],
) -> Result<Expr, ParseError> {
    let start = cursor.position();
    let mut parser = FormulaParser::new(spec, cursor, axes);
    let TypedExpr { expr, value_type } = parser.binary(LOOSEST_LEVEL)?;
    if value_type != ValueType::Boolean {
        return Err(cursor.error_at(
            start,
            "this formula is not a condition; write a comparison, as in `a != 0`",
        ));
    }
    parser.check_scope(&expr, start)?;
    Ok(expr)
}

/// Parses a formula that gives a number. `axes` are the axes that enclose it.
pub fn parse_number(
    spec: &mut Spec,
    cursor: &mut Cursor,
    axes: &[AxisId],
) -> Result<NumberExpr, ParseError> {
    let start = cursor.position();
    let mut parser = FormulaParser::new(spec, cursor, axes);
    let TypedExpr { expr, value_type } = parser.binary(SUM_LEVEL)?;
    let ValueType::Number(places) = value_type else {
        let cause = "expected a number; put words in a set, as in {\"push\", \"pop\"}";
        return Err(cursor.error_at(start, cause));
    };
    parser.check_scope(&expr, start)?;
    Ok(NumberExpr { expr, places })
}

/// In the methods, `start` and `position` are the tokens at which an error points.
struct FormulaParser<'text, 'a> {
    spec: &'a mut Spec,
    cursor: &'a mut Cursor<'text>,
    /// The axes that enclose the formula.
    axes: &'a [AxisId],
    /// The current nesting, which is limited so that the recursion cannot overflow the stack.
    depth: usize,
}

impl<'text, 'a> FormulaParser<'text, 'a> {
    fn new(spec: &'a mut Spec, cursor: &'a mut Cursor<'text>, axes: &'a [AxisId]) -> Self {
        Self {
            spec,
            cursor,
            axes,
            depth: 0,
        }
    }

    /// Checks that, outside aggregates, each name has a single value where the formula stands.
    fn check_scope(&self, formula: &Expr, start: usize) -> Result<(), ParseError> {
        for field_id in formula.fields_outside_aggregates() {
            let field = &self.spec.fields[field_id];
            if !self.axes.starts_with(&field.axes) {
                let name = &field.name;
                let cause = format!(
                    "`{name}` has many values here; combine them with a function, as in `len({name})`, `max({name})` or `all({name} != …)`"
                );
                return Err(self.cursor.error_at(start, cause));
            }
        }
        if self.axes.is_empty() && formula.uses_index() {
            let cause = "`index` has a meaning only in a repeat or an array; move or remove it";
            return Err(self.cursor.error_at(start, cause));
        }
        Ok(())
    }

    /// Parses a formula whose operators are those of `LEVELS[level]` or tighter ones.
    fn binary(&mut self, level: usize) -> Result<TypedExpr, ParseError> {
        if level == LEVELS.len() {
            return self.nested(Self::unary);
        }
        if level == COMPARISON_LEVEL {
            return self.comparison();
        }
        let mut result = self.binary(level + 1)?;
        while let Some(operator) = self.eat_operator(level) {
            let position = self.cursor.position() - 1;
            let right = self.binary(level + 1)?;
            result = self.combine(operator, result, right, position)?;
        }
        Ok(result)
    }

    /// Parses a `not`, or a sum followed by any number of comparisons.
    fn comparison(&mut self) -> Result<TypedExpr, ParseError> {
        let start = self.cursor.position();
        if self.cursor.eat("not") {
            let operand = self.nested(Self::comparison)?;
            let falsehood = TypedExpr::new(Expr::Constant(0), ValueType::Boolean);
            return self.combine(Equal, operand, falsehood, start);
        }
        let mut result = self.binary(SUM_LEVEL)?;
        let mut previous_right: Option<TypedExpr> = None;
        while let Some(operator) = self.eat_operator(COMPARISON_LEVEL) {
            let position = self.cursor.position() - 1;
            let right = self.binary(SUM_LEVEL)?;
            result = match previous_right.replace(right.clone()) {
                None => self.combine(operator, result, right, position)?,
                Some(middle) if middle.value_type == ValueType::Boolean => {
                    return Err(self.cursor.error_at(
                        position,
                        "conditions cannot be chained; join them with `and`",
                    ));
                }
                Some(middle) => {
                    let next_comparison = self.combine(operator, middle, right, position)?;
                    self.combine(And, result, next_comparison, position)?
                }
            };
        }
        Ok(result)
    }

    fn eat_operator(&mut self, level: usize) -> Option<Operator> {
        LEVELS[level]
            .iter()
            .find_map(|&(symbol, operator)| self.cursor.eat(symbol).then_some(operator))
    }

    /// Runs `parse` one level of nesting deeper.
    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<TypedExpr, ParseError>,
    ) -> Result<TypedExpr, ParseError> {
        if self.depth == MAX_DEPTH {
            let cause =
                format!("a formula may be nested at most {MAX_DEPTH} levels deep; simplify it");
            return Err(self.cursor.error(cause));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses a negation, a power or an atom.
    fn unary(&mut self) -> Result<TypedExpr, ParseError> {
        let start = self.cursor.position();
        if self.cursor.eat("-") {
            let operand = self.nested(Self::unary)?;
            let zero = TypedExpr::new(Expr::Constant(0), ValueType::INTEGER);
            return self.combine(Subtract, zero, operand, start);
        }
        let base = self.atom()?;
        if !self.cursor.eat("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::unary)?;
        self.combine(Power, base, exponent, start)
    }

    /// Parses a literal, a name, a function call or a formula in parentheses.
    fn atom(&mut self) -> Result<TypedExpr, ParseError> {
        let start = self.cursor.position();
        match self.cursor.peek() {
            Token::Number { digits, places } => {
                self.cursor.advance();
                Ok(TypedExpr::new(
                    Expr::Constant(digits),
                    ValueType::Number(places),
                ))
            }
            Token::Text(word) => {
                let Some(code) = self.spec.code_of(word) else {
                    let cause = "no set above has this word; use a word from a set, or compare a string with one character at a time";
                    return Err(self.cursor.error(cause));
                };
                self.cursor.advance();
                Ok(TypedExpr::new(Expr::Constant(code.into()), ValueType::Text))
            }
            Token::Name(name) => {
                self.cursor.advance();
                if self.cursor.eat("(") {
                    self.call(name, start)
                } else {
                    self.variable(name, start)
                }
            }
            Token::Symbol("(") => {
                self.cursor.advance();
                let inside = self.binary(LOOSEST_LEVEL)?;
                self.cursor.expect(")", "N * (N - 1)")?;
                Ok(inside)
            }
            _ => Err(self.cursor.expected("a number or a name", "1..N - 1")),
        }
    }

    /// Resolves a name that was just read to a field or to `index`.
    fn variable(&self, name: &str, start: usize) -> Result<TypedExpr, ParseError> {
        if self.cursor.peek() == Token::Symbol("[") {
            let cause = format!(
                "a formula cannot pick a value of `{name}` by its position; give the values names of their own, as in `l: 1..9, r: l..9`, or leave the rule to a validator program"
            );
            return Err(self.cursor.error_at(start, cause));
        }
        let fields = &self.spec.fields;
        if let Some(field_id) = fields.iter().position(|field| field.name == name) {
            return Ok(TypedExpr::new(
                Expr::Field(field_id),
                fields[field_id].value_type,
            ));
        }
        if name == "index" {
            return Ok(TypedExpr::new(Expr::Index, ValueType::INTEGER));
        }
        let cause = if ["int", "integer", "float", "str"].contains(&name) {
            "a value needs no type; give its bounds, as in `N: 1..100`".into()
        } else if fields.is_empty() {
            format!("`{name}` is not known yet; declare a name before you use it")
        } else {
            let known: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
            unknown_name_message("name", name, &known)
        };
        Err(self.cursor.error_at(start, cause))
    }

    /// Parses the rest of a function call, after its `(`.
    fn call(&mut self, name: &str, start: usize) -> Result<TypedExpr, ParseError> {
        if !FUNCTIONS.contains(&name) {
            let cause = unknown_name_message("function", name, &FUNCTIONS);
            return Err(self.cursor.error_at(start, cause));
        }
        let mut value = self.binary(LOOSEST_LEVEL)?;
        // `min(a, b)` compares its arguments, while `min(a)` is an aggregate.
        let has_many_arguments =
            matches!(name, "min" | "max") && self.cursor.peek() == Token::Symbol(",");
        if has_many_arguments {
            let operator = if name == "min" { Min } else { Max };
            while self.cursor.eat(",") {
                let next = self.binary(LOOSEST_LEVEL)?;
                value = self.combine(operator, value, next, start)?;
            }
        }
        self.cursor.expect(")", "count(a == 0)")?;
        if has_many_arguments {
            Ok(value)
        } else {
            self.apply_function(name, value, start)
        }
    }

    /// Expresses a function of one argument with operators and aggregates.
    fn apply_function(
        &mut self,
        name: &str,
        argument: TypedExpr,
        start: usize,
    ) -> Result<TypedExpr, ParseError> {
        use AggregateKind::Sum;
        use ValueType::{Boolean, Number, Text};

        match (name, argument.value_type) {
            ("abs", Number(_)) => {
                let distance = Expr::binary(AbsDiff, argument.expr, Expr::Constant(0));
                Ok(TypedExpr::new(distance, argument.value_type))
            }
            ("sum", Number(_)) => self.aggregate(Sum, argument, start),
            ("min", Number(_)) => self.aggregate(AggregateKind::Min, argument, start),
            ("max", Number(_)) => self.aggregate(AggregateKind::Max, argument, start),
            ("len", Number(_) | Text) => {
                // `1 or argument` is always 1, but still names the field to range over.
                let one = Expr::binary(Or, Expr::Constant(1), argument.expr);
                self.aggregate(Sum, TypedExpr::new(one, ValueType::INTEGER), start)
            }
            ("count", Boolean) => {
                let zero_or_one = TypedExpr::new(argument.expr, ValueType::INTEGER);
                self.aggregate(Sum, zero_or_one, start)
            }
            ("any", Boolean) => {
                let true_count = self.aggregate(Sum, argument, start)?;
                Ok(true_count.compared_with_zero(Greater))
            }
            ("all", Boolean) => {
                let false_count = self.aggregate(Sum, argument.compared_with_zero(Equal), start)?;
                Ok(false_count.compared_with_zero(Equal))
            }
            ("count" | "any" | "all", _) => {
                let cause = format!("`{name}` takes a condition, as in `{name}(a != 0)`");
                Err(self.cursor.error_at(start, cause))
            }
            _ => {
                let cause = format!("`{name}` takes numbers; for text or a condition use `count`");
                Err(self.cursor.error_at(start, cause))
            }
        }
    }

    /// Builds an aggregate that ranges over the most deeply nested field that `body` mentions.
    fn aggregate(
        &mut self,
        kind: AggregateKind,
        body: TypedExpr,
        start: usize,
    ) -> Result<TypedExpr, ParseError> {
        let fields = &mut self.spec.fields;
        let mentioned = body.expr.fields_outside_aggregates();
        let deepest = mentioned
            .iter()
            .copied()
            .max_by_key(|&field| (fields[field].axes.len(), field));
        let Some(field) = deepest.filter(|&field| !self.axes.starts_with(&fields[field].axes))
        else {
            let cause = "this function needs a list, but its argument is a single value; name an array, a string, or a value of a repeat that has ended";
            return Err(self.cursor.error_at(start, cause));
        };

        let axes = &fields[field].axes;
        let has_inner_aggregate = body.expr.fields().len() > mentioned.len();
        let mixes_lists = mentioned
            .iter()
            .any(|&other| !axes.starts_with(&fields[other].axes));
        if has_inner_aggregate || mixes_lists {
            let cause = "this formula mixes values of different lists; use one list at a time, or leave the rule to a validator program";
            return Err(self.cursor.error_at(start, cause));
        }
        let shared_axes = axes
            .iter()
            .zip(self.axes)
            .take_while(|(own, enclosing)| own == enclosing);
        let depth = shared_axes.count();

        let id = self.spec.aggregate_count;
        self.spec.aggregate_count += 1;
        for other in mentioned {
            fields[other].dependent_aggregates.push(id);
        }
        let aggregate = Aggregate {
            id,
            kind,
            field,
            depth,
            body: body.expr,
        };
        Ok(TypedExpr::new(
            Expr::Aggregate(Box::new(aggregate)),
            body.value_type,
        ))
    }

    fn combine(
        &self,
        operator: Operator,
        left: TypedExpr,
        right: TypedExpr,
        position: usize,
    ) -> Result<TypedExpr, ParseError> {
        typing::combine(operator, left, right)
            .map_err(|cause| self.cursor.error_at(position, cause))
    }
}
