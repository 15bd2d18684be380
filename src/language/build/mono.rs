//! Where C# under Mono differs from C# under .NET.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files::text::constant_regex;
use crate::language::recipe::Recipe;

/// The advice for every compile error, since Mono does not say which errors come from newer syntax.
pub const ADVICE: &str =
    "if the source is correct, it may use features newer than C# 7, which Mono does not support";

static SETS_UTF8_OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(
        r"(OutputEncoding\s*=\s*(?:[\w.]*InputEncoding\s*=\s*)?)(?:System\.Text\.)?(?:UTF8)?Encoding\.UTF8\b",
    )
});

pub fn compiles(recipe: &Recipe) -> bool {
    recipe
        .build
        .first()
        .is_some_and(|compiler| compiler == "mcs")
}

/// After `Console.OutputEncoding = Encoding.UTF8`, Mono prints a byte order mark, and .NET does not.
/// So the source is changed to choose UTF-8 without that mark.
pub fn drop_byte_order_mark(source: &mut Vec<u8>) {
    if let Ok(text) = str::from_utf8(source) {
        let replaced =
            SETS_UTF8_OUTPUT.replace_all(text, "${1}new System.Text.UTF8Encoding(false)");
        *source = replaced.into_owned().into();
    }
}
