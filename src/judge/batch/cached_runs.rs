//! Runs one program on a problem's cases, through the cache of results.

use crate::cache::Key;
use crate::judge::case::cache::ResultCache;
use crate::judge::case::runner::RunSettings;
use crate::judge::prepare::PreparedProblem;
use crate::language::{Program, SourceInfo};
use crate::model::{CaseReport, Source};

/// The results of one program on one problem. A case is named by its index in the problem.
pub struct CachedRuns<'a> {
    prepared: &'a PreparedProblem<'a>,
    source: &'a Source,
    source_info: &'a SourceInfo,
    settings: RunSettings,
    cache: ResultCache<'a>,
}

impl<'a> CachedRuns<'a> {
    pub fn open(
        prepared: &'a PreparedProblem<'a>,
        source: &'a Source,
        source_info: &'a SourceInfo,
        settings: RunSettings,
    ) -> Self {
        let problem = prepared.problem;
        // Each record has the visibility that it was made under, so the key needs none.
        let RunSettings {
            kill_factor,
            replays_samples,
            visibility,
        } = settings;
        let key = Key::of(&(
            source_info.run_key,
            // Without the problem's name, two problems of one run could share a log. Which results
            // are marked `cached` would then depend on which problem was graded first.
            problem.folder.file_name(),
            prepared.limits,
            problem.has_allowances,
            prepared.checkers.cache_key(),
            kill_factor.to_bits(),
            replays_samples,
        ));
        let cache = ResultCache::open(prepared.judge.cache, key, problem.cases.len(), visibility);
        Self {
            prepared,
            source,
            source_info,
            settings,
            cache,
        }
    }

    /// The result that an earlier command stored for a case.
    pub fn find(&self, index: usize) -> Option<CaseReport> {
        self.cache.find(&self.prepared.cases[index])
    }

    /// Runs `program`, which was built from the source, on a case, and stores the result. Returns
    /// `None` if the user interrupted the run.
    pub fn run(&self, index: usize, program: &Program) -> Option<CaseReport> {
        let prepared = self.prepared;
        let case = &prepared.cases[index];
        let runner = prepared.runner(program, self.source_info, self.settings);
        let run = || runner.run(case.case, case.data());
        let tracked_run = || {
            prepared
                .judge
                .track(self.source, Some(&case.case.name), run)
        };
        self.cache.run_and_store(case, tracked_run)
    }
}
