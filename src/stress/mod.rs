//! Finds an input that a submission fails on, and shrinks it. Never prints.

mod cut;
mod edges;
mod explain;
mod generate;
mod hunt;
mod loose;
mod palette;
mod repair;
mod room;
mod save;
mod secrets;
mod shaped;
mod shrink;
mod supply;

#[cfg(test)]
mod test_specs;
#[cfg(test)]
mod tests;

pub use explain::{Remarks, explain, is_due};
pub use hunt::{Effort, Event, Hunt, Stress};
pub use save::{Keeper, Kept};
pub use shrink::Shrunk;
