// Shows what went in and what came out of a run that failed.

/** @param {string} text */
function linesOf(text) {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

/**
 * @param {string} label
 * @param {Excerpt?} excerpt
 * @param {"start" | "end"} [kept] The part of a long text that the excerpt is.
 */
function excerptView(label, excerpt, kept = "start") {
  if (!excerpt) return null;
  const text = linesOf(excerpt.text).join("\n");
  const isMiddle = kept === "start" && excerpt.first_line > 1;
  const extent = isMiddle
    ? `from line ${excerpt.first_line}`
    : excerpt.truncated && `the ${kept} only`;
  const note = excerpt.text ? extent : "empty";
  const caption = element("figcaption", "", label, note && element("span", "soft", note));
  return element("figure", "panel", caption, scroller("", label, element("pre", "", text)));
}

/**
 * Where white space is the difference, it has to be seen.
 * @param {string} text
 */
function withSpacesDrawn(text) {
  return text.replace(/[\s\u200c\u200d]/g, (it) =>
    it === " " ? "·" : it === "\t" ? "→" : pictured(it),
  );
}

/**
 * @param {DiffLine} line
 * @param {"expected" | "output" | "same"} kind
 */
function diffCells(line, kind) {
  if (!line) return [element("td", "number absent"), element("td", "absent", spoken("no line"))];
  const [number, pieces] = line;
  const mark = kind === "expected" ? "del" : "ins";
  const text = pieces.map((it, at) =>
    at % 2 ? it && element(mark, "", withSpacesDrawn(it)) : it.replace(/\r?\n/, ""),
  );
  const isBlank = kind !== "same" && pieces.every((it) => !it);
  return [
    element("td", `number ${kind}`, number),
    element("td", `text ${kind}`, isBlank ? element("i", "soft", "empty line") : text),
  ];
}

/** @param {Diff} diff */
function diffView({ rows, truncated }) {
  const head = ["Expected", "Output"].map((it) => element("th", { colspan: 2, scope: "col" }, it));
  const body = rows.map(([differs, left, right]) =>
    element(
      "tr",
      "",
      diffCells(left, differs ? "expected" : "same"),
      diffCells(right, differs ? "output" : "same"),
    ),
  );
  const digits = String(
    Math.max(0, ...rows.flatMap(([, left, right]) => [left?.[0] ?? 0, right?.[0] ?? 0])),
  ).length;
  const columns = ["numbers", "", "numbers", ""].map((it) => element("col", it));
  const table = element(
    "table",
    { class: "diff", style: `--digits: ${digits}` },
    element("colgroup", "", columns),
    element("thead", "", element("tr", "", head)),
    element("tbody", "", body),
  );
  return element(
    "div",
    "panel wide",
    table,
    truncated && element("p", "cut", "More lines follow."),
  );
}

/**
 * @param {Evidence} evidence
 * @param {Excerpt?} [expected] Shown where there is no diff.
 */
function evidenceView({ input, diff, output, dialogue, checker_message, stderr }, expected = null) {
  return element(
    "div",
    "evidence",
    excerptView("Input", input),
    diff ? diffView(diff) : [excerptView("Expected", expected), excerptView("Output", output)],
    excerptView("Dialogue (> submission, < interactor)", dialogue, "end"),
    excerptView("Checker", checker_message),
    excerptView("Standard error", stderr, "end"),
  );
}
