//! Workspaces and archives that several test modules start from.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::{PRINT_SUM, Workspace, c_program};

const INPUT_SPEC: &str = "a: 0..10^6, b: 0..10^6\n";

/// A C statement that passes both cases of `sum`, but is wrong on some other inputs. The smallest
/// of them is `500 1`.
pub const UNCAUGHT_BUG: &str = r#"printf("%d\n", a >= 500 && a < 70000 && b > 0 ? a : a + b);"#;

/// A workspace whose problem has a reference solution.
pub fn with_reference() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference.c", c_program(PRINT_SUM));
    workspace
}

/// A workspace whose problem has a reference solution and an `input.spec`.
pub fn with_spec() -> Workspace {
    let workspace = with_reference();
    workspace.write("problems/sum/input.spec", INPUT_SPEC);
    workspace
}

/// A workspace that can be stress-tested, with three submissions: `short` overflows on the hidden
/// case, `lucky` is wrong but passes every case, and `right` is correct.
pub fn class_with_uncaught_bug() -> Workspace {
    let workspace = with_spec();
    workspace.submit("short", "c", c_program(r#"printf("%d\n", (short) a + b);"#));
    workspace.submit("lucky", "c", c_program(UNCAUGHT_BUG));
    workspace.submit("right", "c", c_program(PRINT_SUM));
    workspace
}

/// A zip archive that holds each `(name, content)`.
pub fn zip<C: AsRef<[u8]>>(entries: impl IntoIterator<Item = (impl ToString, C)>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, content) in entries {
        writer.start_file(name.to_string(), options).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
