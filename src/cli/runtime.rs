//! What every command that runs programs shares: its flags, cache, sandbox and threads.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use rayon::prelude::*;

use super::commands::cache::Location;
use super::status::CommandStatus;
use super::workspace::{Workspace, WorkspaceArgs};
use super::{console, jobs, signals};
use crate::cache::Cache;
use crate::judge::{Abort, JudgeContext};
use crate::language::Builder;
use crate::model::Problem;
use crate::report::Progress;
use crate::sandbox::{self, Sandbox};

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub place: WorkspaceArgs,

    /// Exit 0 in place of 1
    #[arg(long)]
    pub exit_zero: bool,

    #[command(flatten)]
    pub runtime: Runtime,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Runtime {
    /// Programs to run at once [default: as many as the cores and the memory allow]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    /// Multiply every time limit, for a machine slower or faster than the setter's
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = time_factor)]
    pub time_factor: f64,

    #[command(flatten)]
    cache: Location,

    /// Neither use nor add to the cache of builds and results
    #[arg(long)]
    no_cache: bool,

    /// Apply limits only, for trusted code where the kernel cannot confine it
    #[arg(long)]
    no_sandbox: bool,
}

fn time_factor(text: &str) -> Result<f64, &'static str> {
    let factor = text.parse().ok().filter(|it| (0.01..=100.0).contains(it));
    factor.ok_or("expected a number from 0.01 to 100")
}

impl Runtime {
    pub fn without_cache(is_confined: bool) -> Self {
        Self {
            jobs: None,
            time_factor: 1.0,
            cache: Location::default(),
            no_cache: true,
            no_sandbox: !is_confined,
        }
    }

    /// Does `work` on the problems side by side, and shows `verb` meanwhile. One that could not be
    /// loaded keeps its fault.
    pub fn on_each_problem<T: Send>(
        &self,
        workspace: &Workspace,
        problems: &[Result<Problem, Abort>],
        private: &[PathBuf],
        verb: &'static str,
        work: impl Fn(JudgeContext, &Problem) -> Result<T, Abort> + Sync,
    ) -> Result<(Vec<Result<T, Abort>>, CommandStatus)> {
        self.with_judge(workspace, problems.iter().flatten(), private, |judge| {
            let progress = Progress::start(verb, problems.len(), "problem", problems.len() as u64);
            let results = problems.par_iter().with_max_len(1).map(|problem| {
                let result = problem
                    .as_ref()
                    .map_err(Abort::clone)
                    .and_then(|it| work(judge, it));
                progress.step();
                result
            });
            results.collect()
        })
    }

    /// Does `work` on a pool of threads. An interrupt cancels the sandbox, so that `work` returns
    /// what it has; the outcome then says so. `private` is hidden from programs, as problems are.
    pub fn with_judge<'a, T: Send>(
        &self,
        workspace: &Workspace,
        problems: impl Iterator<Item = &'a Problem>,
        private: &[PathBuf],
        work: impl FnOnce(JudgeContext) -> T + Send,
    ) -> Result<(T, CommandStatus)> {
        let root = workspace.absolute_root()?;
        let mut private = private.to_vec();
        private.extend([workspace.problems.clone(), workspace.submissions()]);
        let problems: Vec<_> = problems.collect();
        // A problem's folder may be a link to elsewhere.
        private.extend(problems.iter().map(|it| it.folder.clone()));

        let cache = match self.no_cache {
            true => Cache::default(),
            false => self.cache.open(workspace.languages.cache_limit),
        };
        private.extend(
            self.cache
                .folder()
                .map(|it| crate::cache::entries_folder(&it)),
        );

        let limits: Vec<_> = problems.iter().map(|problem| problem.limits).collect();
        if let Some(warning) =
            (limits.iter().map(|it| it.memory).max()).and_then(sandbox::host_warning)
        {
            console::warning(&warning);
        }
        let jobs = self
            .jobs
            .map_or_else(|| jobs::default_count(limits.into_iter()), usize::from);
        let threads = (rayon::ThreadPoolBuilder::new().num_threads(jobs).build())
            .context("cannot start threads; use fewer --jobs")?;

        let sandbox = signals::cancellable(|| Sandbox::new(!self.no_sandbox, &private))?;
        let builder = Builder::new(
            &workspace.languages,
            &sandbox,
            &cache,
            &root,
            self.time_factor,
        );
        let judge = JudgeContext {
            sandbox: &sandbox,
            builder: &builder,
            cache: &cache,
        };
        let result = threads.install(|| work(judge));
        drop(builder);
        if let Some(error) = cache.close() {
            self.cache.warn(&error);
        }
        let interrupted = signals::caught().map(|signal| CommandStatus::Interrupted { signal });
        Ok((result, interrupted.unwrap_or(CommandStatus::AsExpected)))
    }
}
