//! Decides which student each author of a download, or each row of a sheet, is. Whatever is not
//! certain becomes a doubt, which withholds the marks of everyone whom it may concern.

mod authors;
mod pairing;

mod directory;
mod names;

pub use authors::match_authors;
pub use directory::{Directory, Match, Query};
pub use pairing::{Claim, Pairing, list_people};
