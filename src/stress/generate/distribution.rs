//! Varies the sizes and the values of inputs, as a human tester would.
//!
//! Uniform values seldom find bugs: they are never all equal, mostly zero or at a bound. So each
//! input gets a [`Scale`], which decides how large it is, and each of its fields gets a random
//! [`Distribution`], such as "three different values, and 70% zeros".

use fastrand::Rng;

use crate::spec::Domain;

/// The search opens with this many tiny inputs, which grow from one to the next.
pub const OPENING_INPUTS: u32 = 100;

// A budget is about how many values an input may have.
const SMALL_BUDGET: usize = 1_000;
const MEDIUM_BUDGET: usize = 20_000;
const FULL_BUDGET: usize = 1_000_000;

/// An attempt that needs more values than this is abandoned.
pub const MAX_VALUES: usize = 4 * FULL_BUDGET;

/// Each input has its own generator, so it does not depend on which thread makes it, or when.
pub fn rng_for(seed: u32, index: u32) -> Rng {
    Rng::with_seed(u64::from(seed) << 32 | u64::from(index))
}

/// How large one input and its values are.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// About how many values the input may have.
    pub budget: usize,
    size: Size,
    /// How many ranks a value may lie from the simplest. Only the opening inputs have this limit.
    max_distance: Option<i128>,
}

impl Scale {
    pub fn for_input(index: u32, rng: &mut Rng) -> Self {
        if index < OPENING_INPUTS {
            let stage = index / 10;
            return Self {
                budget: SMALL_BUDGET,
                size: Size::NearMinimum(index.min(1 + stage / 2).into()),
                max_distance: Some(2 + 2 * i128::from(stage)),
            };
        }
        // The largest inputs are slow, so they come often just after the opening and then seldom.
        let largest_every = if index < 2 * OPENING_INPUTS { 10 } else { 500 };
        if index.is_multiple_of(largest_every) {
            return Self {
                budget: FULL_BUDGET,
                size: Size::Largest,
                max_distance: None,
            };
        }
        Self {
            budget: if index % 20 == 5 {
                MEDIUM_BUDGET
            } else {
                SMALL_BUDGET
            },
            size: Size::random(rng),
            max_distance: None,
        }
    }

    pub fn is_large(self) -> bool {
        self.budget > SMALL_BUDGET
    }

    /// After the opening, one field in five has a size of its own, which gives tall or wide shapes.
    pub fn size_for_field(self, rng: &mut Rng) -> Size {
        let is_opening = self.max_distance.is_some();
        if !is_opening && rng.u8(..5) == 0 {
            Size::random(rng)
        } else {
            self.size
        }
    }
}

/// How a count or a length is drawn.
#[derive(Clone, Copy)]
pub(super) enum Size {
    /// At most this many ranks above the minimum.
    NearMinimum(i64),
    Any,
    /// The maximum or, now and then, the rank below it.
    Largest,
}

impl Size {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..20) {
            0 => Self::NearMinimum(0),
            1..13 => Self::NearMinimum(rng.i64(2..10)),
            13..17 => Self::Any,
            _ => Self::Largest,
        }
    }

    /// Draws a value of at most `cap`. If `cap` is not in the domain, the next larger value is the
    /// limit.
    pub fn draw(self, domain: Domain, cap: usize, rng: &mut Rng) -> i64 {
        let max_rank = domain.rank(cap as i64);
        domain.value_at(match self {
            Self::NearMinimum(ranks) => rng.i128(0..=max_rank.min(ranks.into())),
            Self::Any if rng.bool() => rng.i128(0..=max_rank),
            Self::Any => log_uniform(max_rank, rng),
            Self::Largest => max_rank - i128::from(rng.u8(..8) == 0),
        })
    }
}

/// How the values of one field are drawn, throughout one input.
pub(super) struct Distribution {
    spread: Spread,
    /// See `Scale::max_distance`.
    max_distance: Option<i128>,
    /// The chance of the simplest value, as in a sparse grid.
    simplest_chance: f32,
    /// The chance of repeating the previous value, which makes runs.
    repeat_chance: f32,
}

