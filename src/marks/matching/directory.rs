//! Looks people up in a roster: by id first, then by email address, and only then by name.

use std::collections::{BTreeSet, HashMap};

use super::names::Name;
use crate::marks::roster::Person;
use crate::model::id_key;

/// Positions in the list of people.
pub type People = BTreeSet<usize>;

/// What is known of someone who is looked up. A text is empty if it is not known.
#[derive(Default)]
pub struct Query<'a> {
    pub name: &'a str,
    pub ids: &'a [String],
    pub email: &'a str,
    /// Moodle's numbers for the person.
    pub participants: &'a [String],
}

pub enum Match {
    Certain(usize),
    /// Several people fit equally well.
    Ambiguous(People),
    /// The id and the name disagree: `by_id` have the id but another name, and `by_name` have the
    /// name.
    OtherName {
        by_id: People,
        by_name: People,
    },
    /// Nobody has the id, but these people have the name.
    OtherId(People),
    /// Nobody fits. `by_id` says whether the roster has the kind of id that was sought.
    Nobody {
        by_id: bool,
    },
}

pub struct Directory<'a> {
    people: &'a [Person],
    names: Vec<Name>,
    by_id: Index,
    by_participant: Index,
    by_email: Index,
    /// By the part of the address before the `@`, which is often the user name.
    by_mailbox: Index,
    by_name: Index,
    by_group: Index,
}

#[derive(Default)]
struct Index(HashMap<String, People>);

