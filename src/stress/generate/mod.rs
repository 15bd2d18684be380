//! Draws a random input from a spec, one field after another.

pub mod distribution;
pub mod graphs;
pub mod repair;
pub mod size_budget;

use fastrand::Rng;

use self::distribution::{Distribution, MAX_VALUES, Scale, Size, rng_for};
use self::size_budget::SizeBudget;
use crate::spec::{Domain, IndexPath, InputValues, Node, Order, Seen, Spec, Undefined};

const ATTEMPTS: u32 = 60;
/// In all the attempts at one input.
const MAX_DRAWS: usize = 8 * MAX_VALUES;

/// The same for the same `seed` and `index`. It has passed the spec's validator.
/// The error says what kept the last attempt from that.
pub fn generate(spec: &Spec, seed: u32, index: u32) -> Result<String, String> {
    let mut rng = rng_for(seed, index);
    let (mut draws, mut obstacle) = (0, String::new());
    for attempt in 0..ATTEMPTS {
        // What cannot be met at one scale may be at another.
        let scale = Scale::of(index.saturating_add(attempt / 4 * 11), &mut rng);
        // Some specs have no small inputs.
        let most = if attempt < 8 {
            MAX_VALUES.min(8 * scale.room)
        } else {
            MAX_VALUES
        };
        let mut draft = InputBuilder {
            sheet: InputValues::new(spec, Vec::new()),
            rng: &mut rng,
            scale,
            left: most,
            draws: &mut draws,
        };
        let drawn = (0..spec.fields.len()).try_for_each(|field| {
            let rule = || spec.cite(&spec.fields[field].rule);
            draft
                .column(field)
                .map_err(|cause| format!("{} {cause}", rule()))
        });
        obstacle = match drawn.map(|()| draft.sheet.text()) {
            Ok(text) => match spec.read(&text) {
                Ok(_) => return Ok(text),
                Err(objection) => format!("{} was not met", objection.rule),
            },
            Err(obstacle) => obstacle,
        };
        if draws > MAX_DRAWS {
            break;
        }
    }
    Err(obstacle)
}

struct InputBuilder<'a, 'b> {
    sheet: InputValues<'a>,
    rng: &'b mut Rng,
    scale: Scale,
    /// How many more values it may have.
    left: usize,
    draws: &'b mut usize,
}

/// What is fixed while one field is drawn.
struct FieldState {
    field: usize,
    palette: Distribution,
    size: Size,
    /// For a field that counts things.
    rivals: Option<SizeBudget>,
    seen: Seen,
    before: Option<i64>,
    /// Set while a value is drawn again because it was not distinct.
    is_retry: bool,
}

impl InputBuilder<'_, '_> {
    fn column(&mut self, at: usize) -> Result<(), Undefined> {
        let spec = self.sheet.spec;
        let field = &spec.fields[at];
        let graph = field
            .axes
            .last()
            .filter(|&&it| spec.axes[it].graph.is_some());
        if let Some(&axis) = graph.filter(|&&it| at < spec.axes[it].fields.start + 2) {
            if at == spec.axes[axis].fields.start {
                // Its rows come first, and are then given their ends.
                self.fill(at)?;
                graphs::draw(&mut self.sheet, axis, self.rng)?;
            }
            return Ok(());
        }
        self.fill(at)?;
        repair::meet_conditions(&mut self.sheet, at, self.rng);

        // Input that happens to be sorted is a classic edge case. Other arrays may depend on position.
        let by_chance = field.depth() > field.repeats && !field.is_string && self.rng.u8(..10) == 0;
        let by_chance =
            by_chance.then(|| [Order::Ascending, Order::Descending][self.rng.usize(..2)]);
        if let Some(order) = field.order.or(by_chance) {
            for list in self.sheet.places(at, &[], field.depth() - 1) {
                sort(self.sheet.node_mut(at, &list).items_mut(), order);
            }
        }
        Ok(())
    }

    fn fill(&mut self, field: usize) -> Result<(), Undefined> {
        let spec = self.sheet.spec;
        let mut brush = FieldState {
            field,
            palette: Distribution::new(self.scale, self.rng),
            size: self.scale.size(self.rng),
            rivals: spec.is_size(field).then(|| SizeBudget::of(spec, field)),
            seen: Seen::default(),
            before: None,
            is_retry: false,
        };
        *self.sheet.node_mut(field, &[]) =
            self.distinct(&mut brush, &mut IndexPath::new(), self.scale.room)?;
        Ok(())
    }

    fn distinct(
        &mut self,
        brush: &mut FieldState,
        place: &mut IndexPath,
        room: usize,
    ) -> Result<Node, Undefined> {
        let (left, was_retry) = (self.left, brush.is_retry);
        // The last of n distinct values takes about n draws.
        let kill_factor = 100 + 20 * place.last().unwrap_or(&0);
        for attempt in 0..kill_factor {
            let node = self.node(brush, place, room)?;
            if brush
                .seen
                .repeats(&self.sheet, brush.field, place, &node)
                .is_none()
            {
                brush.is_retry = was_retry;
                return Ok(node);
            }
            (self.left, brush.is_retry) = (left, was_retry || attempt > 2);
        }
        Err("has too few values to keep them distinct")
    }

    fn node(
        &mut self,
        brush: &mut FieldState,
        place: &mut IndexPath,
        room: usize,
    ) -> Result<Node, Undefined> {
        let spec = self.sheet.spec;
        let field = &spec.fields[brush.field];
        *self.draws += 1;
        if *self.draws > MAX_DRAWS {
            return Err("takes too many draws");
        }
        if place.len() == field.repeats && !self.sheet.is_present(brush.field, place)? {
            return Ok(Node::Absent);
        }
        let Some(&axis) = field.axes.get(place.len()) else {
            let domain = self.sheet.domain(brush.field, place)?;
            let value = match &brush.rivals {
                _ if brush.is_retry => domain.at(self.rng.i128(0..domain.size())),
                Some(rivals) => {
                    let room = rivals.leave(room, &self.sheet, place);
                    rivals.draw(brush.size, domain, room, self.scale, self.rng)
                }
                None => brush.palette.draw(domain, brush.before, self.rng),
            };
            brush.before = Some(value);
            return Ok(Node::Value(value));
        };

        let first = spec.axes[axis].fields.start;
        let length = match self.sheet.lengths(axis, place)? {
            _ if first != brush.field => self.sheet.node(first, place).items().len(),
            (least, most) if least == most => least,
            (least, most) => {
                let size = if brush.is_retry {
                    Size::Any
                } else {
                    brush.size
                };
                size.draw(Domain::Range(least as i64, most as i64), room, self.rng) as usize
            }
        };
        self.left = (self.left.checked_sub(length))
            .ok_or("needs more values than a generated input may have")?;
        let item = |index| {
            place.push(index);
            let node = self.distinct(brush, place, room / length);
            place.pop();
            node
        };
        (0..length)
            .map(item)
            .collect::<Result<_, _>>()
            .map(Node::List)
    }
}

/// Values that are left out stay where they are.
fn sort(items: &mut [Node], order: Order) {
    let mut places: Vec<_> = items.iter_mut().filter(|it| **it != Node::Absent).collect();
    let mut values: Vec<_> = places.iter_mut().map(|it| std::mem::take(*it)).collect();
    values.sort_unstable();
    if order == Order::Descending {
        values.reverse();
    }
    places
        .into_iter()
        .zip(values)
        .for_each(|(place, value)| *place = value);
}
