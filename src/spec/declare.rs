//! Parses the declaration of one field, such as `a[N]: 1..100 sorted`.

use super::formula::{Formulas, scaled};
use super::lexer::{Cursor, MAX_PLACES, Mistake, Token};
use super::syntax::{Axis, Distinct, Expr, Field, Kind, Order, Spec, Values};
use crate::files::unknown_name_message;

const MAX_FIELDS: usize = 200;
const MAX_ALPHABET: usize = 1 << 16;
const TRAITS: [&str; 4] = ["distinct", "sorted", "descending", "if"];

/// Adds it to the spec. `repeats` are the axes that it stands in.
pub fn field(spec: &mut Spec, cursor: &mut Cursor, repeats: &[usize]) -> Result<(), Mistake> {
    let start = cursor.at;
    let name = new_name(spec, cursor)?;
    let mut axes = repeats.to_vec();
    if cursor.eat("[") {
        axes.push(axis(spec, cursor, &axes, start)?);
        cursor.expect("]", "a[N]: 1..100")?;
        if cursor.peek() == Token::Symbol("[") {
            let cause =
                "a grid is a repeat of rows; write `repeat N`, then `a[M]: 1..9`, then `end`";
            return Err(cursor.mistake(cursor.at, cause));
        }
    }
    cursor.expect(":", &format!("{name}: 1..100"))?;

    let (depth, is_string) = (axes.len(), cursor.eat("string"));
    let is_permutation = !is_string && cursor.eat("permutation");
    let (values, kind) = if is_string {
        if matches!(cursor.peek(), Token::Name("of") | Token::End) {
            return Err(cursor.expected("its length", "string 1..100 of \"a-z\""));
        }
        axes.push(axis(spec, cursor, &axes, start)?);
        cursor.expect("of", "string 1..100 of \"a-z\"")?;
        (alphabet(cursor)?, Kind::Text)
    } else if is_permutation {
        let counted = axes.last().map(|&it| &spec.axes[it]);
        let count = counted.filter(|it| it.most.is_none() && !super::formula::has_index(&it.least));
        let count = count.ok_or_else(|| {
            cursor.mistake(
                start,
                "a permutation needs a fixed length; write `p[N]: permutation`",
            )
        })?;
        (
            Values::Range(Expr::Constant(1), count.least.clone()),
            Kind::Number(0),
        )
    } else if cursor.eat("{") {
        set(spec, cursor)?
    } else {
        range(spec, cursor, &axes)?
    };

    let (mut is_distinct, mut order, mut only_if) = (is_permutation, None, None);
    while let (at, Token::Name(word), None) = (cursor.at, cursor.peek(), &only_if) {
        cursor.at += 1;
        match word {
            "if" => only_if = Some(Formulas::new(spec, cursor, repeats).condition()?),
            _ if matches!(cursor.peek(), Token::Symbol(":" | "[")) => {
                return Err(cursor.mistake(at, "put a comma between the values of one line"));
            }
            _ if !TRAITS.contains(&word) => {
                return Err(cursor.mistake(at, unknown_name_message("word", word, &TRAITS)));
            }
            _ if depth == 0 => {
                return Err(cursor.mistake(
                    at,
                    "this is one value; make it an array, or put it in a repeat",
                ));
            }
            "distinct" => is_distinct = true,
            _ if kind == Kind::Text && !is_string => {
                return Err(cursor.mistake(at, "the words of a set have no order; remove this"));
            }
            "sorted" => order = order.or(Some(Order::Ascending)),
            _ => order = Some(Order::Descending),
        }
    }

    let rule = cursor.rule(start);
    for &own in &axes[repeats.len()..] {
        spec.axes[own].rule = rule.clone();
    }
    let distinct = is_distinct.then(|| Distinct {
        depth,
        with: 0..0,
        rule: rule.clone(),
    });
    let field = Field {
        name: name.to_owned(),
        rule,
        axes,
        repeats: repeats.len(),
        is_string,
        values,
        kind,
        only_if,
        order,
        distinct: Vec::from_iter(distinct),
        folds: Vec::new(),
    };
    let is_array = depth > repeats.len();
    let is_open = field.has_spaces() || is_array && spec.axes[field.axes[depth - 1]].most.is_some();
    if is_open && cursor.peek() != Token::End || field.has_spaces() && is_array {
        return Err(cursor.mistake(
            start,
            "nothing shows where this ends; make it the last value of its line",
        ));
    }
    spec.fields.push(field);
    Ok(())
}

fn new_name<'a>(spec: &Spec, cursor: &mut Cursor<'a>) -> Result<&'a str, Mistake> {
    let cause = match cursor.peek() {
        Token::Name(name) => match spec.fields.iter().find(|it| it.name == name) {
            Some(earlier) => format!(
                "`{name}` is taken by line {}; choose another name",
                earlier.rule.line
            ),
            None if spec.fields.len() == MAX_FIELDS => {
                format!("a spec may have {MAX_FIELDS} names; use an array or a repeat")
            }
            None => {
                cursor.at += 1;
                return Ok(name);
            }
        },
        Token::Number(..) if cursor.at > 0 => {
            "expected a name after the comma; write a number without one, as 100000".into()
        }
        _ => return Err(cursor.expected("a name", "N: 1..100")),
    };
    Err(cursor.mistake(cursor.at, cause))
}

