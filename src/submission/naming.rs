//! Reads from the names of a file and its folders which problem it is for. It never guesses.

use std::collections::{BTreeSet, HashMap};

use super::words::{self, Word, is_filler, joined};

/// No title has more words; it bounds the search in a name of any length.
const MAX_WORDS: usize = 40;

/// The ids and titles of the known problems.
#[derive(Default)]
pub struct Names {
    titles: HashMap<String, Vec<String>>,
    by_number: HashMap<String, Vec<String>>,
    by_title: HashMap<String, Vec<String>>,
    /// The ids that are no numbers.
    by_word: HashMap<String, Vec<String>>,
}

/// What one name says.
#[derive(Debug, Default)]
pub struct Reading<'a> {
    /// More than one is an ambiguity.
    pub ids: BTreeSet<&'a str>,
    /// Whether it says nothing else.
    pub is_whole: bool,
    /// A number in it that looks like the id of a problem that is not here.
    stranger: Option<String>,
    /// The same, where it opens the name as in `15662. Title`.
    pub stated_id: Option<String>,
}

impl<'a> Reading<'a> {
    pub fn only(&self) -> Option<&'a str> {
        self.ids.first().copied().filter(|_| self.ids.len() == 1)
    }

    pub fn whole(&self) -> Option<&'a str> {
        self.only().filter(|_| self.is_whole)
    }
}

impl Names {
    pub fn add(&mut self, id: &str, titles: &[String]) {
        let words = words::split(id);
        let (index, key) = match &words[..] {
            [word] if word.number().is_some() => (
                &mut self.by_number,
                word.number().unwrap_or_default().into(),
            ),
            _ => (&mut self.by_word, joined(&words)),
        };
        index.entry(key).or_default().push(id.into());
        let titles = titles.iter().map(|title| joined(&words::split(title)));
        let titles: Vec<_> = titles.filter(|title| !title.is_empty()).collect();
        for title in &titles {
            self.by_title
                .entry(title.clone())
                .or_default()
                .push(id.into());
        }
        self.titles.insert(id.into(), titles);
    }

