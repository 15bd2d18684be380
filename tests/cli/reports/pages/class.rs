//! A class of 80, as Canvas's download has it.

use crate::support::{PRINT_SUM, SUM_SCRIPT, Workspace, c_program, failing_on};

/// The authors `s10` to `s89`, whose Canvas ids are 110 to 189. The problem `sum` has a sample and
/// three hidden cases, which share its points.
///
/// | Authors | Their attempts at `sum` |
/// |---|---|
/// | `s10` to `s14` | CE |
/// | `s15` to `s21` | CE, and then AC |
/// | `s22` | AC, and then WA |
/// | `s23` | WA, on one hidden case |
/// | `s30`, `s50`, `s70` | AC, and late |
/// | the others | AC |
pub fn canvas_class() -> Workspace {
    let workspace = Workspace::new();
    workspace.configure("scoring = 'cases'");
    workspace.write_case("hidden/02", "5 6\n", "11\n");
    workspace.write_case("hidden/negative_numbers", "-4 -1\n", "-5\n");
    let broken = ("sum.c", "not C".to_owned());
    let fixed = ("sum-1.c", c_program(PRINT_SUM));
    let right = ("sum", SUM_SCRIPT.to_owned());
    let wrong = ("sum", failing_on("5"));
    for number in 10..90 {
        let attempts = match number {
            10..=14 => vec![&broken],
            15..=21 => vec![&broken, &fixed],
            22 => vec![&right, &wrong],
            23 => vec![&wrong],
            _ => vec![&right],
        };
        let late = match number {
            30 | 50 | 70 => "_LATE",
            _ => "",
        };
        for (index, (file, source)) in attempts.into_iter().enumerate() {
            // As text, 1000 sorts before 999, so the files' order is not that of handing in.
            let attachment = 999 + index;
            let name = format!("s{number}{late}_1{number}_{attachment}_{file}");
            workspace.write(format!("submissions/{name}"), source);
        }
    }
    workspace
}

/// Grades a workspace into `class.html` and the folder `pages`.
pub fn write_pages(workspace: &Workspace, flags: &str) {
    let command = format!("grade --exit-zero --html class.html --feedback pages {flags}");
    workspace.run(&command).assert_exit(0);
}
