//! Pieces of the messages that quote what a user wrote.

/// The Jaro-Winkler similarity that a name must exceed to be suggested.
const MIN_SIMILARITY: f64 = 0.6;
const MAX_LISTED_NAMES: usize = 20;

/// The message for an unknown `word`, where `kind` is a noun such as "key" or "problem". It
/// suggests the closest of the `known` names, or lists them if none is close.
pub fn unknown_name_message(kind: &str, word: &str, known: &[&str]) -> String {
    if let Some(suggestion) = closest_name(word, known) {
        return format!("unknown {kind} `{word}`; did you mean `{suggestion}`?");
    }
    let listed = known[..known.len().min(MAX_LISTED_NAMES)].join(", ");
    let ellipsis = if known.len() > MAX_LISTED_NAMES {
        ", …"
    } else {
        ""
    };
    format!("unknown {kind} `{word}`; use one of {listed}{ellipsis}")
}

/// The known name that `word` is most likely a typo of. The first name wins a tie.
fn closest_name<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let lowercase_word = word.to_lowercase();
    let mut closest = None;
    let mut best_similarity = MIN_SIMILARITY;
    for &name in known {
        let similarity = strsim::jaro_winkler(&lowercase_word, &name.to_lowercase());
        if similarity > best_similarity {
            closest = Some(name);
            best_similarity = similarity;
        }
    }
    // Unrelated numbers often share digits, so a number must be just one edit away.
    let is_number = word.parse::<u64>().is_ok();
    closest.filter(|name| !is_number || strsim::osa_distance(word, name) == 1)
}

/// Truncates `text` to `max_chars` characters, and adds `…` if anything was removed.
pub fn truncate(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
