//! Finds the ways in which the lines of all the cases can be grouped: which lines occur once, which
//! repeat, and which number counts them. What is on each line is left to `fit`.

/// The most blocks outside any repeat.
const MAX_BLOCKS: usize = 8;
/// The most lines before a repeat that runs to the end of the input.
const MAX_HEADER_LINES: usize = 3;
/// A count is one of the first few words of its line.
const MAX_COUNT_POSITION: usize = 4;
/// The most unfinished layouts of one length that the search extends.
const MAX_UNFINISHED: usize = 200;
/// The limit on the blocks that a search steps over, which bounds its time.
const MAX_STEPS: usize = 2_000_000;

#[derive(Clone, Debug)]
pub enum Block {
    Line,
    Repeat { rounds: Rounds, body: Vec<Block> },
}

/// How often the body of a repeat comes.
#[derive(Clone, Copy, Debug)]
pub enum Rounds {
    /// As often as the number at `place` says, plus `offset`.
    Counted { place: Place, offset: i64 },
    /// Until only `lines_after` lines are left.
    UntilEnd { lines_after: usize },
}

/// Where a word stands. `line` counts the lines in scope, which are not those of finished repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub line: usize,
    pub word: usize,
}

/// The lines that all the cases have for one block.
pub enum Section<'a> {
    /// One line for each round of the enclosing repeat, or for each case.
    Lines(Vec<&'a str>),
    Repeat {
        rounds: Rounds,
        /// For each round, the index of the enclosing round or case.
        owners: Vec<usize>,
        body: Vec<Section<'a>>,
    },
}

/// The lines of an input as a spec reads them: without blanks at their ends or blank lines at its end.
pub fn lines_of(input: &str) -> Vec<&str> {
    let blanks = [' ', '\t', '\r', '\n'];
    let lines = input.trim_end_matches(blanks).lines();
    lines.map(|line| line.trim_matches(blanks)).collect()
}

/// A position in one case.
#[derive(Clone)]
struct Cursor<'lines, 'a> {
    unread: &'lines [&'a str],
    scope: Vec<&'a str>,
}

impl<'lines, 'a> Cursor<'lines, 'a> {
    fn new(lines: &'lines [&'a str]) -> Self {
        Self {
            unread: lines,
            scope: Vec::new(),
        }
    }

    /// Beyond the end there are empty lines, since an empty array may come last.
    fn read_line(&mut self) -> &'a str {
        let line = self.unread.split_off_first().copied().unwrap_or_default();
        self.scope.push(line);
        line
    }

    fn count(&self, place: Place, offset: i64) -> Option<usize> {
        let word = self
            .scope
            .get(place.line)?
            .split_ascii_whitespace()
            .nth(place.word)?;
        usize::try_from(word.parse::<i64>().ok()?.checked_add(offset)?).ok()
    }

    /// Calls `read_round` for each round of a repeat. Returns `None` if the lines do not suffice.
    fn repeat(
        &mut self,
        rounds: Rounds,
        mut read_round: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (count, lines_after) = match rounds {
            Rounds::Counted { place, offset } => (Some(self.count(place, offset)?), 0),
            Rounds::UntilEnd { lines_after } => (None, lines_after),
        };
        let scope_length = self.scope.len();
        let mut finished = 0;
        while self.unread.len() > lines_after && Some(finished) != count {
            read_round(self)?;
            self.scope.truncate(scope_length);
            finished += 1;
        }
        match count {
            Some(count) => finished == count,
            None => self.unread.len() == lines_after,
        }
        .then_some(())
    }

    /// Steps over `blocks`. Returns `None` if they do not match, or if the steps run out.
    fn skip(&mut self, blocks: &[Block], steps_left: &mut usize) -> Option<()> {
        for block in blocks {
            *steps_left = steps_left.checked_sub(1)?;
            match block {
                Block::Line => _ = self.read_line(),
                Block::Repeat {
                    rounds: Rounds::Counted { place, offset },
                    body,
                } if body.iter().all(|block| matches!(block, Block::Line)) => {
                    let lines = self.count(*place, *offset)?.checked_mul(body.len())?;
                    self.unread = self.unread.get(lines..)?;
                }
                Block::Repeat { rounds, body } => {
                    self.repeat(*rounds, |cursor| cursor.skip(body, steps_left))?;
                }
            }
        }
        Some(())
    }

    /// Adds the next lines to `sections`, as those of the round or case at index `owner`.
    fn collect(&mut self, sections: &mut [Section<'a>], owner: usize) -> Option<()> {
        for section in sections {
            match section {
                Section::Lines(lines) => lines.push(self.read_line()),
                Section::Repeat {
                    rounds,
                    owners,
                    body,
                } => self.repeat(*rounds, |cursor| {
                    owners.push(owner);
                    cursor.collect(body, owners.len() - 1)
                })?,
            }
        }
        Some(())
    }
}

/// Sorts the lines of `cases` by block. The error is the index of a case that `layout` does not match.
pub fn sections<'a>(layout: &[Block], cases: &[&[&'a str]]) -> Result<Vec<Section<'a>>, usize> {
    let mut sections = empty_sections(layout);
    for (index, lines) in cases.iter().enumerate() {
        let mut cursor = Cursor::new(lines);
        if cursor.collect(&mut sections, index).is_none() || !cursor.unread.is_empty() {
            return Err(index);
        }
    }
    Ok(sections)
}

