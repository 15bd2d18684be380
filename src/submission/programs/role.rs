//! What the caller knows about a file from its name and location, before its content is read.

/// What a file's name and location suggest about its part in a program.
#[derive(Clone, Copy)]
pub struct FileRole {
    pub rank: EntryRank,
    /// Whether the file is named after a person, and so may not share its neighbours' author.
    pub is_named_after_author: bool,
}

/// How strongly a file's name marks it as the place where a program starts, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryRank {
    /// A test, a project's boilerplate or a build product.
    Auxiliary,
    Ordinary,
    /// A name that could be any program's, such as `solution`.
    Generic,
    /// The file is named `main`, or after a problem.
    Main,
}
