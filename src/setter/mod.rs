//! The problem setter's commands: `init`, `new`, `regen` and `verify`. Nothing here prints.

mod claims;
pub mod regen;
pub mod scaffold;
pub mod solutions;
pub mod verify;
