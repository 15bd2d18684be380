//! The built-in comparisons: `lines`, `tokens` and `exact`.

use std::io::{self, BufRead, BufReader, Read};

use bstr::ByteSlice;

use super::lexer::Lexer;
use super::quick::{common_prefix, same_bytes, same_lines};
use crate::model::{Comparison, Layout, Position};

/// The first place where an output is wrong. Columns count bytes.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub mismatch: Mismatch,
    pub in_expected: Position,
    pub in_output: Position,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Mismatch {
    /// `None` is the end of the text. Long tokens are cut.
    Token {
        expected: Option<String>,
        output: Option<String>,
    },
    /// The tokens are right, and `lines` wants other spaces or line breaks.
    Layout,
    /// The tokens are right, and `exact` wants other bytes between them.
    Bytes,
}

/// Each side may be opened twice.
pub fn compare<E: Read, O: Read>(
    expected: impl Fn() -> io::Result<E>,
    output: impl Fn() -> O,
    rule: Comparison,
) -> io::Result<Option<Difference>> {
    let is_same = match rule.layout {
        Layout::Exact => same_bytes(expected()?, output())?,
        _ => same_lines(expected()?, output())?,
    };
    match is_same {
        true => Ok(None),
        false => compare_tokens(BufReader::new(expected()?), BufReader::new(output()), rule),
    }
}

fn compare_tokens(
    expected: impl BufRead,
    output: impl BufRead,
    rule: Comparison,
) -> io::Result<Option<Difference>> {
    let (mut expected, mut output) = (Lexer::new(expected), Lexer::new(output));
    // A wrong token further on outranks it.
    let mut wrong_layout = None;
    loop {
        expected.advance()?;
        output.advance()?;
        if !tokens_match(&expected, &output, rule) {
            return Ok(Some(token_difference(&expected, &output)));
        }
        wrong_layout = wrong_layout.or_else(|| match rule.layout {
            Layout::Lines if !expected.token.is_empty() => layout_difference(&expected, &output),
            Layout::Exact => gap_difference(&expected, &output),
            _ => None,
        });
        if expected.token.is_empty() {
            return Ok(wrong_layout);
        }
    }
}

fn tokens_match(
    expected: &Lexer<impl BufRead>,
    output: &Lexer<impl BufRead>,
    rule: Comparison,
) -> bool {
    let (want, got) = (&expected.token, &output.token);
    if expected.is_continued != output.is_continued {
        return false;
    }
    if want == got || rule.ignores_case && want.eq_ignore_ascii_case(got) {
        return true;
    }
    // `nan` and `inf` are text: they match only themselves.
    let number = |token: &[u8]| {
        let value: f64 = token.to_str().ok()?.parse().ok()?;
        (value.is_finite() && !expected.is_piece() && !output.is_piece()).then_some(value)
    };
    number(want).zip(number(got)).is_some_and(|(want, got)| {
        let allowed = [
            rule.absolute_tolerance,
            rule.relative_tolerance.map(|it| it * want.abs()),
        ];
        allowed
            .into_iter()
            .flatten()
            .any(|it| (want - got).abs() <= it)
    })
}

fn gap_difference(
    expected: &Lexer<impl BufRead>,
    output: &Lexer<impl BufRead>,
) -> Option<Difference> {
    (expected.gap_checksum != output.gap_checksum).then_some(Difference {
        mismatch: Mismatch::Bytes,
        in_expected: expected.gap_start,
        in_output: output.gap_start,
    })
}

fn token_difference(expected: &Lexer<impl BufRead>, output: &Lexer<impl BufRead>) -> Difference {
    let common = common_prefix(&expected.token, &output.token);
    let (expected, in_expected) = token_and_place(expected, common);
    let (output, in_output) = token_and_place(output, common);
    Difference {
        mismatch: Mismatch::Token { expected, output },
        in_expected,
        in_output,
    }
}

/// A short token is shown and located whole; a long one, from where it differs.
fn token_and_place(lexer: &Lexer<impl BufRead>, common: usize) -> (Option<String>, Position) {
    const SHOWN: usize = 24;
    if lexer.token.is_empty() {
        return (None, lexer.gap_start);
    }
    let mut place = lexer.token_start;
    let mut text = String::new();
    let mut from = 0;
    if common >= SHOWN {
        place.column += common as u64;
        text.push('…');
        from = super::excerpt::character_start(&lexer.token, common - SHOWN / 2);
    }
    let mut characters = lexer.token[from..].chars();
    text.extend(characters.by_ref().take(SHOWN));
    text.extend(characters.next().map(|_| '…'));
    (Some(text), place)
}

