//! Writes the draft of a spec for one layout, and measures how well that layout explains the cases.

use super::bounds::{Scalar, Scope, count_formula};
use super::declaration::{Declaration, quoted, range_text};
use super::draft::Draft;
use super::fields::{self, Count, Field, Kind, Length};
use super::graph::Vertices;
use super::layout::{Place, Rounds, Section};
use crate::spec::{FieldId, parse_number};
use crate::stress::infer::column::{Column, span};

/// A fixed number of lines, up to this many, is not treated as a repeat. Each line gets its own
/// ranges.
const MAX_UNREPEATED_LINES: usize = 6;
/// The names of whole numbers outside any repeat, and the names of all other fields.
const SIZE_NAMES: &str = "NMKLPQRSTUVW";
const VALUE_NAMES: &str = "abcdefghijklmnopqrstuvwxyz";

#[derive(Default)]
pub struct Fit<'a> {
    pub draft: Draft,
    /// The strings of each field whose length is free, from which a grammar may be learned.
    pub free_strings: Vec<(FieldId, Vec<&'a str>)>,
    pub kept_tokens: Vec<String>,
    /// How many lengths vary for no known reason, and how many fields mix numbers with words.
    pub unexplained: usize,
    /// How many lengths are explained by a count or by an end mark.
    explained: usize,
    /// How many repeats have a count such as `N - 1`. This is a cost, because splitting the first
    /// of `N` lines off also gives such a count.
    offset_counts: usize,
    lines: usize,
}

impl Fit<'_> {
    /// The layout with the lowest cost is the most likely.
    pub fn cost(&self) -> isize {
        (10 * self.unexplained + 3 * self.offset_counts + self.lines) as isize
            - 3 * self.explained as isize
    }
}

/// Returns `None` if the layout makes no sense, as when its count is part of a free text.
pub fn fit<'a>(sections: &[Section<'a>], case_count: usize) -> Option<Fit<'a>> {
    let mut fitter = Fitter::new(case_count);
    fitter.add_sections(sections, None)?;
    Some(fitter.fit)
}

/// The fit for cases that have the same values and break their lines in different places. Each of
/// `joined` is a case on one line. Returns `None` unless that explains everything.
pub fn fit_without_line_breaks<'a>(joined: &'a [String], first_case: &[&str]) -> Option<Fit<'a>> {
    let mut fitter = Fitter::new(joined.len());
    let mut declarations =
        fitter.declare_line(&Vec::from_iter(joined.iter().map(String::as_str)))?;
    if fitter.fit.unexplained > 0 {
        return None;
    }
    fitter.fit.draft.push("ignore line breaks\n");
    // Generated inputs get the lines of the first case, as far as those end between two fields.
    let mut words_in_lines = 0;
    let mut words_in_fields = 0;
    for line in first_case {
        words_in_lines += line.split_ascii_whitespace().count();
        let mut end = words_in_fields;
        let last = declarations.iter().position(|declaration| {
            end += declaration.words_in_first_row;
            end == words_in_lines
        });
        if let Some(last) = last {
            fitter.write_line(&Vec::from_iter(declarations.drain(..=last)), None);
            words_in_fields = words_in_lines;
        }
    }
    if !declarations.is_empty() {
        fitter.write_line(&declarations, None);
    }
    Some(fitter.fit)
}

struct Fitter<'a> {
    fit: Fit<'a>,
    scope: Scope,
    lines_in_scope: usize,
    /// The names of the single strings in scope whose length varies.
    string_names: Vec<String>,
    size_count: usize,
    value_count: usize,
}

impl<'a> Fitter<'a> {
    fn new(case_count: usize) -> Self {
        Self {
            fit: Fit::default(),
            scope: Scope::new(case_count),
            lines_in_scope: 0,
            string_names: Vec::new(),
            size_count: 0,
            value_count: 0,
        }
    }

    fn indent(&self) -> String {
        "    ".repeat(self.scope.depth())
    }

