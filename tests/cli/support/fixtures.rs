//! Workspaces and archives that several test modules start from.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::{ANSWER, Workspace, c};

const SPEC: &str = "a: 0..10^6, b: 0..10^6\n";

/// It passes both cases of `sum`.
pub const HOLE: &str = r#"printf("%d\n", a >= 500 && a < 70000 && b > 0 ? a : a + b);"#;

pub fn with_reference() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference.c", c(ANSWER));
    workspace
}

pub fn with_spec() -> Workspace {
    let workspace = with_reference();
    workspace.write("problems/sum/input.spec", SPEC);
    workspace
}

/// With a submission that fails, one that passes through a hole, and one that is right.
pub fn class_with_a_hole() -> Workspace {
    let workspace = with_spec();
    workspace.submit("short", "c", c(r#"printf("%d\n", (short) a + b);"#));
    workspace.submit("lucky", "c", c(HOLE));
    workspace.submit("right", "c", c(ANSWER));
    workspace
}

pub fn zip<C: AsRef<[u8]>>(entries: impl IntoIterator<Item = (impl ToString, C)>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, content) in entries {
        writer.start_file(name.to_string(), options).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
