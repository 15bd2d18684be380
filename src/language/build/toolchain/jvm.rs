//! Finds the real `java`, `javac` or `kotlinc` behind a shim.
//!
//! None of them has an option that prints its own path. But each starts a JVM, which can list its
//! system properties, and those name the installation.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::locate::{Tool, run_unconfined, to_path};

/// How to find one of the JVM's tools.
pub struct JvmTool {
    name: &'static str,
    /// The arguments on which it lists the JVM's properties on standard error, and ends.
    arguments: [&'static str; 2],
    /// The property whose value lies in the installation.
    property: &'static str,
    /// A real installation has one of these files beside its `bin`.
    landmarks: &'static [&'static str],
}

/// The class library is `lib/modules` since JDK 9, and `rt.jar` before.
const JDK_LANDMARKS: &[&str] = &["lib/modules", "jre/lib/rt.jar", "lib/rt.jar"];

const TOOLS: [JvmTool; 3] = [
    JvmTool {
        name: "java",
        arguments: ["-XshowSettings:properties", "-version"],
        property: "java.home",
        landmarks: JDK_LANDMARKS,
    },
    JvmTool {
        name: "javac",
        arguments: ["-J-XshowSettings:properties", "-J-version"],
        property: "java.home",
        landmarks: JDK_LANDMARKS,
    },
    JvmTool {
        name: "kotlinc",
        // On `-J-version`, the JVM would end before it has read the class path.
        arguments: ["-J-XshowSettings:properties", "-version"],
        property: "java.class.path",
        landmarks: &["lib/kotlin-compiler.jar"],
    },
];

impl JvmTool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    /// Starting a JVM is slow, so a tool that already lies in an installation is not asked.
    pub fn resolve(&self, on_path: PathBuf, workspace: &Path) -> Result<Tool, String> {
        // conda's `kotlinc` is a script that finds this one only while its environment is active.
        let in_conda = on_path
            .with_file_name("../libexec/kotlin/bin")
            .join(self.name);
        let mut candidates = [on_path.clone()].into_iter().chain(in_conda.canonicalize());
        if let Some(tool) = candidates.find_map(|path| self.in_installation(path)) {
            return Ok(tool);
        }
        let listing = run_unconfined(&on_path, &self.arguments, workspace)?.stderr;
        let assignment = format!("{} = ", self.property);
        let value = listing
            .lines()
            .find_map(|line| line.trim_start().strip_prefix(assignment.as_bytes()));
        // The value is the installation itself, JDK 8's `jre` in it, or a file in its `lib`.
        let inside = to_path(value.unwrap_or_default());
        let real_tool = (inside.ancestors().take(3))
            .filter(|folder| folder.is_absolute())
            .find_map(|folder| self.in_installation(folder.join("bin").join(self.name)));
        Ok(real_tool.unwrap_or_else(|| on_path.into()))
    }

    /// Returns `None` unless `path` leads into the `bin` of a real installation.
    fn in_installation(&self, path: PathBuf) -> Option<Tool> {
        let real_path = path.canonicalize().ok()?;
        let home = real_path.parent()?.parent()?;
        let mut landmarks = self.landmarks.iter().map(|name| home.join(name));
        let parts = vec![landmarks.find(|file| file.is_file())?];
        Some(Tool { path, parts })
    }
}
