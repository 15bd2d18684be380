//! What a reader does in the browser, and what the tests assert of the page.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::Workspace;
use crate::support::browser::Browser;

// WebDriver's codes for special keys.
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";
/// The CSS selector for the authors' names on the scoreboard.
pub const AUTHORS: &str = "tbody .name";

impl Browser {
    /// Asserts that the elements matching `selector` show exactly `texts`, ignoring differences in
    /// white space.
    #[track_caller]
    pub fn assert_texts(&self, selector: &str, texts: &[&str]) {
        let visible_text = r"element => element.innerText.replace(/\s+/g, ' ').trim()";
        let all_texts = format!("[...document.querySelectorAll({selector:?})].map({visible_text})");
        self.await_value(&all_texts, json!(texts));
    }

    /// Asserts that the first element matching `selector` contains `text`, in which a space stands
    /// for any white space.
    #[track_caller]
    pub fn assert_contains(&self, selector: &str, text: &str) {
        let visible_text =
            format!(r"document.querySelector({selector:?})?.innerText.replace(/\s+/g, ' ')");
        let text = json!(text);
        self.await_value(
            &format!("{visible_text}?.includes({text}) || {visible_text}"),
            json!(true),
        );
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.await_value(
            &format!("!!document.querySelector({selector:?})"),
            json!(true),
        );
        let found = self.send(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found.as_object().unwrap().values().next().unwrap();
        self.send(
            &format!("/element/{}/click", id.as_str().unwrap()),
            json!({}),
        );
    }

    pub fn press(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| {
            ["keyDown", "keyUp"].map(|action| json!({"type": action, "value": key}))
        });
        let keyboard = json!({"type": "key", "id": "keys", "actions": strokes.collect::<Value>()});
        self.send("/actions", json!({"actions": [keyboard]}));
    }

    /// Sends a command of the DevTools protocol's Emulation domain.
    pub fn emulate(&self, command: &str, parameters: Value) {
        let command = format!("Emulation.{command}");
        self.send(
            "/goog/cdp/execute",
            json!({"cmd": command, "params": parameters}),
        );
    }

    pub fn use_phone(&self) {
        let phone = json!({"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": true});
        self.emulate("setDeviceMetricsOverride", phone);
    }

    pub fn turn_scripts_off(&self) {
        self.emulate("setScriptExecutionDisabled", json!({"value": true}));
    }

    /// Waits until the drawer has closed and the address has followed.
    #[track_caller]
    pub fn close_drawer(&self) {
        self.press(ESCAPE);
        self.await_value("location.hash.startsWith('#submission/')", json!(false));
    }

    /// Prints the page on A4, and returns the words on each sheet.
    pub fn print(&self, workspace: &Workspace) -> Vec<String> {
        // WebDriver's own command gives up after ten seconds, which a busy machine can exceed.
        let a4_inches = json!({"paperWidth": 8.27, "paperHeight": 11.69});
        let command = json!({"cmd": "Page.printToPDF", "params": a4_inches});
        let printed = self.send("/goog/cdp/execute", command);
        let pdf = BASE64_STANDARD
            .decode(printed["data"].as_str().unwrap())
            .unwrap();
        let path = workspace.write("printed.pdf", pdf).path("printed.pdf");
        let mut pdftotext = Command::new("pdftotext");
        let text = pdftotext.arg("-layout").arg(path).arg("-").output();
        let text = String::from_utf8(text.unwrap().stdout).unwrap();
        let words = |sheet: &str| Vec::from_iter(sheet.split_whitespace()).join(" ");
        text.split_terminator('\x0c').map(words).collect()
    }

    /// Asserts that the console is empty. Exceptions are logged there, and so is anything that the
    /// page's content security policy blocked.
    #[track_caller]
    pub fn assert_console_empty(&self) {
        assert_eq!(self.send("/se/log", json!({"type": "browser"})), json!([]));
    }
}
