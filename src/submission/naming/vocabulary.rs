//! Distinguishes the words that describe a program or a folder from those that may be a person's
//! name. No list of people's names exists, so any word that is not listed here may be one.

use super::words::{self, Word};

/// Words for a folder that holds the work of many people.
#[rustfmt::skip]
const CLASS_WORDS: &[&str] = &[
    "submissions", "inbox", "students", "uploads", "handins", "repos", "repositories", "course",
    "classroom", "gradebook", "export", "제출물",
];
/// Words for a part of a class. Nobody is in two of them.
#[rustfmt::skip]
const SECTION_WORDS: &[&str] = &[
    "class", "section", "sec", "cohort", "period", "tutorial", "monday", "tuesday", "wednesday",
    "thursday", "friday", "morning", "evening", "분반", "반",
];
/// Words for an assignment, a term or a batch. Such a folder may be a class's or one person's.
#[rustfmt::skip]
const ASSIGNMENT_WORDS: &[&str] = &[
    "week", "wk", "hw", "homework", "assignment", "assignments", "lab", "labs", "exercise",
    "exercises", "ex", "sheet", "pset", "ps", "quiz", "exam", "midterm", "round", "unit", "chapter",
    "lesson", "spring", "summer", "fall", "autumn", "winter", "term", "semester", "cs", "cse",
    "comp", "late", "ontime", "all", "batch", "download", "downloads", "archive", "extracted",
    "unzipped", "extension", "extensions", "resubmissions", "regrade", "makeup", "주차", "과제", "실습",
];
/// Words with which one person tells their attempts, methods and folders apart.
#[rustfmt::skip]
const VARIANT_WORDS: &[&str] = &[
    // Attempts.
    "first", "second", "third", "last", "latest", "previous", "prev", "draft", "backup", "bak",
    "original", "orig", "retry", "redo", "again", "fix", "rev", "revised", "updated", "improved",
    "refactored", "alt", "alternative", "alternatives", "other", "another", "attempt", "attempts",
    "try", "version", "versions", "ver", "tmp", "temp", "wip", "debug", "test", "tests", "scratch",
    "practice", "review", "my", "mine", "the", "with", "without", "no", "using", "by", "of", "and",
    "laptop", "desktop", "home", "school", "easy", "medium", "hard", "재풀이", "복습", "수정", "최종", "복사본",
    // Results.
    "right", "correct", "good", "ok", "best", "better", "wrong", "bad", "bug", "buggy", "broken",
    "fail", "failed", "crash", "working", "ac", "wa", "tle", "mle", "re", "ce", "accepted",
    "timeout", "overflow", "partial", "정답", "오답", "실패", "시간초과",
    // Methods.
    "slow", "fast", "faster", "quick", "naive", "simple", "short", "clean", "clever", "smart",
    "basic", "optimal", "optimized", "optimised", "opt", "efficient", "brute", "force",
    "bruteforce", "bf", "greedy", "dp", "dynamic", "memo", "memoized", "recursive", "recursion",
    "rec", "iterative", "iter", "loop", "bfs", "dfs", "backtracking", "simulation", "sim",
    "bitmask", "bit", "bits", "binary", "search", "linear", "sort", "sorted", "stack", "queue",
    "deque", "heap", "tree", "segtree", "segment", "fenwick", "trie", "graph", "dijkstra", "hash",
    "map", "set", "dict", "list", "array", "vector", "string", "prefix", "two", "pointers", "math",
    "formula", "builtin", "functional", "oop", "oneliner", "one", "liner", "golf", "stl", "numpy",
    "io", "scanner", "buffered", "int", "float", "mitm", "kadane", "kruskal", "floyd", "kmp", "fft",
    "dsu", "sieve", "knapsack", "sliding", "window", "divide", "conquer", "matrix",
    // Languages and the parts of a project.
    "py", "python", "pypy", "cpp", "cxx", "java", "js", "javascript", "node", "rs", "rust", "kt",
    "kotlin", "golang", "src", "lib", "build", "project", "part", "work", "util", "utils", "helper",
    "gen", "generator", "example", "sample", "template", "starter", "untitled", "csharp",
    "rb",
];
/// Words that form a person's or a team's name together with a small number, as in `student2`.
#[rustfmt::skip]
const NUMBERED_AUTHOR_WORDS: &[&str] = &[
    "student", "s", "user", "u", "participant", "team", "group", "학생", "팀",
];

/// What a folder's name says about whose work is in it.
#[derive(Clone, Copy, PartialEq)]
pub enum FolderName {
    /// It is a class's or a section's, such as `submissions` or `Section B`.
    Class,
    /// It may be a class's or one person's, such as `week1` or `2026-spring`.
    Assignment,
    Other,
}

impl FolderName {
    pub fn of(name: &str) -> Self {
        let words = words::split(name);
        let has_any = |list| words.iter().any(|word| is_listed(word, list));
        // A number beside such a word is a course's or a year, as in `cs101`. A student's number is
        // longer.
        let is_plain = |word: &Word| {
            !is_personal_word(word) || word.number().is_some_and(|digits| digits.len() <= 4)
        };
        if !words.iter().all(is_plain) {
            Self::Other
        } else if has_any(CLASS_WORDS) || has_any(SECTION_WORDS) {
            Self::Class
        } else if has_any(ASSIGNMENT_WORDS) {
            Self::Assignment
        } else {
            Self::Other
        }
    }

    pub fn may_hold_class(self) -> bool {
        self != Self::Other
    }
}

/// Whether `name` is that of a part of a class, such as `Section B`.
pub fn is_section(name: &str) -> bool {
    let has_section_word = words::split(name)
        .iter()
        .any(|word| is_listed(word, SECTION_WORDS));
    has_section_word && FolderName::of(name) == FolderName::Class
}

/// Whether `name` has a word that may be a person's name or number.
pub fn is_personal(name: &str) -> bool {
    !FolderName::of(name).may_hold_class() && !personal_words(&words::split(name)).is_empty()
}

/// Returns those of `words` that may be a person's name or number.
pub fn personal_words(words: &[Word]) -> Vec<String> {
    let mut personal = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let counter = words.get(index + 1).filter(|next| is_counter(next));
        if let Some(counter) = counter
            && is_listed(word, NUMBERED_AUTHOR_WORDS)
        {
            personal.push(format!("{}{}", word.text, counter.text));
        } else if is_personal_word(word) {
            personal.push(word.text.clone());
        }
    }
    personal
}

/// Whether `word` is a small number or one letter, which mostly counts attempts.
pub fn is_counter(word: &Word) -> bool {
    word.is_short_number() || word.text.len() == 1
}

fn is_personal_word(word: &Word) -> bool {
    let lists = [CLASS_WORDS, SECTION_WORDS, ASSIGNMENT_WORDS, VARIANT_WORDS];
    word.text.contains(char::is_alphanumeric)
        && !is_counter(word)
        && !word.is_filler()
        && !lists.iter().any(|list| is_listed(word, list))
}

fn is_listed(word: &Word, list: &[&str]) -> bool {
    list.contains(&word.text.as_str())
}
