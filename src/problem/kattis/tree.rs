//! The tree of folders under `data/`, with the cases and the settings of each.

use crate::problem::yaml::YamlMap;

/// `data/` itself, or a folder under it that holds cases.
pub struct Folder {
    /// The path from `data/`, such as `secret/large`. The root's name is empty.
    pub name: String,
    /// The folder's own settings file, if it has one.
    pub own_settings: Option<YamlMap>,
    /// The folder's own settings, together with those that it inherits from the folders above.
    pub settings: YamlMap,
    /// Whether this folder or one below it has a setting that only legacy scoring knows.
    pub has_legacy_keys: bool,
    /// The cases and subfolders, in judging order.
    pub children: Vec<Child>,
}

/// An entry of a [`Folder`].
pub enum Child {
    /// An index into the problem's cases.
    Case(usize),
    Folder(Folder),
}

impl Folder {
    pub fn is_root(&self) -> bool {
        self.name.is_empty()
    }

    /// The path from `data/` of an entry in this folder.
    pub fn child_name(&self, name: &str) -> String {
        if self.is_root() {
            name.to_owned()
        } else {
            format!("{}/{name}", self.name)
        }
    }

    pub fn subfolders(&self) -> impl Iterator<Item = &Folder> {
        self.children.iter().filter_map(|child| match child {
            Child::Folder(subfolder) => Some(subfolder),
            Child::Case(_) => None,
        })
    }

    /// The indices of the cases in this folder and in all folders below it.
    pub fn all_cases(&self) -> Vec<usize> {
        let mut cases = Vec::new();
        for child in &self.children {
            match child {
                Child::Case(index) => cases.push(*index),
                Child::Folder(subfolder) => cases.extend(subfolder.all_cases()),
            }
        }
        cases
    }
}
