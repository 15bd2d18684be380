//! Fits an author's files to those that the problem provides, and derives the bundles that show
//! which of the two is at fault.

use bstr::ByteSlice;

use crate::language::build::bundle::{Bundle, BundleFile, Step};
use crate::language::syntax::{Outline, Syntax, rename_main};

/// Renames each `main` of the author's, if the program starts in a driver. A Java class's `main`
/// conflicts with nothing, and a script has no `main`.
pub fn give_way_to_driver(bundle: &mut Bundle, syntax: Syntax) {
    if !bundle.has_driver() || syntax == Syntax::Java || syntax.is_script() {
        return;
    }
    if syntax == Syntax::CSharp {
        // The compiler would start in an author's top-level statements, and only warn that it
        // ignores the driver's `Main`.
        for step in &mut bundle.steps {
            step.extra_arguments.push("-warnaserror:7022".into());
        }
    }
    for (index, file) in bundle.files.iter_mut().enumerate() {
        if !file.is_provided {
            file.content = rename_main(&file.content, syntax, &format!("_unused_{index}"));
        }
    }
}

/// Lets `#include <NAME>` find each provided header, through a file in the folder that the recipes
/// search.
pub fn forward_headers(bundle: &mut Bundle) {
    let mut forwarders = Vec::new();
    for header in bundle
        .files
        .iter()
        .filter(|file| file.is_provided && !file.is_compiled)
    {
        let upwards = "../".repeat(header.name.split('/').count());
        forwarders.push(BundleFile {
            name: format!("include/{}", header.name),
            content: format!("#include \"{upwards}{}\"\n", header.name).into(),
            is_compiled: false,
            is_provided: true,
        });
    }
    // These come last, so they overwrite an author's own copy in that folder.
    bundle.files.extend(forwarders);
}

/// The bundle that compiles the provided C or C++ sources without the author's, and links nothing.
/// Returns `None` if there are none, or if they include a file that the author has to supply.
pub fn compiled_alone(bundle: &Bundle) -> Option<Bundle> {
    let files: Vec<_> = bundle
        .files
        .iter()
        .filter(|file| file.is_provided)
        .cloned()
        .collect();
    let base_name = |path: &str| path.rsplit('/').next().map(String::from);
    let is_provided = |path: &String| {
        files
            .iter()
            .any(|file| base_name(&file.name) == base_name(path))
    };
    let is_authors = |path: &String| {
        let mut own_files = bundle.files.iter().filter(|file| !file.is_provided);
        own_files.any(|file| base_name(&file.name) == base_name(path))
    };
    for file in &files {
        let outline = Outline::of(&file.content.to_str_lossy(), Syntax::C);
        if !outline.local_imports.iter().all(is_provided) || outline.imports.iter().any(is_authors)
        {
            return None;
        }
    }
    let compile = |file: &BundleFile| Step {
        sources: vec![file.name.clone()],
        output: "provided.o".into(),
        extra_arguments: vec!["-c".into()],
    };
    let steps: Vec<_> = files
        .iter()
        .filter(|file| file.is_compiled)
        .map(compile)
        .collect();
    (!steps.is_empty()).then(|| Bundle {
        files,
        steps,
        ..bundle.clone()
    })
}

/// The bundle in which GCC compares the types of C and C++ functions across files. An ordinary link
/// accepts a call whose types differ from the definition, and the program then computes nonsense.
pub fn with_type_check(bundle: &Bundle) -> Bundle {
    let mut checked = bundle.clone();
    let flags = [
        "-O0",
        "-flto",
        "-Wno-error",
        "-Werror=lto-type-mismatch",
        "-Werror=odr",
    ];
    checked.flags.extend(flags.map(String::from));
    checked
}

/// Whether the build of [`with_type_check`] failed because of a function's or a variable's type.
pub fn reports_type_mismatch(message: &[u8]) -> bool {
    message.contains_str("[-Werror=lto-type-mismatch]")
        || message.contains_str("return value type mismatch")
}
