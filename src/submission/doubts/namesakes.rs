//! Finds the people whose names and ids do not settle whether they are one person or several.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::doubt::{Doubt, examples};
use crate::files::display_name;
use crate::model::Submission;
use crate::submission::authors::{Id, Person};
use crate::submission::listing::{normalize_name, without_archive_extension};
use crate::submission::naming::vocabulary::is_section;
use crate::submission::naming::words::comparison_key;

/// Returns at most one doubt of each kind.
pub fn find(people: &[Person], submissions: &[Submission]) -> Vec<Doubt> {
    let mut namesakes = BTreeMap::<&str, Vec<&Person>>::new();
    for person in people {
        namesakes.entry(person.name()).or_default().push(person);
    }
    namesakes.retain(|_, bearers| bearers.len() > 1);
    let doubts = [
        moodle_namesakes_across_downloads(&namesakes),
        moodle_name_with_two_ids(people, submissions),
        namesake_without_id(&namesakes, submissions),
        name_in_two_sections(submissions),
        id_with_two_names(people),
        anonymous_across_downloads(people),
        guessed_user_name(people),
    ];
    doubts.into_iter().flatten().collect()
}

/// Two people share a name in one download, and another download has that name with a new id.
fn moodle_namesakes_across_downloads(namesakes: &BTreeMap<&str, Vec<&Person>>) -> Option<Doubt> {
    let mut authors = Vec::new();
    for bearers in namesakes.values() {
        let mut bearers = bearers.clone();
        bearers.retain(|person| is_from_moodle(person));
        let Some(first) = bearers.first() else {
            continue;
        };
        let is_one_download_complete = first.downloads.iter().any(|download| {
            bearers
                .iter()
                .all(|person| person.downloads.contains(download))
        });
        if !is_one_download_complete {
            authors.extend(bearers.iter().map(|person| person.display_name.clone()));
        }
    }
    (!authors.is_empty()).then(|| Doubt {
        message: format!(
            "{} were kept apart and get no total, because they share a name and Moodle gives new \
             ids for each assignment. Grade each download by itself, or rename the folders so \
             that each student has the same id in all downloads",
            examples(&authors)
        ),
        assumed_authors: authors,
    })
}

/// One name hands in the same problem in two downloads, as namesakes in two sections would.
fn moodle_name_with_two_ids(people: &[Person], submissions: &[Submission]) -> Option<Doubt> {
    let mut authors = authors_with_two_origins(submissions, |submission| {
        submission.author.id.as_deref().map(String::from)
    });
    let mut download_sizes = HashMap::<_, usize>::new();
    for person in people.iter().filter(|person| is_from_moodle(person)) {
        for download in &person.downloads {
            *download_sizes.entry(download).or_default() += 1;
        }
    }
    // Where that is true of most of a download, the class has handed the work in a second time.
    let smallest_size = download_sizes.into_values().min()?;
    if authors.len() > 1 && authors.len() * 2 > smallest_size {
        authors.clear();
    }
    (!authors.is_empty()).then(|| Doubt {
        message: format!(
            "these names have work for the same problem under two Moodle ids, so each was taken \
             for one student, who gets no total: {}. If it is one student, give both folders the \
             same id; if it is two, change the name on one folder",
            examples(&authors)
        ),
        assumed_authors: authors,
    })
}

/// A plain folder or file has a name that several people in a download have.
fn namesake_without_id(
    namesakes: &BTreeMap<&str, Vec<&Person>>,
    submissions: &[Submission],
) -> Option<Doubt> {
    let names: BTreeSet<&str> = submissions
        .iter()
        .map(|submission| submission.author.name.as_str())
        .filter(|name| namesakes.contains_key(name))
        .collect();
    let example = &namesakes[names.first()?][0].display_name;
    let mut authors: Vec<String> = names.iter().map(ToString::to_string).collect();
    let message = format!(
        "some work has no id, and its name belongs to several students, so none of them gets a \
         total: {}. Add the student's id to the name of the folder or file, as in `{example}`",
        examples(&authors)
    );
    let bearers = names.iter().flat_map(|name| &namesakes[name]);
    authors.extend(bearers.map(|person| person.display_name.clone()));
    Some(Doubt {
        message,
        assumed_authors: authors,
    })
}

