// Shows the input and the outputs of a run that failed.

/** @param {string} text */
function splitLines(text) {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

/**
 * @param {string} label
 * @param {Excerpt?} excerpt
 * @param {"start" | "end"} [kept] Which end of a long text the excerpt comes from.
 */
function excerptView(label, excerpt, kept = "start") {
  if (!excerpt) return null;
  const text = splitLines(excerpt.text).join("\n");
  const note = excerptNote(excerpt, kept);
  const caption = element("figcaption", "", label, note && element("span", "soft", note));
  return element("figure", "panel", caption, scroller("", label, element("pre", "", text)));
}

/**
 * Says which part of the text an excerpt is. The note is empty if the excerpt is the whole text.
 * @param {Excerpt} excerpt
 * @param {"start" | "end"} kept
 */
function excerptNote(excerpt, kept) {
  if (!excerpt.text) return "empty";
  if (kept === "start" && excerpt.first_line > 1) return `from line ${excerpt.first_line}`;
  return excerpt.truncated ? `the ${kept} only` : "";
}

/**
 * Draws white space as symbols, since it may be the whole difference.
 * @param {string} text
 */
function showWhitespace(text) {
  return text.replace(/[\s\u200c\u200d]/g, (space) => {
    if (space === " ") return "·";
    return space === "\t" ? "→" : visibleSymbol(space);
  });
}

/**
 * The two cells for one side of a diff's row: the line's number and its text.
 * @param {DiffLine} line
 * @param {"expected" | "output" | "same"} kind
 */
function diffCells(line, kind) {
  if (!line)
    return [element("td", "number absent"), element("td", "absent", screenReaderText("no line"))];
  const [number, pieces] = line;
  const mark = kind === "expected" ? "del" : "ins";
  const text = pieces.map((piece, index) => {
    const differs = index % 2 === 1;
    if (!differs) return piece.replace(/\r?\n/, "");
    return piece && element(mark, "", showWhitespace(piece));
  });
  const isBlank = kind !== "same" && pieces.every((piece) => !piece);
  return [
    element("td", `number ${kind}`, number),
    element("td", `text ${kind}`, isBlank ? element("i", "soft", "empty line") : text),
  ];
}

/**
 * @param {Diff} diff
 * @param {string?} subject What was compared, if that is not standard output.
 */
function diffView({ rows, truncated }, subject) {
  const headings = subject ? [`Expected ${subject}`, `Actual ${subject}`] : ["Expected", "Output"];
  const head = headings.map((heading) =>
    element("th", { colspan: 2, scope: "col" }, heading),
  );
  const body = rows.map(([differs, expected, output]) =>
    element(
      "tr",
      "",
      diffCells(expected, differs ? "expected" : "same"),
      diffCells(output, differs ? "output" : "same"),
    ),
  );
  const lines = rows.flatMap(([, expected, output]) => [expected, output]);
  const lineNumbers = lines.filter((line) => line !== null).map(([number]) => number);
  const digits = String(Math.max(0, ...lineNumbers)).length;
  const columns = ["numbers", "", "numbers", ""].map((classes) => element("col", classes));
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
    truncated && element("p", "truncation-note", "More lines follow."),
  );
}

/**
 * What a run was given. An empty input is left out if the case gives something else.
 * @param {Evidence} evidence
 */
function inputViews({ input, arguments: commandLine, call, files }) {
  /** @type {(text: string?) => Excerpt?} */
  const whole = (text) => (text ? { first_line: 1, text, truncated: false } : null);
  const views = [
    excerptView("Arguments", whole(commandLine)),
    excerptView("Call", whole(call)),
    ...files.map((file) => excerptView(`File ${file.name}`, file.content)),
  ].filter((view) => view !== null);
  return input.text || !views.length ? [...views, excerptView("Input", input)] : views;
}

/**
 * The run as it looked in a terminal, if that was recorded.
 * @param {Evidence} evidence
 */
function terminalView({ terminal }) {
  if (!terminal) return null;
  const label = "In a terminal";
  const pieces = terminal.map(({ text, typed }) => (typed ? element("kbd", "", text) : text));
  const caption = element("figcaption", "", label, element("span", "soft", "typed input is underlined"));
  return element("figure", "panel", caption, scroller("", label, element("pre", "", pieces)));
}

/**
 * @param {Evidence} evidence
 * @param {Excerpt?} [expected] The expected output, which is shown only if there is no diff.
 */
function evidenceView(evidence, expected = null) {
  const { diff, diff_of, output, dialogue, checker_message, stderr } = evidence;
  return element(
    "div",
    "evidence",
    inputViews(evidence),
    terminalView(evidence),
    diff
      ? [diff_of ? excerptView("Output", output) : null, diffView(diff, diff_of)]
      : [excerptView("Expected", expected), excerptView("Output", output)],
    excerptView("Dialogue (> submission, < interactor)", dialogue, "end"),
    excerptView("Checker", checker_message),
    excerptView("Standard error", stderr, "end"),
  );
}
