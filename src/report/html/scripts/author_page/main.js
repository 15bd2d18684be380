// Draws an author's feedback page, which shows every problem in turn.

const ATTEMPTS_BY_PROBLEM = groupBy(INDEX.submissions, problemOf);

/**
 * The attempt that counts at a problem, or else the last one.
 * @param {Problem} problem
 */
function countedAttempt(problem) {
  const attempts = ATTEMPTS_BY_PROBLEM.get(problem);
  return attempts?.find((attempt) => attempt.counted) ?? attempts?.at(-1);
}

/**
 * A problem's row in the table of contents.
 * @param {Problem} problem
 * @param {number} index
 */
function contentsRow(problem, index) {
  const submission = countedAttempt(problem);
  const name = submission
    ? element("a", { href: `#problem-${index}` }, problemName(problem))
    : problemName(problem);
  const result = submission
    ? [badge(submission.verdict), " ", element("span", "", VERDICT_NAMES[submission.verdict])]
    : "No graded submission";
  const score =
    submission && submission.verdict !== "JE"
      ? formatScore(submission.score, problem.max_score)
      : "–";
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
 * @param {number} index
 */
function problemSection(problem, index) {
  const shownAttempt = countedAttempt(problem);
  if (!shownAttempt) return null;
  const attempts = attemptsLike(shownAttempt);
  const others = attempts.filter((attempt) => attempt !== shownAttempt);
  return element(
    "section",
    { class: "card problem-section", id: `problem-${index}` },
    element("h2", "", problemName(problem)),
    others.length > 0 &&
      element(
        "p",
        "attempts",
        element("strong", "", attemptLabel(shownAttempt)),
        element("span", "soft", describeAttempts(attempts)),
      ),
    submissionView(shownAttempt),
    others.map((attempt) => collapsible(attemptLabel(attempt), () => submissionView(attempt))),
    problem.statements.length > 0 && collapsible("Statement", () => statementView(problem)),
  );
}

function contentsTable() {
  const headings = [
    ["Problem", ""],
    ["Verdict", ""],
    ["Score", "amount"],
  ];
  const head = element(
    "tr",
    "",
    headings.map(([heading, classes]) => element("th", { scope: "col", class: classes }, heading)),
  );
  return element(
    "table",
    "rows",
    element("thead", "", head),
    element("tbody", "", INDEX.problems.map(contentsRow)),
  );
}

/** @param {number?} total The author's total, or null if it is not final. */
function totalTile(total) {
  if (total === null) return tile("Total", "–", "not final", null);
  const outOf = MAX_TOTAL ? `of ${formatNumber(MAX_TOTAL)}` : "";
  return tile("Total", formatNumber(total), outOf, MAX_TOTAL ? meter(total / MAX_TOTAL) : null);
}

whenLoaded(() => {
  const results = INDEX.problems.flatMap((problem) => countedAttempt(problem) ?? []);
  const [{ name, id, total, not_final }] = INDEX.authors;
  const solved = results.filter((result) => result.verdict === "AC").length;
  const problemCount = INDEX.problems.length;
  const reader = /** @type {Reader} */ (INDEX.reader);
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
        element("h1", "", name),
        id && element("p", "soft", id),
      ),
      INDEX.partial &&
        notice(
          "warning",
          "The grading was not complete, so some of your work may be missing here.",
        ),
      reader.skipped.map((message) => notice("warning", message)),
      not_final && notice("warning", `Your total is not final, because ${not_final}.`),
      element(
        "dl",
        "tiles",
        totalTile(total),
        tile(
          "Solved",
          String(solved),
          `of ${pluralize(problemCount, "problem")}`,
          meter(solved / (problemCount || 1)),
        ),
      ),
      element("nav", { class: "card contents", "aria-label": "Problems" }, contentsTable()),
      INDEX.problems.map(problemSection),
    ),
  );
});
