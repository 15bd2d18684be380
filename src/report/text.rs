//! Text helpers for every report: colours, numbers, and making untrusted text safe to show.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::files::list_first;
use crate::model::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn verdict_style(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::WrongAnswer | Verdict::RuntimeError => RED,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        _ => YELLOW,
    };
    colour.bold()
}

/// Wraps `text` in the escape codes that turn `style` on and off.
pub fn painted(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn strip_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Turns untrusted text into one line that cannot move the cursor, reorder the text around it, or
/// give a command to a CI runner.
pub fn sanitize(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("    "),
            other => push_printable(&mut shown, other),
        }
    }
    escape_workflow_commands(shown)
}

/// Like [`sanitize`], but also draws every kind of white space as a visible symbol.
pub fn show_whitespace(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            ' ' => shown.push('·'),
            '\t' => shown.push('→'),
            other if other.is_whitespace() && !other.is_ascii() => {
                push_code_point(&mut shown, other)
            }
            other => push_printable(&mut shown, other),
        }
    }
    escape_workflow_commands(shown)
}

/// Appends `character`, or a visible stand-in if a terminal would act on it or hide it.
fn push_printable(shown: &mut String, character: char) {
    match get_general_category(character) {
        // The Control Pictures block mirrors the first 32 codes: ␀, ␍, ␛.
        _ if character < ' ' => shown.extend(char::from_u32(0x2400 + u32::from(character))),
        Category::Control
        | Category::Format
        | Category::LineSeparator
        | Category::ParagraphSeparator => push_code_point(shown, character),
        _ => shown.push(character),
    }
}

fn push_code_point(shown: &mut String, character: char) {
    let _ = write!(shown, "<U+{:04X}>", u32::from(character));
}

/// GitHub's runner obeys a line that starts with `::`, or that contains `##[`. A backslash disarms
/// both.
fn escape_workflow_commands(text: String) -> String {
    let escape = if text.trim_start().starts_with("::") {
        "\\"
    } else {
        ""
    };
    format!("{escape}{}", text.replace("##[", "##\\["))
}

/// Quotes `text` as one word of a shell command, for the user to copy.
pub fn shell_quote(text: &str) -> String {
    let quoted = shlex::try_quote(text).unwrap_or(text.into());
    sanitize(&quoted)
}

/// Makes `text` safe between HTML tags, though not in an attribute.
pub fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

pub fn error_line(message: &str) -> String {
    format!("{} {}\n", painted(RED.bold(), "error:"), sanitize(message))
}

pub fn warning_line(message: &str) -> String {
    format!(
        "{} {}\n",
        painted(YELLOW.bold(), "warning:"),
        sanitize(message)
    )
}

/// Rounds to two decimal places.
pub fn round_score(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

/// Rounds to two decimal places, and writes no trailing zeros.
pub fn format_score(points: f64) -> String {
    round_score(points).to_string()
}

/// Gives "40/100", or just "40" if there is no maximum.
pub fn format_score_out_of(points: f64, max: Option<f64>) -> String {
    match max {
        Some(max) => format!("{}/{}", format_score(points), format_score(max)),
        None => format_score(points),
    }
}

/// Gives a count with its noun, such as "1 case" or "2 cases".
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The arguments as they would be typed in a shell.
pub fn command_line(arguments: &[String]) -> String {
    Vec::from_iter(arguments.iter().map(|argument| shell_quote(argument))).join(" ")
}

/// Lists the first three names and counts the rest, as in "a, b, c and 7 more".
pub fn first_few(names: &[&str]) -> String {
    list_first(names.iter(), 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_workflow_commands_are_escaped() {
        assert_eq!(
            sanitize("\x1b[2J\r\n\u{9b}\u{202e}민"),
            "␛[2J␍␊<U+009B><U+202E>민"
        );
        assert_eq!(
            sanitize(" ::error::x ##[group]"),
            "\\ ::error::x ##\\[group]"
        );
        assert_eq!(
            show_whitespace("1 \t\u{a0}\u{feff}\0"),
            "1·→<U+00A0><U+FEFF>␀"
        );
    }
}
