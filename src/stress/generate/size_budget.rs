//! Shares the room that an input may take among the sizes whose product fills it.

use fastrand::Rng;

use super::distribution::{Scale, Size};
use crate::spec::{Domain, InputValues, Node, Spec};

/// What competes for room with one field that counts things.
pub struct SizeBudget {
    /// Sizes that are drawn already, once for each nested list that they count.
    earlier: Vec<usize>,
    /// The nested lists that the field itself counts: 2 for a square grid.
    own: usize,
    /// Those that later sizes count.
    later: usize,
    /// Whether each thing that it counts has sizes of its own, as tests have.
    has_inner: bool,
}

impl SizeBudget {
    pub fn of(spec: &Spec, size: usize) -> Self {
        let counters = |field: usize| {
            let axes = spec.fields[field].axes.iter();
            axes.flat_map(|axis| spec.axes[*axis].least.fields())
        };
        let is_peer = |field: &usize| spec.fields[*field].axes == spec.fields[size].axes;
        let counted = || (0..spec.fields.len()).filter(|it| counters(*it).any(|it| it == size));
        let nests = counted().map(|it| Vec::from_iter(counters(it).filter(is_peer)));
        let deepest = nests.max_by_key(Vec::len).unwrap_or(vec![size]);
        Self {
            own: deepest.iter().filter(|it| **it == size).count(),
            later: deepest.iter().filter(|it| **it > size).count(),
            earlier: deepest.into_iter().filter(|it| *it < size).collect(),
            has_inner: counted().any(|it| spec.is_size(it)),
        }
    }

    /// What is left of `room` by the sizes that are drawn.
    pub fn leave(&self, room: usize, sheet: &InputValues, place: &[usize]) -> usize {
        self.earlier
            .iter()
            .fold(room, |room, field| match sheet.node(*field, place) {
                Node::Value(taken @ 1..) => room / *taken as usize,
                _ => room,
            })
    }

    /// With even shares alone, no size would reach its bound: there would be no one long row, and
    /// no one large test.
    pub fn draw(
        &self,
        size: Size,
        domain: Domain,
        room: usize,
        scale: Scale,
        rng: &mut Rng,
    ) -> i64 {
        let is_contested = scale.is_large() && (self.later > 0 || self.has_inner);
        match is_contested.then(|| rng.u8(..3)) {
            Some(0) => Size::Largest.draw(domain, 1, rng),
            Some(1) => size.draw(domain, root(room, self.own), rng),
            _ => size.draw(domain, root(room, self.own + self.later), rng),
        }
    }
}

fn root(room: usize, degree: usize) -> usize {
    match degree {
        0 | 1 => room,
        2 => room.isqrt(),
        _ => (1..room)
            .take_while(|it| it.saturating_pow(degree as u32) <= room)
            .count(),
    }
}
