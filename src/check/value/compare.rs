//! Decides whether a returned value is the expected one.

use super::Value;
use crate::check::tolerance::numbers_match;
use crate::model::{Comparison, LetterCase};

/// Under a tolerance, the items of a set up to this size are tried against one another in any order.
const MAX_SEARCHED_ITEMS: usize = 200;

pub fn matches(mut expected: Value, mut returned: Value, rule: Comparison) -> bool {
    normalize(&mut expected, rule);
    normalize(&mut returned, rule);
    let has_tolerance = rule.absolute_tolerance.is_some() || rule.relative_tolerance.is_some();
    expected == returned || has_tolerance && is_close(&expected, &returned, rule)
}

/// Removes the differences that do not count: the order of unordered items, and perhaps letter case.
fn normalize(value: &mut Value, rule: Comparison) {
    for item in value.items_mut() {
        normalize(item, rule);
    }
    match value {
        Value::Set(items) | Value::Dict(items) | Value::Map(items) => items.sort_unstable(),
        Value::Text(units) if rule.letter_case != LetterCase::Significant => {
            if let Ok(text) = String::from_utf16(units) {
                *units = caseless::default_case_fold_str(&text)
                    .encode_utf16()
                    .collect();
            }
        }
        _ => {}
    }
}

fn is_close(expected: &Value, returned: &Value, rule: Comparison) -> bool {
    use Value::{Dict, List, Map, Number, Set, Tuple};
    match (expected, returned) {
        (Number(expected), Number(returned)) => {
            expected == returned
                || numbers_match(expected.text().as_bytes(), returned.text().as_bytes(), rule)
        }
        (List(expected), List(returned)) | (Tuple(expected), Tuple(returned)) => {
            expected.len() == returned.len() && are_close_in_order(expected, returned, rule)
        }
        (Set(expected), Set(returned))
        | (Dict(expected), Dict(returned))
        | (Map(expected), Map(returned)) => {
            expected.len() == returned.len() && are_close_in_any_order(expected, returned, rule)
        }
        _ => expected == returned,
    }
}

fn are_close_in_order(expected: &[Value], returned: &[Value], rule: Comparison) -> bool {
    std::iter::zip(expected, returned)
        .all(|(expected, returned)| is_close(expected, returned, rule))
}

/// Both sides are sorted, but a small error can swap two items, as in `{(1.0, 'a'), (1.0, 'b')}`.
fn are_close_in_any_order(expected: &[Value], returned: &[Value], rule: Comparison) -> bool {
    if expected.len() > MAX_SEARCHED_ITEMS {
        return are_close_in_order(expected, returned, rule);
    }
    let mut unmatched: Vec<_> = returned.iter().collect();
    expected.iter().all(|expected| {
        let found = unmatched
            .iter()
            .position(|returned| is_close(expected, returned, rule));
        found.map(|index| unmatched.remove(index)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(expected: &str, returned: &str, rule: Comparison) -> bool {
        matches(
            Value::parse(expected).unwrap(),
            Value::parse(returned).unwrap(),
            rule,
        )
    }

    #[test]
    fn values_are_equal_whatever_their_spelling() {
        for (left, right) in [
            ("1", "1.0"),
            ("-0.0", "0"),
            ("1_000", "1e3"),
            ("0xff", "255n"),
            ("1152921504606846976", "1.152921504606847e18"),
            ("[nan, -inf, float('inf')]", "[NaN, -Infinity, Infinity,]"),
            ("{'a': None, 'b': (True)}", "{b: true, \"a\": null}"),
            ("{2, 1}", "new Set([1, 2])"),
            ("set()", "frozenset()"),
            (r"'\U0001f600\x41\101\d'", r#""\ud83d\ude00\u{41}A\\d""#),
            ("1, 2", "(1, 2)"),
        ] {
            assert!(same(left, right, Comparison::default()), "{left}");
        }
    }

    #[test]
    fn values_of_other_types_or_digits_differ() {
        for (left, right) in [
            ("True", "1"),
            ("[1]", "(1,)"),
            ("{}", "set()"),
            ("'a'", "b'a'"),
            ("'a'", "'A'"),
            ("null", "undefined"),
            ("9007199254740993", "9007199254740992.0"),
            ("0.3", "0.30000000000000004"),
        ] {
            assert!(!same(left, right, Comparison::default()), "{left}");
        }
    }

    #[test]
    fn a_tolerance_and_ignored_case_reach_into_containers() {
        let rule = Comparison {
            absolute_tolerance: Some(1e-6),
            letter_case: LetterCase::Ignored,
            ..Comparison::default()
        };
        assert!(same(
            "{(1, 'a'), (1, 'b')}",
            "{(1.0000001, 'A'), (1, 'b')}",
            rule
        ));
        assert!(!same("{'x': [1]}", "{'x': [1.00001]}", rule));
    }

    #[test]
    fn a_text_that_is_not_a_literal_is_refused() {
        let deep = "[".repeat(100_000);
        for text in [
            "",
            "abc",
            "1 2",
            "[1",
            "'a",
            "{1: 2, 3}",
            "[...]",
            "1+1",
            "007",
            r"'\x4'",
            &deep,
        ] {
            assert!(Value::parse(text).is_err(), "{text}");
        }
    }
}
