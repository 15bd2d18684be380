//! Sets up what a command needs to run programs: the sandbox, the cache and a pool of threads.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::flags::RunFlags;
use super::{console, jobs, signals};
use crate::cache::{self, Cache};
use crate::judge::{Abort, JudgeContext};
use crate::language::Builder;
use crate::model::{BackendKind, Problem};
use crate::pipeline::Workspace;
use crate::report::Progress;
use crate::sandbox::{self, Sandbox};

const USER_ID_WARNING: &str = "this machine has neither Landlock nor namespaces, so programs are confined by a user id: they cannot read the problems or the submissions, but they can use any file that is open to all users";

/// A sandbox, a cache and threads, for one piece of work.
pub struct Runtime<'a> {
    flags: &'a RunFlags,
    workspace: &'a Workspace,
    workspace_root: PathBuf,
    sandbox: Arc<Sandbox>,
    cache: Cache,
    threads: ThreadPool,
}

impl<'a> Runtime<'a> {
    /// The sandbox hides from programs the `problems`, the `private_paths`, the workspace's own
    /// problems and submissions, and the cache.
    pub fn start<'p>(
        flags: &'a RunFlags,
        workspace: &'a Workspace,
        problems: impl IntoIterator<Item = &'p Problem>,
        private_paths: &[PathBuf],
    ) -> Result<Self> {
        let workspace_root = workspace.absolute_root()?;
        let mut private = private_paths.to_vec();
        private.extend([workspace.problems.clone(), workspace.submissions()]);
        let mut limits = Vec::new();
        for problem in problems {
            // A problem's folder may be a link to a place outside the workspace.
            private.push(problem.folder.clone());
            limits.push(problem.limits);
        }
        let cache = open_cache(flags, workspace.languages.cache_limit);
        private.extend(
            flags
                .cache
                .folder()
                .map(|folder| cache::entries_folder(&folder)),
        );

        let largest_memory_limit = limits.iter().map(|limits| limits.memory).max();
        if let Some(warning) = largest_memory_limit.and_then(sandbox::low_ulimit_warning) {
            console::warning(&warning);
        }
        let job_count = flags
            .jobs
            .map_or_else(|| jobs::default_count(&limits), usize::from);
        let threads = ThreadPoolBuilder::new()
            .num_threads(job_count)
            .build()
            .context("cannot start threads; use fewer --jobs")?;
        let sandbox = signals::cancellable(|| Sandbox::new(!flags.no_sandbox, &private))?;
        if sandbox.protection().backend == Some(BackendKind::UserId) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| console::warning(USER_ID_WARNING));
        }
        Ok(Self {
            flags,
            workspace,
            workspace_root,
            sandbox,
            cache,
            threads,
        })
    }

    /// Does `work` on the pool of threads. An interrupt cancels the sandbox, so that `work` returns
    /// early with what it has. [`signals::status`] then says so.
    pub fn run<T: Send>(self, work: impl FnOnce(JudgeContext) -> T + Send) -> T {
        let builder = Builder::new(
            &self.workspace.languages,
            &self.sandbox,
            &self.cache,
            &self.workspace_root,
            self.flags.time_factor,
        );
        let judge = JudgeContext {
            sandbox: &self.sandbox,
            builder: &builder,
            cache: &self.cache,
            interrupted: None,
        };
        let result = self.threads.install(|| work(judge));
        drop(builder);
        if let Some(error) = self.cache.close() {
            warn_of_cache_error(self.flags, &error);
        }
        result
    }

    /// Does `work` on each problem in parallel, under a progress bar that shows `verb`. A problem
    /// that could not be loaded keeps its error.
    pub fn run_on_each_problem<T: Send>(
        self,
        problems: &[Result<Problem, Abort>],
        verb: &'static str,
        work: impl Fn(JudgeContext, &Problem) -> Result<T, Abort> + Sync,
    ) -> Vec<Result<T, Abort>> {
        self.run(|judge| {
            let progress = Progress::start(verb, problems.len(), "problem", problems.len() as u64);
            let results = problems.par_iter().with_max_len(1).map(|loaded| {
                let result = match loaded {
                    Ok(problem) => work(judge, problem),
                    Err(abort) => Err(abort.clone()),
                };
                progress.step();
                result
            });
            results.collect()
        })
    }
}

/// A cache that cannot be opened costs only speed, so the command goes on without it.
fn open_cache(flags: &RunFlags, size_limit: u64) -> Cache {
    match flags.cache.folder() {
        Some(folder) if !flags.no_cache => {
            Cache::open(&folder, size_limit).unwrap_or_else(|error| {
                warn_of_cache_error(flags, &error);
                Cache::default()
            })
        }
        _ => Cache::default(),
    }
}

fn warn_of_cache_error(flags: &RunFlags, error: &io::Error) {
    console::warning(&format!(
        "cannot write to the cache in {}: {error}; results are not affected. Give --cache-dir or --no-cache",
        flags.cache.folder().unwrap_or_default().display()
    ));
}