fn layout_difference<E: BufRead, O: BufRead>(
    expected: &Lexer<E>,
    output: &Lexer<O>,
) -> Option<Difference> {
    let same_breaks = expected.line_breaks() == output.line_breaks();
    if same_breaks
        && (&expected.spaces, expected.more_spaces) == (&output.spaces, output.more_spaces)
    {
        return None;
    }
    let breaks = expected.line_breaks().min(output.line_breaks());
    let spaces = match same_breaks {
        true => common_prefix(&expected.spaces, &output.spaces) as u64,
        false => 0,
    };
    let place = |gap: Position| Position {
        line: gap.line + breaks,
        column: spaces + if breaks == 0 { gap.column } else { 1 },
    };
    Some(Difference {
        mismatch: Mismatch::Layout,
        in_expected: place(expected.gap_start),
        in_output: place(output.gap_start),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::check::lexer::MAX_HELD;

    fn check(expected: &str, output: &str, rule: Comparison) -> Option<Difference> {
        compare(|| Ok(expected.as_bytes()), || output.as_bytes(), rule).unwrap()
    }

    fn rule(layout: Layout) -> Comparison {
        Comparison {
            layout,
            ..Comparison::default()
        }
    }

    #[test]
    fn the_first_difference_is_located() {
        for (expected, output, place) in [
            ("1 2\n3 4\n", "1 2\n3 5\n", (2, 3)),
            ("1 2\n", " 1 2\n", (1, 1)),
            ("1 2\n", "1  2\n", (1, 3)),
            ("1 2\n", "1\n2\n", (1, 2)),
            ("1\n2\n", "1\n\n2\n", (2, 1)),
            ("1\n2\n", "1\n", (1, 2)),
            ("1\n", "1\n2\n", (2, 1)),
            ("1 2 3\n", "1  2 4\n", (1, 6)),
        ] {
            let at = check(expected, output, rule(Layout::Lines))
                .unwrap()
                .in_output;
            assert_eq!((at.line, at.column), place, "{output:?}");
        }
        let at = check("1\n2\n", "1\n2\r\n", rule(Layout::Exact))
            .unwrap()
            .in_output;
        assert_eq!((at.line, at.column), (2, 2));
    }

    #[test]
    fn a_long_token_is_shown_where_it_differs() {
        let zeros = "0".repeat(500);
        let found = check(
            &format!("{zeros}1"),
            &format!("{zeros}2"),
            rule(Layout::Lines),
        )
        .unwrap();
        assert_eq!(found.in_output.column, 501);
        let shown = |last| Some(format!("…000000000000{last}"));
        let (expected, output) = (shown(1), shown(2));
        assert_eq!(found.mismatch, Mismatch::Token { expected, output });
    }

    #[test]
    fn tokens_and_gaps_too_long_to_hold_are_still_compared() {
        let (long, wide) = ("7".repeat(MAX_HELD), " ".repeat(2 * MAX_HELD));
        for (expected, output, mismatch) in [
            (format!("{long}1 2"), format!("{long}1\n2"), Some("Layout")),
            (format!("{long}1"), format!("{long} 1"), Some("Token")),
            (
                format!("{long}{long}1"),
                format!("{long}{long}2"),
                Some("Token"),
            ),
            (format!("{long} 1"), format!("{long}  1"), Some("Layout")),
            (format!("1{wide} 2"), format!("1{wide}\t2"), Some("Layout")),
            (format!("1{wide}\n2"), "1\n2".into(), None),
        ] {
            let found = check(&expected, &output, rule(Layout::Lines));
            let kind = found.map(|it| format!("{:?}", it.mismatch));
            assert_eq!(kind.as_ref().and_then(|it| it.split(' ').next()), mismatch);
        }
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_only_for_finite_numbers() {
        let rule = Comparison {
            absolute_tolerance: Some(1e-6),
            relative_tolerance: Some(1e-6),
            ..Comparison::default()
        };
        for (expected, output, matches) in [
            ("0", "0.0000009", true),
            ("0", "0.0000011", false),
            ("1000000", "1000000.9", true),
            ("1000000", "1000001.1", false),
            ("0.5", "5e-1", true),
            ("1", "nan", false),
            ("1", "inf", false),
            ("inf", "1e999", false),
            ("inf", "5", false),
            ("nan", "nan", true),
            ("1e308", "-1e308", false),
        ] {
            assert_eq!(check(expected, output, rule).is_none(), matches, "{output}");
        }
    }

    fn naive_lines(text: &str) -> Vec<&str> {
        text.trim_end().split('\n').map(str::trim_end).collect()
    }

    proptest! {
        #![proptest_config(Config {
            cases: 4000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn streaming_agrees_with_the_definitions(
            expected in "[11 \n\r\t2]{0,7}",
            output in "[11 \n\r\t2]{0,7}",
            capacity in 1..4_usize,
        ) {
            let same_tokens = expected.split_whitespace().eq(output.split_whitespace());
            let same_lines = naive_lines(&expected) == naive_lines(&output);
            let found = |layout| check(&expected, &output, rule(layout));
            prop_assert_eq!(found(Layout::Exact).is_none(), expected == output);
            prop_assert_eq!(found(Layout::Tokens).is_none(), same_tokens);
            let by_lines = found(Layout::Lines);
            prop_assert_eq!(by_lines.is_none(), same_lines);
            let is_layout = by_lines.as_ref().is_some_and(|it| it.mismatch == Mismatch::Layout);
            prop_assert_eq!(is_layout, same_tokens && !same_lines);

            let [left, right] =
                [&expected, &output].map(|it| BufReader::with_capacity(capacity, it.as_bytes()));
            prop_assert_eq!(compare_tokens(left, right, rule(Layout::Lines)).unwrap(), by_lines);
        }
    }
}
