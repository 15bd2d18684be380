//! What can be told from a source without compiling it.

mod family;
mod java;
mod lexer;
mod outline;
mod pitfalls;
mod scripts;

pub use family::Syntax;
pub(super) use java::JavaFile;
pub use outline::Outline;
pub use pitfalls::Pitfalls;
pub(super) use pitfalls::first_header;
pub(super) use scripts::is_es_module;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Syntax::*;
    use super::*;

    proptest! {
        #![proptest_config(Config {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn any_text_can_be_read_and_lines_stay_inside_it(
            source in r##"(class |import |from |void main\(|#include |R"|r#|"a.txt"|[가a.;{}()<>"'`\\/*#\n ]){0,30}"##,
        ) {
            for syntax in [C, Go, Java, JavaScript, Kotlin, Python, Rust] {
                Outline::of(&source, syntax);
                let line = Pitfalls::of(&source, syntax).input_file.map_or(0, |it| it.1);
                prop_assert!(line as usize <= source.lines().count());
            }
        }
    }
}
