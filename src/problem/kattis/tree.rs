//! The folders of `data/`, with the cases and the settings of each.

use crate::problem::yaml::Yaml;

pub struct Folder {
    /// From `data/`, such as `secret/large`.
    pub name: String,
    /// The keys of its own file, if it has one.
    pub own: Option<Yaml>,
    /// With those of the folders above.
    pub inherited: Yaml,
    pub children: Vec<Child>,
}

pub enum Child {
    Case(usize),
    Folder(Folder),
}
