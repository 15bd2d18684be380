//! Finds an input that a submission fails on, and shrinks it. Nothing here prints.
//!
//! `searcher` is the entry point. It answers from `cache` if it can, and otherwise builds the
//! submission. `search` then looks for a failure, among the problem's cases (`from_cases`) or among
//! generated inputs, and `minimize` makes that failure small. They all run programs through
//! `trial`.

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
