//! Puts a page together as one file that needs no other.

use std::io::{self, Write};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::details::Work;
use super::index::Index;
use super::markdown::escaped;
use crate::report::export::json;
use crate::report::text::{sanitize, uncoloured};

macro_rules! joined {
    ($folder:literal: $($name:literal),*) => {
        concat!($(include_str!(concat!($folder, "/", $name))),*)
    };
}

const STYLE: &str =
    joined!("styles": "base.css", "tables.css", "problem.css", "submission.css", "media.css");
const COMMON: &str = joined!("scripts/common":
    "dom.js", "data.js", "format.js", "widgets.js", "evidence.js", "source.js",
    "cases.js", "submission.js");

pub static CLASS: LazyLock<Script> = LazyLock::new(|| {
    Script::new(joined!("scripts/class_page":
        "table.js", "filters.js", "overview.js", "scoreboard.js", "list.js", "charts.js",
        "problem.js", "drawer.js", "main.js"))
});
pub static AUTHOR: LazyLock<Script> =
    LazyLock::new(|| Script::new(joined!("scripts/author_page": "main.js")));

pub struct Script {
    text: String,
    digest: String,
}

impl Script {
    fn new(own: &str) -> Self {
        let text = format!("\"use strict\";\n{COMMON}{own}");
        let digest = BASE64_STANDARD.encode(Sha256::digest(&text));
        Self { text, digest }
    }
}

pub struct Document<'a> {
    pub title: &'a str,
    pub script: &'a Script,
    /// As for a terminal. It stays where no script runs, as in the preview of a mail.
    pub plain_text: &'a str,
    pub index: Index<'a>,
}

impl Document<'_> {
    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        let Script { text, digest } = self.script;
        let title = escaped(&sanitize(self.title));
        let plain_text = escaped(&uncoloured(self.plain_text));
        // Should any text ever escape, the policy still lets it run nothing and fetch nothing.
        write!(
            to,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<div id="page"></div>
"#
        )?;
        write_data(to, "index", &self.index)?;
        writeln!(to, "<script>{text}</script>")?;
        // After the script, so that it does not flash up before the page is drawn.
        writeln!(
            to,
            r#"<main class="plain"><h1>{title}</h1>
<p>Open this file in a browser with JavaScript to see all of it.</p>
<pre>{plain_text}</pre></main>"#
        )?;
        // The bulk comes after the script, and each piece is parsed only when it is looked at.
        for (number, summary) in self.index.submissions.iter().enumerate() {
            let work = Work::new(summary.report, &self.index);
            write_data(to, &format!("work-{number}"), &work)?;
        }
        writeln!(to, "</body>\n</html>")
    }
}

fn write_data(to: &mut dyn Write, id: &str, data: &impl Serialize) -> io::Result<()> {
    write!(to, r#"<script type="application/json" id="{id}">"#)?;
    // Without a `<`, it cannot end the element that it is in.
    json::write_defused(&serde_json::to_string(data)?.replace('<', "\\u003c"), to)?;
    writeln!(to, "</script>")
}
