//! The problem setter's commands: `init`, `new`, `kit`, `regen` and `verify`. Nothing here prints.

mod case_groups;
mod claims;
mod embedded;
pub mod example_class;
pub mod generated_list;
pub mod kit;
pub mod regen;
pub mod scaffold;
pub mod solution_runs;
mod solutions;
pub mod time_limit;
pub mod verification;
pub mod verify;
