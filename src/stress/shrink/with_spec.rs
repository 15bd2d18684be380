//! The edits of an input that has a spec: first fewer items, and then simpler values.
//!
//! An edit changes the parsed values, not the text. The result is then fitted to the spec, written
//! and validated, so only legal inputs are ever run. Values move toward the simplest of their
//! domain, in ranks: in `{0, 2, 4, 8}`, lowering 8 by two ranks gives 2.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;

use super::fit::fit_to_spec;
use super::neighbours;
use super::remove::{self, Cut};
use super::steps::{COARSE_CHUNKS, chunks, halvings};
use super::{SMALL_INPUT_BYTES, Shrinkable};
use crate::spec::{Domain, FieldId, IndexPath, InputValues, Node, Spec};

/// The `max_chunks` for removing items from a small input.
const FINE_CHUNKS: usize = 128;
/// A chunk of values is large if there are at most this many of its size.
const LARGE_CHUNKS: usize = 8;
/// The cells of a field are edited one by one only if there are at most this many.
const MAX_CELLS_EDITED_SINGLY: usize = 400;

/// A valid input of a spec.
#[derive(Clone)]
pub struct SpecInput<'a> {
    spec: &'a Spec,
    /// `InputValues` has a cache that threads cannot share, so only its columns are kept.
    columns: Vec<Node>,
    text: String,
    complexity: Complexity,
}

/// What every edit must lower. The fields are compared in order.
#[derive(Clone, Default, PartialEq, PartialOrd)]
struct Complexity {
    value_count: usize,
    /// The sum of the distances of the values from the simplest.
    distance: i128,
}

#[derive(Clone, Copy)]
pub enum Pass {
    RemoveLargeChunks,
    /// Sets large chunks of values straight to the simplest.
    ResetLargeChunks,
    RemoveItems,
    /// Removes any row of a square grid with any column, which takes many tries.
    RemoveCrosses,
    ResetValues,
    /// Lowers many values together, for failures that depend on their order or their equality.
    LowerTogether,
    LowerSingly,
}

/// The indexes here refer to the list that `cells` gives for the field.
pub enum Edit {
    Cut(Cut),
    /// Moves a chunk of cells toward the simplest, by at most `ranks`.
    Lower {
        field: FieldId,
        chunk: Range<usize>,
        ranks: i128,
    },
    /// Moves every cell toward the simplest by `ranks`.
    LowerAll {
        field: FieldId,
        ranks: i128,
    },
    /// Sets every cell but one to the simplest.
    KeepOnly {
        field: FieldId,
        kept: usize,
    },
    /// Gives the cells the simplest ranks that keep their order: `70 5 70` becomes `2 1 2`.
    Compress {
        field: FieldId,
    },
    /// Replaces a value in every field that may hold the new one.
    Replace {
        old: i64,
        new: i64,
    },
}

/// A value that is not yet the simplest of its domain.
struct Cell<'a> {
    path: IndexPath,
    domain: Domain<'a>,
    /// The rank of the value minus the simplest rank.
    offset: i128,
}

impl Cell<'_> {
    fn value(&self) -> i64 {
        self.value_at_offset(self.offset)
    }

    fn value_at_offset(&self, offset: i128) -> i64 {
        self.domain.value_at(self.domain.simplest_rank() + offset)
    }

    /// The value that is `ranks` closer to the simplest, without passing it.
    fn lowered(&self, ranks: i128) -> i64 {
        self.value_at_offset(self.offset.signum() * (self.offset.abs() - ranks).max(0))
    }
}

impl<'a> SpecInput<'a> {
    /// Returns `None` unless the text is valid.
    pub fn new(spec: &'a Spec, text: String) -> Option<Self> {
        let input = spec.read(&text).ok()?;
        Some(Self {
            spec,
            complexity: complexity(&input),
            columns: input.into_columns(),
            text,
        })
    }

