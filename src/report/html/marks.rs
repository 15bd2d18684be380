//! The gradebook's rows, as a page holds them. The scripts show these marks and work out none.
//!
//! `scripts/common/data.js` has the same types.

use std::ops::Not;

use serde::Serialize;

use crate::report::gradebook::{self, Row, Work};
use crate::report::redact::Audience;
use crate::report::text::round_score;

/// One row of the gradebook.
#[derive(Serialize)]
pub struct Person<'a> {
    name: &'a str,
    id: String,
    /// The author of the person's submissions, if there are any.
    author: Option<&'a str>,
    /// In the order of the page's problems.
    marks: Vec<Mark<'a>>,
    /// The total, unless it is withheld.
    total: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<Withheld>,
    /// The names of the author's first few skipped files.
    skipped: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    extension: Option<&'a str>,
    #[serde(skip_serializing_if = "Not::not")]
    absent: bool,
    /// Whether the work matches nobody on the roster. Only the teacher is told.
    #[serde(skip_serializing_if = "Not::not")]
    unmatched: bool,
}

#[derive(Serialize)]
struct Withheld {
    reason: &'static str,
    /// Whether a total is still to come.
    is_pending: bool,
}

#[derive(Serialize)]
struct Mark<'a> {
    /// `None` if the mark is not known, or if only samples were run.
    points: Option<f64>,
    /// Whether a judge error leaves the mark unknown.
    #[serde(skip_serializing_if = "Not::not")]
    unjudged: bool,
    /// Whether the run was stopped before the mark was known.
    #[serde(skip_serializing_if = "Not::not")]
    unfinished: bool,
    #[serde(skip_serializing_if = "Not::not")]
    overridden: bool,
    /// How a penalty or an override led to the mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    derivation: Option<String>,
    /// The teacher's comment on an override.
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<&'a str>,
}

impl<'a> Person<'a> {
    pub fn new(row: &Row<'a>, audience: Audience) -> Self {
        Self {
            name: row.name,
            id: row.joined_ids(),
            author: row.author,
            marks: row.marks.iter().map(|mark| Mark::new(mark, row)).collect(),
            total: row.total.ok().map(round_score),
            withheld: row.total.err().map(|reason| Withheld {
                reason: reason.description(),
                is_pending: reason.is_pending(),
            }),
            skipped: row.skipped_summary(),
            extension: row.student.and_then(|student| student.extension.as_deref()),
            absent: row.is_absent(),
            unmatched: row.is_unmatched && audience.sees_whole_class(),
        }
    }
}

impl<'a> Mark<'a> {
    fn new(mark: &gradebook::Mark<'a>, row: &Row) -> Self {
        let points = row.points_to_show(mark);
        let is_unknown = mark.points().is_none();
        Self {
            points: points.map(round_score),
            unjudged: is_unknown && matches!(mark.work, Work::Unjudged),
            unfinished: is_unknown && matches!(mark.work, Work::Unfinished),
            overridden: mark.overridden.is_some(),
            derivation: (points.is_some() && mark.is_adjusted()).then(|| mark.derivation()),
            comment: mark.overridden.map(|given| &*given.comment),
        }
    }
}
