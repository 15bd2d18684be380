//! The edits of an input that has a spec: fewer items, and then simpler values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::remove;
use super::remove::Cut;
use super::{SMALL_BYTES, Shrinkable, halves, stretches};
use crate::spec::{Domain, IndexPath, InputValues, Node, Spec};

/// With no more values than this left to simplify in a field, each is tried on its own.
const FEW: usize = 400;

pub struct SpecInput<'a> {
    spec: &'a Spec,
    columns: Vec<Node>,
    text: String,
    /// The number of values, and their distance from the simplest. Every edit lowers it.
    cost: (usize, i128),
}

pub enum Edit {
    Cut(Cut),
    /// Moves this stretch of a field's cells so many ranks toward the simplest.
    Lower(usize, Range<usize>, i128),
    /// Makes all of a field's cells the simplest, but for this one.
    Only(usize, usize),
    /// Gives a field's values the simplest ranks that keep their order.
    Compress(usize),
    /// The first value becomes the second, in every field that may hold that.
    Replace(i64, i64),
}

/// A value that is not yet the simplest.
struct Cell<'a> {
    place: IndexPath,
    domain: Domain<'a>,
    /// In ranks.
    offset: i128,
}

impl Cell<'_> {
    fn at(&self, offset: i128) -> i64 {
        self.domain.at(self.domain.simplest() + offset)
    }

    fn lowered(&self, ranks: i128) -> i64 {
        self.at(self.offset.signum() * (self.offset.abs() - ranks).max(0))
    }
}

impl<'a> SpecInput<'a> {
    /// None unless the text is valid.
    pub fn new(spec: &'a Spec, text: String) -> Option<Self> {
        let sheet = spec.read(&text).ok()?;
        let mut cost = (0, 0);
        for (at, field) in spec.fields.iter().enumerate() {
            sheet.visit(at, &[], field.axes.len(), |place, node| {
                let value = node.value().unwrap_or_default();
                // Not the rank in a range, whose bounds may move with other values.
                let distance = match sheet.domain(at, place) {
                    Ok(set @ Domain::Set { .. }) => (set.rank(value) - set.simplest()).abs(),
                    _ => i128::from(value).abs(),
                };
                cost = (cost.0 + 1, cost.1 + distance);
            });
        }
        Some(Self {
            spec,
            columns: sheet.into_columns(),
            text,
            cost,
        })
    }

    fn sheet(&self) -> InputValues<'a> {
        InputValues::new(self.spec, self.columns.clone())
    }
}

impl Shrinkable for SpecInput<'_> {
    type Edit = Edit;
    const PASSES: usize = 4;

    fn text(&self) -> &str {
        &self.text
    }

    fn edits(&self, pass: usize) -> Vec<Edit> {
        let sheet = self.sheet();
        if pass == 0 {
            let cuts = remove::cuts(&sheet, self.text.len() <= SMALL_BYTES);
            return cuts.into_iter().map(Edit::Cut).collect();
        }
        let mut edits = Vec::new();
        for field in plain_fields(self.spec) {
            let cells = cells(&sheet, field);
            let (all, is_few) = (0..cells.len(), cells.len() <= FEW);
            match pass {
                1 => {
                    let stretches =
                        stretches(cells.len(), cells.len(), if is_few { FEW } else { 4 });
                    edits.extend(
                        stretches
                            .into_iter()
                            .map(|it| Edit::Lower(field, it, i128::MAX)),
                    );
                    // One value may fail alone, though no way there leads through failures.
                    edits.extend(all.filter(|_| is_few).map(|it| Edit::Only(field, it)));
                }
                2 => {
                    let nearest = cells.iter().map(|it| it.offset.abs()).min().unwrap_or(0);
                    edits.push(Edit::Compress(field));
                    edits.extend(halves(nearest - 1).map(|it| Edit::Lower(field, all.clone(), it)));
                    let by_value: BTreeMap<_, _> = (cells.iter().filter(|_| is_few))
                        .map(|it| (it.at(it.offset), it))
                        .collect();
                    for (value, cell) in by_value {
                        edits.extend(
                            halves(cell.offset.abs())
                                .map(|it| Edit::Replace(value, cell.lowered(it))),
                        );
                    }
                }
                _ => {
                    for (at, cell) in cells.iter().enumerate().filter(|_| is_few) {
                        edits.extend(
                            halves(cell.offset.abs()).map(|it| Edit::Lower(field, at..at + 1, it)),
                        );
                    }
                }
            }
        }
        edits
    }

    fn edited(&self, edit: &Edit) -> Option<Self> {
        let mut sheet = self.sheet();
        match edit {
            Edit::Cut(cut) => cut.apply(&mut sheet)?,
            Edit::Lower(field, stretch, ranks) => {
                for cell in cells(&sheet, *field).get(stretch.clone())? {
                    *sheet.node_mut(*field, &cell.place) = Node::Value(cell.lowered(*ranks));
                }
            }
            Edit::Only(field, kept) => {
                for (_, cell) in
                    (cells(&sheet, *field).iter().enumerate()).filter(|it| it.0 != *kept)
                {
                    *sheet.node_mut(*field, &cell.place) = Node::Value(cell.at(0));
                }
            }
            Edit::Compress(field) => {
                let cells = cells(&sheet, *field);
                let offsets = Vec::from_iter(BTreeSet::from_iter(
                    cells.iter().map(|it| it.offset).chain([0]),
                ));
                let rank = |offset| offsets.partition_point(|it| *it < offset) as i128;
                for cell in cells {
                    *sheet.node_mut(*field, &cell.place) =
                        Node::Value(cell.at(rank(cell.offset) - rank(0)));
                }
            }
            Edit::Replace(old, new) => {
                for field in plain_fields(self.spec) {
                    for cell in cells(&sheet, field)
                        .iter()
                        .filter(|it| it.at(it.offset) == *old && it.domain.contains(*new))
                    {
                        *sheet.node_mut(field, &cell.place) = Node::Value(*new);
                    }
                }
            }
        }
        for field in 0..self.spec.fields.len() {
            let mut column = std::mem::take(sheet.node_mut(field, &[]));
            fit(
                &sheet,
                field,
                &mut IndexPath::new(),
                &mut column,
                &mut (2 * self.text.len()),
            )?;
            *sheet.node_mut(field, &[]) = column;
        }
        Self::new(self.spec, sheet.text()).filter(|it| it.cost < self.cost)
    }
}

