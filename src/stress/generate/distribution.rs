//! How a tester varies inputs: their sizes, and the spread of their values.

use fastrand::Rng;

use crate::spec::Domain;

/// The first so many inputs are the smallest, and grow from one to the next.
pub const OPENING: u32 = 100;

/// About how many values an input may have.
const USUAL_ROOM: usize = 1_000;
const WIDE_ROOM: usize = 20_000;
const FULL_ROOM: usize = 1_000_000;

/// An input with more is given up.
pub const MAX_VALUES: usize = 4 * FULL_ROOM;

/// Each input has its own, so that it does not depend on which thread makes it, or when.
pub fn rng_for(seed: u32, index: u32) -> Rng {
    Rng::with_seed(u64::from(seed) << 32 | u64::from(index))
}

/// What holds for a whole input.
#[derive(Clone, Copy)]
pub struct Scale {
    pub room: usize,
    size: Size,
    /// How many ranks a value may lie from the simplest.
    reach: Option<i128>,
}

#[derive(Clone, Copy)]
pub enum Size {
    /// At most this much above the least.
    Small(i64),
    Any,
    Largest,
}

impl Scale {
    /// Large inputs are slow, so they come early and then seldom.
    pub fn of(index: u32, rng: &mut Rng) -> Self {
        if index < OPENING {
            let step = index / 10;
            let reach = Some(2 + 2 * i128::from(step));
            return Self {
                room: USUAL_ROOM,
                size: Size::Small(index.min(1 + step / 2).into()),
                reach,
            };
        }
        if index.is_multiple_of(if index < 2 * OPENING { 10 } else { 500 }) {
            return Self {
                room: FULL_ROOM,
                size: Size::Largest,
                reach: None,
            };
        }
        let room = if index % 20 == 5 {
            WIDE_ROOM
        } else {
            USUAL_ROOM
        };
        Self {
            room,
            size: Size::random(rng),
            reach: None,
        }
    }

    pub fn is_large(self) -> bool {
        self.room > USUAL_ROOM
    }

    /// Now and then one size differs from the others, for shapes that are tall or wide.
    pub fn size(self, rng: &mut Rng) -> Size {
        match self.reach.is_none() && rng.u8(..5) == 0 {
            true => Size::random(rng),
            false => self.size,
        }
    }
}

impl Size {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..20) {
            0 => Self::Small(0),
            1..13 => Self::Small(rng.i64(2..10)),
            13..17 => Self::Any,
            _ => Self::Largest,
        }
    }

    /// It passes `cap` only where all of the domain does.
    pub fn draw(self, domain: Domain, cap: usize, rng: &mut Rng) -> i64 {
        let top = domain.rank(cap as i64);
        domain.at(match self {
            Self::Small(most) => rng.i128(0..=top.min(most.into())),
            Self::Any if rng.bool() => rng.i128(0..=top),
            Self::Any => magnitude(top, rng),
            Self::Largest => top - i128::from(rng.u8(..8) == 0),
        })
    }
}

/// How the values of one field are drawn, throughout one input.
pub struct Distribution {
    spread: Spread,
    reach: Option<i128>,
    /// The chance of the simplest value, as in a sparse grid.
    blank: f32,
    /// The chance of the value before, as in a run.
    echo: f32,
}

/// A `u64` here is a fraction of the way through the domain, which may differ from place to place.
enum Spread {
    Even,
    Magnitudes,
    Extremes,
    Few(Vec<u64>),
    /// So many neighbouring values. With no fraction, they follow the simplest.
    Neighbours(Option<u64>, i128),
}

impl Distribution {
    pub fn new(scale: Scale, rng: &mut Rng) -> Self {
        let width = rng.i128(1..=5);
        let spread = match rng.u8(..16) {
            0..5 => Spread::Even,
            5..7 => Spread::Magnitudes,
            7 => Spread::Extremes,
            8..10 => Spread::Few((0..width).map(|_| rng.u64(..)).collect()),
            10..12 => Spread::Neighbours(None, width),
            12..14 => Spread::Neighbours(Some(rng.u64(..)), width),
            _ => Spread::Neighbours(Some(u64::MAX), rng.i128(1..=width)),
        };
        let sometimes = |odds: u8, chances: &[f32], rng: &mut Rng| match rng.u8(..odds) {
            0 => chances[rng.usize(..chances.len())],
            _ => 0.0,
        };
        Self {
            spread,
            reach: scale.reach,
            blank: sometimes(2, &[0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 0.97], rng),
            echo: sometimes(8, &[0.5, 0.9], rng),
        }
    }

    pub fn draw(&self, domain: Domain, before: Option<i64>, rng: &mut Rng) -> i64 {
        let simplest = domain.simplest();
        let reach = self.reach.unwrap_or(domain.size());
        let (low, high) = (
            (simplest - reach).max(0),
            (simplest + reach).min(domain.size() - 1),
        );
        let along =
            |fraction: u64| low + ((u128::from(fraction) * (high - low + 1) as u128) >> 64) as i128;
        let rank = match (&self.spread, before) {
            _ if rng.f32() < self.blank => simplest,
            (_, Some(before)) if rng.f32() < self.echo => domain.rank(before),
            (Spread::Even, _) => rng.i128(low..=high),
            (Spread::Magnitudes, _) if low < simplest && (high == simplest || rng.bool()) => {
                simplest - magnitude(simplest - low, rng)
            }
            (Spread::Magnitudes, _) => simplest + magnitude(high - simplest, rng),
            (Spread::Extremes, _) => {
                [low, high, low, high, low + 1, high - 1, simplest][rng.usize(..7)]
            }
            (Spread::Few(fractions), _) => along(fractions[rng.usize(..fractions.len())]),
            (Spread::Neighbours(fraction, width), _) => {
                let first = fraction
                    .map_or(simplest + 1, along)
                    .min(high + 1 - width)
                    .max(low);
                rng.i128(first..=high.min(first + width - 1))
            }
        };
        domain.at(rank)
    }
}

/// From 0 to `most`, with every number of digits as likely as any other.
pub fn magnitude(most: i128, rng: &mut Rng) -> i128 {
    let bits = rng.u32(..=i128::BITS - most.leading_zeros());
    rng.i128(0..=most.min((1 << bits) - 1))
}
