//! `input.spec`, the description of a problem's input: its language, and the validator that it gives.

mod declare;
mod domain;
mod formula;
mod graph;
mod lexer;
mod number;
mod parse;
mod read;
mod sheet;
mod syntax;
mod write;

#[cfg(test)]
mod tests;

pub use domain::Domain;
pub use sheet::{Node, Place, Seen, Sheet, Undefined};
pub use syntax::{Condition, Expr, Fold, Graph, Operator, Order, Spec, Total, Values};
