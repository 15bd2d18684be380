//! The reasons why an attempt at drawing a field fails.

use std::fmt;

use crate::spec::EvalError;

/// Displays as the rest of a sentence that starts with the field's rule.
pub enum DrawError {
    Formula(EvalError),
    TooFewDistinctValues,
    TooManyDraws,
    TooManyValues,
    ImpossibleEdgeCount,
}

impl From<EvalError> for DrawError {
    fn from(error: EvalError) -> Self {
        Self::Formula(error)
    }
}

impl fmt::Display for DrawError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Formula(error) => return error.fmt(formatter),
            Self::TooFewDistinctValues => "has too few values to keep them distinct",
            Self::TooManyDraws => "takes too many random attempts to satisfy",
            Self::TooManyValues => "needs more values than a generated input may have",
            Self::ImpossibleEdgeCount => "has too many or too few edges for its vertices",
        })
    }
}
