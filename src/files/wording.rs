//! Pieces of the messages that quote what a user wrote.

/// A message that offers the nearest of the `known` words, or all of them if none is near.
pub fn unknown_name_message(kind: &str, word: &str, known: &[&str]) -> String {
    let lower = word.to_lowercase();
    let nearest = (known.iter().rev())
        .map(|known| (strsim::jaro_winkler(&lower, &known.to_lowercase()), known))
        .max_by(|left, right| left.0.total_cmp(&right.0));
    // Any two numbers have digits in common.
    let is_slip = |near| word.parse::<u64>().is_err() || strsim::osa_distance(word, near) == 1;
    match nearest {
        Some((likeness, near)) if likeness > 0.6 && is_slip(near) => {
            format!("unknown {kind} `{word}`; did you mean `{near}`?")
        }
        _ => {
            let more = if known.len() > 20 { ", …" } else { "" };
            format!(
                "unknown {kind} `{word}`; use one of {}{more}",
                known[..known.len().min(20)].join(", ")
            )
        }
    }
}

/// With `…` for what lies past `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
