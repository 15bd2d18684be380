//! Draws the edges of trees and graphs: paths, stars, bushes, and all between sparse and complete.

use std::collections::HashSet;

use fastrand::Rng;

use super::distribution::MAX_VALUES;
use crate::spec::{Graph, InputValues, Node, Undefined};

/// Gives each row that the axis has its two ends.
pub fn draw(sheet: &mut InputValues, axis: usize, rng: &mut Rng) -> Result<(), Undefined> {
    let axis_of = &sheet.spec.axes[axis];
    let (from, graph) = (axis_of.fields.start, axis_of.graph.unwrap_or_default());
    for list in sheet.places(from, &[], axis_of.depth) {
        let (first, last) = sheet.vertices(axis, &list)?;
        let vertices = last.saturating_sub(first).min(MAX_VALUES as i64 - 1) + 1;
        let edges = among(vertices, sheet.node(from, &list).items().len(), graph, rng)?;
        let mut names: Vec<_> = (0..vertices).map(|it| first + it).collect();
        if rng.u8(..4) > 0 {
            rng.shuffle(&mut names);
        }
        let may_turn = !graph.is_directed && rng.bool();
        for (row, (one, other)) in edges.into_iter().enumerate() {
            let mut ends = [names[one as usize], names[other as usize]];
            if may_turn && rng.bool() {
                ends.reverse();
            }
            let mut place = list.clone();
            place.push(row);
            // A statement may want the smaller end first.
            if !put(sheet, from, &place, ends) {
                put(sheet, from, &place, [ends[1], ends[0]]);
            }
        }
    }
    Ok(())
}

/// Says whether the spec allows the ends this way round.
fn put(sheet: &mut InputValues, from: usize, place: &[usize], ends: [i64; 2]) -> bool {
    let ends = [(from, ends[0]), (from + 1, ends[1])];
    for (field, end) in ends {
        *sheet.node_mut(field, place) = Node::Value(end);
    }
    let mut conditions = (sheet.spec.conditions.iter())
        .filter(|it| it.last == from + 1 && it.axes.len() == place.len());
    ends.iter()
        .all(|&(field, end)| sheet.domain(field, place).is_ok_and(|it| it.contains(end)))
        && conditions.all(|it| sheet.holds(&it.test, place) == Ok(true))
}

/// Between the vertices `0..vertices`.
fn among(
    vertices: i64,
    count: usize,
    graph: Graph,
    rng: &mut Rng,
) -> Result<Vec<(i64, i64)>, Undefined> {
    let goes_both_ways = graph.is_directed && !graph.is_acyclic;
    let most = (vertices * (vertices - 1) / if goes_both_ways { 1 } else { 2 }) as usize;
    let can_connect = count + 1 >= vertices as usize;
    if count > most || graph.is_connected && !can_connect {
        return Err("has too many or too few edges for its vertices");
    }
    let mut edges = Vec::with_capacity(count);
    if graph.is_connected || can_connect && rng.bool() {
        let shape = rng.u8(..7);
        edges.extend((1..vertices).map(|child| {
            let parent = match shape {
                0 => child - 1,
                1 => 0,
                2 => (child - 1) / 2,
                3 => (child - rng.i64(1..4)).max(0),
                _ => rng.i64(0..child),
            };
            (parent, child)
        }));
    }

    let mut taken: HashSet<_> = edges.iter().copied().collect();
    let mut is_new = |&(from, to): &(i64, i64)| {
        (from < to || goes_both_ways && from > to) && taken.insert((from, to))
    };
    let wanted = count - edges.len();
    if count > most / 2 {
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
        let mut free: Vec<_> = pairs.filter(&mut is_new).collect();
        rng.shuffle(&mut free);
        edges.extend(free.into_iter().take(wanted));
    } else {
        let pairs = std::iter::repeat_with(|| (rng.i64(0..vertices), rng.i64(0..vertices)));
        edges.extend(pairs.filter(is_new).take(wanted));
    }
    if rng.u8(..4) > 0 {
        rng.shuffle(&mut edges);
    }
    Ok(edges)
}
