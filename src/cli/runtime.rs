//! What every command that runs programs shares: its flags, sandbox, threads and signals.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use clap::Args;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::cache::Location;
use super::workspace::Workspace;
use super::{Outcome, console, jobs};
use crate::cache::Cache;
use crate::judge::Judge;
use crate::language::Builder;
use crate::model::Problem;
use crate::sandbox::{self, Sandbox};

#[derive(Args)]
pub struct Common {
    /// Where the problems are [default: the nearest `problems` at or above this folder]
    #[arg(long, value_name = "DIR")]
    pub problems: Option<PathBuf>,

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

    /// Exit 0 in place of 1
    #[arg(long)]
    pub exit_zero: bool,
}

fn time_factor(text: &str) -> Result<f64, &'static str> {
    let factor = text.parse().ok().filter(|it| (0.01..=100.0).contains(it));
    factor.ok_or("expected a number from 0.01 to 100")
}

impl Common {
    /// Does `work` on a pool of threads. An interrupt cancels the sandbox, so that `work` returns
    /// what it has; the outcome then says so. `private` is hidden from programs, as problems are.
    pub fn with_judge<'a, T: Send>(
        &self,
        workspace: &Workspace,
        problems: impl Iterator<Item = &'a Problem>,
        private: &[PathBuf],
        work: impl FnOnce(Judge) -> T + Send,
    ) -> Result<(T, Outcome)> {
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

        // Before the sandbox, so that no signal leaves its work folder behind.
        let signals = Signals::new(
            [SIGINT, SIGTERM]
                .into_iter()
                .chain(is_on_terminal().then_some(SIGHUP)),
        )
        .context("cannot catch signals")?;
        let sandbox = Arc::new(Sandbox::new(!self.no_sandbox, &private)?);
        let caught = cancel_on(signals, &sandbox)?;
        let builder = Builder::new(
            &workspace.languages,
            (&sandbox, &cache),
            &root,
            self.time_factor,
        );
        let judge = Judge {
            sandbox: &sandbox,
            builder: &builder,
            cache: &cache,
        };
        let result = threads.install(|| work(judge));
        drop(builder);
        if let Some(error) = cache.close() {
            self.cache.warn(&error);
        }
        let interrupted = caught.get().map(|&signal| Outcome::Interrupted { signal });
        Ok((result, interrupted.unwrap_or(Outcome::AsExpected)))
    }
}

/// Under `nohup` no stream is a terminal, and a hang-up must stay ignored.
fn is_on_terminal() -> bool {
    io::stdout().is_terminal() || io::stderr().is_terminal()
}

/// The first signal cancels the work. A second, or one that comes after the work, ends at once.
fn cancel_on(mut signals: Signals, sandbox: &Arc<Sandbox>) -> Result<Arc<OnceLock<u8>>> {
    let caught = Arc::new(OnceLock::new());
    let (first, sandbox) = (Arc::clone(&caught), Arc::downgrade(sandbox));
    let watch = move || {
        for signal in signals.forever() {
            match sandbox.upgrade() {
                Some(sandbox) if first.set(signal as u8).is_ok() => sandbox.cancel(),
                _ => std::process::exit(128 + signal),
            }
        }
    };
    std::thread::Builder::new()
        .spawn(watch)
        .context("cannot start a thread")?;
    Ok(caught)
}
