//! Picks, from the warnings of a C or C++ compiler, those that often explain a failure.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::source_info::SourceInfo;
use crate::files::text::constant_regex;
use crate::files::truncate;
use crate::model::CompilerWarning;

const MAX_WARNINGS: usize = 5;
const MAX_MESSAGE_CHARS: usize = 200;

/// The warnings of GCC and Clang that point to a bug, by their names after `-W`. Those about style,
/// such as an unused variable or a comparison of signed with unsigned, are left out.
#[rustfmt::skip]
const USEFUL_WARNINGS: &[&str] = &[
    // Values that were never set
    "uninitialized", "maybe-uninitialized", "sometimes-uninitialized", "return-type",
    // Calls
    "format", "format-extra-args", "format-insufficient-args", "format-overflow", "nonnull",
    "implicit-function-declaration", "int-conversion", "incompatible-pointer-types",
    "memset-transposed-args", "infinite-recursion",
    // Memory
    "array-bounds", "stringop-overflow", "stringop-overread", "fortify-source",
    "aggressive-loop-optimizations", "return-local-addr", "return-stack-address",
    "dangling-pointer", "use-after-free", "free-nonheap-object", "mismatched-new-delete",
    "sizeof-array-argument", "sizeof-pointer-div", "sizeof-pointer-memaccess",
    // Arithmetic
    "div-by-zero", "division-by-zero", "overflow", "integer-overflow", "constant-conversion",
    "shift-count-overflow", "sequence-point", "unsequenced",
    // Code that does not do what it seems to
    "address", "string-compare", "bool-compare", "tautological-compare", "multichar",
    "logical-not-parentheses", "empty-body", "misleading-indentation", "dangling-else",
    "unused-value", "unused-comparison",
];

/// The useful messages of `-Wparentheses`, about `if (a = b)`, `a < b < c` and `a & 1 == 0`. Its
/// others are mostly about right code, such as `a && b || c`.
const USEFUL_PARENTHESES: [&str; 3] = ["assignment", "comparison", "lower precedence than =="];

/// The type of `&name` in `scanf("%s", &name)`. That draws a warning, and works.
const POINTER_TO_CHAR_ARRAY: &str = "char (*)[";

static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r"^([^\s:][^:]*):(\d+):(?:\d+:)? warning: (.*) \[-W([a-z0-9+-]+)[^\[]*\]$")
});

/// The first few useful warnings about the author's own lines in a compiler's `output`.
pub fn useful(output: &str, source_info: &SourceInfo) -> Vec<CompilerWarning> {
    let parse = |line: &str| {
        let found = WARNING.captures(line)?;
        let (message, name) = (&found[3], &found[4]);
        let is_useful = USEFUL_WARNINGS.contains(&name)
            || name == "parentheses"
                && USEFUL_PARENTHESES.iter().any(|text| message.contains(text));
        let location = source_info.own_line(&found[1], found[2].parse().ok()?)?;
        let is_harmless = name == "format" && message.contains(POINTER_TO_CHAR_ARRAY);
        (is_useful && !is_harmless).then(|| CompilerWarning {
            location,
            message: truncate(message, MAX_MESSAGE_CHARS),
            flag: format!("-W{name}"),
        })
    };
    let mut warnings: Vec<_> = output.lines().filter_map(parse).collect();
    // One mistake often draws the same warning several times, such as for each `%d` of a `scanf`.
    warnings.sort_by_key(|warning| (warning.location.clone(), warning.flag.clone()));
    warnings.dedup_by_key(|warning| (warning.location.clone(), warning.flag.clone()));
    warnings.truncate(MAX_WARNINGS);
    warnings
}
