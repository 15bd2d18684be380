//! Common mistakes on the class's page, and findings and warnings on both kinds of page.

use serde_json::json;

use super::class::write_pages;
use super::layout::assert_fits_phone;
use crate::support::*;

#[test]
fn the_class_page_shows_each_common_mistake_once() {
    let browser = start_browser!();
    let workspace = Workspace::new();
    for number in 1..=3 {
        workspace.submit(&format!("crash{number}"), "", "#!/bin/sh\nexit 3");
    }
    write_pages(&workspace, "");
    browser.open(&workspace.path("class.html#mistakes"));
    browser.assert_texts(".tabs a", &["Scoreboard", "Submissions", "Problems"]);
    browser.assert_texts("[aria-current=page]", &["Scoreboard"]);

    for number in 1..=7 {
        workspace.submit(&format!("zero{number}"), "", "#!/bin/sh\necho 0");
    }
    workspace.submit("alone", "", "#!/bin/sh\necho 1");
    write_pages(&workspace, "");
    browser.open(&workspace.path("class.html"));
    browser.click(".tabs a[href='#mistakes']");
    let headings = [
        "The same wrong output on sample/01",
        "Exit code 3, on sample/01",
    ];
    browser.assert_texts(".mistake h2", &headings);
    let sizes = ["WA 7 submissions to sum", "RE 3 submissions to sum"];
    browser.assert_texts(".mistake .size", &sizes);
    browser.assert_texts("[data-list=mistake-1] a", &["crash1", "crash2", "crash3"]);
    browser.assert_contains(".mistake details", "Example: zero1 WA expected 3, got 0");

    browser.click("[data-list=mistake-1] a");
    browser.assert_contains("dialog h2", "crash1");
    browser.press("n");
    browser.assert_contains("dialog h2", "crash2");
    browser.close_drawer();

    browser.use_phone();
    assert_fits_phone(&browser, &workspace, "class.html#mistakes");
    browser.assert_contains(".mistake details", "expected 3, got 0");
    browser.assert_console_empty();
    assert!(
        !workspace
            .read("pages/zero1.html")
            .contains("same wrong output")
    );
}

#[test]
fn a_finding_and_the_warnings_quote_their_lines() {
    let browser = start_browser!();
    let workspace = Workspace::new();
    let source = "#include <stdio.h>
        int main(void) {
            int a, b;
            if (scanf(\"%d %d\", &a, &b) != 2);
            printf(\"%d\", a * b / 2 * 2); // <b>
        }";
    workspace.write_case("sample/01", "2 2\n", "4\n");
    workspace.submit("ann", "c", source);
    write_pages(&workspace, "--explain --inputs 1");
    for page in ["class.html#submission/0", "pages/ann.html"] {
        browser.open(&workspace.path(page));
        let finding = r#"Signed overflow at line 5 printf("%d", a * b / 2 * 2); // <b>"#;
        browser.assert_texts(".finding", &[finding]);
        browser.assert_contains(".compiler-warning", "Line 4: suggest braces");
        browser.assert_contains(".compiler-warning", "-Wempty-body if (scanf(");
        browser.await_value(
            "document.querySelector('.blamed').dataset.number",
            json!("5"),
        );
    }
    assert!(!workspace.read("pages/ann.html").contains("70001"));
    browser.assert_console_empty();
}
