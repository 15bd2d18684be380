//! The services that building and running any program needs.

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
}

impl JudgeContext<'_> {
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