/// Counts change only with what they count.
fn plain_fields(spec: &Spec) -> impl Iterator<Item = usize> {
    (0..spec.fields.len()).filter(|&it| !spec.is_size(it))
}

fn cells<'a>(sheet: &InputValues<'a>, field: usize) -> Vec<Cell<'a>> {
    let mut cells = Vec::new();
    sheet.visit(
        field,
        &[],
        sheet.spec.fields[field].axes.len(),
        |place, node| {
            if let (Some(value), Ok(domain)) = (node.value(), sheet.domain(field, place)) {
                let offset = domain.rank(value) - domain.simplest();
                cells.extend((offset != 0).then(|| Cell {
                    place: place.clone(),
                    domain,
                    offset,
                }));
            }
        },
    );
    cells
}

/// Brings lengths and values back within their bounds, after others were changed.
/// It may add `room` items, which a count such as `10^9 - N` would pass.
fn fit(
    sheet: &InputValues,
    at: usize,
    place: &mut IndexPath,
    node: &mut Node,
    room: &mut usize,
) -> Option<()> {
    let field = &sheet.spec.fields[at];
    if place.len() == field.repeats && !sheet.is_present(at, place).ok()? {
        *node = Node::Absent;
        return Some(());
    }
    let Some(&axis) = field.axes.get(place.len()) else {
        let domain = sheet.domain(at, place).ok()?;
        *node = Node::Value(
            node.value()
                .map_or(domain.at(domain.simplest()), |it| domain.nearest(it)),
        );
        return Some(());
    };
    let (least, most) = sheet.lengths(axis, place).ok()?;
    let items = node.items_mut();
    *room = room.checked_sub(least.saturating_sub(items.len()))?;
    items.resize(items.len().clamp(least, most), Node::Absent);
    if field
        .distinct
        .iter()
        .any(|it| it.with.is_empty() && it.depth == place.len() + 1)
    {
        place.push(0);
        sheet
            .domain(at, place)
            .into_iter()
            .for_each(|it| close_up(items, it));
        place.pop();
    }
    items.iter_mut().enumerate().try_for_each(|(index, item)| {
        place.push(index);
        let fitted = fit(sheet, at, place, item, room);
        place.pop();
        fitted
    })
}

/// Lowers the largest of distinct values until all fit, keeping their order, as a permutation needs.
fn close_up(items: &mut [Node], domain: Domain) {
    let mut values: Vec<_> = items.iter_mut().filter(|it| it.value().is_some()).collect();
    values.sort_unstable();
    for (above, node) in values.into_iter().rev().enumerate() {
        let highest = domain.at(domain.size() - 1 - above as i128);
        *node = Node::Value(node.value().map_or(highest, |it| it.min(highest)));
    }
}
