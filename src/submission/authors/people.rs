//! Decides which identities are one person, across all the given paths, and gives each person a
//! name that nobody else has. Reports, attempts and shards know an author only by that name.
//!
//! An author without an id keeps the name of their folder or file. If reports show a person with an
//! id under the same name, the two are one author.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::AuthorFiles;
use super::identity::{Id, Identity};
use super::platforms::ANONYMOUS_MOODLE_NAME;
use crate::model::Author;

/// Someone who has an id in at least one download.
#[derive(Default)]
pub struct Person {
    /// The name in reports.
    pub display_name: String,
    /// Each combination of a name and an id that the person has.
    pub identities: BTreeSet<Identity>,
    /// The downloads in which the person is.
    pub downloads: BTreeSet<Box<Path>>,
    /// The person's files whose names do not show where the user name starts.
    pub files_with_guessed_name: BTreeSet<PathBuf>,
}

/// What all the identities of one person have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum PersonKey {
    Id(Id),
    /// Moodle gives a new id for each assignment, so only the name can join two downloads.
    MoodleName(String),
    /// Where several people in one download share a name or an id, both must be equal.
    NameAndId(Identity),
}

impl Person {
    /// The person's name without an id. A real name is preferred to a user name.
    pub fn name(&self) -> &str {
        let preferred = self
            .identities
            .iter()
            .min_by_key(|identity| identity.is_only_user_name());
        preferred.map_or("", |identity| &identity.name)
    }

    /// The first of the person's ids. Only Moodle gives several.
    pub fn id(&self) -> Option<&Id> {
        self.identities.first()?.id.as_ref()
    }
}

impl Identity {
    /// Whether the real name is not known, so that the Blackboard user name is used instead.
    pub fn is_only_user_name(&self) -> bool {
        matches!(&self.id, Some(Id::Blackboard(user_name)) if *user_name == self.name)
    }
}

/// Sets the `author` of every group, and returns the people who have an id. The result does not
/// depend on the order of the groups.
pub fn resolve_people(groups: &mut [AuthorFiles]) -> Vec<Person> {
    let shared = Shared::find(groups);
    let mut people = BTreeMap::<PersonKey, Person>::new();
    for group in &*groups {
        if let Some(key) = person_key(&group.identity, &shared) {
            let person = people.entry(key).or_default();
            person.identities.insert(group.identity.clone());
            person.downloads.extend(group.download.clone());
            if group.is_user_name_guessed {
                let paths = group.files.iter().map(|file| file.path.clone());
                person.files_with_guessed_name.extend(paths);
            }
        }
    }
    give_display_names(people.values_mut().collect());

    for group in groups {
        let identity = &group.identity;
        group.author = Author {
            name: match person_key(identity, &shared) {
                Some(key) => people[&key].display_name.clone(),
                None => identity.name.clone(),
            },
            id: identity.id.as_ref().map(|id| id.as_str().into()),
        };
    }
    people.into_values().collect()
}

fn person_key(identity: &Identity, shared: &Shared) -> Option<PersonKey> {
    Some(match identity.id.as_ref()? {
        Id::Moodle(_) if shared.moodle_names.contains(&identity.name) => {
            PersonKey::NameAndId(identity.clone())
        }
        Id::Moodle(_) => PersonKey::MoodleName(identity.name.clone()),
        Id::Canvas(id) if shared.canvas_ids.contains(id) => PersonKey::NameAndId(identity.clone()),
        id => PersonKey::Id(id.clone()),
    })
}

/// The names and ids that belong to more than one person within some download.
#[derive(Default)]
struct Shared {
    moodle_names: HashSet<String>,
    /// Canvas never writes one id with two names, so such files were renamed or put together.
    canvas_ids: HashSet<String>,
}

impl Shared {
    fn find(groups: &[AuthorFiles]) -> Self {
        let mut shared = Self::default();
        shared.moodle_names.insert(ANONYMOUS_MOODLE_NAME.into());
        let mut first_ids = HashMap::new();
        let mut first_names = HashMap::new();
        for group in groups {
            let download = &group.download;
            let name = &group.identity.name;
            if let Some(Id::Moodle(id)) = &group.identity.id
                && *first_ids.entry((download, name)).or_insert(id) != id
            {
                shared.moodle_names.insert(name.clone());
            }
            if let Some(Id::Canvas(id)) = &group.identity.id
                && *first_names.entry((download, id)).or_insert(name) != name
            {
                shared.canvas_ids.insert(id.clone());
            }
        }
        shared
    }
}

/// Shows each person by their name, with the id added where several people have that name.
fn give_display_names(people: Vec<&mut Person>) {
    let mut name_counts = HashMap::<String, usize>::new();
    for person in &people {
        *name_counts.entry(person.name().into()).or_default() += 1;
    }
    let mut taken: HashSet<String> = name_counts.keys().cloned().collect();
    for person in people {
        let mut display_name = person.name().to_owned();
        if name_counts[&display_name] > 1 {
            // The id is added again if the result is still taken. That happens if someone's own
            // name ends in this id, or if two platforms use the same id.
            let suffix = format!(" ({})", person.id().map_or("", Id::as_str));
            while !taken.insert(display_name.clone()) {
                display_name += &suffix;
            }
        }
        person.display_name = display_name;
    }
}
