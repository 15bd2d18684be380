// One author's page: every problem in turn, to be read from top to bottom.

const OWN = grouped(INDEX.submissions, problemOf);

/** @param {Problem} problem */
function countedFor(problem) {
  const attempts = OWN.get(problem);
  return attempts?.find((it) => it.counted) ?? attempts?.at(-1);
}

/**
 * @param {Problem} problem
 * @param {number} at
 */
function contentsRow(problem, at) {
  const submission = countedFor(problem);
  const name = submission
    ? element("a", { href: `#problem-${at}` }, nameOf(problem))
    : nameOf(problem);
  const result = submission
    ? [badge(submission.verdict), " ", element("span", "", VERDICTS[submission.verdict])]
    : "No graded submission";
  const score =
    submission && submission.verdict !== "JE" ? points(submission.score, problem.max_score) : "–";
  return element(
    "tr",
    submission ? "" : "soft",
    element("th", { scope: "row" }, name),
    element("td", "", result, submission?.late && tag("late")),
    element("td", "amount", score),
  );
}

/**
 * @param {Problem} problem
 * @param {number} at
 */
function problemSection(problem, at) {
  const chosen = countedFor(problem);
  if (!chosen) return null;
  const others = (OWN.get(problem) ?? []).filter((it) => it !== chosen);
  return element(
    "section",
    { class: "card own", id: `problem-${at}` },
    element("h2", "", nameOf(problem)),
    submissionView(chosen),
    others.map((it) => folded(["Another attempt ", badge(it.verdict)], () => submissionView(it))),
    problem.statements.length > 0 && folded("Statement", () => statementView(problem)),
  );
}

whenLoaded(() => {
  const results = INDEX.problems.flatMap((it) => countedFor(it) ?? []);
  const total = sum(results.map((it) => it.score));
  const solved = results.filter((it) => it.verdict === "AC").length;
  const all = INDEX.problems.length;
  const reader = /** @type {Reader} */ (INDEX.reader);
  const headings = [
    ["Problem", ""],
    ["Verdict", ""],
    ["Score", "amount"],
  ];
  const head = element(
    "tr",
    "",
    headings.map(([it, classes]) => element("th", { scope: "col", class: classes }, it)),
  );
  const contents = element(
    "table",
    "rows",
    element("thead", "", head),
    element("tbody", "", INDEX.problems.map(contentsRow)),
  );
  showPage(
    element(
      "header",
      "top",
      element("div", "narrow", element("p", "brand", "Feedback"), themeButton()),
    ),
    element(
      "main",
      "narrow",
      element(
        "div",
        "title",
        element("h1", "", reader.name),
        reader.id && element("p", "soft", reader.id),
      ),
      INDEX.partial &&
        notice(
          "warning",
          "The grading was not complete, so some of your work may be missing here.",
        ),
      reader.skipped.map((it) => notice("warning", it)),
      INDEX.unjudged.length > 0 &&
        notice("warning", "Some of your work could not be judged, so your total is not final."),
      element(
        "dl",
        "tiles",
        tile(
          "Total",
          figure(total),
          MAX_TOTAL ? `of ${figure(MAX_TOTAL)}` : "",
          MAX_TOTAL ? meter(total / MAX_TOTAL) : null,
        ),
        tile("Solved", String(solved), `of ${counted(all, "problem")}`, meter(solved / (all || 1))),
      ),
      element("nav", { class: "card contents", "aria-label": "Problems" }, contents),
      INDEX.problems.map(problemSection),
    ),
  );
});
