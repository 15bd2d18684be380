//! Parses the formulas of bounds, counts and conditions, and checks their names and kinds.

use super::input_values::{TOO_LARGE, apply};
use super::lexer::{Cursor, MAX_PLACES, Mistake, Token};
use super::syntax::Operator::{self, *};
use super::syntax::{Expr, FIRST_WORD, Fold, Kind, Spec, Total};
use crate::files::unknown_name_message;

const MAX_DEPTH: usize = 32;
const FUNCTIONS: [&str; 8] = ["min", "max", "abs", "sum", "len", "count", "any", "all"];

/// From the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Or)],
    &[("and", And)],
    &[
        ("==", Equal),
        ("!=", Unequal),
        ("<=", AtMost),
        (">=", AtLeast),
        ("<", Less),
        (">", Greater),
    ],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply), ("/", Divide), ("%", Remainder)],
];
const COMPARISONS: usize = 2;
const WHOLE: Kind = Kind::Number(0);

#[derive(Clone)]
pub struct Typed(pub Expr, pub Kind);

pub struct Formulas<'a, 'b> {
    spec: &'b mut Spec,
    cursor: &'b mut Cursor<'a>,
    /// Those of the place where the formula stands.
    axes: &'b [usize],
    depth: usize,
}

impl<'a, 'b> Formulas<'a, 'b> {
    pub fn new(spec: &'b mut Spec, cursor: &'b mut Cursor<'a>, axes: &'b [usize]) -> Self {
        Self {
            spec,
            cursor,
            axes,
            depth: 0,
        }
    }

    pub fn condition(&mut self) -> Result<Expr, Mistake> {
        let start = self.cursor.at;
        match self.level(0)? {
            Typed(test, Kind::Truth) => self.in_reach(test, start),
            _ => Err(self.cursor.mistake(
                start,
                "this is not true or false; compare it, as in `a != 0`",
            )),
        }
    }

    /// With its decimal places.
    pub fn number(&mut self) -> Result<(Expr, u32), Mistake> {
        let start = self.cursor.at;
        match self.level(COMPARISONS + 1)? {
            Typed(value, Kind::Number(places)) => Ok((self.in_reach(value, start)?, places)),
            _ => Err(self.cursor.mistake(
                start,
                "expected a number; put words in a set, as in {\"push\", \"pop\"}",
            )),
        }
    }

    /// Outside a fold, a name must have one value at this place.
    fn in_reach(&self, formula: Expr, start: usize) -> Result<Expr, Mistake> {
        let fields = unfolded(&formula)
            .into_iter()
            .map(|it| &self.spec.fields[it]);
        match fields.into_iter().find(|it| !self.axes.starts_with(&it.axes)) {
            Some(field) => Err(self.cursor.mistake(start, format!(
                "`{0}` has many values here; take them together, as in `len({0})`, `max({0})` or `all({0} != …)`",
                field.name
            ))),
            None if self.axes.is_empty() && has_index(&formula) => Err(self.cursor.mistake(
                start,
                "`index` has a meaning only in a repeat or an array; move or remove it",
            )),
            None => Ok(formula),
        }
    }