/// Reads a count, or the bounds of one, and adds its axis. The next field is the first along it.
pub fn axis(
    spec: &mut Spec,
    cursor: &mut Cursor,
    outer: &[usize],
    start: usize,
) -> Result<usize, Mistake> {
    let at = cursor.at;
    let (least, most, places) = bounds(spec, cursor, outer)?;
    if places > 0 || matches!(least, Expr::Constant(..0)) {
        return Err(cursor.mistake(at, "a count is a whole number from 0 on; mend it"));
    }
    let next = spec.fields.len();
    spec.axes.push(Axis {
        rule: cursor.rule(start),
        least,
        most,
        depth: outer.len(),
        fields: next..next + 1,
        graph: None,
    });
    Ok(spec.axes.len() - 1)
}

fn range(spec: &mut Spec, cursor: &mut Cursor, axes: &[usize]) -> Result<(Values, Kind), Mistake> {
    let (low, high, places) = bounds(spec, cursor, axes)?;
    let high = high.unwrap_or_else(|| low.clone());
    Ok((Values::Range(low, high), Kind::Number(places)))
}

/// `A` or `A..B`, with the decimal places of the finer.
fn bounds(
    spec: &mut Spec,
    cursor: &mut Cursor,
    axes: &[usize],
) -> Result<(Expr, Option<Expr>, u32), Mistake> {
    let start = cursor.at;
    let low = Formulas::new(spec, cursor, axes).number()?;
    let high = cursor
        .eat("..")
        .then(|| Formulas::new(spec, cursor, axes).number())
        .transpose()?;
    let places = high.as_ref().map_or(low.1, |it| it.1.max(low.1));
    let (low, high) = (
        scaled(low.0, places - low.1),
        high.map(|it| scaled(it.0, places - it.1)),
    );
    let is_huge = |bound: &Expr| matches!(bound, Expr::Constant(it) if i64::try_from(*it).is_err());
    let cause = match (&low, &high) {
        _ if places > MAX_PLACES => "this has too many decimal places; write fewer",
        _ if high.iter().chain([&low]).any(is_huge) => {
            "a value must fit in 64 bits with a sign, its decimal places included; describe a longer one as a string of digits"
        }
        (Expr::Constant(low), Some(Expr::Constant(high))) if low > high => {
            "this range is empty; put the smaller bound first"
        }
        (Expr::Constant(..0), None)
            if cursor
                .rule(start)
                .text
                .starts_with(|it: char| it.is_ascii_digit()) =>
        {
            "write a range with two dots, as in `1..20`"
        }
        _ => return Ok((low, high, places)),
    };
    Err(cursor.mistake(start, cause))
}

/// Of whole numbers, or of quoted words.
fn set(spec: &mut Spec, cursor: &mut Cursor) -> Result<(Values, Kind), Mistake> {
    let is_text = matches!(cursor.peek(), Token::Text(_));
    let mut values = Vec::new();
    loop {
        let at = cursor.at;
        let value = match cursor.peek() {
            Token::Text(word)
                if is_text && !word.is_empty() && !word.contains(char::is_whitespace) =>
            {
                cursor.at += 1;
                spec.words
                    .extend(spec.code_of(word).is_none().then(|| word.to_owned()));
                spec.code_of(word)
            }
            Token::Symbol("..") => {
                return Err(cursor.mistake(
                    at,
                    "list every value of a set, or use a range without braces",
                ));
            }
            Token::Name(_) | Token::Text(_) => None,
            _ => match Formulas::new(spec, cursor, &[]).number()? {
                (Expr::Constant(number), 0) if !is_text => i64::try_from(number).ok(),
                _ => None,
            },
        };
        let cause = "a set holds whole numbers, or else quoted words without spaces; write {1, -1} or {\"push\", \"pop\"}";
        values.push(value.ok_or_else(|| cursor.mistake(at, cause))?);
        if !cursor.eat(",") || cursor.peek() == Token::Symbol("}") {
            break;
        }
    }
    cursor.expect("}", "{0, 2, 4}")?;
    if !is_text {
        values.sort_by_key(|it| (it.unsigned_abs(), *it < 0));
    }
    Ok((
        set_of(values),
        if is_text { Kind::Text } else { Kind::Number(0) },
    ))
}

/// Such as "a-z0-9". A `-` at either end is itself.
fn alphabet(cursor: &mut Cursor) -> Result<Values, Mistake> {
    let Token::Text(text) = cursor.peek() else {
        return Err(cursor.expected("its characters in quotes", "string N of \"a-z\""));
    };
    let (written, mut letters) = (Vec::from_iter(text.chars()), Vec::new());
    let mut rest = &written[..];
    while let [first, after @ ..] = rest {
        let (last, after) = match after {
            ['-', last, after @ ..] => (last, after),
            _ => (first, after),
        };
        letters.extend(*first..=*last);
        if first > last || letters.len() > MAX_ALPHABET {
            let cause =
                format!("{first}-{last} is backwards or too wide; for a `-` itself, put it last");
            return Err(cursor.mistake(cursor.at, cause));
        }
        rest = after;
    }
    letters.sort_by_key(|it| *it == ' ');
    let is_unfit = |it: &char| it.is_control() || it.is_whitespace() && *it != ' ';
    if letters.first().is_none_or(|it| *it == ' ') || letters.iter().any(is_unfit) {
        return Err(cursor.mistake(
            cursor.at,
            "list some visible characters, and no white space but a plain space",
        ));
    }
    cursor.at += 1;
    Ok(set_of(letters.into_iter().map(|it| it as i64).collect()))
}

/// The first is the simplest.
fn set_of(mut values: Vec<i64>) -> Values {
    let first = values.first().copied().unwrap_or_default();
    values.sort_unstable();
    values.dedup();
    let simplest = values.partition_point(|it| *it < first);
    Values::Set { values, simplest }
}