/// A name without an id hands in the same problem in two sections.
fn name_in_two_sections(submissions: &[Submission]) -> Option<Doubt> {
    let authors = authors_with_two_origins(submissions, |submission| {
        let author = &submission.author;
        let names = submission.source.files[0].path.iter().map(normalize_name);
        let section = names
            .map(|name| without_archive_extension(&name).to_owned())
            .take_while(|name| *name != author.name)
            .filter(|name| is_section(name))
            .last();
        section.filter(|_| author.id.is_none())
    });
    (!authors.is_empty()).then(|| Doubt {
        message: format!(
            "these names appear in two sections, so each was taken for one student, who gets no \
             total: {}. If it is two students, rename one folder or grade each section separately; \
             if it is one, move the work into one section",
            examples(&authors)
        ),
        assumed_authors: authors,
    })
}

/// One id comes with different names. A platform's id is trusted, because people change their
/// names. One that `--pattern` found may have been mistyped.
fn id_with_two_names(people: &[Person]) -> Option<Doubt> {
    let mut descriptions = Vec::new();
    let mut assumed_authors = Vec::new();
    for person in people {
        let names: BTreeMap<_, _> = person
            .identities
            .iter()
            .filter(|identity| !identity.is_only_user_name())
            .map(|identity| (comparison_key(&identity.name), identity.name.as_str()))
            .collect();
        if let Some(id) = person.id()
            && names.len() > 1
        {
            let names: Vec<_> = names.into_values().collect();
            descriptions.push(format!("{} ({})", id.as_str(), examples(&names)));
            if matches!(id, Id::Pattern(_)) {
                assumed_authors.push(person.display_name.clone());
            }
        }
    }
    (!descriptions.is_empty()).then(|| Doubt {
        message: format!(
            "different names with one id were taken for one student: {}. If they are different \
             people, or one name is a group's, fix the id or grade them separately",
            examples(&descriptions)
        ),
        assumed_authors,
    })
}

/// An anonymous id cannot be matched with anyone in another download.
fn anonymous_across_downloads(people: &[Person]) -> Option<Doubt> {
    let downloads: HashSet<_> = people.iter().flat_map(|person| &person.downloads).collect();
    let has_unmatched_id = people.iter().any(|person| {
        matches!(person.id(), Some(Id::CanvasAnonymous(_)))
            && person.downloads.len() < downloads.len()
    });
    has_unmatched_id.then(|| Doubt {
        message: "Canvas's anonymous ids change with each assignment, so a student has a row for \
                  each download. To join the rows, download the submissions again once Canvas \
                  shows the names"
            .into(),
        assumed_authors: Vec::new(),
    })
}

/// Without a receipt, Blackboard's `HW_mina_p_attempt_…` may be the work of `p` or of `mina_p`.
fn guessed_user_name(people: &[Person]) -> Option<Doubt> {
    let (person, path) = people
        .iter()
        .find_map(|person| Some((person, person.files_with_guessed_name.first()?)))?;
    Some(Doubt {
        message: format!(
            "the user name in {} was taken to be `{}`, but it may be longer, because both an \
             assignment's name and a user name can contain `_`. If that is wrong, grade the whole \
             download, with the .txt file that Blackboard writes for each attempt",
            display_name(path),
            person.id()?.as_str()
        ),
        assumed_authors: Vec::new(),
    })
}

/// Returns the authors who have submissions to one problem that differ in `origin_of`.
fn authors_with_two_origins(
    submissions: &[Submission],
    origin_of: impl Fn(&Submission) -> Option<String>,
) -> Vec<String> {
    let mut first_origins = HashMap::new();
    let mut authors = BTreeSet::new();
    for submission in submissions {
        let author = &submission.author.name;
        if let Some(origin) = origin_of(submission) {
            let entry = first_origins.entry((author, &submission.problem));
            if *entry.or_insert_with(|| origin.clone()) != origin {
                authors.insert(author.clone());
            }
        }
    }
    authors.into_iter().collect()
}

fn is_from_moodle(person: &Person) -> bool {
    matches!(person.id(), Some(Id::Moodle(_)))
}
