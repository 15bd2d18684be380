//! Translates the flags of the format's default output validator into a [`Comparison`].

use crate::model::{Comparison, Layout, LetterCase};

/// Parses flags such as `float_tolerance 1e-6`. The error says which flag is wrong.
pub fn from_flags(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison {
        layout: Layout::Tokens,
        is_verbatim: true,
        letter_case: LetterCase::IgnoredInAscii,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => comparison.letter_case = LetterCase::Significant,
            "space_change_sensitive" => comparison.layout = Layout::Exact,
            "float_absolute_tolerance" => {
                comparison.absolute_tolerance = Some(parse_tolerance(flag, flags.next())?)
            }
            "float_relative_tolerance" => {
                comparison.relative_tolerance = Some(parse_tolerance(flag, flags.next())?)
            }
            "float_tolerance" => {
                let tolerance = parse_tolerance(flag, flags.next())?;
                comparison.absolute_tolerance = Some(tolerance);
                comparison.relative_tolerance = Some(tolerance);
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}

fn parse_tolerance(flag: &str, value: Option<&String>) -> Result<f64, String> {
    value
        .and_then(|text| text.parse::<f64>().ok())
        .filter(|tolerance| tolerance.is_finite())
        .ok_or_else(|| format!("`{flag}` must be followed by a number"))
}
