//! The web pages, used in a real browser.

use serde_json::{Value, json};

use super::html::{class, edit_report};
use crate::support::browser::Browser;
use crate::support::{Workspace, available};

const TAB: &str = "\u{e004}";
const ENTER: &str = "\u{e007}";
const ESCAPE: &str = "\u{e00c}";
const RIGHT: &str = "\u{e014}";
const DOWN: &str = "\u{e015}";
const AUTHORS: &str = "tbody .name";

macro_rules! browser {
    () => {{
        needs!("gcc");
        let browser = Browser::start();
        if let Err(lack) = &browser {
            available(lack, false);
        }
        let Ok(browser) = browser else { return };
        browser
    }};
}

impl Browser {
    /// What is seen of each match, with its white space simplified.
    #[track_caller]
    fn shows(&self, selector: &str, texts: &[&str]) {
        let each = r"it => it.innerText.replace(/\s+/g, ' ').trim()";
        let all = format!("[...document.querySelectorAll({selector:?})].map({each})");
        self.await_value(&all, json!(texts));
    }

    #[track_caller]
    fn mentions(&self, selector: &str, text: &str) {
        let seen = format!("document.querySelector({selector:?})?.innerText");
        let text = json!(text);
        self.await_value(&format!("{seen}?.includes({text}) || {seen}"), json!(true));
    }

    #[track_caller]
    fn click(&self, selector: &str) {
        self.await_value(
            &format!("!!document.querySelector({selector:?})"),
            json!(true),
        );
        let found = self.ask(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found.as_object().unwrap().values().next().unwrap();
        self.ask(
            &format!("/element/{}/click", id.as_str().unwrap()),
            json!({}),
        );
    }

    fn press(&self, keys: &str) {
        let strokes = (keys.chars())
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({"type": it, "value": key})));
        let keyboard = json!({"type": "key", "id": "keys", "actions": strokes.collect::<Value>()});
        self.ask("/actions", json!({"actions": [keyboard]}));
    }

    fn emulate(&self, command: &str, parameters: Value) {
        let command = format!("Emulation.{command}");
        self.ask(
            "/goog/cdp/execute",
            json!({"cmd": command, "params": parameters}),
        );
    }

    /// An exception is logged, and so is whatever the page's policy had to block.
    #[track_caller]
    fn logged_nothing(&self) {
        assert_eq!(self.ask("/se/log", json!({"type": "browser"})), json!([]));
    }
}

fn go(browser: &Browser, workspace: &Workspace, place: &str) {
    browser.open(&workspace.path(place));
}

