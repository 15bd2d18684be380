// What the teacher should know before the marks go out: errors, doubts, absences and warnings.

/**
 * A notice that opens to a list. There is none if the list is empty.
 * @param {"error" | "warning"} kind
 * @param {string} summary
 * @param {string[]} items
 */
function listNotice(kind, summary, items) {
  const list = () =>
    element(
      "ul",
      "",
      items.map((item) => element("li", "", item)),
    );
  return items.length > 0 && notice(kind, collapsible(summary, list));
}

/**
 * The same, for a list that `linkList` made.
 * @param {"error" | "warning"} kind
 * @param {string} summary
 * @param {HTMLElement} list
 */
function linksNotice(kind, summary, list) {
  const details = element("details", "", element("summary", "", summary), list);
  return list.childElementCount > 0 && notice(kind, details);
}

/** The notices that only a report with a roster can have. */
function rosterNotices() {
  /** @param {Person} person */
  const label = ({ name, id }) => (id ? `${name} (${id})` : name);
  const unmatched = INDEX.people.filter((person) => person.unmatched).map(label);
  const absent = INDEX.people.filter((person) => person.absent).map(label);
  const overrides = INDEX.people.flatMap((person) =>
    INDEX.problems.flatMap((problem) => {
      const mark = markOf(person, problem);
      const line = `${person.name}, ${problem.id}: ${formatMark(mark, problem)}`;
      return mark.overridden ? joinPresent([line, mark.comment], ". ") : [];
    }),
  );
  return [
    listNotice(
      "warning",
      `The work of ${pluralize(unmatched.length, "author")} matches nobody on the roster`,
      unmatched,
    ),
    listNotice("warning", `${pluralize(absent.length, "student")} handed in nothing`, absent),
    listNotice("warning", `${pluralize(overrides.length, "mark")} set by the teacher`, overrides),
  ];
}

function latenessNotice() {
  const late = INDEX.submissions.filter((submission) => submission.late);
  const authors = new Set(late.map((submission) => submission.author));
  const people = INDEX.people.filter(({ author }) => author !== null && authors.has(author));
  return linksNotice(
    "warning",
    `${pluralize(people.length, PERSON_NOUN)} handed in late (${pluralize(late.length, "submission")})`,
    linkList("late", late, ({ penalty, counted }) => [
      penalty && tag(penalty),
      !counted && tag("not counted"),
    ]),
  );
}

/** All the notices, for the top of the page. */
function noticesView() {
  const judgeErrors = INDEX.submissions.filter((submission) => submission.verdict === "JE");
  const holes = INDEX.submissions.filter((submission) => submission.shows_hole && !submission.is_hole_inferred);
  const possibleHoles = INDEX.submissions.filter((submission) => submission.is_hole_inferred);
  return element(
    "div",
    "notices",
    RUN.errors.map((error) => notice("error", error)),
    RUN.unfinished > 0 &&
      notice(
        "error",
        `${capitalize(RUN.cause_of_stop)} left ${pluralize(RUN.unfinished, "submission")} without a verdict.`,
      ),
    listNotice(
      "error",
      `${pluralize(RUN.doubts.length, "doubt")} about which work is whose`,
      RUN.doubts,
    ),
    linksNotice(
      "error",
      `${pluralize(judgeErrors.length, "submission")} could not be judged, through no fault of the author`,
      linkList("unjudged", judgeErrors),
    ),
    INDEX.samples_only && notice("warning", "Only samples were run, so there are no scores."),
    RUN.is_shard &&
      notice(
        "warning",
        "This is one shard of a run. Join them all with ",
        element("code", "", "grader merge"),
        ".",
      ),
    linksNotice(
      "warning",
      `The cases have a hole: ${pluralize(holes.length, "accepted submission")} failed on a generated input`,
      linkList("holes", holes),
    ),
    linksNotice(
      "warning",
      `The cases may have a hole: ${pluralize(possibleHoles.length, "accepted submission")} failed on an inferred input, which may break a rule of the statement`,
      linkList("possible-holes", possibleHoles),
    ),
    rosterNotices(),
    latenessNotice(),
    listNotice(
      "warning",
      `${pluralize(RUN.skipped.length, "file")} skipped`,
      RUN.skipped.map((file) => `${file.path}: ${file.reason}`),
    ),
    listNotice("warning", pluralize(RUN.warnings.length, "warning"), RUN.warnings),
    RUN.timeout_summary && notice("warning", RUN.timeout_summary),
    RUN.prompt_advice.map((advice) => notice("warning", advice)),
    INDEX.revealed && notice("warning", "This page may show the data of hidden cases."),
    !RUN.confined && notice("warning", "The programs ran without confinement."),
  );
}
