//! Takes items out of an input that has a spec, together with all that counts or numbers them.

use std::collections::HashSet;
use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::stretches;
use crate::spec::{Expr, Graph, IndexPath, InputValues, Node, Spec, Values};

/// Up to this size, a row is tried with every column.
const MAX_CROSSED: usize = 20;
/// Of the counts of one name, only so many are tried at a time.
const MAX_COUNTS: usize = 50;

#[derive(Clone)]
pub struct Cut {
    counter: Counter,
    place: IndexPath,
    stretch: Range<usize>,
    /// Where it starts in a list within a list, as in the rows of a square grid.
    inner_start: usize,
    /// Whether values that the count bounds are taken for positions, and move with the items.
    renumbers: bool,
}

#[derive(Clone, Copy)]
enum Counter {
    Field(usize),
    /// A list of free length.
    Axis(usize),
}

/// `is_fine` asks for every stretch, and not only the coarse ones.
pub fn cuts(sheet: &InputValues, is_fine: bool) -> Vec<Cut> {
    let (spec, pieces) = (sheet.spec, if is_fine { 128 } else { 4 });
    let mut cuts = Vec::new();
    for (at, field) in spec.fields.iter().enumerate() {
        let mut counts = Vec::new();
        for &axis in field
            .axes
            .iter()
            .filter(|&&it| spec.axes[it].most.is_some() && spec.axes[it].fields.start == at)
        {
            sheet.visit(at, &[], spec.axes[axis].depth, |place, list| {
                let length = list.items().len();
                counts.extend(sheet.lengths(axis, place).map(|it| {
                    (
                        Counter::Axis(axis),
                        place.clone(),
                        length,
                        length.saturating_sub(it.0),
                    )
                }));
            });
        }
        if spec.is_size(at) {
            sheet.visit(at, &[], field.axes.len(), |place, count| {
                let count = count.value().unwrap_or_default().max(0);
                let least = sheet.domain(at, place).map_or(count, |it| it.at(0).max(0));
                counts.push((
                    Counter::Field(at),
                    place.clone(),
                    count as usize,
                    (count - least) as usize,
                ));
            });
        }
        let has_positions = !numbered_by(spec, at).is_empty();
        let is_square = spec.fields.iter().any(|it| {
            it.axes
                .iter()
                .filter(|&&it| spec.axes[it].least.mentions(at))
                .count()
                > 1
        });
        for (counter, place, length, spare) in
            counts.into_iter().filter(|it| it.3 > 0).take(MAX_COUNTS)
        {
            for stretch in stretches(length, spare, pieces) {
                let is_crossed = is_square && length <= MAX_CROSSED && stretch.len() == 1;
                let cut = Cut {
                    counter,
                    place: place.clone(),
                    inner_start: stretch.start,
                    stretch,
                    renumbers: has_positions,
                };
                cuts.push(cut.clone());
                cuts.extend(has_positions.then(|| Cut {
                    renumbers: false,
                    ..cut.clone()
                }));
                cuts.extend(
                    (0..if is_crossed { length } else { 0 }).map(|inner_start| Cut {
                        inner_start,
                        ..cut.clone()
                    }),
                );
            }
        }
    }
    cuts
}

/// The fields whose upper bound the count gives.
fn numbered_by(spec: &Spec, count: usize) -> Vec<usize> {
    let is_bounded = |at: &usize| matches!(&spec.fields[*at].values, Values::Range(_, high) if high.mentions(count));
    let is_within = |at: &usize| spec.fields[*at].axes.starts_with(&spec.fields[count].axes);
    (0..spec.fields.len())
        .filter(|it| is_bounded(it) && is_within(it) && !spec.is_size(*it))
        .collect()
}

impl Cut {
    /// What is left may still have to be fitted to the spec.
    pub fn apply(&self, sheet: &mut InputValues) -> Option<()> {
        let spec = sheet.spec;
        let count = match self.counter {
            Counter::Field(count) => count,
            Counter::Axis(axis) => {
                remove(sheet, axis, &self.place, |it| self.stretch.contains(&it));
                return Some(());
            }
        };
        let lowered = sheet.node(count, &self.place).value()? - self.stretch.len() as i64;
        let axes = (0..spec.axes.len()).filter(|&it| {
            spec.fields[spec.axes[it].fields.start]
                .axes
                .starts_with(&spec.fields[count].axes)
        });
        let lists = |sheet: &InputValues, axis: usize| {
            sheet.places(
                spec.axes[axis].fields.start,
                &self.place,
                spec.axes[axis].depth,
            )
        };
        let (graphs, others): (Vec<_>, Vec<_>) = axes.partition(|&it| {
            spec.vertex_bounds(it)
                .is_some_and(|it| it.1.mentions(count))
        });
        for axis in graphs {
            for list in lists(sheet, axis) {
                self.drop_vertices(sheet, axis, &list)?;
            }
        }
        for field in numbered_by(spec, count)
            .into_iter()
            .filter(|_| self.renumbers)
        {
            self.renumber(sheet, field);
        }
        *sheet.node_mut(count, &self.place) = Node::Value(lowered);

        let counted: Vec<_> = others
            .into_iter()
            .filter(|&it| spec.axes[it].least.mentions(count))
            .collect();
        for &axis in &counted {
            let first = spec.axes[axis].fields.start;
            let is_inner = counted
                .iter()
                .any(|it| *it < axis && spec.fields[first].axes.contains(it));
            for list in lists(sheet, axis) {
                let (length, wanted) = (
                    sheet.node(first, &list).items().len(),
                    sheet.lengths(axis, &list).ok()?.1,
                );
                let start = wanted.min(if is_inner {
                    self.inner_start
                } else {
                    self.stretch.start
                });
                remove(sheet, axis, &list, |it| {
                    (start..start + length.saturating_sub(wanted)).contains(&it)
                });
            }
        }
        Some(())
    }