    /// The words of the `author`'s own name are passed over.
    pub fn read(&self, name: &str, author: &str) -> Reading<'_> {
        let reading = self.read_as_it_is(name, author);
        // A browser saves a second `sum.c` as `sum (1).c`. After a title, that is another problem.
        let original = words::without_copy_number(name).filter(|_| !reading.is_whole);
        let by_id = original.and_then(|original| {
            let (reading, text) = (
                self.read_as_it_is(original, author),
                joined(&words::split(original)),
            );
            text.contains(&joined(&words::split(reading.only()?)))
                .then_some(reading)
        });
        by_id.unwrap_or(reading)
    }

    fn read_as_it_is(&self, name: &str, author: &str) -> Reading<'_> {
        if let Some((id, _)) = self.titles.get_key_value(name) {
            return whole([&**id]);
        }
        let mut words = words::split(name);
        words.truncate(MAX_WORDS);
        let author = words::split(author);
        let is_idle = |word: &Word| {
            is_filler(word)
                || word.number().is_none() && author.iter().any(|it| it.text == word.text)
        };
        let lead = words.iter().take_while(|it| is_idle(it)).count();
        let tail = words.iter().rev().take_while(|it| is_idle(it)).count();
        for (start, cut) in (0..=lead).flat_map(|start| (0..=tail).map(move |cut| (start, cut))) {
            let core = joined(words.get(start..words.len() - cut).unwrap_or_default());
            let is_id = || {
                self.by_number
                    .get(core.trim_start_matches('0'))
                    .filter(|_| words.len() - cut == start + 1)
            };
            let known = self
                .by_word
                .get(&core)
                .or_else(is_id)
                .or(self.by_title.get(&core));
            if let Some(ids) = known.filter(|_| !core.is_empty()) {
                return whole(ids.iter().map(String::as_str));
            }
        }
        let meant: Vec<_> = words
            .iter()
            .filter(|it| !is_idle(it))
            .map(|it| &*it.text)
            .collect();
        self.read_inside(name, &words, &meant.concat())
    }

    fn read_inside(&self, name: &str, words: &[Word], meant: &str) -> Reading<'_> {
        let known = |word: &Word| self.by_number.get(word.number()?);
        let is_stranger = |word: &&Word| {
            known(word).is_none()
                && !word.runs_on
                && word.number().is_some_and(|it| (3..=5).contains(&it.len()))
        };
        let mut reading = Reading {
            stranger: words.iter().find(is_stranger).map(|it| it.text.clone()),
            ..Reading::default()
        };
        // `12094. 2048 (Hard)` states its id; in `6109_추억의2048게임`, 2048 is part of a title.
        let is_another = (reading.stranger.as_ref()).is_some_and(|id| {
            id.len() > 3 && name.strip_prefix(id).is_some_and(|it| it.starts_with('.'))
        });
        reading.stated_id = reading.stranger.clone().filter(|_| is_another);
        let counts = |word: &&Word| !(is_another || word.runs_on && reading.stranger.is_some());
        let numbered = words.iter().filter(counts).filter_map(known);
        reading.ids = numbered
            .chain(self.ids_among(words))
            .flatten()
            .map(String::as_str)
            .collect();

        let text = joined(words);
        let has_title = |id: &&str| {
            self.titles[*id]
                .iter()
                .any(|title| text.contains(title) && title != id)
        };
        let titled: BTreeSet<_> = reading.ids.iter().copied().filter(has_title).collect();
        if !titled.is_empty() {
            reading.ids = titled;
        }
        reading.is_whole = reading.only().is_some_and(|id| {
            let rest = meant.replacen(&joined(&words::split(id)), "", 1);
            self.titles[id].contains(&rest)
        });
        // BaekjoonHub's form, whatever the title is called here.
        reading.is_whole |= reading
            .only()
            .is_some_and(|id| name.strip_prefix(id).is_some_and(|it| it.starts_with('.')));
        reading
    }

    /// Ids that are words. One that is short could be anything, and `sum 2` is another problem.
    fn ids_among(&self, words: &[Word]) -> Vec<&Vec<String>> {
        let ends = (1..=words.len()).filter(|&end| {
            words
                .get(end)
                .is_none_or(|it| it.number().is_none_or(|it| it.len() > 2))
        });
        let runs = ends.flat_map(|end| (0..end).map(move |start| joined(&words[start..end])));
        match self.by_word.is_empty() {
            true => Vec::new(),
            false => (runs.filter(|run| run.len() > 2))
                .filter_map(|run| self.by_word.get(&run))
                .collect(),
        }
    }

    /// The problem that a path names, with the index of the last of its `names` that does.
    /// The error completes a sentence about the file.
    pub fn resolve(&self, names: &[&str], author: &str) -> Result<Option<(&str, usize)>, String> {
        let mut readings: Vec<_> = names.iter().map(|name| self.read(name, author)).collect();
        // A short number among other words, as in `week2` or `sol2`, yields to any surer sign.
        for (name, reading) in names.iter().zip(&mut readings) {
            let is_short_number = |id: &&str| id.len() <= 2 && id.parse::<u8>().is_ok();
            reading.is_whole &=
                !reading.ids.iter().any(is_short_number) || name.parse::<u8>().is_ok();
        }
        let any_whole = readings.iter().any(|it| it.is_whole);
        let telling = || {
            readings
                .iter()
                .filter(|it| !it.ids.is_empty() && it.is_whole == any_whole)
        };
        let all: BTreeSet<_> = telling().flat_map(|it| &it.ids).copied().collect();
        let mut shared = all
            .iter()
            .filter(|id| telling().all(|it| it.ids.contains(*id)));
        let id = match (shared.next(), shared.next()) {
            _ if all.is_empty() => return Ok(None),
            (Some(id), None) => *id,
            _ => {
                let ids: Vec<_> = all.into_iter().take(4).collect();
                return Err(format!(
                    "could be for {}; rename it, or give --problem",
                    ids.join(" or ")
                ));
            }
        };
        for (name, reading) in names.iter().zip(&readings) {
            // Two problems can share a title, and a site can use another's id.
            if let Some(number) = reading.stranger.as_ref().filter(|_| reading.ids.is_empty())
                && self.has_title(name, id)
                && !names.iter().any(|name| name.contains(id))
            {
                return Err(format!(
                    "looks like {id}, but is for {number}, which is no known problem"
                ));
            }
        }
        let last = readings.iter().rposition(|it| it.ids.contains(id));
        Ok(last.map(|index| (id, index)))
    }

    pub fn has_title(&self, name: &str, id: &str) -> bool {
        let text = joined(&words::split(name));
        self.titles[id].iter().any(|title| text.contains(title))
    }
}

