//! The values that one place may hold, numbered in ascending order by their rank.

#[derive(Clone, Copy)]
pub enum Domain<'a> {
    /// Both ends are in it, so it is not empty.
    Range(i64, i64),
    Set {
        values: &'a [i64],
        simplest: usize,
    },
}

impl Domain<'_> {
    pub fn size(self) -> i128 {
        match self {
            Self::Range(low, high) => i128::from(high) - i128::from(low) + 1,
            Self::Set { values, .. } => values.len() as i128,
        }
    }

    /// A rank beyond either end gives that end.
    pub fn at(self, rank: i128) -> i64 {
        let rank = rank.clamp(0, self.size() - 1);
        match self {
            Self::Range(low, _) => (i128::from(low) + rank) as i64,
            Self::Set { values, .. } => values[rank as usize],
        }
    }

    /// For a value that is not in it, that of a neighbour.
    pub fn rank(self, value: i64) -> i128 {
        let rank = match self {
            Self::Range(low, _) => i128::from(value) - i128::from(low),
            Self::Set { values, .. } => values.partition_point(|it| *it < value) as i128,
        };
        rank.clamp(0, self.size() - 1)
    }

    pub fn nearest(self, value: i64) -> i64 {
        self.at(self.rank(value))
    }

    pub fn contains(self, value: i64) -> bool {
        self.nearest(value) == value
    }

    /// The rank of the number nearest to 0, or of the text that was listed first.
    pub fn simplest(self) -> i128 {
        match self {
            Self::Range(..) => self.rank(0),
            Self::Set { simplest, .. } => simplest as i128,
        }
    }
}