    fn renumber(&self, sheet: &mut InputValues, at: usize) {
        let field = &sheet.spec.fields[at];
        // Distinct values are closed up when they are fitted.
        if field.distinct.iter().any(|it| it.with.is_empty()) {
            return;
        }
        let first = i64::from(!matches!(field.values, Values::Range(Expr::Constant(0), _)));
        let (start, length) = (first + self.stretch.start as i64, self.stretch.len() as i64);
        for place in sheet.places(at, &self.place, field.axes.len()) {
            if let Node::Value(position) = sheet.node_mut(at, &place)
                && *position >= start
            {
                *position = (*position - length).max(start - 1).max(first);
            }
        }
    }

    fn drop_vertices(&self, sheet: &mut InputValues, at: usize, list: &IndexPath) -> Option<()> {
        let axis = &sheet.spec.axes[at];
        let (graph, first) = (axis.graph?, sheet.vertices(at, list).ok()?.0);
        let is_dropped = |vertex: i64| self.stretch.contains(&(vertex.abs_diff(first) as usize));
        let mut edges = sheet.edges(at, list);
        if graph.is_connected {
            contract(&mut edges, first, &is_dropped);
        }
        for (row, edge) in edges.iter().enumerate() {
            for (field, end) in axis.fields.clone().zip([edge.0, edge.1]) {
                *sheet.node_mut(field, list).items_mut().get_mut(row)? = Node::Value(end);
            }
        }
        let is_kept = simple_edges(graph, &edges, &is_dropped);
        remove(sheet, at, list, |row| is_kept.get(row) == Some(&false));
        if let Expr::Field(count) = axis.least {
            let (place, kept) = (
                &list[..sheet.spec.fields[count].axes.len()],
                is_kept.iter().filter(|it| **it).count(),
            );
            *sheet.node_mut(count, place) = Node::Value(kept as i64);
        }
        Some(())
    }
}

/// Merges each dropped vertex into a neighbour, so that a connected graph stays so.
fn contract(edges: &mut [(i64, i64)], first: i64, is_dropped: &dyn Fn(i64) -> bool) {
    let offset = |vertex: i64| vertex.abs_diff(first) as usize;
    let vertices = edges
        .iter()
        .map(|it| offset(it.0.max(it.1)) + 1)
        .max()
        .unwrap_or(0);
    let mut merged = UnionFind::<usize>::new(vertices);
    let mut names: Vec<_> = (0..vertices as i64).map(|it| first + it).collect();
    for &(one, other) in edges.iter() {
        let ends = [one, other].map(|it| names[merged.find_mut(offset(it))]);
        if ends.into_iter().any(is_dropped) {
            merged.union(offset(one), offset(other));
            names[merged.find_mut(offset(one))] = ends[usize::from(is_dropped(ends[0]))];
        }
    }
    for end in edges.iter_mut().flat_map(|it| [&mut it.0, &mut it.1]) {
        *end = names[merged.find_mut(offset(*end))];
    }
}

fn simple_edges(graph: Graph, edges: &[(i64, i64)], is_dropped: &dyn Fn(i64) -> bool) -> Vec<bool> {
    let mut met = HashSet::new();
    let is_kept = |&(from, to): &(i64, i64)| {
        from != to && !is_dropped(from) && !is_dropped(to) && met.insert(graph.key((from, to)))
    };
    edges.iter().map(is_kept).collect()
}

fn remove(
    sheet: &mut InputValues,
    axis: usize,
    list: &[usize],
    is_removed: impl Fn(usize) -> bool,
) {
    for field in sheet.spec.axes[axis].fields.clone() {
        let mut positions = 0..;
        (sheet.node_mut(field, list).items_mut())
            .retain(|_| positions.next().is_some_and(|it| !is_removed(it)));
    }
}
