//! Parses a number in an input, and explains why a word that looks like a number is rejected.
//!
//! Only the plain form that judges write is accepted: no `+`, leading zero, exponent or `-0`.

/// The digits before and after the decimal point.
struct Digits<'a> {
    whole: &'a str,
    fraction: &'a str,
}

/// Returns `None` unless the word is a number in plain form.
fn plain_digits(word: &str) -> Option<Digits<'_>> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = match unsigned.split_once('.') {
        Some((whole, fraction)) if is_digits(fraction) => (whole, fraction),
        Some(_) => return None,
        None => (unsigned, ""),
    };
    let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
    (is_digits(whole) && !has_leading_zero).then_some(Digits { whole, fraction })
}

/// Parses a number with at most `places` decimals, scaled to an integer: with 2 places, `1.5` is 150.
pub fn parse(word: &str, places: u32) -> Option<i64> {
    let Digits { whole, fraction } = plain_digits(word)?;
    let missing_places = places.checked_sub(fraction.len().try_into().ok()?)?;
    let mut magnitude = 0_i128;
    for digit in whole.bytes().chain(fraction.bytes()) {
        magnitude = magnitude
            .checked_mul(10)?
            .checked_add((digit - b'0').into())?;
    }
    magnitude = magnitude.checked_mul(10_i128.pow(missing_places))?;
    if word.starts_with('-') {
        i64::try_from(-magnitude).ok().filter(|&value| value != 0)
    } else {
        i64::try_from(magnitude).ok()
    }
}

/// What is wrong with how a number is written, whatever its value. The text continues a message
/// such as "N is `01`".
pub fn format_error(word: &str, places: u32) -> Option<String> {
    let Some(digits) = plain_digits(word) else {
        let is_number = word.parse().is_ok_and(f64::is_finite);
        return is_number.then(|| " and not in plain digits (write it as in 7, -7 or 0.5)".into());
    };
    if digits.fraction.len() <= places as usize {
        None
    } else if places == 0 {
        Some(
            " and not a whole number (drop the point, or write a bound with decimal places)".into(),
        )
    } else {
        Some(format!(
            " and has too many decimal places (round it to {places}, or write a bound with more)"
        ))
    }
}
