//! Lists the bounds that a spec sets, and measures how near an input comes to each.

use std::collections::HashSet;

use super::input_values::{IndexPath, InputValues};
use super::syntax::{AllowedValues, AxisId, Expr, FieldId, Operator, Rule, Spec, ValueType};

/// An extreme that a spec allows, and so one that some test case should have.
pub struct Bound<'a> {
    pub rule: &'a Rule,
    /// Such as "the upper bound of N".
    pub description: String,
    target: Target,
}

#[derive(Clone, Copy)]
enum Target {
    Value(FieldId, End),
    /// One word of a set of words, by its code.
    Word(FieldId, i64),
    Length(AxisId, End),
    /// The inequality of the condition at this index is tight.
    Condition(usize),
}

#[derive(Clone, Copy)]
enum End {
    Lower,
    Upper,
}

const ENDS: [(End, &str); 2] = [(End::Lower, "lower"), (End::Upper, "upper")];

/// How near an input comes to a bound. A nearer approach compares as smaller.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Approach {
    distance: u128,
    value: i128,
}

impl Approach {
    fn new(value: i128, bound: i128) -> Self {
        Self {
            distance: value.abs_diff(bound),
            value,
        }
    }

    pub fn reaches_bound(self) -> bool {
        self.distance == 0
    }

    /// The nearer of two approaches, either of which may be missing.
    pub fn nearer(left: Option<Self>, right: Option<Self>) -> Option<Self> {
        left.into_iter().chain(right).min()
    }
}

impl End {
    fn of<T>(self, lower: T, upper: T) -> T {
        match self {
            Self::Lower => lower,
            Self::Upper => upper,
        }
    }
}

impl Spec {
    /// The bounds in the order of their lines. A spec that extends another has only those that it adds.
    pub fn bounds(&self) -> Vec<Bound<'_>> {
        let mut bounds = Vec::new();
        if self.inherited_conditions.is_none() {
            bounds.extend(self.length_bounds());
            bounds.extend((0..self.fields.len()).flat_map(|field| self.value_bounds(field)));
        }
        let conditions = self.conditions.iter().enumerate();
        for (index, condition) in conditions.skip(self.inherited_conditions.unwrap_or(0)) {
            if let Some(inequality) = Inequality::of(&condition.test) {
                let end = if inequality.is_upper {
                    "upper"
                } else {
                    "lower"
                };
                bounds.push(Bound {
                    rule: &condition.rule,
                    description: format!("the {end} bound of the condition"),
                    target: Target::Condition(index),
                });
            }
        }
        bounds.sort_by_key(|bound| bound.rule.line);
        bounds
    }

    fn length_bounds(&self) -> Vec<Bound<'_>> {
        let mut bounds = Vec::new();
        for (id, axis) in self.axes.iter().enumerate() {
            if axis.has_free_length() && !axis.fields.is_empty() {
                bounds.extend(ENDS.map(|(end, name)| Bound {
                    rule: &axis.rule,
                    description: format!("the {name} bound of the length"),
                    target: Target::Length(id, end),
                }));
            }
        }
        bounds
    }

    fn value_bounds(&self, id: FieldId) -> Vec<Bound<'_>> {
        let field = &self.fields[id];
        let bound = |description, target| Bound {
            rule: &field.rule,
            description,
            target,
        };
        match &field.allowed {
            _ if field.is_string => Vec::new(),
            AllowedValues::Set { values, .. } if field.value_type == ValueType::Text => {
                let word_bound = |&code: &i64| {
                    let word = self.value_text(field.value_type, code);
                    let description = format!("the value \"{word}\" of {}", field.name);
                    bound(description, Target::Word(id, code))
                };
                values.iter().map(word_bound).collect()
            }
            _ => Vec::from(ENDS.map(|(end, name)| {
                let description = format!("the {name} bound of {}", field.name);
                bound(description, Target::Value(id, end))
            })),
        }
    }

    /// The value with which an input came near `bound`, or `None` if that cannot be shown as a
    /// number.
    pub fn approach_text(&self, bound: &Bound, approach: Approach) -> Option<String> {
        match bound.target {
            Target::Value(field, _) => {
                Some(self.value_text(self.fields[field].value_type, approach.value as i64))
            }
            Target::Word(..) => None,
            Target::Length(..) => Some(approach.value.to_string()),
            // A formula does not record by how many decimal places its values are scaled.
            Target::Condition(index) => {
                let condition = &self.conditions[index];
                let is_whole = |&id: &FieldId| self.fields[id].value_type == ValueType::INTEGER;
                let is_unscaled = condition.test.fields().iter().all(is_whole)
                    && !condition.rule.text.contains('.');
                is_unscaled.then(|| approach.value.to_string())
            }
        }
    }

    fn value_text(&self, value_type: ValueType, value: i64) -> String {
        let mut text = String::new();
        self.write_value(value_type, value, &mut text);
        text
    }
}

/// A condition that bounds `subject` by `limit`.
struct Inequality<'a> {
    subject: &'a Expr,
    limit: &'a Expr,
    is_upper: bool,
    is_strict: bool,
}

impl<'a> Inequality<'a> {
    fn of(test: &'a Expr) -> Option<Self> {
        let Expr::Binary(operator, left, right) = test else {
            return None;
        };
        let (is_upper, is_strict) = match operator {
            Operator::AtMost => (true, false),
            Operator::Less => (true, true),
            Operator::AtLeast => (false, false),
            Operator::Greater => (false, true),
            _ => return None,
        };
        let (subject, limit, is_upper) = match (&**left, &**right) {
            // `any(…)` is parsed as a count above zero, and is not meant as a bound.
            (Expr::Aggregate(count), Expr::Constant(0)) if count.body.is_boolean() => return None,
            (limit @ Expr::Constant(_), subject) => (subject, limit, !is_upper),
            (subject, limit) => (subject, limit, is_upper),
        };
        Some(Self {
            subject,
            limit,
            is_upper,
            is_strict,
        })
    }
}

