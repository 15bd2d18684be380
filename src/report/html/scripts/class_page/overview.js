// The run as a whole: what went wrong with it, and how the class did.

const RUN = /** @type {Run} */ (INDEX.run);
const COUNTED = INDEX.submissions.filter((it) => it.counted);
const COUNTED_BY_PROBLEM = grouped(COUNTED, problemOf);
const BY_AUTHOR = grouped(INDEX.submissions, (it) => it.author);

/** @typedef {{element: HTMLElement, order: () => Submission[]}} View `order` is that of its table. */

/** @param {Submission[]} submissions */
function acceptedOf(submissions) {
  return submissions.filter((it) => it.verdict === "AC").length;
}

/**
 * Each verdict that occurs, in the usual order.
 * @param {Submission[]} submissions
 * @returns {[Verdict, number][]}
 */
function tally(submissions) {
  const groups = grouped(submissions, (it) => it.verdict);
  return CODES.filter((it) => groups.has(it)).map((it) => [it, groups.get(it)?.length ?? 0]);
}

/**
 * A bar of all verdicts, beside words that say the same.
 * @param {Submission[]} submissions
 */
function spectrum(submissions) {
  const pieces = tally(submissions).map(([verdict, count]) =>
    element("span", { class: verdict, style: `flex: ${count}` }),
  );
  return element("span", { class: "spectrum", "aria-hidden": "true" }, pieces);
}

function noticesView() {
  /** @type {(kind: string, summary: string, items: (Child | Child[])[]) => Child} */
  const listed = (kind, summary, items) =>
    items.length > 0 &&
    notice(
      kind,
      folded(summary, () =>
        element(
          "ul",
          "",
          items.map((it) => element("li", "", it)),
        ),
      ),
    );
  /** @type {(submissions: Submission[]) => Child[]} */
  const links = (submissions) =>
    submissions.map((it) =>
      element("a", { href: `#submission/${it.number}` }, `${it.author}, ${it.problem}`),
    );
  const faults = INDEX.submissions.filter((it) => it.verdict === "JE");
  const holes = INDEX.submissions.filter((it) => it.shows_hole);
  return element(
    "div",
    "notices",
    RUN.errors.map((it) => notice("error", it)),
    RUN.unfinished > 0 &&
      notice(
        "error",
        `An interrupt left ${counted(RUN.unfinished, "submission")} without a verdict.`,
      ),
    listed(
      "error",
      `${counted(faults.length, "submission")} could not be judged, through no fault of the author`,
      links(faults),
    ),
    RUN.is_shard &&
      notice(
        "warning",
        "This is one shard of a run. Join them all with ",
        element("code", "", "grader merge"),
        ".",
      ),
    listed(
      "warning",
      `The cases have a hole: a generated input fails ${counted(holes.length, "accepted submission")}`,
      links(holes),
    ),
    listed(
      "warning",
      `${counted(RUN.skipped.length, "file")} skipped`,
      RUN.skipped.map((it) => `${it.path}: ${it.reason}`),
    ),
    listed("warning", counted(RUN.warnings.length, "warning"), RUN.warnings),
    INDEX.revealed && notice("warning", "This page may show the data of hidden cases."),
    !RUN.confined && notice("warning", "The programs ran without confinement."),
  );
}

function overviewView() {
  const totals = [...BY_AUTHOR.values()].map((own) =>
    sum(own.filter((it) => it.counted).map((it) => it.score)),
  );
  const accepted = acceptedOf(COUNTED);
  const mean = (INDEX.scored ? sum(totals) : accepted) / totals.length;
  const most = INDEX.scored ? MAX_TOTAL : INDEX.problems.length;
  const legend = tally(COUNTED).map(([verdict, count]) =>
    element("li", "", badge(verdict), ` ${count}`),
  );
  const verdicts = element("dd", "", spectrum(COUNTED), element("ul", "legend", legend));
  return element(
    "dl",
    "tiles overview",
    tile("Accepted", String(accepted), `of ${COUNTED.length}`, meter(accepted / COUNTED.length)),
    tile(
      INDEX.scored ? "Mean total" : "Mean solved",
      figure(Math.round(mean * 10) / 10),
      most ? `of ${figure(most)}` : "",
      most ? meter(mean / most) : null,
    ),
    element("div", "tile", element("dt", "", "Verdicts that count"), verdicts),
  );
}