fn empty_sections<'a>(blocks: &[Block]) -> Vec<Section<'a>> {
    let empty = |block: &Block| match block {
        Block::Line => Section::Lines(Vec::new()),
        Block::Repeat { rounds, body } => Section::Repeat {
            rounds: *rounds,
            owners: Vec::new(),
            body: empty_sections(body),
        },
    };
    blocks.iter().map(empty).collect()
}

/// The layout that matches any input.
pub fn any_lines() -> Vec<Block> {
    let rounds = Rounds::UntilEnd { lines_after: 0 };
    vec![Block::Repeat {
        rounds,
        body: vec![Block::Line],
    }]
}

/// The layouts that match all of `cases`, in two lists: those in which every repeat has a count, and
/// those with a repeat that runs to the end. Each list starts with its simplest layout.
pub fn candidates(cases: &[&[&str]]) -> [Vec<Vec<Block>>; 2] {
    let start: Vec<_> = cases.iter().map(|lines| Cursor::new(lines)).collect();
    [counted_layouts(&start), open_ended_layouts(&start)]
}

/// A breadth-first search, which adds one block at a time.
fn counted_layouts(start: &[Cursor]) -> Vec<Vec<Block>> {
    let mut steps_left = MAX_STEPS;
    let mut finished = Vec::new();
    let mut unfinished = vec![(Vec::new(), start.to_vec())];
    for _ in 0..MAX_BLOCKS {
        for (layout, cursors) in std::mem::take(&mut unfinished) {
            for block in next_blocks(&cursors) {
                let block = [block];
                let Some(cursors) = skipped(&cursors, &block, &mut steps_left) else {
                    continue;
                };
                let layout = [&layout[..], &block].concat();
                if cursors.iter().all(|cursor| cursor.unread.is_empty()) {
                    finished.push(layout);
                } else if unfinished.len() < MAX_UNFINISHED {
                    unfinished.push((layout, cursors));
                }
            }
        }
    }
    finished
}

fn open_ended_layouts(start: &[Cursor]) -> Vec<Vec<Block>> {
    let mut steps_left = MAX_STEPS;
    let mut layouts = Vec::new();
    let body_count = bodies(0).len();
    for body_index in 0..body_count {
        for header_lines in 0..=MAX_HEADER_LINES {
            for lines_after in 0..=1 {
                let mut layout = vec![Block::Line; header_lines];
                layout.push(Block::Repeat {
                    rounds: Rounds::UntilEnd { lines_after },
                    body: bodies(header_lines).swap_remove(body_index),
                });
                layout.extend(vec![Block::Line; lines_after]);
                if skipped(start, &layout, &mut steps_left).is_some() {
                    layouts.push(layout);
                }
            }
        }
    }
    layouts
}

fn skipped<'lines, 'a>(
    cursors: &[Cursor<'lines, 'a>],
    blocks: &[Block],
    steps_left: &mut usize,
) -> Option<Vec<Cursor<'lines, 'a>>> {
    let skip = |cursor: &Cursor<'lines, 'a>| {
        let mut cursor = cursor.clone();
        cursor.skip(blocks, steps_left).map(|()| cursor)
    };
    cursors.iter().map(skip).collect()
}

/// The blocks that may come after `cursors`, simplest first.
fn next_blocks(cursors: &[Cursor]) -> Vec<Block> {
    let lines_in_scope = cursors.first().map_or(0, |cursor| cursor.scope.len());
    let mut counts = Vec::new();
    for offset in [0, -1, 1] {
        for place in places(0..lines_in_scope) {
            let count = |cursor: &Cursor| {
                cursor
                    .count(place, offset)
                    .filter(|&count| count <= cursor.unread.len())
            };
            let Some(values) = cursors.iter().map(count).collect::<Option<Vec<_>>>() else {
                continue;
            };
            // A number that is the same in every case agrees with something by chance.
            if values.iter().any(|&value| value != values[0]) || offset == 0 && values[0] > 1 {
                counts.push(Rounds::Counted { place, offset });
            }
        }
    }
    let mut blocks = vec![Block::Line];
    if !counts.is_empty() {
        for body in bodies(lines_in_scope) {
            blocks.extend(counts.iter().map(|&rounds| Block::Repeat {
                rounds,
                body: body.clone(),
            }));
        }
    }
    blocks
}

fn places(lines: std::ops::Range<usize>) -> impl Iterator<Item = Place> {
    lines.flat_map(|line| (0..MAX_COUNT_POSITION).map(move |word| Place { line, word }))
}

/// The bodies that a repeat may have: a few lines, or a test that has repeats of its own.
fn bodies(lines_in_scope: usize) -> Vec<Vec<Block>> {
    let lines = |count| vec![Block::Line; count];
    let rows = |line, word, offset| {
        let place = Place {
            line: lines_in_scope + line,
            word,
        };
        vec![Block::Repeat {
            rounds: Rounds::Counted { place, offset },
            body: lines(1),
        }]
    };
    let mut bodies: Vec<_> = (1..=4).map(lines).collect();
    for (before, after) in [(1, 0), (2, 0), (1, 1), (3, 0)] {
        for Place { line, word } in places(0..before).filter(|place| place.word < 3) {
            for offset in [0, -1] {
                bodies.push([lines(before), rows(line, word, offset), lines(after)].concat());
            }
        }
    }
    for offset in [0, -1] {
        bodies.push([lines(1), rows(0, 0, offset), rows(0, 1, 0)].concat());
        bodies.push([lines(1), rows(0, 0, offset), lines(1), rows(1, 0, 0)].concat());
    }
    bodies
}