impl InputValues<'_> {
    /// How near this valid input comes to each of `bounds`. An entry is `None` if the input has no
    /// value that the bound applies to.
    pub fn approaches(&self, bounds: &[Bound]) -> Vec<Option<Approach>> {
        // The words of one field are neighbours in the list, so its values are collected once.
        let mut words: Option<(FieldId, HashSet<i64>)> = None;
        let mut approach = |bound: &Bound| match bound.target {
            Target::Value(field, end) => self.approach_value(field, end),
            Target::Word(field, code) => {
                words.take_if(|(collected, _)| *collected != field);
                let (_, used) = words.get_or_insert_with(|| (field, self.distinct_values(field)));
                used.contains(&code).then(|| Approach::new(0, 0))
            }
            Target::Length(axis, end) => self.approach_length(axis, end),
            Target::Condition(index) => self.approach_condition(index),
        };
        bounds.iter().map(&mut approach).collect()
    }

    fn distinct_values(&self, field: FieldId) -> HashSet<i64> {
        let mut values = HashSet::new();
        self.visit_leaves(field, &[], |_, node| values.extend(node.value()));
        values
    }

    fn approach_value(&self, field: FieldId, end: End) -> Option<Approach> {
        let mut nearest = None;
        self.visit_leaves(field, &[], |path, node| {
            if !nearest.is_some_and(Approach::reaches_bound)
                && let (Some(value), Ok(domain)) = (node.value(), self.domain(field, path))
            {
                let bound = domain.value_at(end.of(0, i128::MAX));
                nearest =
                    Approach::nearer(nearest, Some(Approach::new(value.into(), bound.into())));
            }
        });
        nearest
    }

    fn approach_length(&self, axis: AxisId, end: End) -> Option<Approach> {
        // A list outside any repeat exists even if it is empty.
        let paths = match self.spec.axes[axis].depth {
            0 => vec![IndexPath::new()],
            _ => self.list_paths(axis, &[]),
        };
        let approach = |path: &IndexPath| {
            let (lower, upper) = self.allowed_lengths(axis, path).ok()?.into_inner();
            let length = self.length(axis, path);
            Some(Approach::new(length as i128, end.of(lower, upper) as i128))
        };
        paths.iter().filter_map(approach).min()
    }

    fn approach_condition(&self, index: usize) -> Option<Approach> {
        let condition = &self.spec.conditions[index];
        let inequality = Inequality::of(&condition.test)?;
        let step = match inequality.is_upper {
            true => -i128::from(inequality.is_strict),
            false => i128::from(inequality.is_strict),
        };
        let approach = |path: &[usize]| {
            let limit = self.evaluate(inequality.limit, path).ok()?;
            let value = self.evaluate(inequality.subject, path).ok()?;
            Some(Approach::new(value, limit.saturating_add(step)))
        };
        let Some(&repeat) = condition.axes.last() else {
            return approach(&[]);
        };
        let mut nearest = None;
        for field in self.spec.axes[repeat].fields.clone().take(1) {
            self.visit(field, &[], condition.axes.len(), |path, _| {
                nearest = Approach::nearer(nearest, approach(path));
            });
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// The bounds of `spec` that `input` does not reach, each with the nearest value.
    fn unreached(spec: &str, input: &str) -> Vec<String> {
        let spec = Spec::parse(Path::new("input.spec"), spec).unwrap();
        let bounds = spec.bounds();
        let approaches = spec.read(input).unwrap().approaches(&bounds);
        let mut lines = Vec::new();
        for (bound, approach) in bounds.iter().zip(approaches) {
            if !approach.is_some_and(Approach::reaches_bound) {
                let nearest = approach.and_then(|approach| spec.approach_text(bound, approach));
                let nearest = nearest.as_deref().unwrap_or("-");
                lines.push(format!("{}: {nearest}", bound.description));
            }
        }
        lines
    }

    #[test]
    fn each_kind_of_bound_is_measured() {
        for (spec, input, expected) in [
            (
                "N: 1..3, K: 0..N - 1",
                "3 2",
                &["the lower bound of N: 3", "the lower bound of K: 2"][..],
            ),
            (
                "x[3]: -1.00..1.00",
                "0.95 -1.00 0.5",
                &["the upper bound of x: 0.95"],
            ),
            ("a[2]: {2, 4, 8}", "2 4", &["the upper bound of a: 4"]),
            (
                "op[2]: {\"pop\", \"push\"}",
                "pop pop",
                &["the value \"push\" of op: -"],
            ),
            (
                "repeat 2\ns: string 1..5 of \"a-z\"\nend",
                "a\nabcd",
                &["the upper bound of the length: 4"],
            ),
            (
                "a[3]: 0..9\nrequire 5 <= sum(a) and sum(a) < 19\nrequire any(a > 0)",
                "0 9 9",
                &["the lower bound of the condition: 18"],
            ),
            (
                "repeat 2\nl: 1..2, r: 1..2\nrequire l <= r\nend",
                "1 2\n2 2",
                &["the lower bound of r: 2"],
            ),
        ] {
            assert_eq!(unreached(spec, input), expected, "{spec}");
        }
    }
}
