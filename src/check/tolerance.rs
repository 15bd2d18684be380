//! Decides whether two numbers are within a tolerance of each other.

use bigdecimal::BigDecimal;
use bstr::ByteSlice;

use crate::model::Comparison;

/// Exact arithmetic is kept to numbers of this many digits, so that no output can make it slow.
const MAX_EXACT_DIGITS: usize = 1000;

/// Whether both tokens are numbers, and differ by no more than one of the rule's tolerances.
pub fn numbers_match(expected: &[u8], output: &[u8], rule: Comparison) -> bool {
    let (Some(expected), Some(output)) = (Number::parse(expected), Number::parse(output)) else {
        return false;
    };
    let absolute = rule.absolute_tolerance;
    let relative = rule.relative_tolerance;
    absolute.is_some_and(|tolerance| is_within(expected, output, tolerance, Number::ONE))
        || relative.is_some_and(|tolerance| is_within(expected, output, tolerance, expected))
}

/// Whether the error is at most `tolerance` times the size of `scale`.
fn is_within(expected: Number, output: Number, tolerance: f64, scale: Number) -> bool {
    let error = (expected.rounded - output.rounded).abs();
    let allowed = tolerance * scale.rounded.abs();
    if error <= allowed {
        return true;
    }
    // In binary, 0.333334 - 0.333333 is a little more than 0.000001. Where rounding can have made
    // the difference, the decimal digits decide.
    let largest = allowed
        .max(expected.rounded.abs())
        .max(output.rounded.abs());
    let rounding = 8.0 * f64::EPSILON * largest + f64::MIN_POSITIVE;
    let is_exactly_within = || {
        let tolerance: BigDecimal = format!("{tolerance:e}").parse().ok()?;
        Some((expected.exact()? - output.exact()?).abs() <= tolerance * scale.exact()?.abs())
    };
    error <= allowed + rounding && is_exactly_within() == Some(true)
}

#[derive(Clone, Copy)]
struct Number<'a> {
    text: &'a str,
    rounded: f64,
}

impl<'a> Number<'a> {
    const ONE: Self = Self {
        text: "1",
        rounded: 1.0,
    };

    /// `nan` and `inf` do not count as numbers, so they match only themselves.
    fn parse(token: &'a [u8]) -> Option<Self> {
        let text = token.to_str().ok()?;
        let rounded: f64 = text.parse().ok()?;
        rounded.is_finite().then_some(Self { text, rounded })
    }

    fn exact(self) -> Option<BigDecimal> {
        if self.text.len() > MAX_EXACT_DIGITS {
            return None;
        }
        let number: BigDecimal = self.text.parse().ok()?;
        let exponent = number.fractional_digit_count().unsigned_abs();
        (exponent <= MAX_EXACT_DIGITS as u64).then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(expected: &str, output: &str, rule: Comparison) -> bool {
        numbers_match(expected.as_bytes(), output.as_bytes(), rule)
    }

    #[test]
    fn an_error_equal_to_the_absolute_tolerance_passes_and_a_larger_one_fails() {
        let rule = Comparison {
            absolute_tolerance: Some(1e-6),
            ..Comparison::default()
        };
        for whole in ["0", "-0", "+7", "1000", "-123456", "99999999"] {
            for millionths in (0..999_000).step_by(997) {
                let number = |step: u32| format!("{whole}.{:06}", millionths + step);
                assert!(matches(&number(0), &number(1), rule), "{}", number(0));
                assert!(matches(&number(1), &number(0), rule), "{}", number(0));
                assert!(!matches(&number(0), &(number(1) + "1"), rule));
            }
        }
        assert!(matches(".333333", "333334E-6", rule));
        // The first two lie on either side of the middle between two doubles.
        let large = "1000000000000.000061";
        assert!(matches(large, "1000000000000.000062", rule));
        assert!(!matches(large, "1000000000000.000063", rule));
        assert!(!matches("0.0000010000000000000003", "1e-999999999", rule));
    }

    #[test]
    fn an_error_equal_to_the_relative_tolerance_passes_at_any_magnitude() {
        let rule = Comparison {
            relative_tolerance: Some(1e-6),
            ..Comparison::default()
        };
        for exponent in -300..=300 {
            let expected = format!("-3e{exponent}");
            let passes = |digits| matches(&expected, &format!("-{digits}e{exponent}"), rule);
            assert!(passes("3.000003") && passes("2.999997"), "{expected}");
            assert!(!passes("3.000003001") && !passes("2.999996999"));
        }
    }
}
