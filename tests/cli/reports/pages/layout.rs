//! The pages on paper, and on a phone.

use serde_json::json;

use super::class::{canvas_class, write_pages};
use crate::support::Workspace;
use crate::support::browser::Browser;

#[test]
fn every_printed_sheet_has_the_headings_and_states_any_filter() {
    let browser = start_browser!();
    needs!("pdftotext");
    let workspace = canvas_class();
    write_pages(&workspace, "");
    for (address, headings) in [
        ("class.html", "Author Total sum"),
        ("class.html#submissions", "Author Problem Verdict Score"),
    ] {
        browser.open(&workspace.path(address));
        let sheets = browser.print(&workspace);
        assert!(sheets.len() > 1 && sheets.concat().contains("s89"));
        for sheet in sheets {
            assert!(sheet.contains(headings), "{sheet}");
            assert!(!sheet.contains("Filtered"), "{sheet}");
        }
    }

    browser.open(&workspace.path("class.html"));
    browser.click("option[value=AC]");
    browser.press("/s");
    let sheets = browser.print(&workspace);
    assert!(sheets.len() > 1);
    for sheet in sheets {
        let line = "Filtered to 74 of 80 authors: AC · Accepted; search for “s”";
        assert!(sheet.contains(line), "{sheet}");
    }
}

/// Asserts that nothing sticks out of the screen or is cut off by its box. Only source code, a
/// statement's blocks, the row of problems and a sortable table may scroll sideways.
#[track_caller]
pub fn assert_fits_phone(browser: &Browser, workspace: &Workspace, address: &str) {
    browser.open(&workspace.path(address));
    let cut_off = "[...document.querySelectorAll('html, #page *')]
        .filter(box => !box.closest('.source, .statement, .problems, .sheet, .screen-reader-only'))
        .filter(box => box.getBoundingClientRect().right > 320.5 ||
            getComputedStyle(box).overflowX != 'visible' && box.scrollWidth > box.clientWidth + 1)
        .map(box => `${box.tagName} ${box.className}`)";
    // The drawer slides in from beyond the edge, so the answer may take a moment.
    browser.await_value(cut_off, json!([]));
}

#[test]
fn both_pages_fit_a_screen_of_320_pixels() {
    let browser = start_browser!();
    let workspace = canvas_class();
    let long_line = "a_very_long_message_".repeat(5);
    let wrong = format!("#!/bin/sh\necho {long_line}; echo {long_line} >&2\n");
    workspace.write("submissions/a_190_999_sum", wrong);
    write_pages(&workspace, "");
    browser.use_phone();
    for view in ["scoreboard", "submissions", "problems/0"] {
        assert_fits_phone(&browser, &workspace, &format!("class.html#{view}"));
    }
    for address in ["class.html#submission/0", "pages/a.html"] {
        assert_fits_phone(&browser, &workspace, address);
        browser.assert_contains(".case-note", "a_very_long");
        let names_take_one_line = "[...document.querySelectorAll('.usage tbody th')].map(cell => {
            const range = new Range();
            range.selectNodeContents(cell);
            return range.getClientRects().length;
        })";
        browser.await_value(names_take_one_line, json!([1, 1, 1, 1]));
    }
    browser.assert_console_empty();
}
