// How the class did as a whole.

const RUN = /** @type {Run} */ (INDEX.run);
/** The attempts that count: one for each author and problem. */
const COUNTED = INDEX.submissions.filter((submission) => submission.counted);
const COUNTED_BY_PROBLEM = groupBy(COUNTED, problemOf);
const PERSON_NOUN = INDEX.has_roster ? "student" : "author";
const FIND_PERSON = INDEX.has_roster ? "Find a student" : "Find an author";

/** @param {Submission[]} submissions */
function countAccepted(submissions) {
  return submissions.filter((submission) => submission.verdict === "AC").length;
}

/** @param {Person} person */
function countSolved(person) {
  return countAccepted(submissionsBy(person).filter((attempt) => attempt.counted));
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

/** The tiles that sum up how the class did. */
function overviewView() {
  const accepted = countAccepted(COUNTED);
  const acceptedShare = meter(accepted / (COUNTED.length || 1));
  const legend = countVerdicts(COUNTED).map(([verdict, count]) =>
    element("li", "", badge(verdict), ` ${count}`),
  );
  const verdicts = element("dd", "", verdictBar(COUNTED), element("ul", "legend", legend));
  return element(
    "dl",
    "tiles overview",
    tile("Accepted", String(accepted), `of ${COUNTED.length}`, acceptedShare),
    totalsTiles(),
    element("div", "tile verdicts", element("dt", "", "Verdicts that count"), verdicts),
  );
}
