//! Pieces of the messages that quote what a user wrote.

/// The most names that a message lists.
const MAX_LISTED_NAMES: usize = 20;

/// The message for an unknown `word`, where `kind` is a noun such as "key" or "problem". It
/// suggests the closest of the `known` names, or lists them if none is close.
pub fn unknown_name_message(kind: &str, word: &str, known: &[&str]) -> String {
    if let Some(suggestion) = closest_name(word, known) {
        return format!("unknown {kind} `{word}`; did you mean `{suggestion}`?");
    }
    format!("unknown {kind} `{word}`; use one of {}", listed(known))
}

/// The message for an unknown key of a settings file, which always lists the `known` keys.
pub(super) fn unknown_key_message(key: &str, known: &[&str]) -> String {
    let message = unknown_name_message("key", key, known);
    match closest_name(key, known) {
        Some(_) => format!("{message} The keys are {}", listed(known)),
        None => message,
    }
}

fn listed(names: &[&str]) -> String {
    let mut text = names[..names.len().min(MAX_LISTED_NAMES)].join(", ");
    if names.len() > MAX_LISTED_NAMES {
        text += ", …";
    }
    text
}

/// The known name that `word` is a typo of, or else the only known name that starts with `word`.
/// The first name wins a tie.
fn closest_name<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    // Unrelated numbers often share digits, so a number must be just one edit away.
    let is_number = word.parse::<u64>().is_ok();
    let max_edits = match length {
        0..=1 => 0,
        7.. if !is_number => 2,
        _ => 1,
    };
    let edits = |name: &&str| strsim::osa_distance(&word, &name.to_lowercase());
    let nearest = known.iter().copied().min_by_key(edits)?;
    if edits(&nearest) <= max_edits {
        return Some(nearest);
    }
    let completes_word = |name: &&str| name.to_lowercase().starts_with(&word);
    match Vec::from_iter(known.iter().copied().filter(completes_word))[..] {
        [name] if length >= 3 && !is_number => Some(name),
        _ => None,
    }
}

/// Lists the names for a message. If there are very many, the rest are counted.
pub fn list_names(names: impl ExactSizeIterator<Item: ToString>) -> String {
    list_first(names, MAX_LISTED_NAMES)
}

/// Lists the first `max_listed` names and counts the rest, as in "a, b, c and 7 more".
pub fn list_first(names: impl ExactSizeIterator<Item: ToString>, max_listed: usize) -> String {
    let others = names.len().saturating_sub(max_listed);
    let names: Vec<_> = names
        .take(max_listed)
        .map(|name| name.to_string())
        .collect();
    // Commas would not separate names such as "Lee, Ann".
    let list = names.join(if names.iter().any(|name| name.contains(',')) {
        "; "
    } else {
        ", "
    });
    match others {
        0 => list,
        _ => format!("{list} and {others} more"),
    }
}

/// Truncates `text` to `max_chars` characters, and adds `…` if anything was removed.
pub fn truncate(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
