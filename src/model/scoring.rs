//! How the results of cases add up to a score. Every format's rules become one tree of groups.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Scoring {
    /// The group that holds all the others. Its score is the submission's.
    pub root: Group,
    /// Whether the root's verdict is the submission's, and any verdict but AC then scores nothing.
    /// Otherwise the first failed case gives the verdict, whatever the score is.
    pub gives_verdict: bool,
    /// Whether the groups only decide the verdict, and a submission gets all or nothing.
    pub is_pass_fail: bool,
    pub lower_is_better: bool,
}

/// Cases or smaller groups that are scored together, such as a subtask.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Group {
    /// A group with an empty name is not reported.
    pub name: String,
    pub parts: Vec<Part>,
    pub total: Total,
    pub verdict: GroupVerdict,
    /// Whether one accepted part is enough for the group to be accepted.
    pub accepts_if_any: bool,
    /// Whether the parts after a failed part are skipped.
    pub stops_at_failure: bool,
    /// Whether only the last of the parts that were run counts.
    pub takes_last: bool,
    /// The indices of the cases that must all be accepted for this group to be run and to score.
    pub required_cases: Vec<usize>,
    /// The highest score, or `None` if there is no bound.
    pub max_score: Option<f64>,
}

/// A member of a group.
#[derive(Debug, Clone, Serialize)]
pub enum Part {
    /// The case at this index of [`Problem::cases`](super::Problem::cases).
    Case {
        index: usize,
        points: CasePoints,
    },
    Group(Group),
}

/// The points that one case can earn.
#[derive(Debug, Clone, Copy, Serialize)]
pub enum CasePoints {
    /// An accepted case earns these points, and a checker may give fewer.
    AtMost(f64),
    /// A case earns `passed` or `failed`, unless a checker gives a score, which may be any number.
    PassOrFail { passed: f64, failed: f64 },
    /// A checker must give the score.
    Unbounded,
}

/// How a group's score follows from the scores of its parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum Total {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The group's highest score if every part is accepted, and otherwise nothing.
    AllOrNothing,
}

/// How a group's verdict follows from the verdicts of its parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum GroupVerdict {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccepted,
}

/// The score that a checker gave for one case.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// A fraction of the case's points, from 0 to 1.
    Share(f64),
    /// A number of points.
    Points(f64),
}

impl Total {
    /// Combines the scores of a group's parts. For `AllOrNothing`, the result assumes that every
    /// part was accepted.
    pub fn of(self, scores: &[f64]) -> f64 {
        let count = scores.len().max(1) as f64;
        let scores = scores.iter().copied();
        match self {
            Self::Sum => scores.sum(),
            Self::Mean => scores.sum::<f64>() / count,
            Self::Min | Self::AllOrNothing => scores.reduce(f64::min).unwrap_or(0.0),
            Self::Max => scores.reduce(f64::max).unwrap_or(0.0),
        }
    }
}

impl Group {
    /// A group of `cases` that are worth `max_score` together.
    pub fn of_cases(name: &str, cases: &[usize], total: Total, max_score: f64) -> Self {
        let points = CasePoints::AtMost(match total {
            Total::Sum => max_score / cases.len() as f64,
            _ => max_score,
        });
        Self {
            name: name.to_owned(),
            parts: cases
                .iter()
                .map(|&index| Part::Case { index, points })
                .collect(),
            total,
            max_score: Some(max_score),
            ..Self::default()
        }
    }

    /// An unnamed group whose score is the sum of the scores of `groups`.
    pub fn of_groups(groups: Vec<Self>) -> Self {
        Self {
            max_score: groups.iter().map(|group| group.max_score).sum(),
            parts: groups.into_iter().map(Part::Group).collect(),
            ..Self::default()
        }
    }

    /// The indices of the cases that can earn points for this group.
    pub fn scored_cases(&self) -> Vec<usize> {
        let uncounted_parts = match self.max_score {
            Some(0.0) => self.parts.len(),
            _ if self.takes_last => self.parts.len().saturating_sub(1),
            _ => 0,
        };
        let mut indices = Vec::new();
        for part in &self.parts[uncounted_parts..] {
            match part {
                Part::Case {
                    points: CasePoints::AtMost(0.0),
                    ..
                } => {}
                Part::Case { index, .. } => indices.push(*index),
                Part::Group(group) => indices.extend(group.scored_cases()),
            }
        }
        indices
    }

    /// The names of all the groups inside this one, and then its own.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for part in &self.parts {
            if let Part::Group(group) = part {
                names.extend(group.names());
            }
        }
        names.push(self.name.clone());
        names
    }
}
