//! What a path says about who handed a file in. Two people can share a name, and one person can
//! have two, so an identity is more than the name that reports show.

/// An author as one download or folder knows them.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub name: String,
    /// `None` if the name is all that is known, as it is for a folder.
    pub id: Option<Id>,
}

/// An id, and the system that assigned it. Ids of different kinds are never treated as one person.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    /// A Canvas user id, which stays the same for the whole course.
    Canvas(String),
    /// What Canvas gives instead under anonymous grading. It is valid for one assignment only.
    CanvasAnonymous(String),
    /// A Blackboard user name, which stays the same for the whole course.
    Blackboard(String),
    /// A Moodle participant's id, which is valid for one assignment only. A group's id looks the
    /// same.
    Moodle(String),
    /// The `{id}` of `--pattern`.
    Pattern(String),
}

impl Identity {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            id: None,
        }
    }

    pub fn with_id(name: &str, id: Id) -> Self {
        Self {
            name: name.into(),
            id: Some(id),
        }
    }
}

impl Id {
    pub fn as_str(&self) -> &str {
        let (Self::Canvas(text)
        | Self::CanvasAnonymous(text)
        | Self::Blackboard(text)
        | Self::Moodle(text)
        | Self::Pattern(text)) = self;
        text
    }
}
