//! What building and running anything takes.

use crate::cache::Cache;
use crate::language::Builder;
use crate::model::Source;
use crate::sandbox::Sandbox;

#[derive(Clone, Copy)]
pub struct JudgeContext<'a> {
    pub sandbox: &'a Sandbox,
    pub builder: &'a Builder<'a>,
    pub cache: &'a Cache,
}

impl JudgeContext<'_> {
    /// One of a problem's own programs, or why it cannot be run on this machine.
    pub(super) fn runnable<'s>(
        &self,
        source: &'s Result<Source, String>,
    ) -> Result<&'s Source, String> {
        let source = source.as_ref().map_err(String::clone)?;
        self.builder.require(&source.language)?;
        Ok(source)
    }
}
