//! Matches the authors of a report with the students of a roster.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::directory::{Directory, Match, People, Query};
use super::pairing::{Claim, Pairing, list_people};
use crate::marks::roster::Person;
use crate::model::{Platform, Report, UploadRecord};
use crate::submission::ANONYMOUS_MOODLE_NAME;

const GROUP_WORDS: [&str; 2] = ["group", "team"];
const REMEDY: &str = "fix the roster or rename the student's file or folder, or use the platform's own sheet as the roster";

/// What each student handed in, in the roster's order.
pub struct AuthorMatches {
    pub authors: Vec<Option<String>>,
    pub doubts: Vec<Option<String>>,
    /// Why a student without an author may have handed in something all the same.
    pub doubt_about_absent: Option<String>,
}

/// Where a roster has the numbers that a Moodle download's names hold.
#[derive(Clone, Copy, PartialEq)]
enum MoodleNumbers {
    /// The roster is Moodle's worksheet.
    Participants,
    Ids,
    Absent,
}

/// What the report says about one author.
#[derive(Default)]
struct AuthorFacts {
    ids: Vec<String>,
    platform: Option<Platform>,
    is_assumed: bool,
}

/// Fails if the roster, which messages call `roster_name`, is that of another class or assignment.
pub fn match_authors(
    report: &Report,
    people: &[Person],
    roster_name: &str,
) -> Result<AuthorMatches> {
    let directory = Directory::new(people);
    let authors = authors_of(report);
    let numbering = if people.iter().any(|person| !person.participant.is_empty()) {
        MoodleNumbers::Participants
    } else if has_moodle_numbers_as_ids(&authors, &directory) {
        MoodleNumbers::Ids
    } else {
        MoodleNumbers::Absent
    };
    let claims: Vec<_> = authors
        .iter()
        .map(|(author, facts)| claim(author, facts, &directory, numbering))
        .collect();
    refuse_other_roster(&claims, people, roster_name)?;
    let pairing = Pairing::new(&claims, people, &directory, REMEDY);

    let unplaced: Vec<_> = authors
        .values()
        .zip(&claims)
        .filter(|(_, claim)| !claim.is_certain())
        .collect();
    let doubt_about_absent = doubt_about_absent(report, &unplaced, claims.len());
    let names: Vec<_> = authors.into_keys().collect();
    Ok(AuthorMatches {
        authors: pairing
            .claims
            .iter()
            .map(|claim| claim.map(|index| names[index].into()))
            .collect(),
        doubts: pairing.doubts,
        doubt_about_absent,
    })
}

/// Why a student who seems to have no work may have some. `unplaced` is the work that could not be
/// matched to a student with certainty.
fn doubt_about_absent(
    report: &Report,
    unplaced: &[(&AuthorFacts, &Claim)],
    author_count: usize,
) -> Option<String> {
    // Canvas names a group's files after the group, with the id of one member.
    let may_be_group = |(facts, claim): &&(&AuthorFacts, &Claim)| {
        let has_other_name = facts.platform == Some(Platform::Canvas)
            && matches!(claim.found, Match::OtherName { .. });
        has_other_name
            || GROUP_WORDS
                .iter()
                .any(|word| claim.name.to_lowercase().starts_with(word))
    };
    let unknown_names = unplaced
        .iter()
        .filter(|(_, claim)| matches!(claim.found, Match::Nobody { by_id: false }));
    let (cause, remedy) = if !report.errors.is_empty() {
        ("part of the run failed".into(), "fix the error")
    } else if report.skipped.iter().any(|file| file.author.is_none()) {
        (
            "a skipped file has no known author".into(),
            "rename or remove it",
        )
    } else if let Some((_, claim)) = unplaced.iter().find(may_be_group) {
        (
            format!("{} may belong to a group", claim.description),
            "if it does, name each student's group in a column `Group` of the roster",
        )
    } else if unplaced.iter().any(|(facts, _)| facts.is_assumed)
        || unknown_names.count() * 2 > author_count
    {
        (
            String::from("much of the work matches nobody on the roster"),
            "fix the roster or rename the students' files or folders",
        )
    } else {
        return None;
    };
    Some(format!(
        "{cause}, so the students without work get no 0 yet; {remedy}, and grade again"
    ))
}

