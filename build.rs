//! The binary holds these folders, and Cargo would not notice by itself that one has a new file.

fn main() {
    for folder in ["problems", "submissions", "src/setter/template"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
