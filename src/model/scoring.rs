//! How the results of cases add up to a score.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Scoring {
    pub root: Group,
    /// Whether the root's verdict is the submission's, and any but AC scores nothing. Otherwise
    /// the first failing case gives the verdict, whatever the score.
    pub gives_verdict: bool,
    /// Whether the groups serve only for that, and a submission gets all or nothing.
    pub is_pass_fail: bool,
    pub lower_is_better: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Group {
    /// One without a name is not reported.
    pub name: String,
    pub parts: Vec<Part>,
    pub total: Total,
    pub verdict: GroupVerdict,
    pub accepts_if_any: bool,
    pub stops_at_failure: bool,
    /// Whether only the last of the parts that were run counts.
    pub takes_last: bool,
    /// Cases that must all be accepted for it to be run and to score.
    pub requires: Vec<usize>,
    /// None if there is no bound.
    pub max_score: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub enum Part {
    Case { index: usize, worth: Worth },
    Group(Group),
}

#[derive(Debug, Clone, Copy, Serialize)]
pub enum Worth {
    /// A checker may give less.
    AtMost(f64),
    /// A checker may give any score in place of `passed`.
    Usually { passed: f64, failed: f64 },
    /// A checker must give the score.
    Unbounded,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum Total {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The group's maximum if all of it is accepted, or else nothing.
    AllOrNothing,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum GroupVerdict {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccepted,
}

/// What a checker gave for one case.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// From 0 to 1.
    Share(f64),
    Points(f64),
}

impl Total {
    /// For all or nothing, what the scores would come to if all were accepted.
    pub fn of(self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Mean => each.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min | Self::AllOrNothing => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.reduce(f64::max).unwrap_or(0.0),
        }
    }
}

impl Group {
    /// `cases` that are worth `points` together, counted as `total` says.
    pub fn of_cases(name: &str, cases: &[usize], total: Total, points: f64) -> Self {
        let each = match total {
            Total::Sum => points / cases.len() as f64,
            _ => points,
        };
        let worth = Worth::AtMost(each);
        Self {
            name: name.to_owned(),
            parts: (cases.iter().map(|&index| Part::Case { index, worth })).collect(),
            total,
            max_score: Some(points),
            ..Self::default()
        }
    }

    /// One that adds up `groups`.
    pub fn of_groups(groups: Vec<Self>) -> Self {
        Self {
            max_score: groups.iter().map(|group| group.max_score).sum(),
            parts: groups.into_iter().map(Part::Group).collect(),
            ..Self::default()
        }
    }

    /// Its own, and those of the groups in it.
    pub fn names(&self) -> Vec<String> {
        let of = |part: &Part| match part {
            Part::Case { .. } => Vec::new(),
            Part::Group(group) => group.names(),
        };
        self.parts
            .iter()
            .flat_map(of)
            .chain([self.name.clone()])
            .collect()
    }
}
