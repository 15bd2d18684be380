//! Makes strangers' text safe to show, and holds the colours.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::model::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn style_of(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::WrongAnswer | Verdict::RuntimeError => RED,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        _ => YELLOW,
    };
    colour.bold()
}

pub fn painted(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn uncoloured(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// One line that can move no cursor, reorder no text and give a CI runner no command.
pub fn sanitize(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("    "),
            other => push_safely(&mut shown, other),
        }
    }
    defused(shown)
}

/// Like [`sanitize`], with every kind of white space drawn too.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            ' ' => shown.push('·'),
            '\t' => shown.push('→'),
            other if other.is_whitespace() && !other.is_ascii() => push_code(&mut shown, other),
            other => push_safely(&mut shown, other),
        }
    }
    defused(shown)
}

fn push_safely(shown: &mut String, character: char) {
    match get_general_category(character) {
        // The Control Pictures block mirrors the first 32 codes: ␀, ␍, ␛.
        _ if character < ' ' => shown.extend(char::from_u32(0x2400 + u32::from(character))),
        Category::Control
        | Category::Format
        | Category::LineSeparator
        | Category::ParagraphSeparator => push_code(shown, character),
        _ => shown.push(character),
    }
}

fn push_code(shown: &mut String, character: char) {
    let _ = write!(shown, "<U+{:04X}>", u32::from(character));
}

/// GitHub's runner obeys a line that starts with `::`, or that holds `##[`.
fn defused(text: String) -> String {
    let escape = if text.trim_start().starts_with("::") {
        "\\"
    } else {
        ""
    };
    format!("{escape}{}", text.replace("##[", "##\\["))
}

/// As it would be typed in a command.
pub fn shell_word(text: &str) -> String {
    let quoted = shlex::try_quote(text).unwrap_or(text.into());
    sanitize(&quoted)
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

/// To two decimal places, where it has any.
pub fn score(points: f64) -> String {
    ((points * 100.0).round() / 100.0).to_string()
}

/// Such as "40/100", or "40" where there is no bound.
pub fn score_out_of(points: f64, most: Option<f64>) -> String {
    match most {
        Some(most) => format!("{}/{}", score(points), score(most)),
        None => score(points),
    }
}

/// Such as "1 case" or "2 cases".
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(
            sanitize("\x1b[2J\r\n\u{9b}\u{202e}민"),
            "␛[2J␍␊<U+009B><U+202E>민"
        );
        assert_eq!(
            sanitize(" ::error::x ##[group]"),
            "\\ ::error::x ##\\[group]"
        );
        assert_eq!(visible("1 \t\u{a0}\u{feff}\0"), "1·→<U+00A0><U+FEFF>␀");
    }
}
