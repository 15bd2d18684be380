//! Matches the authors of a report with the students of a roster.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::directory::{Directory, Match, People, Query};
use super::pairing::{Claim, Pairing, list_people};
use crate::marks::roster::Person;
use crate::model::{Platform, Report, UploadRecord};

/// Moodle's name for everyone under anonymous grading.
const ANONYMOUS_MOODLE_NAME: &str = "Participant";
const REMEDY: &str = "correct the roster, or the name of the work";

/// What each student handed in, in the roster's order.
pub struct AuthorMatches {
    pub authors: Vec<Option<String>>,
    pub doubts: Vec<Option<String>>,
    /// Why a student without an author may have handed in something all the same.
    pub doubt_of_absence: Option<String>,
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
    let has_participants = people.iter().any(|person| !person.participant.is_empty());
    let authors = authors_of(report);
    let claims: Vec<_> = authors
        .iter()
        .map(|(author, facts)| claim(author, facts, &directory, has_participants))
        .collect();
    refuse_other_roster(&claims, people, roster_name)?;
    let pairing = Pairing::new(&claims, people, &directory, REMEDY);

    let unplaced = authors
        .values()
        .zip(&claims)
        .filter(|(_, claim)| !claim.is_certain());
    let is_crowd_unplaced = unplaced.clone().any(|(facts, _)| facts.is_assumed);
    let unknown_names =
        unplaced.filter(|(_, claim)| matches!(claim.found, Match::Nobody { had_id: false }));
    let cause = if !report.errors.is_empty() {
        Some("part of the run failed")
    } else if report.skipped.iter().any(|file| file.author.is_none()) {
        Some("a skipped file has no known author")
    } else if is_crowd_unplaced || unknown_names.count() * 2 > claims.len() {
        Some("much of the work matches nobody")
    } else {
        None
    };
    let names: Vec<_> = authors.into_keys().collect();
    Ok(AuthorMatches {
        authors: pairing
            .claims
            .iter()
            .map(|claim| claim.map(|index| names[index].into()))
            .collect(),
        doubts: pairing.doubts,
        doubt_of_absence: cause.map(|cause| {
            format!("{cause}, so the students without work get no 0 yet; fix that, and grade again")
        }),
    })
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
    has_participants: bool,
) -> Claim {
    let ids = &facts.ids[..];
    // A namesake's name in reports ends in their id.
    let without_id = ids
        .iter()
        .find_map(|id| author.strip_suffix(&format!(" ({id})")));
    let name = without_id.unwrap_or(author);
    let is_real_name = name != ANONYMOUS_MOODLE_NAME && !ids.iter().any(|id| id == name);
    let query = Query {
        name: if is_real_name { name } else { "" },
        ..Query::default()
    };
    let found = match facts.platform {
        _ if ids.is_empty() => directory.find_text(name),
        Some(Platform::Moodle) => directory.find(&Query {
            participants: ids,
            ..query
        }),
        // A report of version 0.1 does not say which platform gave the id.
        None if has_participants => directory.find(&Query {
            participants: ids,
            ids,
            ..query
        }),
        _ => directory.find(&Query { ids, ..query }),
    };

    // A group's id can be a participant's too, so a student must also have the group's very name.
    let members = directory.group(name);
    let (found, members) = match (found, directory.find_text(name)) {
        (found, _) if members.is_empty() => (found, members),
        (Match::Certain(person), Match::Certain(namesake))
            if person == namesake && members.iter().any(|&member| member != person) =>
        {
            (
                Match::Ambiguous(&members | &People::from([person])),
                People::new(),
            )
        }
        (found, _) => (found, members),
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
            "{roster_name} seems to be for another assignment or class, so no marks are written: ids and names disagree for {} of {} authors, as between {} and {}. Give the sheet that the platform has for this assignment; for work in groups, it needs a column `Group`",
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
            "none of the work matches anyone in {roster_name}, so no marks are written; {} is an example. Give the roster of this class, with the ids or names that the work has",
            example.description
        );
    }
    Ok(())
}