    fn to_values(&self) -> InputValues<'a> {
        InputValues::from_columns(self.spec, self.columns.clone())
    }

    /// The valid input that an edited copy of this one becomes, if any.
    fn fitted(&self, mut edited: InputValues) -> Option<Self> {
        fit_to_spec(&mut edited, 2 * self.text.len())?;
        Self::new(self.spec, edited.text())
    }
}

impl Shrinkable for SpecInput<'_> {
    type Edit = Edit;
    type Pass = Pass;
    const PASSES: &'static [Pass] = &[
        Pass::RemoveLargeChunks,
        Pass::ResetLargeChunks,
        Pass::LowerTogether,
        Pass::RemoveItems,
        Pass::ResetValues,
        Pass::RemoveCrosses,
        Pass::LowerSingly,
    ];

    fn text(&self) -> &str {
        &self.text
    }

    fn edits(&self, pass: Pass) -> Vec<Edit> {
        let input = self.to_values();
        let as_edits = |cuts: Vec<Cut>| cuts.into_iter().map(Edit::Cut).collect();
        let field_edits = match pass {
            Pass::RemoveLargeChunks => return as_edits(remove::cuts(&input, COARSE_CHUNKS)),
            Pass::RemoveItems | Pass::RemoveCrosses if self.text.len() > SMALL_INPUT_BYTES => {
                return Vec::new();
            }
            Pass::RemoveItems => return as_edits(remove::cuts(&input, FINE_CHUNKS)),
            Pass::RemoveCrosses => return as_edits(remove::crosses(&input)),
            Pass::ResetLargeChunks => large_reset_edits,
            Pass::ResetValues => reset_edits,
            Pass::LowerTogether => lower_together_edits,
            Pass::LowerSingly => lower_singly_edits,
        };
        non_size_fields(self.spec)
            .flat_map(|field| field_edits(field, &cells(&input, field)))
            .collect()
    }

    fn edited(&self, edit: &Edit) -> Option<Self> {
        let mut input = self.to_values();
        edit.apply(&mut input)?;
        self.fitted(input)
            .filter(|edited| edited.complexity < self.complexity)
    }

    fn rescales(edit: &Edit) -> bool {
        matches!(edit, Edit::Compress { .. } | Edit::LowerAll { .. })
    }

    fn filled_values(&self) -> usize {
        let input = self.to_values();
        non_size_fields(self.spec)
            .map(|field| cells(&input, field).len())
            .sum()
    }

    fn neighbour(&self, rng: &mut Rng) -> Option<Self> {
        let mut input = self.to_values();
        neighbours::change(&mut input, non_size_fields(self.spec), rng)?;
        self.fitted(input).filter(|other| other.text != self.text)
    }
}

fn large_reset_edits(field: FieldId, cells: &[Cell]) -> Vec<Edit> {
    let chunks = chunks(cells.len(), cells.len(), LARGE_CHUNKS).into_iter();
    chunks
        .filter(|chunk| chunk.len() >= cells.len() / LARGE_CHUNKS)
        .map(|chunk| Edit::Lower {
            field,
            chunk,
            ranks: i128::MAX,
        })
        .collect()
}

fn reset_edits(field: FieldId, cells: &[Cell]) -> Vec<Edit> {
    let has_few = cells.len() <= MAX_CELLS_EDITED_SINGLY;
    let max_chunks = if has_few {
        MAX_CELLS_EDITED_SINGLY
    } else {
        COARSE_CHUNKS
    };
    let mut edits = Vec::new();
    for chunk in chunks(cells.len(), cells.len(), max_chunks) {
        edits.push(Edit::Lower {
            field,
            chunk,
            ranks: i128::MAX,
        });
    }
    if has_few {
        // One value may fail alone, although every smaller step toward that input passes.
        edits.extend((0..cells.len()).map(|kept| Edit::KeepOnly { field, kept }));
    }
    edits
}

