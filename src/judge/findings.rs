//! Asks the sanitizers why a C or C++ submission failed a case. The answer changes no verdict.

use super::case::result::CaseError;
use super::case::runner::{CaseRunner, RunSettings};
use super::case::sanitized;
use super::error::Abort;
use super::prepare::PreparedProblem;
use crate::cache::Key;
use crate::language::BuildError;
use crate::language::sanitizer::SanitizedEnd;
use crate::model::{CaseReport, Finding, Limits, Source, Visibility};
use crate::sandbox::RunError;

impl PreparedProblem<'_> {
    /// What the sanitizers find when `source` is run again on the case that it `failed` under `limits`.
    /// If the cache has the finding, nothing is built or run.
    pub fn sanitizer_finding(
        &self,
        source: &Source,
        failed: &CaseReport,
        limits: Limits,
        visibility: Visibility,
    ) -> Result<Option<Finding>, Abort> {
        let (builder, cache) = (self.judge.builder, self.judge.cache);
        let mut cases = self.cases.iter();
        let Some(prepared) = cases.find(|prepared| prepared.case.name == failed.name) else {
            return Ok(None);
        };
        let source_info = match builder.inspect(source) {
            Ok(source_info) => source_info,
            Err(error) => return without_build(error),
        };
        let key = prepared.key().map(|case_key| {
            Key::of(&(
                "sanitizer finding",
                source_info.run_key,
                case_key,
                limits,
                self.checkers.cache_key(),
                visibility.shows(prepared.case),
                // These two decide the limits of the sanitized run.
                (failed.verdict, &failed.cause),
            ))
        });
        if let Some(finding) = key.and_then(|key| cache.load_json(key)) {
            return Ok(finding);
        }

        let program = match builder.build_sanitized(&source_info, source) {
            Ok(program) => program,
            Err(error) => return without_build(error),
        };
        let runner = CaseRunner {
            limits,
            ..self.runner(&program, &source_info, RunSettings::new(visibility))
        };
        let run = runner
            .run_sanitized(prepared.case, prepared.data(), failed)
            .map_err(|error| match error {
                CaseError::Run(RunError::Cancelled) => Abort::Cancelled,
                CaseError::Run(error) => Abort::Fault(error.to_string()),
                CaseError::Abort(abort) => abort,
            })?;
        let finding = match run.end {
            SanitizedEnd::Stopped(stop) => Some(sanitized::finding(stop)),
            SanitizedEnd::Clean | SanitizedEnd::Unfinished => None,
        };
        if let Some(key) = key.filter(|_| run.cacheable && prepared.is_unchanged()) {
            cache.store_json(key, &finding);
        }
        Ok(finding)
    }
}

/// A source that does not build with the sanitizers has no finding.
fn without_build(error: BuildError) -> Result<Option<Finding>, Abort> {
    match error {
        BuildError::Rejected { .. } => Ok(None),
        BuildError::Fault(reason) => Err(Abort::Fault(reason)),
        BuildError::Cancelled => Err(Abort::Cancelled),
    }
}
