//! The type rules of the binary operators, and constant folding.
//!
//! Decimals are scaled integers, so operands are brought to the same number of places: in
//! `N + 0.5`, `N` is multiplied by 10 and the constant is 5.

use super::lexer::MAX_PLACES;
use crate::spec::evaluate::EvalError;
use crate::spec::syntax::{Expr, Operator, ValueType};

/// A formula with its type.
#[derive(Clone)]
pub struct TypedExpr {
    pub expr: Expr,
    pub value_type: ValueType,
}

impl TypedExpr {
    pub fn new(expr: Expr, value_type: ValueType) -> Self {
        Self { expr, value_type }
    }

    /// The condition that compares this formula with 0, without checking its type.
    pub fn compared_with_zero(self, operator: Operator) -> Self {
        Self::new(
            Expr::binary(operator, self.expr, Expr::Constant(0)),
            ValueType::Boolean,
        )
    }
}

/// Applies an operator, at once if both operands are constants. The error is a message.
pub fn combine(operator: Operator, left: TypedExpr, right: TypedExpr) -> Result<TypedExpr, String> {
    use Operator::{And, Divide, Equal, Multiply, NotEqual, Or, Power, Remainder};
    use ValueType::{Boolean, Number, Text};

    let TypedExpr {
        expr: mut left,
        value_type: left_type,
    } = left;
    let TypedExpr {
        expr: mut right,
        value_type: right_type,
    } = right;
    let value_type = match (operator, left_type, right_type) {
        (And | Or, Boolean, Boolean) => Boolean,
        (And | Or, ..) => {
            return Err(
                "`and` and `or` join conditions; compare each side, as in `a > 0 and b > 0`".into(),
            );
        }
        (Equal | NotEqual, Text | Boolean, _) if left_type == right_type => Boolean,
        (Divide | Remainder | Power, Number(0), Number(0)) => ValueType::INTEGER,
        (Divide | Remainder | Power, Number(_), Number(_)) => {
            return Err("this operator takes only whole numbers; write the result as a decimal number instead".into());
        }
        (Multiply, Number(left_places), Number(right_places)) => {
            let places = left_places + right_places;
            if places > 2 * MAX_PLACES {
                return Err("this product has too many decimal places; simplify it".into());
            }
            Number(places)
        }
        (_, Number(left_places), Number(right_places)) => {
            let places = left_places.max(right_places);
            left = add_places(left, places - left_places);
            right = add_places(right, places - right_places);
            if operator.is_comparison() {
                Boolean
            } else {
                Number(places)
            }
        }
        _ => {
            return Err("the two sides have types that this operator cannot combine; compare numbers with numbers, and text with quoted text by == or !=".into());
        }
    };
    Ok(TypedExpr::new(
        fold_constants(operator, left, right)?,
        value_type,
    ))
}

fn fold_constants(operator: Operator, left: Expr, right: Expr) -> Result<Expr, String> {
    let (Expr::Constant(left_value), Expr::Constant(right_value)) = (&left, &right) else {
        return Ok(Expr::binary(operator, left, right));
    };
    match operator.apply(*left_value, *right_value) {
        Ok(value) => Ok(Expr::Constant(value)),
        Err(error @ EvalError::Overflow) => Err(format!(
            "this formula {error}; describe a very long number as a string of digits, as in `N: string 1..100 of \"0-9\"`"
        )),
        Err(error) => Err(format!("this formula {error}; fix it")),
    }
}

/// The same number, scaled for `places` more decimal places.
pub fn add_places(number: Expr, places: u32) -> Expr {
    if places == 0 {
        return number;
    }
    let factor = 10_i128.pow(places);
    match number {
        Expr::Constant(value) => Expr::Constant(value.saturating_mul(factor)),
        _ => Expr::binary(Operator::Multiply, number, Expr::Constant(factor)),
    }
}