fn lower_together_edits(field: FieldId, cells: &[Cell]) -> Vec<Edit> {
    let mut edits = vec![Edit::Compress { field }];
    let min_distance = cells
        .iter()
        .map(|cell| cell.offset.abs())
        .min()
        .unwrap_or(0);
    for ranks in halvings(min_distance - 1) {
        edits.push(Edit::LowerAll { field, ranks });
    }
    if cells.len() <= MAX_CELLS_EDITED_SINGLY {
        let by_value: BTreeMap<_, _> = cells.iter().map(|cell| (cell.value(), cell)).collect();
        for (old, cell) in by_value {
            for ranks in halvings(cell.offset.abs()) {
                edits.push(Edit::Replace {
                    old,
                    new: cell.lowered(ranks),
                });
            }
        }
    }
    edits
}

fn lower_singly_edits(field: FieldId, cells: &[Cell]) -> Vec<Edit> {
    let mut edits = Vec::new();
    if cells.len() <= MAX_CELLS_EDITED_SINGLY {
        for (index, cell) in cells.iter().enumerate() {
            for ranks in halvings(cell.offset.abs()) {
                edits.push(Edit::Lower {
                    field,
                    chunk: index..index + 1,
                    ranks,
                });
            }
        }
    }
    edits
}

impl Edit {
    /// Returns `None` if the edit cannot be made.
    fn apply(&self, input: &mut InputValues) -> Option<()> {
        match *self {
            Self::Cut(ref cut) => cut.apply(input)?,
            Self::Lower {
                field,
                ref chunk,
                ranks,
            } => {
                for cell in cells(input, field).get(chunk.clone())? {
                    input.set_value(field, &cell.path, cell.lowered(ranks));
                }
            }
            Self::LowerAll { field, ranks } => {
                for cell in cells(input, field) {
                    input.set_value(field, &cell.path, cell.lowered(ranks));
                }
            }
            Self::KeepOnly { field, kept } => {
                for (index, cell) in cells(input, field).iter().enumerate() {
                    if index != kept {
                        input.set_value(field, &cell.path, cell.value_at_offset(0));
                    }
                }
            }
            Self::Compress { field } => compress(input, field),
            Self::Replace { old, new } => {
                for field in non_size_fields(input.spec) {
                    for cell in cells(input, field) {
                        if cell.value() == old && cell.domain.contains(new) {
                            input.set_value(field, &cell.path, new);
                        }
                    }
                }
            }
        }
        Some(())
    }
}

fn compress(input: &mut InputValues, field: FieldId) {
    let cells = cells(input, field);
    let offsets: BTreeSet<_> = cells.iter().map(|cell| cell.offset).chain([0]).collect();
    let offsets = Vec::from_iter(offsets);
    let index_of = |offset| offsets.partition_point(|&other| other < offset) as i128;
    for cell in cells {
        let compressed = index_of(cell.offset) - index_of(0);
        input.set_value(field, &cell.path, cell.value_at_offset(compressed));
    }
}

/// Sizes are left out because they change only by a `Cut`, together with what they count.
fn non_size_fields(spec: &Spec) -> impl Iterator<Item = FieldId> {
    (0..spec.fields.len()).filter(|&field| !spec.is_size(field))
}

/// The values of the field that can still be simplified, in input order.
fn cells<'a>(input: &InputValues<'a>, field: FieldId) -> Vec<Cell<'a>> {
    let mut cells = Vec::new();
    input.visit_leaves(field, &[], |path, node| {
        if let (Some(value), Ok(domain)) = (node.value(), input.domain(field, path)) {
            let offset = domain.rank(value) - domain.simplest_rank();
            if offset != 0 {
                cells.push(Cell {
                    path: path.clone(),
                    domain,
                    offset,
                });
            }
        }
    });
    cells
}

fn complexity(input: &InputValues) -> Complexity {
    let mut complexity = Complexity::default();
    for field in 0..input.spec.fields.len() {
        input.visit_leaves(field, &[], |path, node| {
            let value = node.value().unwrap_or_default();
            complexity.value_count += 1;
            complexity.distance += match input.domain(field, path) {
                Ok(set @ Domain::Set { .. }) => (set.rank(value) - set.simplest_rank()).abs(),
                // A rank would not do for a range, whose bounds may move with other values.
                _ => i128::from(value).abs(),
            };
        });
    }
    complexity
}
