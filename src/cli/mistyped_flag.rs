//! Suggests the flag that a user meant, where clap sees no likeness.
//!
//! clap compares names by their Jaro similarity, which is low for two swapped letters in a short
//! name such as `--cvs`.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, Error};

/// Adds to `error` the flag of `command` that is one typing mistake away, if there is one.
pub fn add_suggestion(error: &mut Error, command: &Command) {
    if error.kind() != ErrorKind::UnknownArgument || error.get(ContextKind::SuggestedArg).is_some()
    {
        return;
    }
    let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidArg) else {
        return;
    };
    let Some(typed) = typed.strip_prefix("--").map(str::to_lowercase) else {
        return;
    };
    let mut flags = command
        .get_arguments()
        .filter_map(|argument| argument.get_long());
    if let Some(flag) = flags.find(|flag| strsim::osa_distance(&typed, flag) <= 1) {
        // This is clap's advice on how to pass the word as a value.
        error.remove(ContextKind::Suggested);
        error.insert(
            ContextKind::SuggestedArg,
            ContextValue::String(format!("--{flag}")),
        );
    }
}
