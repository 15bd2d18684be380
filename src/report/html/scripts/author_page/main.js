// Draws an author's feedback page, which shows every problem in turn.

const [PERSON] = INDEX.people;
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
 * What the table of contents says of the work for a problem.
 * @param {Submission | undefined} submission
 * @param {Mark} mark
 * @returns {Child[]}
 */
function resultSummary(submission, { unjudged, unfinished }) {
  if (unfinished) return ["The grading was not finished"];
  if (!submission) return [PERSON.total === null ? "No graded submission" : "Nothing handed in"];
  const verdict = unjudged ? "JE" : submission.verdict;
  const name = element("span", "", VERDICT_NAMES[verdict]);
  return [badge(verdict), " ", name, submission.late && tag("late")];
}

/**
 * A problem's row in the table of contents, and a second one if its mark needs explaining.
 * @param {Problem} problem
 */
function contentsRows(problem) {
  const submission = countedAttempt(problem);
  const mark = markOf(PERSON, problem);
  const name = submission
    ? element("a", { href: `#problem-${problem.number}` }, problemName(problem))
    : problemName(problem);
  const row = element(
    "tr",
    submission || mark.overridden ? "" : "soft",
    element("th", { scope: "row" }, name),
    element("td", "", resultSummary(submission, mark)),
    !INDEX.samples_only && element("td", "amount", formatMark(mark, problem)),
  );
  if (!mark.derivation) return [row];
  return [row, element("tr", "mark-note", element("td", { colspan: 3 }, markNotes(mark)))];
}

/** @param {Problem} problem */
function problemSection(problem) {
  const shownAttempt = countedAttempt(problem);
  if (!shownAttempt) return null;
  const attempts = attemptsLike(shownAttempt);
  const others = attempts.filter((attempt) => attempt !== shownAttempt);
  return element(
    "section",
    { class: "card problem-section", id: `problem-${problem.number}` },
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
  /** @type {(text: string, classes?: string) => HTMLElement} */
  const heading = (text, classes) => element("th", { scope: "col", class: classes }, text);
  const head = element(
    "tr",
    "",
    heading("Problem"),
    heading("Verdict"),
    !INDEX.samples_only && heading(INDEX.assignment ? "Mark" : "Score", "amount"),
  );
  return element(
    "table",
    "rows",
    element("thead", "", head),
    element("tbody", "", INDEX.problems.flatMap(contentsRows)),
  );
}

/** Names the assignment, and says when it was due for this reader. */
function assignmentLine() {
  if (!INDEX.assignment) return null;
  const { name, due } = INDEX.assignment;
  const extension = PERSON.extension && `extended for you to ${PERSON.extension}`;
  return element("p", "soft assignment", joinPresent([name, due && `due ${due}`, extension], ", "));
}

function totalTile() {
  const { total, withheld } = PERSON;
  if (total === null) return tile("Total", "–", withheld?.is_pending ? "not final" : "");
  const { max_total: maxTotal } = INDEX;
  const outOf = maxTotal ? `of ${formatNumber(maxTotal)}` : "";
  return tile("Total", formatNumber(total), outOf, maxTotal ? meter(total / maxTotal) : null);
}

function solvedTile() {
  const solved = INDEX.problems.filter((problem) => countedAttempt(problem)?.verdict === "AC");
  const problemCount = INDEX.problems.length;
  return tile(
    INDEX.samples_only ? "Passed the samples" : "Solved",
    String(solved.length),
    `of ${pluralize(problemCount, "problem")}`,
    meter(solved.length / (problemCount || 1)),
  );
}

whenLoaded(() => {
  const { name, id } = PERSON;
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
      element("div", "title", element("h1", "", name), id && element("p", "soft", id)),
      assignmentLine(),
      reader.notices.map((message) => notice("warning", message)),
      element("dl", "tiles", !INDEX.samples_only && totalTile(), solvedTile()),
      element("nav", { class: "card contents", "aria-label": "Problems" }, contentsTable()),
      INDEX.problems.map(problemSection),
    ),
  );
});
