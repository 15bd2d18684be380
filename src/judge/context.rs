//! The services that building and running any program needs.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::cache::Cache;
use crate::language::Builder;
use crate::model::Source;
use crate::sandbox::Sandbox;

/// The sandbox, the builder and the cache of one command. It is cheap to copy.
#[derive(Clone, Copy)]
pub struct JudgeContext<'a> {
    pub sandbox: &'a Sandbox,
    pub builder: &'a Builder<'a>,
    pub cache: &'a Cache,
    /// If it is set, this receives a description of each build and run that an interrupt stops.
    pub interrupted: Option<&'a Mutex<BTreeSet<String>>>,
}

impl JudgeContext<'_> {
    /// Calls `work`, and records it if an interrupt stops it. `work` runs `source` on the named case,
    /// or builds `source` if no case is named.
    pub(super) fn track<T>(
        &self,
        source: &Source,
        case_name: Option<&str>,
        work: impl FnOnce() -> T,
    ) -> T {
        let interrupted = self.interrupted.filter(|_| !self.sandbox.is_cancelled());
        let result = work();
        if let Some(interrupted) = interrupted.filter(|_| self.sandbox.is_cancelled()) {
            let path = source.path.display();
            let description = match case_name {
                Some(case) => format!("{path} on {case}"),
                None => format!("the build of {path}"),
            };
            (interrupted.lock().unwrap_or_else(PoisonError::into_inner)).insert(description);
        }
        result
    }

    /// Returns the source of a validator or a known solution if it can be run on this machine, and
    /// otherwise the reason why not.
    pub(super) fn runnable<'s>(
        &self,
        source: &'s Result<Source, String>,
    ) -> Result<&'s Source, String> {
        let source = source.as_ref().map_err(String::clone)?;
        self.builder.require(&source.language)?;
        Ok(source)
    }
}
