//! The values that a field may take at one position of an input.
//!
//! The values are numbered from 0 in ascending order, and that number is a value's *rank*: in
//! `{0, 2, 4, 8}` the value 4 has rank 2. Generating and shrinking work on ranks, so they treat
//! ranges and sets alike.

/// A set of integers that is never empty.
#[derive(Clone, Copy)]
pub enum Domain<'a> {
    /// Both bounds are included.
    Range { low: i64, high: i64 },
    Set {
        /// In ascending order.
        values: &'a [i64],
        /// The rank of the simplest value.
        simplest: usize,
    },
}

impl Domain<'_> {
    pub fn size(self) -> i128 {
        match self {
            Self::Range { low, high } => i128::from(high) - i128::from(low) + 1,
            Self::Set { values, .. } => values.len() as i128,
        }
    }

    /// The value of that rank. A rank beyond either end gives the value at that end.
    pub fn value_at(self, rank: i128) -> i64 {
        let rank = rank.clamp(0, self.size() - 1);
        match self {
            Self::Range { low, .. } => (i128::from(low) + rank) as i64,
            Self::Set { values, .. } => values[rank as usize],
        }
    }

    /// A value outside the domain gets the rank of the next larger value, or else the last rank.
    pub fn rank(self, value: i64) -> i128 {
        let rank = match self {
            Self::Range { low, .. } => i128::from(value) - i128::from(low),
            Self::Set { values, .. } => values.partition_point(|&member| member < value) as i128,
        };
        rank.clamp(0, self.size() - 1)
    }

    /// The value itself if the domain has it, and otherwise a neighbour that the domain has.
    pub fn clamp(self, value: i64) -> i64 {
        self.value_at(self.rank(value))
    }

    pub fn contains(self, value: i64) -> bool {
        self.clamp(value) == value
    }

    /// The rank of the number nearest to 0, or of the word or character that was listed first.
    pub fn simplest_rank(self) -> i128 {
        match self {
            Self::Range { .. } => self.rank(0),
            Self::Set { simplest, .. } => simplest as i128,
        }
    }
}