/// Whether a plain roster's ids are the numbers in a Moodle download. This must be true of every
/// author whose name is on the roster.
fn has_moodle_numbers_as_ids(authors: &BTreeMap<&str, AuthorFacts>, directory: &Directory) -> bool {
    let from_moodle = authors
        .iter()
        .filter(|(_, facts)| facts.platform == Some(Platform::Moodle));
    let named =
        from_moodle.map(|(author, facts)| (directory.named(name_without_id(author, facts)), facts));
    let agreements: Vec<_> = named
        .filter(|(people, _)| !people.is_empty())
        .map(|(people, facts)| !people.is_disjoint(&directory.with_ids(&facts.ids)))
        .collect();
    agreements.len() > 1 && !agreements.contains(&false)
}

/// Removes the id that reports add to a name which several authors share.
fn name_without_id<'a>(author: &'a str, facts: &AuthorFacts) -> &'a str {
    let without_id = facts
        .ids
        .iter()
        .find_map(|id| author.strip_suffix(&format!(" ({id})")));
    without_id.unwrap_or(author)
}

fn authors_of(report: &Report) -> BTreeMap<&str, AuthorFacts> {
    let mut authors = BTreeMap::<_, AuthorFacts>::new();
    let mut add = |author, id: &Option<String>, upload: &Option<UploadRecord>, is_assumed| {
        let facts = authors.entry(author).or_default();
        facts
            .ids
            .extend(id.clone().filter(|id| !facts.ids.contains(id)));
        facts.platform = facts
            .platform
            .or(upload.as_ref().map(|upload| upload.platform));
        facts.is_assumed |= is_assumed;
    };
    for submission in &report.submissions {
        add(
            &*submission.author,
            &submission.author_id,
            &submission.upload,
            submission.author_assumed,
        );
    }
    for file in &report.skipped {
        if let Some(author) = &file.author {
            add(author, &file.author_id, &file.upload, false);
        }
    }
    authors
}

fn claim(
    author: &str,
    facts: &AuthorFacts,
    directory: &Directory,
    numbering: MoodleNumbers,
) -> Claim {
    let ids = &facts.ids[..];
    let name = name_without_id(author, facts);
    let is_real_name = name != ANONYMOUS_MOODLE_NAME && !ids.iter().any(|id| id == name);
    let query = Query {
        name: if is_real_name { name } else { "" },
        ..Query::default()
    };
    let found = match facts.platform {
        _ if ids.is_empty() => directory.find_text(name),
        Some(Platform::Moodle) if numbering != MoodleNumbers::Ids => directory.find(&Query {
            participants: ids,
            ..query
        }),
        // A report of version 0.1 does not say which platform gave the id.
        None if numbering == MoodleNumbers::Participants => directory.find(&Query {
            participants: ids,
            ids,
            ..query
        }),
        _ => directory.find(&Query { ids, ..query }),
    };

    let (found, members) = match (directory.group(name), found) {
        (Err(candidates), _) => (Match::Ambiguous(candidates), People::new()),
        // A group has the same name as a student, so the work may be either's.
        (Ok(members), Match::Certain(student))
            if directory.named(name).contains(&student)
                && members.iter().any(|&member| member != student) =>
        {
            (
                Match::Ambiguous(&members | &People::from([student])),
                People::new(),
            )
        }
        (Ok(members), found) => (found, members),
    };
    Claim {
        description: match ids.first().filter(|id| *id != name) {
            Some(id) => format!("the work of {name} ({id})"),
            None => format!("the work of {name}"),
        },
        name: name.into(),
        found,
        members,
    }
}

fn refuse_other_roster(claims: &[Claim], people: &[Person], roster_name: &str) -> Result<()> {
    let contradictory: Vec<_> = claims
        .iter()
        .filter(|claim| claim.is_contradictory())
        .collect();
    let certain_count = claims.iter().filter(|claim| claim.is_certain()).count();
    if let Some(example) = contradictory.first()
        && let Match::OtherName {
            by_id: students, ..
        }
        | Match::OtherId(students) = &example.found
        && contradictory.len() > certain_count
    {
        bail!(
            "{roster_name} seems to be for another assignment or class, so no marks are written: ids and names disagree for {} of {} authors, for example between {} and {}. Give the sheet that the platform has for this assignment; for work in groups, it needs a column `Group`",
            contradictory.len(),
            claims.len(),
            example.description,
            list_people(students, people)
        );
    }
    if let Some(example) = claims
        .first()
        .filter(|_| claims.iter().all(Claim::is_nobodys))
    {
        bail!(
            "none of the work matches anyone in {roster_name}, so no marks are written. For example, {} matches nobody. Give the roster of this class, with the ids or names that the work has. For group work the roster needs a column `Group`, and for anonymous work it must be Moodle's worksheet",
            example.description
        );
    }
    Ok(())
}
