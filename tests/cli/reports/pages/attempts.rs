//! Several attempts at a problem, and late ones.

use super::class::{canvas_class, write_pages};
use super::steps::*;

#[test]
fn a_bar_lists_as_many_submissions_as_it_says() {
    let browser = start_browser!();
    let workspace = canvas_class();
    write_pages(&workspace, "");
    browser.open(&workspace.path("class.html#problems/0"));
    browser.assert_texts(".bars button:has(.CE)", &["CE Compile error 5"]);
    browser.click(".bars button:has(.CE)");
    browser.assert_texts(AUTHORS, &["s10", "s11", "s12", "s13", "s14"]);
    browser.click(".toolbar [type=checkbox]");
    browser.assert_texts("output", &["12 of 88 submissions"]);

    // The attempt of s22 that fails this case does not count.
    browser.assert_texts(".chart:nth-child(2) li", &["hidden/02 1 of 75"]);
    browser.click(".chart:nth-child(2) button");
    browser.assert_texts(AUTHORS, &["s23"]);
    browser.assert_console_empty();
}

#[test]
fn a_notice_counts_late_authors_and_filters_see_every_attempt() {
    let browser = start_browser!();
    let workspace = canvas_class();
    write_pages(&workspace, "");
    browser.open(&workspace.path("class.html"));
    browser.assert_texts(".notice", &["3 authors handed in late (3 submissions)"]);
    browser.click("option[value=late]");
    browser.assert_texts(AUTHORS, &["s30 130", "s50 150", "s70 170"]);

    browser.click("option[value=WA]");
    browser.assert_texts(AUTHORS, &["s22 122", "s23 123"]);
    browser.click(".other-attempt");
    browser.assert_contains("dialog .verdict-box", "s22_122_1000_sum");
    browser.press("n");
    browser.assert_contains("dialog h2", "s23");
    browser.close_drawer();
    browser.click(".toolbar [type=checkbox]");
    browser.assert_texts(AUTHORS, &["s23 123"]);
    browser.assert_console_empty();
}

#[test]
fn attempts_are_numbered_and_the_rule_is_stated() {
    let browser = start_browser!();
    let workspace = canvas_class();
    let files = "submissions/s22_122_999_sum submissions/s22_122_1000_sum";
    for (rule, first, second) in [("best", "counts", ""), ("last", "", "counts")] {
        write_pages(&workspace, &format!("--attempt {rule} {files}"));
        let first = format!("Attempt 1 AC 100{first}");
        let second = format!("Attempt 2 WA 66.67{second}");
        let description = format!("2 attempts, the {rule} counts");
        browser.open(&workspace.path("class.html"));
        browser.click(".cell");
        browser.assert_texts("dialog .choice > *", &[&description, &first, &second]);

        browser.open(&workspace.path("pages/s22.html"));
        for text in [&description, &first, &second] {
            browser.assert_contains(".problem-section", text);
        }
        let plain_text = format!("of 2; the {rule} counts, which is this one");
        assert!(workspace.read("pages/s22.html").contains(&plain_text));
    }
    browser.assert_console_empty();
}
