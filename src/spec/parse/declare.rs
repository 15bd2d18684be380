//! Parses the declaration of one field, and adds it to the spec.
//!
//! ```text
//! a     [N]       :  1..100    sorted if op == 1
//! name  [length]  :  values    modifiers
//! ```

use super::cursor::{Cursor, ParseError};
use super::formula::parse_condition;
use super::lexer::Token;
use super::values::{Bounds, TypedValues, parse_alphabet, parse_bounds, parse_range, parse_set};
use crate::files::unknown_name_message;
use crate::spec::syntax::{
    AllowedValues, Axis, AxisId, Distinct, Expr, Field, Order, Spec, ValueType,
};

const MAX_FIELDS: usize = 200;
const MODIFIERS: [&str; 4] = ["distinct", "sorted", "descending", "if"];

/// `repeats` are the axes of the repeats that enclose the declaration.
pub fn add_field(
    spec: &mut Spec,
    cursor: &mut Cursor,
    repeats: &[AxisId],
) -> Result<(), ParseError> {
    let start = cursor.position();
    let name = parse_new_name(spec, cursor)?;
    let mut axes = repeats.to_vec();
    if cursor.eat("[") {
        axes.push(add_axis(spec, cursor, &axes, start)?);
        cursor.expect("]", "a[N]: 1..100")?;
        if cursor.peek() == Token::Symbol("[") {
            let cause = "an array has only one dimension; for a grid, write `repeat N`, then `a[M]: 1..9`, then `end`";
            return Err(cursor.error(cause));
        }
    }
    cursor.expect(":", &format!("{name}: 1..100"))?;

    let is_string = cursor.eat("string");
    let is_permutation = !is_string && cursor.eat("permutation");
    let values = if is_string {
        if matches!(cursor.peek(), Token::Name("of") | Token::End) {
            return Err(cursor.expected("its length", "string 1..100 of \"a-z\""));
        }
        axes.push(add_axis(spec, cursor, &axes, start)?);
        cursor.expect("of", "string 1..100 of \"a-z\"")?;
        parse_alphabet(cursor)?
    } else if is_permutation {
        let cause = "a permutation needs a fixed length; write `p[N]: permutation`";
        permutation_values(spec, &axes).ok_or_else(|| cursor.error_at(start, cause))?
    } else if cursor.eat("{") {
        parse_set(spec, cursor)?
    } else {
        parse_range(spec, cursor, &axes)?
    };

    let mut field = Field {
        name: name.to_owned(),
        rule: cursor.rule_since(start),
        axes,
        repeat_depth: repeats.len(),
        is_string,
        allowed: values.allowed,
        value_type: values.value_type,
        only_if: None,
        order: None,
        distinct: Vec::new(),
        dependent_aggregates: Vec::new(),
    };
    let modifiers = parse_modifiers(spec, cursor, &field)?;
    field.only_if = modifiers.only_if;
    field.order = modifiers.order;
    // Messages quote the whole declaration, with its modifiers.
    field.rule = cursor.rule_since(start);
    for &own_axis in &field.axes[repeats.len()..] {
        spec.axes[own_axis].rule = field.rule.clone();
    }
    if modifiers.is_distinct || is_permutation {
        field.distinct.push(Distinct {
            depth: field.item_depth(),
            other_fields: 0..0,
            rule: field.rule.clone(),
        });
    }

    // A string with spaces runs to the end of its line.
    if field.may_hold_spaces() && (cursor.peek() != Token::End || field.is_array()) {
        let cause = "a string that may hold spaces runs to the end of its line; make it a single value, and put it last on the line";
        return Err(cursor.error_at(start, cause));
    }
    spec.fields.push(field);
    Ok(())
}

/// Parses a length, or the bounds of one, and adds an axis whose first field is the next to be
/// added. The rule of the axis quotes the line from the token at `rule_start`.
pub fn add_axis(
    spec: &mut Spec,
    cursor: &mut Cursor,
    outer_axes: &[AxisId],
    rule_start: usize,
) -> Result<AxisId, ParseError> {
    let start = cursor.position();
    let Bounds { low, high, places } = parse_bounds(spec, cursor, outer_axes)?;
    if places > 0 || matches!(low, Expr::Constant(..0)) {
        return Err(cursor.error_at(
            start,
            "a count must be a whole number that is at least 0; fix it",
        ));
    }
    let next_field = spec.fields.len();
    spec.axes.push(Axis {
        rule: cursor.rule_since(rule_start),
        length: low,
        max_length: high,
        depth: outer_axes.len(),
        fields: next_field..next_field + 1,
        graph: None,
    });
    Ok(spec.axes.len() - 1)
}

fn parse_new_name<'a>(spec: &Spec, cursor: &mut Cursor<'a>) -> Result<&'a str, ParseError> {
    let name = match cursor.peek() {
        Token::Name(name) => name,
        Token::Number { .. } if cursor.position() > 0 => {
            let cause =
                "expected a name after the comma; write numbers without commas, as in 100000";
            return Err(cursor.error(cause));
        }
        _ => return Err(cursor.expected("a name", "N: 1..100")),
    };
    if let Some(earlier) = spec.fields.iter().find(|field| field.name == name) {
        let line = earlier.rule.line;
        return Err(cursor.error(format!(
            "`{name}` is already declared on line {line}; choose another name"
        )));
    }
    if spec.fields.len() == MAX_FIELDS {
        let cause = format!("a spec may have at most {MAX_FIELDS} names; use an array or a repeat");
        return Err(cursor.error(cause));
    }
    cursor.advance();
    Ok(name)
}

/// The range from 1 to the length of the innermost axis, if that length is fixed.
fn permutation_values(spec: &Spec, axes: &[AxisId]) -> Option<TypedValues> {
    let axis = &spec.axes[*axes.last()?];
    if axis.has_free_length() || axis.length.uses_index() {
        return None;
    }
    Some(TypedValues {
        allowed: AllowedValues::Range {
            low: Expr::Constant(1),
            high: axis.length.clone(),
        },
        value_type: ValueType::INTEGER,
    })
}

/// What the words after a field's values ask for.
#[derive(Default)]
struct Modifiers {
    is_distinct: bool,
    order: Option<Order>,
    only_if: Option<Expr>,
}

/// An `if` must be the last modifier. `descending` wins over `sorted`, in either order.
fn parse_modifiers(
    spec: &mut Spec,
    cursor: &mut Cursor,
    field: &Field,
) -> Result<Modifiers, ParseError> {
    let mut modifiers = Modifiers::default();
    while let Token::Name(word) = cursor.peek() {
        if cursor.eat("if") {
            let repeats = &field.axes[..field.repeat_depth];
            modifiers.only_if = Some(parse_condition(spec, cursor, repeats)?);
            break;
        }
        if matches!(cursor.peek_second(), Token::Symbol(":" | "[")) {
            return Err(cursor.error("put a comma between the values of one line"));
        }
        if !MODIFIERS.contains(&word) {
            return Err(cursor.error(unknown_name_message("word", word, &MODIFIERS)));
        }
        if field.item_depth() == 0 {
            let cause = format!(
                "`{word}` needs a list of values; make this value an array, or put it in a repeat"
            );
            return Err(cursor.error(cause));
        }
        match word {
            "distinct" => modifiers.is_distinct = true,
            _ if field.value_type == ValueType::Text && !field.is_string => {
                return Err(cursor.error("the words of a set have no order; remove this word"));
            }
            "sorted" => modifiers.order = modifiers.order.or(Some(Order::Ascending)),
            _ => modifiers.order = Some(Order::Descending),
        }
        cursor.advance();
    }
    Ok(modifiers)
}