    /// `end_mark` is the line that ends the enclosing repeat, and so cannot start a round of it.
    fn add_sections(&mut self, sections: &[Section<'a>], mut end_mark: Option<&str>) -> Option<()> {
        for (index, section) in sections.iter().enumerate() {
            match section {
                Section::Lines(lines) => {
                    let declarations = self.declare_line(lines)?;
                    self.write_line(&declarations, end_mark.take());
                }
                Section::Repeat {
                    rounds,
                    owners,
                    body,
                } => {
                    self.add_repeat(*rounds, owners, body, sections.get(index + 1))?;
                }
            }
        }
        Some(())
    }

    fn add_repeat(
        &mut self,
        rounds: Rounds,
        owners: &[usize],
        body: &[Section<'a>],
        next: Option<&Section<'a>>,
    ) -> Option<()> {
        let mut round_counts = vec![0; self.scope.rounds[0].len()];
        owners.iter().for_each(|&owner| round_counts[owner] += 1);
        let lengths = span(round_counts.iter().copied());
        let varies = lengths.start() < lengths.end();
        let mut end_mark = None;
        let count = match rounds {
            _ if owners.is_empty() => return None,
            Rounds::Counted { place, offset } => {
                let scalar = self
                    .scope
                    .scalars
                    .iter()
                    .find(|scalar| scalar.place == Some(place))?;
                self.fit.explained += usize::from(varies);
                self.fit.offset_counts += usize::from(offset != 0);
                count_formula(&scalar.name, 1, offset)
            }
            Rounds::UntilEnd { .. } if !varies && *lengths.end() <= MAX_UNREPEATED_LINES => {
                return None;
            }
            Rounds::UntilEnd { .. } => {
                if let Some(Section::Lines(lines)) = next
                    && varies
                    && lines.iter().all(|line| *line == lines[0])
                {
                    end_mark = Some(lines[0]);
                    self.fit.explained += 1;
                }
                self.fit.unexplained += usize::from(varies);
                range_text(&lengths)
            }
        };

        let indent = self.indent();
        self.fit.draft.push(format!("{indent}repeat {count}"));
        let inner_rounds = self.scope.inner_rounds(owners);
        let outer_rounds = std::mem::replace(&mut self.scope.rounds, inner_rounds);
        let outer_strings = std::mem::take(&mut self.string_names);
        let (scalar_count, lines_in_scope) = (self.scope.scalars.len(), self.lines_in_scope);
        let mut conditions = Vec::new();
        if let [Section::Lines(lines)] = body {
            conditions = self.add_rows(lines, end_mark)?;
        } else {
            self.fit.draft.push("\n");
            self.add_sections(body, end_mark)?;
        }
        self.scope.rounds = outer_rounds;
        self.scope.scalars.truncate(scalar_count);
        self.string_names = outer_strings;
        self.lines_in_scope = lines_in_scope;
        self.fit.draft.push(format!("{indent}end\n"));
        self.guess_conditions(&conditions);
        Some(())
    }

    /// Adds the body of a repeat that has one line, and returns guesses about all its rows together.
    fn add_rows(&mut self, lines: &[&'a str], end_mark: Option<&str>) -> Option<Vec<String>> {
        let vertices = Vertices::of(lines, &self.scope);
        let mut declarations = self.declare_line(lines)?;
        match (vertices, &mut declarations[..]) {
            (Some(vertices), [from, to, ..])
                if from.is_single_number() && to.is_single_number() =>
            {
                vertices.guess_graph(from, to, &mut self.fit.draft);
            }
            (_, [first, _, ..]) if first.may_be_distinct => {
                self.fit.draft.guess(vec![" as distinct lines".into()]);
            }
            _ => {}
        }
        self.fit.draft.push("\n");
        self.write_line(&declarations, end_mark);
        Some(
            declarations
                .iter()
                .flat_map(Declaration::marker_conditions)
                .collect(),
        )
    }

    fn declare_line(&mut self, lines: &[&'a str]) -> Option<Vec<Declaration>> {
        let mut declarations = Vec::new();
        for field in fields::split(lines, &self.scope) {
            declarations.push(self.declare(field, &declarations)?);
        }
        // A value that only some commands have cannot bound the values of later lines.
        self.scope
            .scalars
            .retain(|scalar| scalar.values.iter().all(Option::is_some));
        self.lines_in_scope += 1;
        self.fit.lines += 1;
        Some(declarations)
    }

    /// `earlier` are the fields before this one on its line.
    fn declare(&mut self, field: Field<'a>, earlier: &[Declaration]) -> Option<Declaration> {
        let column = match field.kind {
            Kind::Text => Column::strings(&field.words),
            _ => Column::of(&field.words),
        };
        let column = match (&field.kind, column) {
            (Kind::Command, Column::Strings { .. }) => Column::words(&field.words)?,
            (_, column) => column,
        };
        let field_id = self.size_count + self.value_count;
        let is_size = matches!(
            (&field.kind, column.number_range()),
            (Kind::Single { .. }, Some((_, 0)))
        );
        let name = self.new_name(is_size && self.scope.depth() == 0);
        let mut declaration = Declaration::new(name, &field, column, &self.scope)?;
        self.fit
            .kept_tokens
            .extend(declaration.column.kept_tokens());

        // An empty line may be one that is missing, which a repeat would explain better.
        let may_be_missing =
            field.words.contains(&"") || field.rows.iter().any(|row| row.is_empty());
        let free_length_cost = 1 + usize::from(may_be_missing && self.fit.lines > 0);
        match &field.kind {
            Kind::Text if declaration.has_free_length => self.fit.unexplained += free_length_cost,
            Kind::Array(Length::Free(lengths)) => {
                self.fit.unexplained +=
                    free_length_cost * usize::from(lengths.start() < lengths.end());
                declaration.length = Some(range_text(lengths));
            }
            Kind::Array(Length::Counted {
                count,
                factor,
                offset,
            }) => {
                let name = match count {
                    Count::OnThisLine(index) => &earlier[*index].name,
                    Count::Earlier { name } => name,
                };
                self.fit.explained += usize::from(
                    field
                        .rows
                        .iter()
                        .any(|row| row.len() != field.rows[0].len()),
                );
                declaration.length = Some(count_formula(name, *factor, *offset));
            }
            Kind::Argument { command } => {
                let is_number = earlier[0].column.number_range().is_some();
                let value = if is_number {
                    command.to_string()
                } else {
                    quoted(command)?
                };
                declaration.condition = Some(format!("{} == {value}", earlier[0].name));
            }
            _ => {}
        }
        self.fit.unexplained += usize::from(!matches!(field.kind, Kind::Text) && field.is_mixed());

        if let (Some((range, places)), None) =
            (declaration.column.number_range(), &declaration.length)
        {
            let word = match field.kind {
                Kind::Single { position } => position,
                _ => None,
            };
            let value = |row: &std::ops::Range<usize>| {
                parse_number(field.words[row.clone()].first()?, places)
            };
            self.scope.scalars.push(Scalar {
                name: declaration.name.clone(),
                place: word.map(|word| Place {
                    line: self.lines_in_scope,
                    word,
                }),
                depth: self.scope.depth(),
                range,
                places,
                values: field.rows.iter().map(value).collect(),
            });
        } else if declaration.has_free_length {
            self.fit.free_strings.push((field_id, field.words));
        }
        Some(declaration)
    }

    fn new_name(&mut self, is_size: bool) -> String {
        let (letters, count) = match is_size {
            true => (SIZE_NAMES, &mut self.size_count),
            false => (VALUE_NAMES, &mut self.value_count),
        };
        let (round, index) = (*count / letters.len(), *count % letters.len());
        *count += 1;
        match round {
            0 => letters[index..=index].to_owned(),
            _ => format!("{}{}", &letters[index..=index], round + 1),
        }
    }

    fn write_line(&mut self, declarations: &[Declaration], end_mark: Option<&str>) {
        let indent = self.indent();
        self.fit.draft.push(indent);
        for (index, declaration) in declarations.iter().enumerate() {
            self.fit.draft.push(if index > 0 { ", " } else { "" });
            declaration.write(&mut self.fit.draft);
        }
        self.fit.draft.push(if declarations.is_empty() {
            "blank\n"
        } else {
            "\n"
        });

        let mut conditions = Vec::new();
        if let [first, rest @ ..] = declarations {
            let own_mark = rest
                .last()
                .and_then(Declaration::only_number)
                .filter(|_| first.length.is_some());
            let mark = own_mark
                .as_deref()
                .or_else(|| end_mark?.split_ascii_whitespace().next());
            conditions.extend(mark.and_then(|mark| first.condition_against(mark)));
        }
        if let [.., first, second] = declarations {
            conditions.extend(first.condition_that_differs_from(second));
        }
        for declaration in declarations {
            conditions.extend(declaration.condition_for_set_bounds());
            conditions.extend(declaration.condition_against_leading_zero());
            if declaration.is_single_string_of_varying_length() {
                let name = &declaration.name;
                conditions.extend(
                    self.string_names
                        .last()
                        .map(|other| format!("len({name}) == len({other})")),
                );
                self.string_names.push(name.clone());
            }
        }
        self.guess_conditions(&conditions);
    }

    fn guess_conditions(&mut self, conditions: &[String]) {
        for condition in conditions {
            let statement = format!("{}require {condition}\n", self.indent());
            self.fit.draft.guess(vec![statement]);
        }
    }
}
