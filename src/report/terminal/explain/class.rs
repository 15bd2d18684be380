//! Explains the failures of a whole class: each common mistake once, and then the other failures.

use std::collections::HashSet;

use unicode_width::UnicodeWidthStr;

use crate::model::SubmissionReport;
use crate::report::mistakes::{CommonMistake, common_mistakes, has_failed};
use crate::report::text::{BOLD, DIM, painted, sanitize, verdict_style};

/// A list of authors is wrapped at this many columns.
const LINE_WIDTH: usize = 100;

/// The sections of the report that explain failures. `explain` writes one submission's.
pub fn sections(
    submissions: &[SubmissionReport],
    explain: impl Fn(&SubmissionReport) -> String,
) -> Vec<String> {
    let groups = common_mistakes(submissions);
    let mut sections = Vec::new();
    if !groups.is_empty() {
        let note = "one example of each; --html and --json explain every submission";
        sections.push(format!(
            "{} {}\n",
            painted(BOLD, "Common mistakes:"),
            painted(DIM, note)
        ));
    }
    for group in &groups {
        let example = explain(&submissions[group.example]);
        sections.push(heading(group) + &author_lines(group, submissions) + &example);
    }

    let grouped: HashSet<_> = groups.iter().flat_map(|group| &group.members).collect();
    let others: Vec<_> = (0..submissions.len())
        .filter(|position| !grouped.contains(position) && has_failed(&submissions[*position]))
        .map(|position| explain(&submissions[position]))
        .collect();
    if !groups.is_empty() && !others.is_empty() {
        sections.push(painted(BOLD, "Other failures") + "\n");
    }
    sections.extend(others);
    sections
}

fn heading(group: &CommonMistake) -> String {
    let size = format!(
        "{} submissions to {}",
        group.members.len(),
        sanitize(group.problem)
    );
    let verdicts = group.verdicts.iter();
    let verdicts: Vec<_> = verdicts
        .map(|&verdict| painted(verdict_style(verdict), verdict))
        .collect();
    format!(
        "{}: {}: {}\n",
        painted(BOLD, size),
        verdicts.join(", "),
        sanitize(&group.description)
    )
}

/// Names the authors of the members, wrapped into lines.
fn author_lines(group: &CommonMistake, submissions: &[SubmissionReport]) -> String {
    let mut seen = HashSet::new();
    let entries: Vec<_> = (group.members.iter())
        .map(|&position| author_entry(&submissions[position]))
        // Several attempts of one author often share a mistake.
        .filter(|entry| seen.insert(entry.clone()))
        .collect();
    let mut text = String::new();
    let mut line = String::from("  by");
    for (index, entry) in entries.iter().enumerate() {
        let comma = if index + 1 < entries.len() { "," } else { "" };
        let entry = format!(" {entry}{comma}");
        if index > 0 && line.width() + entry.width() > LINE_WIDTH {
            text += &(line + "\n");
            line = String::from("    ");
        }
        line += &entry;
    }
    text + &line + "\n"
}

/// The author's name, with the line that the sanitizers found in their program.
fn author_entry(submission: &SubmissionReport) -> String {
    let author = &submission.author;
    let finding = submission.finding();
    match finding.and_then(|finding| finding.location.as_ref()) {
        Some(location) => sanitize(&format!("{author} ({location})")),
        None => sanitize(author),
    }
}