/// Which part of the domain the values come from.
enum Spread {
    Uniform,
    /// The distance from the simplest value is log-uniform.
    LogUniform,
    /// The bounds, their neighbours and the simplest value.
    Extremes,
    FewValues(Vec<Fraction>),
    /// `width` consecutive values. With no `start`, they follow the simplest value.
    Window {
        start: Option<Fraction>,
        width: i128,
    },
}

/// A point in a domain, from 0 at its start to `u64::MAX` at its end. A fixed rank would not do,
/// since the domain of a field may differ from one position to the next.
#[derive(Clone, Copy)]
struct Fraction(u64);

impl Fraction {
    const END: Self = Self(u64::MAX);

    fn random(rng: &mut Rng) -> Self {
        Self(rng.u64(..))
    }

    fn rank_between(self, low: i128, high: i128) -> i128 {
        let Self(numerator) = self;
        let rank_count = (high - low + 1) as u128;
        low + ((u128::from(numerator) * rank_count) >> 64) as i128
    }
}

impl Distribution {
    pub fn random(scale: Scale, rng: &mut Rng) -> Self {
        let width = rng.i128(1..=5);
        let spread = match rng.u8(..16) {
            0..5 => Spread::Uniform,
            5..7 => Spread::LogUniform,
            7 => Spread::Extremes,
            8..10 => Spread::FewValues((0..width).map(|_| Fraction::random(rng)).collect()),
            10..12 => Spread::Window { start: None, width },
            12..14 => Spread::Window {
                start: Some(Fraction::random(rng)),
                width,
            },
            _ => Spread::Window {
                start: Some(Fraction::END),
                width: rng.i128(1..=width),
            },
        };
        Self {
            spread,
            max_distance: scale.max_distance,
            simplest_chance: occasional_chance(2, &[0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 0.97], rng),
            repeat_chance: occasional_chance(8, &[0.5, 0.9], rng),
        }
    }

    pub fn draw(&self, domain: Domain, previous: Option<i64>, rng: &mut Rng) -> i64 {
        if rng.f32() < self.simplest_chance {
            return domain.value_at(domain.simplest_rank());
        }
        if let Some(previous) = previous
            && rng.f32() < self.repeat_chance
        {
            return domain.clamp(previous);
        }
        domain.value_at(self.draw_rank(domain, rng))
    }

    fn draw_rank(&self, domain: Domain, rng: &mut Rng) -> i128 {
        let simplest = domain.simplest_rank();
        let max_distance = self.max_distance.unwrap_or(domain.size());
        let low = (simplest - max_distance).max(0);
        let high = (simplest + max_distance).min(domain.size() - 1);
        match &self.spread {
            Spread::Uniform => rng.i128(low..=high),
            Spread::LogUniform => {
                let goes_down = low < simplest && (high == simplest || rng.bool());
                if goes_down {
                    simplest - log_uniform(simplest - low, rng)
                } else {
                    simplest + log_uniform(high - simplest, rng)
                }
            }
            Spread::Extremes => choose(&[low, high, low, high, low + 1, high - 1, simplest], rng),
            Spread::FewValues(fractions) => choose(fractions, rng).rank_between(low, high),
            Spread::Window { start, width } => {
                let wanted = start.map_or(simplest + 1, |start| start.rank_between(low, high));
                let first = wanted.min(high + 1 - width).max(low);
                rng.i128(first..=high.min(first + width - 1))
            }
        }
    }
}

/// Returns one of `chances` with a probability of 1 in `one_in`, and otherwise 0.
fn occasional_chance(one_in: u8, chances: &[f32], rng: &mut Rng) -> f32 {
    if rng.u8(..one_in) == 0 {
        choose(chances, rng)
    } else {
        0.0
    }
}

fn choose<T: Copy>(options: &[T], rng: &mut Rng) -> T {
    options[rng.usize(..options.len())]
}

/// A number from 0 to `max`, with every number of digits about as likely as any other.
pub(super) fn log_uniform(max: i128, rng: &mut Rng) -> i128 {
    let bits = rng.u32(..=i128::BITS - max.leading_zeros());
    rng.i128(0..=max.min((1 << bits) - 1))
}
