//! Reads a number of an input, and says why a word that looks like one is not taken.

/// Those before and after the point, as a judge writes them: no `+`, leading zero or exponent.
fn digits(word: &str) -> Option<(&str, &str)> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = unsigned
        .split_once('.')
        .map_or((unsigned, None), |it| (it.0, Some(it.1)));
    let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
    if !is_digits(whole)
        || !fraction.is_none_or(is_digits)
        || whole.len() > 1 && whole.starts_with('0')
    {
        return None;
    }
    Some((whole, fraction.unwrap_or_default()))
}

/// In units of its last place. It may have `places` decimals at most.
pub fn parse(word: &str, places: u32) -> Option<i64> {
    let (whole, fraction) = digits(word)?;
    let mut digits = whole.bytes().chain(fraction.bytes());
    let value = digits.try_fold(0_i128, |value, digit| {
        value.checked_mul(10)?.checked_add((digit - b'0').into())
    })?;
    let value =
        value.checked_mul(10_i128.pow(places.checked_sub(fraction.len().try_into().ok()?)?))?;
    match word.starts_with('-') {
        true => i64::try_from(-value).ok().filter(|it| *it != 0),
        false => i64::try_from(value).ok(),
    }
}

/// What is wrong with how a number is written, whatever its value. It follows the quoted word.
pub fn flaw(word: &str, places: u32) -> Option<String> {
    let written = word.split_once('.').map_or(0, |it| it.1.len());
    let is_plain = digits(word).is_some();
    match places {
        _ if is_plain && written <= places as usize => None,
        0 if is_plain => Some(
            " and not a whole number (drop the point, or write a bound with decimal places)".into(),
        ),
        _ if is_plain => Some(format!(
            " and has too many decimal places (round it to {places}, or write a bound with more)"
        )),
        _ => (word.parse().is_ok_and(f64::is_finite))
            .then(|| " and not in plain digits (write it as in 7, -7 or 0.5)".into()),
    }
}
