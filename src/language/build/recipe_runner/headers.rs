//! Precompiles the headers that many C++ sources start with.

use std::sync::{Arc, OnceLock};

use super::{RecipeRunner, lock};
use crate::language::build::bundle::{Bundle, BundleFile, Step};
use crate::language::build::program::Program;

impl RecipeRunner<'_> {
    /// The build that holds `headers` precompiled, which the first call makes. Returns `None` if they
    /// do not compile.
    pub fn precompiled(&self, headers: &[String]) -> Option<Arc<Program>> {
        let build = || {
            let options = self.default_options();
            let built = self.build_with(&header_bundle(headers), |compiler| {
                compiler.compile(&options)
            });
            built.ok().map(Arc::new)
        };
        let slot = Arc::clone(
            lock(&self.precompiled_headers)
                .entry(headers.to_vec())
                .or_default(),
        );
        slot.get_or_init(build).clone()
    }

    pub fn are_headers_cached(&self, headers: &[String]) -> bool {
        let key = self.build_key(&header_bundle(headers));
        key.is_ok_and(|key| self.cache.has_blob(key))
    }

    /// The finished build that covers the most of a source's `leading_headers`. A source does not wait
    /// for headers that are still being compiled.
    pub(super) fn ready_headers(&self, leading_headers: &[String]) -> Option<Arc<Program>> {
        let is_ready = |headers: &&[String]| {
            let slot = lock(&self.precompiled_headers).get(*headers).cloned();
            slot.as_deref().and_then(OnceLock::get).is_some() || self.are_headers_cached(headers)
        };
        let counts = (1..=leading_headers.len()).rev();
        let mut prefixes = counts.map(|count| &leading_headers[..count]);
        self.precompiled(prefixes.find(is_ready)?)
    }
}

/// The bundle that precompiles `headers`, which must not be empty, under the name of the first.
///
/// In each include folder, GCC looks for `NAME.gch` just before `NAME`, and skips a precompiled
/// header that does not fit the command. The plain header beside it forwards to the real one, for a
/// source that includes the header twice.
fn header_bundle(headers: &[String]) -> Bundle {
    // This file lies in an include folder, so it has a name that no source includes by chance.
    const INPUT_NAME: &str = "grader-shared-headers.h";
    let first = &headers[0];
    let includes = headers.iter().map(|name| format!("#include <{name}>\n"));
    let input = BundleFile {
        name: INPUT_NAME.into(),
        content: includes.collect::<String>().into(),
        is_compiled: true,
        is_provided: false,
    };
    let forwarding_header = BundleFile {
        name: first.clone(),
        content: format!("#include_next <{first}>\n").into(),
        is_compiled: false,
        is_provided: false,
    };
    let step = Step {
        sources: vec![INPUT_NAME.into()],
        output: format!("{first}.gch"),
        extra_arguments: vec!["-c".into()],
    };
    Bundle {
        files: vec![input, forwarding_header],
        steps: vec![step],
        ..Bundle::default()
    }
}
