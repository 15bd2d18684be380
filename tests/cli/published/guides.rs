//! Follows each guide from an empty folder, with no command left out.

use std::path::Path;

use super::page;
use super::reader::Reader;
use crate::support::*;

fn follow_guide(reader: &str) {
    let page = Path::new("docs").join(reader).join("guide.md");
    let workspace = Workspace::new();
    workspace.remove("problems");
    let outputs_checked = Reader::follow(&page, &page::steps(&page), &workspace, &Workspace::new());
    assert!(outputs_checked >= 4);
}

#[test]
fn the_teachers_guide_leads_to_a_sheet_of_marks() {
    needs!("python3", "bash");
    follow_guide("teachers");
}

#[test]
fn the_learners_guide_leads_to_an_accepted_solution_of_a_bundled_problem() {
    needs!("python3", "bash");
    follow_guide("learners");
}

#[test]
fn the_setters_guide_leads_to_a_verified_problem() {
    needs!("python3", "gcc", "bash");
    follow_guide("setters");
}
