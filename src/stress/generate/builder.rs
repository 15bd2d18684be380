//! Makes one attempt at an input, drawing one whole field at a time.
//!
//! A field is drawn recursively along its axes: first the length of a list, then its items. Each
//! item gets an equal share of the list's budget, so with a budget of 1,000 values and 10 tests,
//! the size of each test is drawn up to 100. An item that must be distinct is drawn again until it
//! is. The finished field is repaired toward the conditions that mention it, and then sorted.

use fastrand::Rng;

use super::distribution::{Distribution, MAX_VALUES, Scale, Size};
use super::error::DrawError;
use super::size_budget::SizeBudget;
use super::{graphs, repair};
use crate::spec::{
    AxisId, Domain, DuplicateFinder, FieldId, IndexPath, InputValues, Node, Order, Spec,
};

/// The limit on the nodes drawn in all the attempts at one input.
pub const MAX_DRAWS: usize = 8 * MAX_VALUES;
/// After this many duplicates, an item is drawn uniformly, since its distribution may have no
/// unused values left.
const DUPLICATES_BEFORE_UNIFORM: usize = 4;

/// One attempt at an input.
pub struct InputBuilder<'a> {
    input: InputValues<'a>,
    rng: &'a mut Rng,
    scale: Scale,
    /// How many more list items the input may have.
    values_left: usize,
    /// Counts toward `MAX_DRAWS`, and is shared with the other attempts.
    draws: &'a mut usize,
}

/// The state that is kept while one field is drawn.
struct FieldState {
    field: FieldId,
    distribution: Distribution,
    /// How to draw the field if it is a size, and the lengths of its lists if they are free.
    size: Size,
    /// Set if the field is a size.
    size_budget: Option<SizeBudget>,
    duplicates: DuplicateFinder,
    previous_value: Option<i64>,
    /// Set while an item is drawn again after `DUPLICATES_BEFORE_UNIFORM` duplicates.
    draws_uniformly: bool,
}

impl<'a> InputBuilder<'a> {
    pub fn new(
        spec: &'a Spec,
        rng: &'a mut Rng,
        scale: Scale,
        max_values: usize,
        draws: &'a mut usize,
    ) -> Self {
        Self {
            input: InputValues::empty(spec),
            rng,
            scale,
            values_left: max_values,
            draws,
        }
    }

    /// Returns the text of the input, which may still break a rule. The error is a message that
    /// cites the field that could not be drawn.
    pub fn build(mut self) -> Result<String, String> {
        let spec = self.input.spec;
        for (field_id, field) in spec.fields.iter().enumerate() {
            self.add_field(field_id)
                .map_err(|error| format!("{} {error}", spec.cite(&field.rule)))?;
        }
        Ok(self.input.text())
    }

    fn add_field(&mut self, field: FieldId) -> Result<(), DrawError> {
        let spec = self.input.spec;
        if let Some(&axis) = spec.fields[field].axes.last()
            && spec.axes[axis].graph.is_some()
        {
            let from_field = spec.axes[axis].fields.start;
            if field == from_field {
                // Drawing the column creates the rows, which then get both their endpoints.
                self.draw_column(field)?;
                return graphs::draw_edges(&mut self.input, axis, self.rng);
            }
            if field == from_field + 1 {
                return Ok(());
            }
        }
        self.draw_column(field)?;
        repair::meet_conditions(&mut self.input, field, self.rng);
        self.sort_column(field);
        Ok(())
    }

    /// Sorts the field if the spec says so, and one array in ten by chance, since an input that
    /// happens to be sorted is a classic edge case. Rows and strings are not sorted by chance, as
    /// other values may depend on their position.
    fn sort_column(&mut self, field_id: FieldId) {
        let field = &self.input.spec.fields[field_id];
        let mut random_order = None;
        if field.is_array() && !field.is_string && self.rng.u8(..10) == 0 {
            random_order = Some([Order::Ascending, Order::Descending][self.rng.usize(..2)]);
        }
        if let Some(order) = field.order.or(random_order) {
            for list_path in self.input.paths(field_id, &[], field.item_depth() - 1) {
                sort_present_items(self.input.node_mut(field_id, &list_path).items_mut(), order);
            }
        }
    }

