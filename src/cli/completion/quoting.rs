//! Reads and continues a shell's command line that the user has not finished typing.

/// Marks the place of the cursor. No command line can hold this character.
const CURSOR: char = '\0';

/// The words of an unfinished line, without their quotes and backslashes.
pub struct TypedWords {
    /// The last word is the one at the cursor. It is empty if the line ends in a space.
    pub words: Vec<String>,
    /// The quotation mark that is still open at the cursor.
    pub open_quote: Option<char>,
}

impl TypedWords {
    /// Returns `None` if the cursor is in a comment.
    pub fn split(line: &str) -> Option<Self> {
        [None, Some('\''), Some('"')]
            .into_iter()
            .find_map(|open_quote| {
                let line = without_unfinished_escape(line, open_quote);
                let closing_quote = String::from_iter(open_quote);
                let mut words = shlex::split(&format!("{line}{CURSOR}{closing_quote}"))?;
                (words.last_mut()?.pop() == Some(CURSOR)).then_some(Self { words, open_quote })
            })
    }
}

/// Removes a final backslash that has nothing to escape yet.
pub fn without_unfinished_escape(text: &str, open_quote: Option<char>) -> &str {
    let backslashes = text.len() - text.trim_end_matches('\\').len();
    let is_unfinished = backslashes % 2 == 1 && open_quote != Some('\'');
    &text[..text.len() - usize::from(is_unfinished)]
}

/// Quotes `text` so that bash takes it literally when it follows `open_quote`.
pub fn quote(text: &str, open_quote: Option<char>) -> String {
    let is_special = |character: char| match open_quote {
        Some('\'') => character == '\'',
        Some(_) => "\"$`\\!".contains(character),
        None => {
            character.is_ascii() && !character.is_alphanumeric() && !"/._-+".contains(character)
        }
    };
    // A backslash escapes every character only outside quotes, so an open quote is closed around it.
    let mark = String::from_iter(open_quote);
    let mut quoted = String::new();
    for character in text.chars() {
        if is_special(character) {
            quoted += &format!("{mark}\\{character}{mark}");
        } else {
            quoted.push(character);
        }
    }
    quoted
}
