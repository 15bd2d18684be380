//! `input.spec`, the description of a problem's input: its language, and the validator that it gives.

mod declare;
mod domain;
mod formula;
mod graph;
mod input_values;
mod lexer;
mod number;
mod parse;
mod read;
mod syntax;
mod write;

#[cfg(test)]
mod tests;

pub use domain::Domain;
pub use input_values::{IndexPath, InputValues, Node, Seen, Undefined};
pub use syntax::{Condition, Expr, Fold, Graph, Operator, Order, Spec, Total, Values};