    fn draw_column(&mut self, field: FieldId) -> Result<(), DrawError> {
        let spec = self.input.spec;
        let mut state = FieldState {
            field,
            distribution: Distribution::random(self.scale, self.rng),
            size: self.scale.size_for_field(self.rng),
            size_budget: spec.is_size(field).then(|| SizeBudget::new(spec, field)),
            duplicates: DuplicateFinder::default(),
            previous_value: None,
            draws_uniformly: false,
        };
        let column = self.draw_distinct(&mut state, &mut IndexPath::new(), self.scale.budget)?;
        *self.input.node_mut(field, &[]) = column;
        Ok(())
    }

    /// Draws the node at `path` until it breaks no `distinct` rule.
    fn draw_distinct(
        &mut self,
        state: &mut FieldState,
        path: &mut IndexPath,
        budget: usize,
    ) -> Result<Node, DrawError> {
        let values_left = self.values_left;
        let was_uniform = state.draws_uniformly;
        // The last of n distinct values takes about n draws, so later items get more tries.
        let max_tries = 100 + 20 * path.last().unwrap_or(&0);
        for tries in 1..=max_tries {
            let node = self.draw_node(state, path, budget)?;
            if state
                .duplicates
                .record(&self.input, state.field, path, &node)
                .is_none()
            {
                state.draws_uniformly = was_uniform;
                return Ok(node);
            }
            self.values_left = values_left;
            state.draws_uniformly = was_uniform || tries >= DUPLICATES_BEFORE_UNIFORM;
        }
        Err(DrawError::TooFewDistinctValues)
    }

    /// Draws the value or the list at `path`. `budget` is about how many values may depend on it.
    fn draw_node(
        &mut self,
        state: &mut FieldState,
        path: &mut IndexPath,
        budget: usize,
    ) -> Result<Node, DrawError> {
        *self.draws += 1;
        if *self.draws > MAX_DRAWS {
            return Err(DrawError::TooManyDraws);
        }
        let field = &self.input.spec.fields[state.field];
        if path.len() == field.repeat_depth && !self.input.is_present(state.field, path)? {
            return Ok(Node::Absent);
        }
        let Some(&axis) = field.axes.get(path.len()) else {
            return self.draw_value(state, path, budget).map(Node::Value);
        };

        let length = self.draw_length(state, axis, path, budget)?;
        self.values_left = self
            .values_left
            .checked_sub(length)
            .ok_or(DrawError::TooManyValues)?;
        let mut items = Vec::new();
        for index in 0..length {
            path.push(index);
            items.push(self.draw_distinct(state, path, budget / length)?);
            path.pop();
        }
        Ok(Node::List(items))
    }

    fn draw_value(
        &mut self,
        state: &mut FieldState,
        path: &IndexPath,
        budget: usize,
    ) -> Result<i64, DrawError> {
        let domain = self.input.domain(state.field, path)?;
        let value = if state.draws_uniformly {
            domain.value_at(self.rng.i128(0..domain.size()))
        } else if let Some(size_budget) = &state.size_budget {
            let remaining = size_budget.remaining(budget, &self.input, path);
            size_budget.draw(state.size, domain, remaining, self.scale, self.rng)
        } else {
            state
                .distribution
                .draw(domain, state.previous_value, self.rng)
        };
        state.previous_value = Some(value);
        Ok(value)
    }

    /// The first field of an axis picks the length of each list, and the other fields follow it.
    fn draw_length(
        &mut self,
        state: &FieldState,
        axis: AxisId,
        path: &IndexPath,
        budget: usize,
    ) -> Result<usize, DrawError> {
        let (min, max) = self.input.allowed_lengths(axis, path)?.into_inner();
        if self.input.spec.axes[axis].fields.start != state.field {
            return Ok(self.input.length(axis, path));
        }
        if min == max {
            return Ok(min);
        }
        let size = if state.draws_uniformly {
            Size::Any
        } else {
            state.size
        };
        let lengths = Domain::Range {
            low: min as i64,
            high: max as i64,
        };
        Ok(size.draw(lengths, budget, self.rng) as usize)
    }
}

/// Absent items stay where they are.
fn sort_present_items(items: &mut [Node], order: Order) {
    let mut slots: Vec<_> = items
        .iter_mut()
        .filter(|item| **item != Node::Absent)
        .collect();
    let mut sorted: Vec<_> = slots.iter_mut().map(|slot| std::mem::take(*slot)).collect();
    sorted.sort_unstable();
    if order == Order::Descending {
        sorted.reverse();
    }
    for (slot, item) in slots.into_iter().zip(sorted) {
        *slot = item;
    }
}