#[test]
fn a_teacher_finds_a_failure_and_its_cause() {
    let browser = browser!();
    let workspace = class();
    workspace.run("merge r.json --html r.html").exited(1);
    go(&browser, &workspace, "r.html");
    browser.shows(AUTHORS, &["mina", "jonas", "priya", "wei"]);
    browser.shows(".cell b", &["AC", "AC", "AC", "WA", "WA", "CE"]);
    browser.shows("td.rank", &["1", "2", "3", "3"]);
    browser.click("th.author button");
    browser.shows(AUTHORS, &["jonas", "mina", "priya", "wei"]);
    browser.click("th.author button");
    browser.shows(AUTHORS, &["wei", "priya", "mina", "jonas"]);
    browser.click("th.result button");
    browser.shows("tbody .result:nth-child(4) b", &["AC", "AC"]);
    browser.shows("tbody tr:nth-child(n+3) .name", &["priya", "wei"]);
    browser.click("option:nth-child(4)");
    browser.shows(AUTHORS, &["jonas", "priya"]);
    browser.shows("output", &["2 of 4 authors"]);

    // From here on, by keyboard alone.
    browser.press("/JON");
    browser.shows(AUTHORS, &["jonas"]);
    browser.press(&format!("{}{RIGHT}{DOWN}{ENTER}", TAB.repeat(6)));
    browser.shows("dialog h2", &["jonas sum · Adding"]);
    browser.shows(".diff tr", &["Expected Output", "1 3 1 -1"]);
    browser.shows(".diff ins", &["-1"]);
    browser.mentions("dialog .tiles", "of 2 s");
    browser.mentions("dialog .tiles", "of 512 MiB");
    browser.shows(".cases tbody th", &["sample/01"]);
    browser.shows(".line[data-number='2']", &["int main(void) {"]);
    browser.shows(
        "dialog .part:has(.soft):nth-of-type(2) pre",
        &["5 6", "11", "-1"],
    );
    browser.press(ESCAPE);
    browser.shows("dialog[open]", &[]);
    browser.shows(":focus", &["WA"]);

    go(&browser, &workspace, "r.html#submission/4");
    browser.mentions("dialog", "This case is hidden");
    browser.press("n");
    browser.mentions("dialog .panel", "undeclared");
    browser.shows(".blamed", &["return oops;"]);
    browser.click("dialog h2 a");
    browser.shows(".statement strong", &["two"]);
    browser.await_value("document.querySelector('msup').textContent", json!("109"));
    browser.click(".choice button + button");
    browser.mentions(".statement:lang(ko)", "더하기");
    browser.shows(
        ".chart:nth-child(1) li",
        &["AC Accepted 1", "WA Wrong answer 2", "CE Compile error 1"],
    );
    browser.shows(
        ".chart:nth-child(2) li",
        &["hidden/01 1 of 2", "sample/01 1 of 3"],
    );
    browser.shows(".column[aria-label^='25 to 50%'], .beyond", &["1", ""]);
    browser.click(".chart:nth-child(2) button");
    browser.shows(AUTHORS, &["priya"]);
    browser.click(".tabs a");
    browser.mentions(".notices", "a generated input fails 1 accepted submission");
    browser.shows(".cell .tag", &["hole"]);

    // The rows that do not fit on the first screen follow as it is scrolled.
    edit_report(&workspace, |report| {
        let mut model = report["submissions"][0].clone();
        report["submissions"] = Value::from_iter((0..400).map(|number| {
            model["author"] = json!(format!("s{number}"));
            model.clone()
        }));
    });
    workspace.run("merge r.json --html many.html").exited(0);
    go(&browser, &workspace, "many.html");
    let scrolled = "(it => (it.scrollTop = 1e6, it.querySelectorAll('.cell').length))";
    browser.await_value(
        &format!("{scrolled}(document.querySelector('.sheet'))"),
        json!(400),
    );
    browser.shows("tbody tr:nth-child(n+399) .name", &["s398", "s399"]);
    browser.logged_nothing();
}

#[test]
fn text_stays_text_and_fits_a_phone_in_light_and_dark() {
    let browser = browser!();
    let workspace = class();
    const TEXT: &str = "</script></title></pre><!--<script><img src=x onerror=alert(1)>\"'&lt;";
    fn spoil(value: &mut Value, key: &str) {
        let is_free = "author problem id title path reason name case text markdown language";
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| spoil(it, key)),
            Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| spoil(it, key)),
            Value::String(text) if is_free.split(' ').any(|it| it == key) => {
                *text = format!("{text} {TEXT}\u{202e}\x1b");
            }
            _ => {}
        }
    }
    edit_report(&workspace, |report| {
        spoil(report, "");
        report["errors"] = json!([TEXT]);
    });
    workspace
        .run("merge r.json --html r.html --feedback pages")
        .exited(2);
    let mut pages = Vec::from_iter(
        workspace
            .path("pages")
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path()),
    );
    pages.sort();
    std::fs::rename(&pages[0], workspace.path("jonas.html")).unwrap();

    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true});
    browser.emulate("setDeviceMetricsOverride", phone);
    let shown = format!("{TEXT}<U+202E>␛");
    for (place, selector) in [
        ("r.html", "tbody"),
        ("r.html#submissions", "tbody"),
        ("r.html#problems/1", ".charts"),
        ("r.html#submission/1", ".source"),
        ("r.html#submission/5", "dialog .panel"),
        ("jonas.html", "h1"),
    ] {
        go(&browser, &workspace, place);
        browser.mentions(selector, &shown);
        browser.shows("img, #page script", &[]);
        let excess = "[document.documentElement, ...document.querySelectorAll('dialog .body')]
            .some(it => it.scrollWidth > 360)";
        assert_eq!(
            browser.evaluate(excess),
            json!(false),
            "{place} is too wide"
        );
    }
    browser.shows(".contents td.amount", &["100 / 100", "0 / 100"]);
    browser.mentions("#problem-1", "Counterexample");
    assert!(
        browser
            .evaluate("document.title")
            .as_str()
            .unwrap()
            .contains(TEXT)
    );

    let is_dark = r"getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128";
    for (scheme, wanted) in [("light", false), ("dark", true)] {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.emulate("setEmulatedMedia", features);
        browser.await_value(is_dark, json!(wanted));
    }
    browser.click(".theme");
    browser.await_value(is_dark, json!(false));
    browser.logged_nothing();
}
