// The run as a whole: its errors and warnings, and how the class did.

const RUN = /** @type {Run} */ (INDEX.run);
/** The attempts that count: one for each author and problem. */
const COUNTED = INDEX.submissions.filter((submission) => submission.counted);
const COUNTED_BY_PROBLEM = groupBy(COUNTED, problemOf);

/** @param {Submission[]} submissions */
function countAccepted(submissions) {
  return submissions.filter((submission) => submission.verdict === "AC").length;
}

/**
 * Counts each verdict that occurs, in the usual order of verdicts.
 * @param {Submission[]} submissions
 * @returns {[Verdict, number][]}
 */
function countVerdicts(submissions) {
  const groups = groupBy(submissions, (submission) => submission.verdict);
  const verdicts = VERDICT_CODES.filter((verdict) => groups.has(verdict));
  return verdicts.map((verdict) => [verdict, groups.get(verdict)?.length ?? 0]);
}

/**
 * A bar divided by verdict. Screen readers skip it, because the text beside it says the same.
 * @param {Submission[]} submissions
 */
function verdictBar(submissions) {
  const segments = countVerdicts(submissions).map(([verdict, count]) =>
    element("span", { class: verdict, style: `flex: ${count}` }),
  );
  return element("span", { class: "verdict-bar", "aria-hidden": "true" }, segments);
}

/** The run's errors and warnings, for the top of the page. */
function noticesView() {
  /** @type {(kind: "error" | "warning", summary: string, items: (Child | Child[])[]) => Child} */
  const listNotice = (kind, summary, items) =>
    items.length > 0 &&
    notice(
      kind,
      collapsible(summary, () =>
        element(
          "ul",
          "",
          items.map((item) => element("li", "", item)),
        ),
      ),
    );
  /** @type {(kind: "error" | "warning", summary: string, list: HTMLElement) => Child} */
  const linksNotice = (kind, summary, list) =>
    list.childElementCount > 0 &&
    notice(kind, element("details", "", element("summary", "", summary), list));
  const late = INDEX.submissions.filter((submission) => submission.late);
  const lateAuthorCount = new Set(late.map((submission) => submission.author)).size;
  const judgeErrors = INDEX.submissions.filter((submission) => submission.verdict === "JE");
  const holes = INDEX.submissions.filter((submission) => submission.shows_hole);
  return element(
    "div",
    "notices",
    RUN.errors.map((error) => notice("error", error)),
    RUN.unfinished > 0 &&
      notice(
        "error",
        `An interrupt left ${pluralize(RUN.unfinished, "submission")} without a verdict.`,
      ),
    linksNotice(
      "error",
      `${pluralize(judgeErrors.length, "submission")} could not be judged, through no fault of the author`,
      linkList("unjudged", judgeErrors),
    ),
    RUN.is_shard &&
      notice(
        "warning",
        "This is one shard of a run. Join them all with ",
        element("code", "", "grader merge"),
        ".",
      ),
    linksNotice(
      "warning",
      `The cases have a hole: a generated input fails ${pluralize(holes.length, "accepted submission")}`,
      linkList("holes", holes),
    ),
    linksNotice(
      "warning",
      `${pluralize(lateAuthorCount, "author")} handed in late (${pluralize(late.length, "submission")})`,
      linkList("late", late, ({ counted }) => !counted && tag("not counted")),
    ),
    listNotice(
      "warning",
      `${pluralize(RUN.skipped.length, "file")} skipped`,
      RUN.skipped.map((file) => `${file.path}: ${file.reason}`),
    ),
    listNotice("warning", pluralize(RUN.warnings.length, "warning"), RUN.warnings),
    RUN.prompt_advice.map((advice) => notice("warning", advice)),
    INDEX.revealed && notice("warning", "This page may show the data of hidden cases."),
    !RUN.confined && notice("warning", "The programs ran without confinement."),
  );
}

/** The tiles that sum up how the class did. */
function overviewView() {
  const finalAuthors = INDEX.authors.filter((author) => author.total !== null);
  const totals = finalAuthors.map(({ name, total }) => {
    if (INDEX.scored) return total ?? 0;
    const attempts = SUBMISSIONS_BY_AUTHOR.get(name) ?? [];
    return countAccepted(attempts.filter((attempt) => attempt.counted));
  });
  const accepted = countAccepted(COUNTED);
  const mean = sum(totals) / (totals.length || 1);
  const maxTotal = INDEX.scored ? MAX_TOTAL : INDEX.problems.length;
  const legend = countVerdicts(COUNTED).map(([verdict, count]) =>
    element("li", "", badge(verdict), ` ${count}`),
  );
  const verdicts = element("dd", "", verdictBar(COUNTED), element("ul", "legend", legend));
  return element(
    "dl",
    "tiles overview",
    tile("Accepted", String(accepted), `of ${COUNTED.length}`, meter(accepted / (COUNTED.length || 1))),
    tile(
      INDEX.scored ? "Mean total" : "Mean solved",
      totals.length ? formatNumber(Math.round(mean * 10) / 10) : "–",
      maxTotal ? `of ${formatNumber(maxTotal)}` : "",
      maxTotal ? meter(mean / maxTotal) : null,
    ),
    element("div", "tile", element("dt", "", "Verdicts that count"), verdicts),
  );
}