fn whole<'a>(ids: impl IntoIterator<Item = &'a str>) -> Reading<'a> {
    Reading {
        ids: ids.into_iter().collect(),
        is_whole: true,
        ..Reading::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names() -> Names {
        let mut names = Names::default();
        for (id, titles) in [
            ("12100", &["2048 (Easy)"][..]),
            ("14891", &["톱니바퀴", "Gears"]),
            ("2048", &["Hello, 2048!"]),
            ("1000", &["A+B", "Straße"]),
            ("2", &[]),
            ("sum", &[]),
            ("A", &[]),
        ] {
            names.add(
                id,
                &titles.iter().map(|it| it.to_string()).collect::<Vec<_>>(),
            );
        }
        names
    }

    fn problem_of(path: &str) -> Result<Option<String>, String> {
        let parts: Vec<_> = path.split('/').collect();
        Ok(names()
            .resolve(&parts, "Mina Park")?
            .map(|it| it.0.to_owned()))
    }

    #[test]
    fn every_usual_way_to_name_a_problem_is_read() {
        for (id, paths) in [
            (
                "12100",
                &[
                    "12100",
                    "BOJ_12100",
                    "Boj12100",
                    "2048Easy_12100",
                    "Main_B_G2_12100_2048Easy",
                    "2048 (Easy)",
                    "2048easy",
                    "12100/main",
                    "bj12100/Main",
                    "12100_v2",
                    "week2/12100",
                    "12100/sol2",
                    "20231234_12100",
                    "2024_12100",
                    "12100_14891/12100",
                    "백준/Gold/12100.\u{2005}2048\u{2005}（Easy）/2048\u{2005}（Easy）",
                ][..],
            ),
            (
                "14891",
                &[
                    "bj14891",
                    "Main14891",
                    "톱니바퀴",
                    "GEARS",
                    "mina_gears_final",
                    "１４８９１",
                    "\u{1110}\u{1169}\u{11b8}\u{1102}\u{1175}\u{1107}\u{1161}\u{110f}\u{1171}",
                    "14891번",
                    "2024 spring/gears",
                    "\\xC5\\x02_14891",
                ],
            ),
            ("1000", &["01000", "a+b", "A＋B", "STRASSE"]),
            ("2048", &["2048", "boj2048"]),
            (
                "sum",
                &[
                    "Sum",
                    "sum (1)",
                    "mina_sum(12)",
                    "sum_slow",
                    "sum_v2",
                    "20231234_sum",
                ],
            ),
            ("A", &["a", "Problem A", "A (2)"]),
        ] {
            for path in paths {
                assert_eq!(problem_of(path), Ok(Some(id.to_owned())), "{path}");
            }
        }
    }

    #[test]
    fn look_alikes_and_ambiguous_names_are_not_guessed() {
        for path in [
            "112100",
            "121000",
            "6109_추억의2048게임",
            "12094. 2048 (Hard)",
            "15662.\u{2005}톱니바퀴\u{2005}（3）",
            "톱니바퀴 (3)",
            "Gears of War",
            "A-B",
            "summary",
            "sum3",
            "a_test",
            "main",
            "",
        ] {
            assert_eq!(problem_of(path), Ok(None), "{path}");
        }
        for (path, cause) in [
            ("12100_14891", "12100 or 14891"),
            ("12100/14891", "12100 or 14891"),
            ("15662. 톱니바퀴/톱니바퀴", "is for 15662"),
        ] {
            assert!(problem_of(path).unwrap_err().contains(cause), "{path}");
        }
    }
}
