//! Completion in bash.
//!
//! bash inserts a candidate exactly as it is given, and clap_complete's own script does not quote it.
//! A folder's name could then become several words, or a command. So the candidates are quoted here.

use std::env;
use std::ffi::OsString;

use clap::Command;
use clap_complete::engine;

use super::candidates;
use super::quoting::{self, TypedWords};

/// If there is no candidate, bash completes the name of a file or of a variable by itself.
pub fn script(variable: &str) -> String {
    format!(
        r#"_grader() {{
    local candidate
    COMPREPLY=()
    while IFS= read -r candidate; do
        COMPREPLY+=("$candidate")
    done < <({variable}=bash grader -- "${{COMP_LINE:0:COMP_POINT}}" "$2" 2> /dev/null)
}}
complete -o nospace -o bashdefault -o default -F _grader grader
"#
    )
}

/// The candidates, each on a line of its own. `line` is the command up to the cursor. `replaced` is
/// the end of it that bash will replace, which starts after any `=`, `:` or open quote.
pub fn complete(definition: Command, line: &str, replaced: &str) -> String {
    let Some(TypedWords { words, open_quote }) = TypedWords::split(line) else {
        return String::new();
    };
    let current = words.len() - 1;
    let found = engine::complete(
        &mut candidates::attach(definition, &words, current),
        words.iter().map(OsString::from).collect(),
        current,
        env::current_dir().ok().as_deref(),
    );

    let typed = quoting::without_unfinished_escape(replaced, open_quote);
    let mut lines = String::new();
    for candidate in found.unwrap_or_default() {
        let value = candidate.get_value().to_str().unwrap_or_default();
        let Some(rest) = value.strip_prefix(&words[current]) else {
            continue;
        };
        if value.is_empty() || value.contains(char::is_control) {
            continue;
        }
        let rest = quoting::quote(rest, open_quote);
        let end = match open_quote {
            // bash closes an open quote by itself, unless the text ends in a quotation mark.
            Some(mark) if rest.ends_with(mark) => mark.to_string(),
            None if !value.ends_with('/') => " ".into(),
            _ => String::new(),
        };
        lines += &format!("{typed}{rest}{end}\n");
    }
    lines
}