impl Index {
    fn add(&mut self, key: String, person: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().insert(person);
        }
    }

    fn find(&self, keys: impl IntoIterator<Item = String>) -> People {
        keys.into_iter()
            .filter_map(|key| self.0.get(&key))
            .flatten()
            .copied()
            .collect()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> Directory<'a> {
    pub fn new(people: &'a [Person]) -> Self {
        let mut directory = Self {
            people,
            names: people
                .iter()
                .map(|person| Name::new(&person.name))
                .collect(),
            by_id: Index::default(),
            by_participant: Index::default(),
            by_email: Index::default(),
            by_mailbox: Index::default(),
            by_name: Index::default(),
            by_group: Index::default(),
        };
        for (index, person) in people.iter().enumerate() {
            for id in &person.ids {
                directory.by_id.add(id_key(id), index);
            }
            for key in [
                directory.names[index].keys(),
                Name::new(&person.platform_name).keys(),
            ]
            .concat()
            {
                directory.by_name.add(key, index);
            }
            directory
                .by_participant
                .add(id_key(&person.participant), index);
            directory.by_email.add(id_key(&person.email), index);
            directory
                .by_mailbox
                .add(id_key(mailbox(&person.email)), index);
            directory
                .by_group
                .add(Name::new(&person.group).squeezed(), index);
        }
        directory
    }

    pub fn find(&self, query: &Query) -> Match {
        let keys = |ids: &[String]| Vec::from_iter(ids.iter().map(|id| id_key(id)));
        let name = Name::new(query.name);
        let by_name = self.by_name.find(name.keys());
        let by_id = [
            self.by_participant.find(keys(query.participants)),
            self.with_ids(query.ids),
            self.by_email
                .find(keys(query.ids).into_iter().chain([id_key(query.email)])),
            self.by_mailbox.find(keys(query.ids)),
        ];
        let is_sought_by_id = (!query.participants.is_empty() && !self.by_participant.is_empty())
            || (!query.ids.is_empty() && !self.by_id.is_empty())
            || (!query.email.is_empty() && !self.by_email.is_empty());

        // An id of another system can equal a student's by chance, so the name must agree too.
        let agrees = |&person: &usize| {
            let own_name = &self.names[person];
            by_name.contains(&person)
                || name.is_empty()
                || own_name.is_empty()
                || (by_name.is_empty() && name.is_form_of(own_name))
        };
        for people in &by_id {
            if let Some(found) = Match::among(people.iter().copied().filter(agrees).collect()) {
                return found;
            }
        }
        if let Some(by_id) = by_id.into_iter().find(|people| !people.is_empty()) {
            return Match::OtherName { by_id, by_name };
        }
        if is_sought_by_id && !by_name.is_empty() {
            return Match::OtherId(by_name);
        }
        Match::among(by_name).unwrap_or(Match::Nobody {
            by_id: is_sought_by_id,
        })
    }

    /// Looks up an id, an email address or a name, as a teacher writes one in `course.toml`.
    pub fn find_written(&self, text: &str) -> Option<Match> {
        Match::among(self.with_ids(&[text.into()]))
            .or_else(|| Match::among(self.by_email.find([id_key(text)])))
            .or_else(|| Match::among(self.named(text)))
    }

    /// Looks up the name of a folder or a file, which may also be a user name or Moodle's number.
    pub fn find_text(&self, text: &str) -> Match {
        let by_mailbox = || {
            let mut people = self.by_mailbox.find([id_key(text)]);
            // The folder `ann` may be that of ann@example.edu, or of any other Ann.
            if !people.is_empty() {
                let word = Name::new(text);
                people.extend(
                    (0..self.names.len()).filter(|&person| self.names[person].contains_word(&word)),
                );
            }
            Match::among(people)
        };
        self.find_written(text)
            .or_else(by_mailbox)
            .or_else(|| Match::among(self.by_participant.find([id_key(text)])))
            .or_else(|| self.find_name_with_id(text))
            .unwrap_or(Match::Nobody { by_id: false })
    }

    pub fn named(&self, name: &str) -> People {
        self.by_name.find(Name::new(name).keys())
    }

    /// Looks up `Jo Kim (7)` or `7_jo_kim`, where both the name and the id must be one student's.
    fn find_name_with_id(&self, text: &str) -> Option<Match> {
        let is_separator = |character| "_- ()".contains(character);
        let text = text.trim_matches(is_separator);
        let splits = [
            text.split_once(is_separator),
            text.rsplit_once(is_separator).map(|(name, id)| (id, name)),
        ];
        splits.into_iter().flatten().find_map(|(id, name)| {
            let by_id = &self.with_ids(&[id.into()]) | &self.by_participant.find([id_key(id)]);
            Match::among(&by_id & &self.by_name.find(Name::new(name).keys()))
        })
    }

    /// The members of the group with this name. Punctuation is ignored, because a platform may have
    /// changed it. If several groups then match equally well, the error has the members of all of
    /// them.
    pub fn group(&self, name: &str) -> Result<People, People> {
        let similar = self.by_group.find([Name::new(name).squeezed()]);
        let group_of = |&person: &usize| &*self.people[person].group;
        let exact: People = similar
            .iter()
            .copied()
            .filter(|person| group_of(person) == name)
            .collect();
        match BTreeSet::from_iter(similar.iter().map(group_of)).len() {
            ..=1 => Ok(similar),
            _ if exact.is_empty() => Err(similar),
            _ => Ok(exact),
        }
    }

    /// Whether `text` may be a careless way to write the person's name, id or address.
    pub fn resembles(&self, text: &Name, person: usize) -> bool {
        let Person { ids, email, .. } = &self.people[person];
        let ids = ids.iter().map(String::as_str).chain([mailbox(email)]);
        text.resembles(&self.names[person])
            || ids
                .map(Name::new)
                .any(|id| text.contains_word(&id) || text.resembles(&id))
    }

    pub fn with_ids(&self, ids: &[String]) -> People {
        self.by_id.find(ids.iter().map(|id| id_key(id)))
    }
}

impl Match {
    fn among(people: People) -> Option<Self> {
        match people.len() {
            0 | 1 => people.first().copied().map(Self::Certain),
            _ => Some(Self::Ambiguous(people)),
        }
    }
}

fn mailbox(email: &str) -> &str {
    email.split_once('@').map_or("", |(mailbox, _)| mailbox)
}
