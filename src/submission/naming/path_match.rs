//! Decides which problem a path is for, from what each of its components refers to.

use std::collections::BTreeSet;

use super::ProblemNames;
use super::name_match::NameMatch;

/// The most candidates that the message about an ambiguous path lists.
const MAX_IDS_IN_MESSAGE: usize = 4;

/// The problem that a path names.
pub struct PathMatch<'a> {
    pub id: &'a str,
    /// The index of the last component that names the problem.
    pub component: usize,
}

impl ProblemNames {
    /// Returns the problem that a path's `components` name, or `None` if they name no known one.
    /// A path that contradicts itself gives an error, which completes a sentence about the file.
    pub(in crate::submission) fn match_path(
        &self,
        components: &[&str],
        author: &str,
    ) -> Result<Option<PathMatch<'_>>, String> {
        let matches: Vec<_> = components
            .iter()
            .map(|name| self.match_component(name, author))
            .collect();
        let Some(id) = agreed_id(&matches)? else {
            return Ok(None);
        };
        // Two problems can share a title, and one site can use another's id. So `15662. Title` is
        // not for the known problem of that title, unless the path has that problem's id too.
        for (name, matched) in components.iter().zip(&matches) {
            if let Some(unknown_id) = &matched.unknown_id
                && !matched.has_ids()
                && self.contains_title(name, id)
                && !components.iter().any(|component| component.contains(id))
            {
                return Err(format!(
                    "looks like {id}, but is for {unknown_id}, which is not a known problem"
                ));
            }
        }
        let last_naming = matches.iter().rposition(|matched| matched.ids.contains(id));
        Ok(last_naming.map(|component| PathMatch { id, component }))
    }

    /// Like [`Self::match_name`], except that a short number among other words, as in `week2` or
    /// `sol2`, is not a whole match. So a whole match elsewhere in the path takes priority.
    fn match_component(&self, name: &str, author: &str) -> NameMatch<'_> {
        let mut matched = self.match_name(name, author);
        let is_short_number = |id: &&str| id.len() <= 2 && id.parse::<u8>().is_ok();
        let is_bare_number = name.parse::<u8>().is_ok();
        if matched.ids.iter().any(is_short_number) && !is_bare_number {
            matched.is_whole = false;
        }
        matched
    }
}

/// Returns the one id that all the components that name a problem have in common. If any of them
/// is a whole match, the others are ignored.
fn agreed_id<'a>(matches: &[NameMatch<'a>]) -> Result<Option<&'a str>, String> {
    let any_whole = matches.iter().any(|matched| matched.is_whole);
    let id_sets: Vec<_> = matches
        .iter()
        .filter(|matched| matched.has_ids() && matched.is_whole == any_whole)
        .map(|matched| &matched.ids)
        .collect();
    let candidates: BTreeSet<&str> = id_sets.iter().copied().flatten().copied().collect();
    if candidates.is_empty() {
        return Ok(None);
    }
    let mut common = candidates
        .iter()
        .filter(|&id| id_sets.iter().all(|ids| ids.contains(id)));
    if let Some(id) = common.next()
        && common.next().is_none()
    {
        return Ok(Some(id));
    }
    let listed: Vec<_> = candidates.into_iter().take(MAX_IDS_IN_MESSAGE).collect();
    Err(format!(
        "could be for {}; rename it, or give --problem",
        listed.join(" or ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known_problems() -> ProblemNames {
        let mut names = ProblemNames::default();
        for (id, titles) in [
            ("12100", &["2048 (Easy)"][..]),
            ("14891", &["톱니바퀴", "Gears"]),
            ("2048", &["Hello, 2048!"]),
            ("1000", &["A+B", "Straße"]),
            ("2", &[]),
            ("sum", &[]),
            ("A", &[]),
        ] {
            let titles: Vec<_> = titles.iter().map(ToString::to_string).collect();
            names.add(id, &titles);
        }
        names
    }

    fn problem_of(path: &str) -> Result<Option<String>, String> {
        let components: Vec<_> = path.split('/').collect();
        let names = known_problems();
        let matched = names.match_path(&components, "Mina Park")?;
        Ok(matched.map(|matched| matched.id.to_owned()))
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
