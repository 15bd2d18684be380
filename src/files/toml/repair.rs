//! Guesses what a faulty line of TOML was meant to say. The caller tests each guess.

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// Other ways to write the `key = value` of `line`, the likeliest first.
pub fn rewritten_lines(line: &str) -> Vec<String> {
    let Some((key, value)) = line.split_once('=').or(line.split_once(':')) else {
        return Vec::new();
    };
    let key = unquoted(key);
    let value = value.split(" #").next().unwrap_or_default().trim();
    let is_list = value.starts_with('[') && value.ends_with(']');
    if key.is_empty() || value.is_empty() || (value.starts_with(['[', '{']) && !is_list) {
        return Vec::new();
    }
    let items = value.trim_matches(['[', ']']).split(',').map(quoted);
    let list = format!("[{}]", Vec::from_iter(items).join(", "));

    let mut values = Vec::from_iter(plain_number(key, unquoted(value)));
    if is_list {
        values.extend([value.to_owned(), list]);
    } else if value.contains(',') {
        values.extend([list, quoted(value)]);
    } else {
        values.extend([quoted(value), list]);
    }
    let is_bare = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    let key = if key.chars().all(is_bare) {
        key.to_owned()
    } else {
        quoted(key)
    };
    values
        .iter()
        .map(|value| format!("{key} = {value}"))
        .collect()
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(QUOTES)
}

fn quoted(text: &str) -> String {
    let escaped = unquoted(text).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{escaped}\"")
}

/// The number in `text`, with a decimal point, and in seconds or MiB if it has a unit.
fn plain_number(key: &str, text: &str) -> Option<String> {
    if text.parse::<f64>().is_ok() && text.starts_with(|first: char| first.is_ascii_digit()) {
        return Some(text.trim_end_matches('.').to_owned());
    }
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = text[digits.len()..].to_lowercase();
    let digits = digits.trim();
    // The comma in 1,024 may be a decimal one, or may separate thousands.
    let is_ambiguous = digits
        .split_once(',')
        .is_some_and(|(whole, fraction)| whole != "0" && fraction.len() == 3);
    if is_ambiguous {
        return None;
    }
    let number: f64 = digits.replace(',', ".").parse().ok()?;
    let is_time = key.starts_with("time");
    let is_size = !is_time && (key.ends_with("limit") || key.starts_with("memory"));
    let converted = match unit.as_str() {
        "" => number,
        "ms" | "msec" | "milliseconds" if is_time => number / 1000.0,
        "s" | "sec" | "secs" | "second" | "seconds" if is_time => number,
        "m" | "min" | "minute" | "minutes" if is_time => number * 60.0,
        "k" | "kb" | "kib" if is_size => number / 1024.0,
        "m" | "mb" | "mib" | "megabytes" if is_size => number,
        "g" | "gb" | "gib" if is_size => number * 1024.0,
        _ => return None,
    };
    Some(converted.to_string())
}
