//! The binary and its tests hold these folders, and Cargo would not notice by itself that one has a new file.

fn main() {
    for folder in ["problems", "submissions", "templates", "tests/releases"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
