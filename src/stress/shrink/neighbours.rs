//! The random changes that `walk` makes to an input that has a spec. None of them makes it longer.

use fastrand::Rng;

use super::remove;
use crate::spec::{FieldId, IndexPath, InputValues};

/// The `max_chunks` for a random cut.
const CUT_CHUNKS: usize = 32;

/// A value of one field.
struct Place {
    path: IndexPath,
    value: i64,
    simplest: i64,
}

/// Changes a few values of one of `fields`, or cuts some items. Returns `None` if it cannot. The
/// result must still be fitted to the spec.
pub fn change(
    input: &mut InputValues,
    fields: impl Iterator<Item = FieldId>,
    rng: &mut Rng,
) -> Option<()> {
    if rng.u8(..8) == 0 {
        let mut cuts = remove::cuts(input, CUT_CHUNKS);
        cuts.extend(remove::crosses(input));
        return rng.choice(cuts)?.apply(input);
    }
    let field = rng.choice(Vec::from_iter(fields))?;
    let places = places(input, field);
    let filled = Vec::from_iter(places.iter().filter(|place| place.value != place.simplest));
    let first = rng.choice(&filled)?;
    let second = rng.choice(&filled)?;
    let is_twin = |place: &&Place| place.value == first.value && place.path != first.path;
    let twin = usually_matching(&filled, is_twin, rng)?;
    // A move along a row or a column disturbs a grid less than any other.
    let is_in_line = |place: &Place| {
        let indexes = place.path.iter().zip(&first.path);
        indexes.filter(|(index, other)| index != other).count() == 1
    };
    let target = usually_matching(&places, is_in_line, rng)?;
    let domain = input.domain(field, &first.path).ok()?;
    let shifted = |ranks| domain.value_at(domain.rank(first.value) + ranks);
    let (raised, lowered) = (shifted(1), shifted(-1));
    let changes = match rng.u8(..10) {
        0 | 1 => vec![(*first, first.simplest)],
        2 => vec![(*first, first.simplest), (*second, second.simplest)],
        // Merges two equal values into the next larger value, as the tiles of 2048 do.
        3 | 4 => vec![(*first, raised), (*twin, twin.simplest)],
        5 => vec![(*first, if rng.bool() { raised } else { lowered })],
        6 => vec![(target, first.value)],
        _ => vec![(*first, target.value), (target, first.value)],
    };
    for (place, value) in changes {
        input.set_value(field, &place.path, value);
    }
    Some(())
}

fn places(input: &InputValues, field: FieldId) -> Vec<Place> {
    let mut places = Vec::new();
    input.visit_leaves(field, &[], |path, node| {
        if let (Some(value), Ok(domain)) = (node.value(), input.domain(field, path)) {
            places.push(Place {
                path: path.clone(),
                value,
                simplest: domain.value_at(domain.simplest_rank()),
            });
        }
    });
    places
}

/// A random one of `items`. Three times in four it is one that `matches`, if any does.
fn usually_matching<'a, T>(
    items: &'a [T],
    matches: impl Fn(&T) -> bool,
    rng: &mut Rng,
) -> Option<&'a T> {
    let matching = Vec::from_iter(items.iter().filter(|item| matches(item)));
    if matching.is_empty() || rng.u8(..4) == 0 {
        rng.choice(items)
    } else {
        rng.choice(matching)
    }
}
