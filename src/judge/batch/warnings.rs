//! Supplies the compiler's warnings for a submission that failed a case. They are cached apart from
//! the build, because a submission whose results are all cached is not built.

use crate::cache::{Cache, Key};
use crate::judge::score::Assessment;
use crate::language::{Program, SourceInfo};
use crate::model::{CompilerWarning, Verdict};

/// The warnings to show beside `assessment`, or `None` if the program must be built to learn them.
pub fn from_cache(
    cache: &Cache,
    source_info: &SourceInfo,
    assessment: &Assessment,
) -> Option<Vec<CompilerWarning>> {
    if !are_wanted(source_info, assessment) {
        return Some(Vec::new());
    }
    cache.load_json(key(source_info))
}

/// The warnings to show beside `assessment`. They are also stored for [`from_cache`].
pub fn from_build(
    cache: &Cache,
    source_info: &SourceInfo,
    assessment: &Assessment,
    program: &Program,
) -> Vec<CompilerWarning> {
    if !are_wanted(source_info, assessment) {
        return Vec::new();
    }
    let warnings = program.useful_warnings(source_info);
    cache.store_json(key(source_info), &warnings);
    warnings
}

fn are_wanted(source_info: &SourceInfo, assessment: &Assessment) -> bool {
    let mut verdicts = assessment.cases.iter().map(|case| case.verdict);
    source_info.shows_warnings
        && verdicts.any(|verdict| !matches!(verdict, Verdict::Accepted | Verdict::JudgeError))
}

fn key(source_info: &SourceInfo) -> Key {
    Key::of(&("compiler warnings", source_info.run_key))
}
