//! The white space of the cases, which a spec does not describe. A program that reads characters
//! can tell the difference, so generated inputs copy it.

use fastrand::Rng;

pub struct Style {
    separates_with_tabs: bool,
    uses_crlf: bool,
    /// Whether some case ends with a line break, and whether some case ends without one.
    has_ended_case: bool,
    has_unended_case: bool,
}

impl Style {
    pub fn of(cases: &[&str]) -> Self {
        let any_has = |text: &str| cases.iter().any(|case| case.contains(text));
        let has_only_crlf =
            |case: &&str| case.matches('\n').count() == case.matches("\r\n").count();
        Self {
            separates_with_tabs: any_has("\t") && !any_has(" "),
            uses_crlf: any_has("\r\n") && cases.iter().all(has_only_crlf),
            has_ended_case: cases.iter().any(|case| case.ends_with('\n')),
            has_unended_case: cases
                .iter()
                .any(|case| !case.is_empty() && !case.ends_with('\n')),
        }
    }

    /// Whether the next input ends with a line break.
    pub fn draw_ending(&self, rng: &mut Rng) -> bool {
        self.has_ended_case && (!self.has_unended_case || rng.bool())
    }

    /// `text` is as a spec writes it.
    pub fn apply(&self, text: &str, ends_last_line: bool) -> String {
        let unended = text.strip_suffix('\n').filter(|_| !ends_last_line);
        let mut text = unended.unwrap_or(text).to_owned();
        if self.separates_with_tabs {
            text = text.replace(' ', "\t");
        }
        if self.uses_crlf {
            text = text.replace('\n', "\r\n");
        }
        text
    }
}
