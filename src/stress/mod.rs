//! Finds an input that a submission fails on, and shrinks it. Never prints.

mod generate;
mod hidden_inputs;
mod input_source;
mod result;
mod save;
mod search;
mod shrink;

#[cfg(test)]
mod test_specs;
#[cfg(test)]
mod tests;

pub use result::SearchResult;
pub use save::{CounterexampleWriter, SaveOutcome};
pub use search::{SearchBudget, SearchEvent, Searcher};
pub use shrink::ShrinkOutcome;
