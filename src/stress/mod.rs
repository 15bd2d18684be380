//! Finds an input that a submission fails on, and shrinks it. Never prints.
//!
//! `searcher` is the way in: it answers from `cache`, or else builds the submission and has `search`
//! look for a failure, in `from_cases` or among generated inputs, and `minimize` make it small. They
//! all run programs through `trial`.

mod infer;

mod cache;
mod cover;
mod from_cases;
mod generate;
mod input_source;
mod minimize;
mod result;
mod save;
mod search;
mod searcher;
mod secrecy;
mod sharing;
mod shrink;
mod trial;

#[cfg(test)]
mod test_specs;
#[cfg(test)]
mod tests;

pub use cover::small_cover;
pub use infer::DraftSpec;
pub use result::{Found, Origin, SearchResult};
pub use save::{CounterexampleWriter, SaveOutcome};
pub use searcher::{SearchError, Searcher};
pub use secrecy::input_key;
pub use sharing::SharedExamples;
pub use shrink::ShrinkOutcome;
pub use trial::{SearchBudget, SearchEvent};
