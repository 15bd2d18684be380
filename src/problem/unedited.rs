//! Recognises the files that `grader new` wrote and that the setter has not rewritten yet.

use std::path::Path;

use crate::files::text;
use crate::model::Problem;

const TEMPLATE_SPEC: &str = include_str!("../../templates/io/input.spec");
const TEMPLATE_REFERENCE: &str = include_str!("../../templates/io/reference.c");
/// The spec that earlier releases wrote. It differs from today's only in its comment.
const EARLIER_TEMPLATE_SPEC: &str = r##"# What a legal input is. `regen` and `verify` check the cases by it, and `stress` makes new ones.
# It is optional. Each line stands for a line of the input; here are more that you can write:
#
#   R: 1..50, C: 1..R
#   repeat R
#       row: string C of ".#"
#   end
#   op: {"push", "pop"}, x: -1.00..1.00
#   require R * C >= 2

N: 1..100
a[N]: -10^9..10^9
"##;

/// A message if the spec is still the one that `grader new` wrote, although the reference has been
/// replaced. Such a spec describes another problem's input.
pub fn leftover_spec_message(problem: &Problem) -> Option<String> {
    let spec = problem.spec.as_ref()?;
    // The comment is compared too, because removing it is how a setter confirms the spec.
    let written = text::read_settings(spec).ok()?;
    let is_template = |template: &str| written.trim_end().lines().eq(template.lines());
    let is_leftover = (is_template(TEMPLATE_SPEC) || is_template(EARLIER_TEMPLATE_SPEC))
        && !matches_template(&problem.folder.join("reference.c"), TEMPLATE_REFERENCE);
    is_leftover.then(|| {
        format!(
            "{} is still as `grader new` wrote it, but the reference has changed; describe this problem's input in the spec, or delete the spec. If the spec is already correct, remove its first comment",
            spec.display()
        )
    })
}

/// Whether the program or statement at `path` has the text of `template`. A program's opening
/// comment is not compared, because its wording differs between releases.
pub fn matches_template(path: &Path, template: &str) -> bool {
    text::read_settings(path).is_ok_and(|written| body(&written).eq(body(template)))
}

/// The lines after the opening comment of a C file, or the one-line docstring of a Python file.
fn body(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &&str| line.starts_with("//") || line.starts_with("\"\"\"");
    text.trim_end().lines().skip_while(is_comment)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn is_leftover(spec: &str, reference: &str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let spec_path = folder.path().join("input.spec");
        fs::write(&spec_path, spec).unwrap();
        fs::write(folder.path().join("reference.c"), reference).unwrap();
        let problem = Problem {
            folder: folder.path().to_owned(),
            spec: Some(spec_path),
            ..Problem::default()
        };
        leftover_spec_message(&problem).is_some()
    }

    #[test]
    fn the_files_of_an_earlier_release_are_recognised() {
        let (_, code) = TEMPLATE_REFERENCE.split_once("#include").unwrap();
        let earlier_reference = format!("// A comment in other words.\n#include{code}");
        for spec in [TEMPLATE_SPEC, EARLIER_TEMPLATE_SPEC] {
            assert!(is_leftover(spec, "int main(void) {}"));
            assert!(!is_leftover(spec, TEMPLATE_REFERENCE));
            assert!(!is_leftover(spec, &earlier_reference));
            let (_, without_first_line) = spec.split_once('\n').unwrap();
            assert!(!is_leftover(without_first_line, "int main(void) {}"));
        }
    }
}