    fn level(&mut self, level: usize) -> Result<Typed, Mistake> {
        let Some(operators) = LEVELS.get(level) else {
            return self.nested(Self::signed);
        };
        let start = self.cursor.at;
        if level == COMPARISONS && self.cursor.eat("not") {
            let denied = self.nested(|it| it.level(COMPARISONS))?;
            return self.join(Equal, denied, Typed(Expr::Constant(0), Kind::Truth), start);
        }
        let mut result = self.level(level + 1)?;
        let mut compared: Option<Typed> = None;
        while let Some((_, operator)) = operators.iter().find(|it| self.cursor.eat(it.0)) {
            let (at, right) = (self.cursor.at - 1, self.level(level + 1)?);
            // `a < b < c` compares b twice.
            let middle = (level == COMPARISONS).then(|| compared.replace(right.clone()));
            result = match middle.flatten() {
                Some(Typed(_, Kind::Truth)) => {
                    return Err(self.cursor.mistake(at, "join these with `and`"));
                }
                Some(middle) => {
                    self.join(And, result, self.join(*operator, middle, right, at)?, at)?
                }
                None => self.join(*operator, result, right, at)?,
            };
        }
        Ok(result)
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Typed, Mistake>,
    ) -> Result<Typed, Mistake> {
        if self.depth == MAX_DEPTH {
            let cause = format!("a formula may be nested {MAX_DEPTH} deep; simplify it");
            return Err(self.cursor.mistake(self.cursor.at, cause));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn signed(&mut self) -> Result<Typed, Mistake> {
        let start = self.cursor.at;
        if self.cursor.eat("-") {
            let negated = self.nested(Self::signed)?;
            return self.join(Subtract, Typed(Expr::Constant(0), WHOLE), negated, start);
        }
        let base = self.atom()?;
        if !self.cursor.eat("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        self.join(Power, base, exponent, start)
    }

    fn atom(&mut self) -> Result<Typed, Mistake> {
        let (start, token) = (self.cursor.at, self.cursor.peek());
        if !matches!(
            token,
            Token::Number(..) | Token::Text(_) | Token::Name(_) | Token::Symbol("(")
        ) {
            return Err(self.cursor.expected("a number or a name", "1..N - 1"));
        }
        self.cursor.at += 1;
        match token {
            Token::Number(digits, places) => Ok(Typed(Expr::Constant(digits), Kind::Number(places))),
            Token::Text(word) => match self.spec.code_of(word) {
                Some(code) => Ok(Typed(Expr::Constant(code.into()), Kind::Text)),
                None => Err(self.cursor.mistake(start, "no set above has this word, and a string is compared one character at a time; mend it")),
            },
            Token::Name(name) if self.cursor.eat("(") => self.call(name, start),
            Token::Name(name) if self.cursor.peek() == Token::Symbol("[") => Err(self.cursor.mistake(start, format!(
                "a formula cannot pick a value of `{name}` by its position; give the values names of their own, as in `l: 1..9, r: l..9`, or leave the rule to a validator program"
            ))),
            Token::Name(name) => self.named(name, start),
            _ => {
                let inside = self.level(0)?;
                self.cursor.expect(")", "N * (N - 1)").map(|()| inside)
            }
        }
    }

    fn named(&self, name: &str, start: usize) -> Result<Typed, Mistake> {
        let fields = &self.spec.fields;
        let cause = match fields.iter().position(|it| it.name == name) {
            Some(at) => return Ok(Typed(Expr::Field(at), fields[at].kind)),
            None if name == "index" => return Ok(Typed(Expr::Index, WHOLE)),
            None if ["int", "integer", "float", "str"].contains(&name) => {
                "a value needs no type; give its bounds, as in `N: 1..100`".into()
            }
            None if fields.is_empty() => {
                format!("`{name}` is not known yet; a name is used only after its own line")
            }
            None => unknown_name_message(
                "name",
                name,
                &Vec::from_iter(fields.iter().map(|it| &*it.name)),
            ),
        };
        Err(self.cursor.mistake(start, cause))
    }

    fn call(&mut self, name: &str, start: usize) -> Result<Typed, Mistake> {
        if !FUNCTIONS.contains(&name) {
            return Err(self
                .cursor
                .mistake(start, unknown_name_message("function", name, &FUNCTIONS)));
        }
        let mut value = self.level(0)?;
        let mut is_fold = true;
        while matches!(name, "min" | "max") && self.cursor.eat(",") {
            let next = self.level(0)?;
            value = self.join(if name == "min" { Min } else { Max }, value, next, start)?;
            is_fold = false;
        }
        self.cursor.expect(")", "count(a == 0)")?;
        let compared = |operator, Typed(fold, _)| {
            Typed(Expr::binary(operator, fold, Expr::Constant(0)), Kind::Truth)
        };
        let Typed(body, kind) = value.clone();
        Ok(match (name, kind) {
            _ if !is_fold => value,
            ("abs", Kind::Number(_)) => {
                Typed(Expr::binary(Distance, body, Expr::Constant(0)), kind)
            }
            ("sum", Kind::Number(_)) => self.fold(Total::Sum, value, start)?,
            ("min", Kind::Number(_)) => self.fold(Total::Min, value, start)?,
            ("max", Kind::Number(_)) => self.fold(Total::Max, value, start)?,
            ("len", Kind::Number(_) | Kind::Text) => {
                let one_each = Expr::binary(Or, Expr::Constant(1), body);
                self.fold(Total::Sum, Typed(one_each, WHOLE), start)?
            }
            ("count", Kind::Truth) => self.fold(Total::Sum, Typed(body, WHOLE), start)?,
            ("any", Kind::Truth) => compared(Greater, self.fold(Total::Sum, value, start)?),
            ("all", Kind::Truth) => {
                compared(Equal, self.fold(Total::Sum, compared(Equal, value), start)?)
            }
            ("count" | "any" | "all", _) => {
                return Err(self.cursor.mistake(
                    start,
                    format!("`{name}` takes a condition, as in `{name}(a != 0)`"),
                ));
            }
            _ => {
                return Err(self.cursor.mistake(
                    start,
                    format!("`{name}` takes numbers; for text or a condition use `count`"),
                ));
            }
        })
    }

    fn fold(
        &mut self,
        total: Total,
        Typed(body, kind): Typed,
        start: usize,
    ) -> Result<Typed, Mistake> {
        let (fields, mentioned) = (&mut self.spec.fields, unfolded(&body));
        let deepest = mentioned
            .iter()
            .copied()
            .max_by_key(|&it| (fields[it].axes.len(), it));
        let axes = deepest
            .map(|it| fields[it].axes.clone())
            .unwrap_or_default();
        let depth = axes
            .iter()
            .zip(self.axes)
            .take_while(|it| it.0 == it.1)
            .count();
        let Some(field) = deepest.filter(|_| depth < axes.len()) else {
            let cause = "there is only one value here; name an array, a string, or a value of a repeat that has ended";
            return Err(self.cursor.mistake(start, cause));
        };
        if body.fields().len() > mentioned.len()
            || mentioned
                .iter()
                .any(|&it| !axes.starts_with(&fields[it].axes))
        {
            let cause = "this mixes values of different lists; take one at a time, or leave it to a validator program";
            return Err(self.cursor.mistake(start, cause));
        }
        let id = self.spec.folds;
        self.spec.folds += 1;
        mentioned.iter().for_each(|&it| fields[it].folds.push(id));
        Ok(Typed(
            Expr::Fold(Box::new(Fold {
                id,
                total,
                field,
                depth,
                body,
            })),
            kind,
        ))
    }

    fn join(
        &self,
        operator: Operator,
        left: Typed,
        right: Typed,
        at: usize,
    ) -> Result<Typed, Mistake> {
        let refused = |cause: &str| Err(self.cursor.mistake(at, cause));
        let (Typed(mut left, one), Typed(mut right, other)) = (left, right);
        let kind = match (operator, one, other) {
            (And | Or, Kind::Truth, Kind::Truth) => Kind::Truth,
            (And | Or, ..) => {
                return refused(
                    "`and` and `or` join conditions; compare each side, as in `a > 0 and b > 0`",
                );
            }
            (Equal | Unequal, Kind::Text | Kind::Truth, _) if one == other => Kind::Truth,
            (Divide | Remainder | Power, WHOLE, WHOLE) => WHOLE,
            (Divide | Remainder | Power, Kind::Number(_), Kind::Number(_)) => {
                return refused("this takes whole numbers; write the decimal result itself");
            }
            (Multiply, Kind::Number(one), Kind::Number(other)) if one + other > 2 * MAX_PLACES => {
                return refused("this product has too many decimal places; simplify it");
            }
            (Multiply, Kind::Number(one), Kind::Number(other)) => Kind::Number(one + other),
            (_, Kind::Number(one), Kind::Number(other)) => {
                let places = one.max(other);
                (left, right) = (scaled(left, places - one), scaled(right, places - other));
                let is_comparison = LEVELS[COMPARISONS].iter().any(|it| it.1 == operator);
                if is_comparison {
                    Kind::Truth
                } else {
                    Kind::Number(places)
                }
            }
            _ => {
                return refused(
                    "these do not go together; compare numbers with numbers, and text with quoted text by == or !=",
                );
            }
        };
        match (&left, &right) {
            (Expr::Constant(left), Expr::Constant(right)) => match apply(operator, *left, *right) {
                Ok(value) => Ok(Typed(Expr::Constant(value), kind)),
                Err(TOO_LARGE) => refused(&format!(
                    "this {TOO_LARGE}; describe so long a one as a string of digits, as in `N: string 1..100 of \"0-9\"`"
                )),
                Err(cause) => refused(&format!("this {cause}; mend it")),
            },
            _ => Ok(Typed(Expr::binary(operator, left, right), kind)),
        }
    }
}

/// With `places` more decimal places.
pub fn scaled(number: Expr, places: u32) -> Expr {
    let factor = 10_i128.pow(places);
    match number {
        _ if places == 0 => number,
        Expr::Constant(value) => Expr::Constant(value.saturating_mul(factor)),
        _ => Expr::binary(Multiply, number, Expr::Constant(factor)),
    }
}

/// The fields that it mentions outside any fold.
fn unfolded(formula: &Expr) -> Vec<usize> {
    match formula {
        Expr::Field(field) => vec![*field],
        Expr::Binary(_, left, right) => [unfolded(left), unfolded(right)].concat(),
        _ => Vec::new(),
    }
}

pub fn has_index(formula: &Expr) -> bool {
    match formula {
        Expr::Binary(_, left, right) => has_index(left) || has_index(right),
        other => matches!(other, Expr::Index),
    }
}

impl Spec {
    pub(super) fn code_of(&self, word: &str) -> Option<i64> {
        match word.parse::<char>() {
            Ok(only) => Some(only as i64),
            Err(_) => Some(FIRST_WORD + self.words.iter().position(|it| it == word)? as i64),
        }
    }
}
