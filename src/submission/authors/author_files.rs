//! One author's files, and what their location says about them.

use std::path::Path;

use super::identity::Identity;
use crate::model::{Author, UploadRecord};
use crate::submission::listing::FoundFile;

/// Files that may form programs together. No program uses files from two groups. An author can
/// have several groups, such as one for each attempt.
#[derive(Default)]
pub struct AuthorFiles {
    /// Who the path says handed the files in.
    pub identity: Identity,
    /// That person as reports show them. It is set once all the given paths have been searched.
    /// In a [`Layout::SharedFolder`], this is the author only of files that name no other.
    pub author: Author,
    pub evidence: Evidence,
    /// The folder or archive in which a course platform named the files.
    pub download: Option<Box<Path>>,
    pub upload: Option<UploadRecord>,
    /// Whether a course platform marked any of the files as late.
    pub late: bool,
    /// Whether the platform's name for the files does not show where the user name starts.
    pub is_user_name_guessed: bool,
    /// Their `components` start below whatever named the author.
    pub files: Vec<FoundFile>,
    pub layout: Layout,
    /// Whether the files fill a subfolder that was taken to be one person's among others.
    pub is_author_subfolder: bool,
    pub problem_hint: ProblemHint,
}

/// The reason to believe that a group's files are one person's, from the weakest to the strongest.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// They lie loose in a folder that is named like a class's, such as `inbox`.
    ClassFolder,
    /// They lie in one folder, and nothing else is known.
    OnlyFolder,
    /// Their folder lies where people's folders do: beside others, or in `submissions`.
    AmongAuthors,
    /// A course platform or `--pattern` says so, or they are a repository among others.
    #[default]
    Stated,
}

/// How the files of a group came to be together.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum Layout {
    /// They lie in the author's own folder.
    #[default]
    OwnFolder,
    /// They lie in one problem's folder, where a file such as `mina.py` is named after its author.
    SharedFolder,
    /// A course platform's names, or `--pattern`, picked them out from among other people's files.
    Collected,
}

/// What the command line and the folders above a group say about which problem it is for.
#[derive(Default, Clone)]
pub enum ProblemHint {
    #[default]
    None,
    /// The id to use for a file whose own path names no problem.
    Fallback(String),
    /// The files lie in this problem's folder, so one that names another problem is ambiguous.
    Folder(String),
    /// The problem from `--problem` or `{problem}`, which applies whatever a file is called. It is
    /// a name as written, and need not be a known problem's.
    Forced(String),
}

impl ProblemHint {
    pub fn is_forced(&self) -> bool {
        matches!(self, Self::Forced(_))
    }
}
