//! The address, the Back button, and the reader's place in a list.

use serde_json::json;

use super::class::{canvas_class, write_pages};
use super::steps::*;

const IS_FOCUS_ON_SCREEN: &str = "(link => {
    const box = link.getBoundingClientRect();
    return link.contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2));
})(document.activeElement)";

#[test]
fn the_drawer_steps_through_the_list_that_opened_it_and_returns_there() {
    let browser = start_browser!();
    let workspace = canvas_class();
    write_pages(&workspace, "");
    browser.open(&workspace.path("class.html"));
    browser.click(".notice summary");
    browser.click(".notice a");
    browser.press("n");
    browser.assert_contains("dialog h2", "s50");
    browser.close_drawer();
    browser.assert_texts(".notice :focus", &["s50, sum"]);

    browser.press(ENTER);
    browser.assert_contains("dialog[open] h2", "s50");
    browser.send("/refresh", json!({}));
    browser.press("n");
    browser.assert_contains("dialog h2", "s70");
    browser.close_drawer();
    browser.assert_texts(".notice :focus", &["s70, sum"]);

    // None of this, nor a click on the tab that is showing, left a step in the history.
    browser.click(".tabs a");
    browser.send("/back", json!({}));
    browser.await_value("location.href", json!("about:blank"));

    // The table has not drawn this row yet.
    browser.open(&workspace.path("class.html#submission/86?view=submissions"));
    browser.press("n");
    browser.assert_contains("dialog h2", "s89");
    browser.close_drawer();
    browser.assert_texts("tbody :focus", &["s89"]);
    browser.await_value(IS_FOCUS_ON_SCREEN, json!(true));
    browser.assert_console_empty();
}

#[test]
fn a_reload_and_back_keep_the_view_and_its_settings() {
    let browser = start_browser!();
    let workspace = canvas_class();
    write_pages(&workspace, "");
    browser.open(&workspace.path("class.html"));
    browser.click(".tabs a:nth-child(2)");
    browser.click("option[value=CE]");
    browser.click("th.author button");
    browser.press("/s2");
    let assert_settings_are_kept = || {
        browser.assert_texts(AUTHORS, &["s21", "s20"]);
        browser.await_value("document.querySelector('input').value", json!("s2"));
    };
    browser.send("/refresh", json!({}));
    assert_settings_are_kept();

    browser.click("tbody a");
    browser.send("/refresh", json!({}));
    browser.press("n");
    browser.assert_contains("dialog h2", "s20");
    browser.click("dialog h2 a");
    browser.assert_texts(".tabs [aria-current=page]", &["Problems"]);
    browser.send("/back", json!({}));
    browser.assert_contains("dialog[open] h2", "s20");
    browser.send("/back", json!({}));
    browser.assert_texts("dialog[open]", &[]);
    assert_settings_are_kept();
    browser.send("/back", json!({}));
    browser.assert_texts("output", &["80 authors"]);
    browser.click(".tabs a:nth-child(2)");
    assert_settings_are_kept();

    for nonsense in [
        "#scoreboard?filter=nothing&sort=0-up",
        "#submission/999?sort=99-down&list=x",
        "#%?%=%",
    ] {
        browser.open(&workspace.path(format!("class.html{nonsense}")));
        browser.assert_texts("output", &["80 authors"]);
    }
    browser.assert_console_empty();
}
