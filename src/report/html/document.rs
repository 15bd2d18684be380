//! Assembles a page as one self-contained HTML file.

use std::io::{self, Write};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::details::Details;
use super::index::Index;
use crate::report::export::json;
use crate::report::text::{escape_html, sanitize};

/// Joins the named files of a folder into one string, at compile time.
macro_rules! include_all {
    ($folder:literal: $($name:literal),*) => {
        concat!($(include_str!(concat!($folder, "/", $name))),*)
    };
}

const STYLE: &str = include_all!("styles":
    "base.css", "tables.css", "problem.css", "submission.css", "mistakes.css", "media.css");
const COMMON_SCRIPT: &str = include_all!("scripts/common":
    "dom.js", "data.js", "format.js", "widgets.js", "attempts.js", "marks.js", "evidence.js",
    "source.js", "findings.js", "cases.js", "submission.js");

pub static CLASS_PAGE_SCRIPT: LazyLock<Script> = LazyLock::new(|| {
    Script::new(include_all!("scripts/class_page":
        "table.js", "filters.js", "listing.js", "overview.js", "notices.js", "scoreboard.js",
        "list.js", "charts.js", "distribution.js", "problem.js", "mistakes.js", "drawer.js",
        "navigation.js", "main.js"))
});
pub static AUTHOR_PAGE_SCRIPT: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_all!("scripts/author_page": "main.js")));

/// The whole script of one kind of page.
pub struct Script {
    text: String,
    /// The SHA-256 of the text, by which the content security policy allows this script alone.
    digest: String,
}

impl Script {
    fn new(page_script: &str) -> Self {
        let text = format!("\"use strict\";\n{COMMON_SCRIPT}{page_script}");
        let digest = BASE64_STANDARD.encode(Sha256::digest(&text));
        Self { text, digest }
    }
}

/// One page, ready to be written.
pub struct Document<'a> {
    pub title: &'a str,
    pub script: &'a Script,
    /// Sanitized text without colours, shown where no script runs, such as in a mail preview.
    pub plain_text: &'a str,
    pub index: Index<'a>,
}

impl Document<'_> {
    pub fn write(&self, writer: &mut dyn Write) -> io::Result<()> {
        let Script { text, digest } = self.script;
        let title = escape_html(&sanitize(self.title));
        let plain_text = escape_html(self.plain_text);
        write_head(writer, &title, &format!("'sha256-{digest}'"), "")?;
        writeln!(writer, r#"<div id="page"></div>"#)?;
        write_json_element(writer, "index", &self.index)?;
        writeln!(writer, "<script>{text}</script>")?;
        // The plain text follows the script, so that it does not flash up before the page is drawn.
        writeln!(
            writer,
            r#"<main class="plain"><h1>{title}</h1>
<p>Open this file in a browser with JavaScript to see all of it.</p>
<pre>{plain_text}</pre></main>"#
        )?;
        // The details are most of the file. They come last, and the script parses a submission's
        // details only when it shows that submission.
        for (number, summary) in self.index.submissions.iter().enumerate() {
            let details = Details::new(summary.report, &self.index);
            write_json_element(writer, &format!("work-{number}"), &details)?;
        }
        writeln!(writer, "</body>\n</html>")
    }
}

/// Writes a page up to the start of its body. `title` is HTML, and `scripts` is the `script-src` of
/// the content security policy. Even if untrusted text ever got into the markup, the content
/// security policy would not let it run or fetch anything.
pub(super) fn write_head(
    writer: &mut dyn Write,
    title: &str,
    scripts: &str,
    own_style: &str,
) -> io::Result<()> {
    writeln!(
        writer,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{STYLE}{own_style}</style>
</head>
<body>"#
    )
}

fn write_json_element(writer: &mut dyn Write, id: &str, data: &impl Serialize) -> io::Result<()> {
    write!(writer, r#"<script type="application/json" id="{id}">"#)?;
    // With every `<` escaped, the JSON cannot close the element that holds it.
    json::write_escaped(
        &serde_json::to_string(data)?.replace('<', "\\u003c"),
        writer,
    )?;
    writeln!(writer, "</script>")
}
