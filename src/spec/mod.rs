//! `input.spec`, the small language that describes a problem's input (see docs/setters/input-spec.md).
//!
//! `parse/` turns the text of a spec into a [`Spec`], which `syntax` defines. `read/` validates an
//! input against a `Spec` and gives its [`InputValues`], and `write` turns those back into text.
//! Stress testing generates and shrinks inputs as `InputValues`.

mod read;

mod parse;

mod bounds;
mod distinct;
mod domain;
mod evaluate;
mod input_values;
mod syntax;
mod write;

#[cfg(test)]
mod tests;

pub use bounds::Approach;
pub use distinct::DuplicateFinder;
pub use domain::Domain;
pub use evaluate::EvalError;
pub use input_values::{Edge, IndexPath, InputValues, Node};
pub use parse::{MAX_PLACES, QUOTES};
pub use read::parse_number;
pub use syntax::{
    Aggregate, AggregateKind, AllowedValues, AxisId, Condition, Expr, FieldId, GraphKind, Operator,
    Order, Spec,
};
pub use write::number_text;
