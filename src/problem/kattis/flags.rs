//! The arguments of the format's default output validator, as our comparison.

use crate::model::{Comparison, Layout};

pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut rule = Comparison {
        layout: Layout::Tokens,
        is_verbatim: true,
        ignores_case: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags
                .next()
                .and_then(|it| it.parse().ok())
                .filter(|it: &f64| it.is_finite());
            number
                .map(Some)
                .ok_or(format!("`{flag}` must be followed by a number"))
        };
        match &**flag {
            "case_sensitive" => rule.ignores_case = false,
            "space_change_sensitive" => rule.layout = Layout::Exact,
            "float_absolute_tolerance" => rule.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => rule.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                [rule.absolute_tolerance, rule.relative_tolerance] = [tolerance()?; 2]
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(rule)
}
