// The table of people by problems, in which each cell has the mark and the attempt that counts.

/**
 * @typedef {object} Standing
 * @property {Person} person
 * @property {Map<Problem, Submission[]>} attempts
 * @property {number?} total The total to rank by. It is null if it is withheld, or is nobody's.
 * @property {number?} rank
 */

/**
 * Everyone's standing, best first. Equal totals share a rank. Those without a total to rank by
 * come last.
 * @returns {Standing[]}
 */
function standings() {
  /** @type {Standing[]} */
  const rows = INDEX.people.map((person) => ({
    person,
    attempts: groupBy(submissionsBy(person), problemOf),
    total: person.unmatched ? null : person.total,
    rank: null,
  }));
  rows.sort(
    (left, right) =>
      Number(left.total === null) - Number(right.total === null) ||
      (right.total ?? 0) - (left.total ?? 0) ||
      compareNames(left.person.name, right.person.name),
  );
  rows.forEach((standing, index) => {
    if (standing.total === null) return;
    const previous = rows[index - 1];
    standing.rank = previous?.total === standing.total ? previous.rank : index + 1;
  });
  return rows;
}

/** @param {Standing} standing */
function personCell({ person }) {
  const { name, id, author, skipped, absent, unmatched, extension } = person;
  const notes = [
    (PEOPLE_BY_AUTHOR.get(author)?.length ?? 0) > 1 && author,
    absent && "nothing handed in",
    unmatched && "matches nobody on the roster",
    extension && `extension to ${extension}`,
    skipped && `skipped: ${skipped}`,
  ];
  return [
    name,
    id && element("small", "", id),
    ...notes.map((note) => note && element("small", "", note)),
  ];
}

/**
 * The cell of a person's total, or of the reason why there is none.
 * @param {Standing} standing
 */
function totalCell({ person }) {
  const { total, withheld } = person;
  if (total === null)
    return [withheld?.is_pending && tag("not final"), element("small", "", withheld?.reason)];
  const amount = INDEX.scored
    ? formatNumber(total)
    : `${countSolved(person)} / ${INDEX.problems.length}`;
  const bar = INDEX.max_total ? meter(total / INDEX.max_total) : null;
  return element("div", "gauge", element("strong", "", amount), bar);
}

/** @param {Submission} submission */
function submissionTags(submission) {
  const hole = submission.is_hole_inferred ? "possible hole" : "hole";
  return [submission.late && tag("late"), submission.shows_hole && tag(hole)];
}

/**
 * @param {Standing} standing
 * @param {Problem} problem
 */
function resultOf({ attempts }, problem) {
  return attempts.get(problem)?.find((attempt) => attempt.counted);
}

/**
 * Sorts those who have work or an override for a problem by mark, then by verdict, then by time.
 * Where a lower score is better, accepted results come before all others.
 * @param {Problem} problem
 * @param {Standing[]} rows
 */
function bestFirst(problem, rows) {
  const sign = problem.lower_is_better ? -1 : 1;
  const entries = rows.flatMap((standing) => {
    const result = resultOf(standing, problem);
    const { points, overridden } = markOf(standing.person, problem);
    if (!result && !overridden) return [];
    const { verdict = "AC", cpu_ms } = result ?? {};
    const goesLast = Number(problem.lower_is_better && verdict !== "AC");
    return { standing, goesLast, points: points ?? 0, verdict, time: cpu_ms ?? 0 };
  });
  entries.sort(
    (left, right) =>
      left.goesLast - right.goesLast ||
      sign * (right.points - left.points) ||
      VERDICT_CODES.indexOf(left.verdict) - VERDICT_CODES.indexOf(right.verdict) ||
      left.time - right.time,
  );
  return entries.map(({ standing }) => standing);
}

/**
 * A person's attempts at a problem that pass the filter. With no filter, it is the one that counts.
 * @param {Standing} standing
 * @param {Problem} problem
 * @param {Toolbar} toolbar
 */
function matchingAttempts({ attempts }, problem, { filter, test }) {
  const [first] = attempts.get(problem) ?? [];
  if (!first) return [];
  return attemptsLike(first).filter(filter === NO_FILTER ? ({ counted }) => counted : test);
}

/**
 * The link to an attempt that passes the filter but does not count, below the one that does.
 * @param {Submission} attempt
 */
function otherAttemptLink(attempt) {
  const link = submissionLink(attempt, attemptLabel(attempt));
  link.className = "other-attempt";
  return link;
}

/**
 * The link to the attempt that counts, which shows its verdict and the mark.
 * @param {Submission} result
 * @param {Mark} mark
 * @param {Toolbar} toolbar
 */
function resultLink(result, { points, unjudged, unfinished, overridden }, toolbar) {
  // The attempt that could not be judged may be another one, which might have been better.
  const verdict = unjudged ? "JE" : result.verdict;
  const attemptCount = attemptsLike(result).length;
  const hasRoomForTimes = INDEX.problems.length <= 6;
  const amount = INDEX.scored
    ? points !== null && formatNumber(points)
    : verdict === "AC" && hasRoomForTimes && formatDuration(result.cpu_ms ?? 0);
  const link = submissionLink(
    result,
    element("b", "", verdict),
    " ",
    element("span", "", amount),
    attemptCount > 1 && tag(`×${attemptCount}`),
    overridden && tag("override"),
    unfinished && tag("unfinished"),
    submissionTags(result),
  );
  link.className = `cell ${verdict}${toolbar.test(result) ? "" : " faded"}`;
  link.title = `${authorName(result)}, ${result.problem}: ${VERDICT_NAMES[verdict]}${attemptCount > 1 ? `, ${attemptCount} attempts` : ""}`;
  return link;
}

/**
 * @param {Standing} standing
 * @param {Problem} problem
 * @param {Toolbar} toolbar
 */
function markCell(standing, problem, toolbar) {
  const mark = markOf(standing.person, problem);
  const result = resultOf(standing, problem);
  if (result) {
    const others = matchingAttempts(standing, problem, toolbar).filter(({ counted }) => !counted);
    return [resultLink(result, mark, toolbar), ...markNotes(mark), ...others.map(otherAttemptLink)];
  }
  if (mark.unfinished) return element("span", "none", tag("unfinished"));
  if (!mark.overridden || mark.points === null) return element("span", "none", "–");
  return [element("span", "cell", formatNumber(mark.points), tag("override")), ...markNotes(mark)];
}

/**
 * @param {Problem} problem
 * @param {Standing[]} rows
 * @param {Toolbar} toolbar
 * @returns {Column<Standing>}
 */
function problemColumn(problem, rows, toolbar) {
  // The best result has the greatest key.
  const sortKeys = new Map(bestFirst(problem, rows).map((standing, index) => [standing, -index]));
  const title = element(
    "small",
    { class: "problem-title", title: problem.title },
    hasTitle(problem) && problem.title,
  );
  const solved = `${countAccepted(COUNTED_BY_PROBLEM.get(problem) ?? [])} solved`;
  const worth = problem.worth !== null && `out of ${formatNumber(problem.worth)}`;
  return {
    heading: [
      element("span", "label", problem.id),
      title,
      worth && element("small", "", worth),
      element("small", "", solved),
    ],
    classes: "result",
    isDescending: true,
    key: (standing) => sortKeys.get(standing) ?? null,
    cell: (standing) => markCell(standing, problem, toolbar),
  };
}

/** @returns {View} */
function scoreboardView() {
  const rows = standings();
  const toolbar = new Toolbar(FIND_PERSON, filtersFor(INDEX.submissions), INDEX.submissions);
  /** @type {Column<Standing>} */
  const rankColumn = {
    heading: element("abbr", { title: "Rank" }, "#"),
    classes: "rank",
    cell: (standing) => standing.rank,
  };
  /** @type {Column<Standing>} */
  const personColumn = {
    heading: element("span", "label", capitalize(PERSON_NOUN)),
    classes: "author",
    isRowHeading: true,
    key: (standing) => standing.person.name,
    cell: personCell,
  };
  /** @type {Column<Standing>} */
  const totalColumn = {
    heading: element("span", "label", INDEX.scored ? "Total" : "Solved"),
    classes: "total",
    isDescending: true,
    key: (standing) => standing.total,
    cell: totalCell,
  };
  const columns = [
    ...(INDEX.samples_only ? [personColumn] : [rankColumn, personColumn, totalColumn]),
    ...INDEX.problems.map((problem) => problemColumn(problem, rows, toolbar)),
  ];
  const table = new Table("Scoreboard", columns, INDEX.samples_only ? personColumn : totalColumn);
  table.element.classList.add("scoreboard");

  /** @param {Standing} standing */
  const submissionsOf = (standing) =>
    INDEX.problems.flatMap((problem) => matchingAttempts(standing, problem, toolbar));
  const listing = new Listing(toolbar, table, {
    noun: INDEX.people.some((person) => person.unmatched) ? "row" : PERSON_NOUN,
    rows,
    searchText: ({ person }) => joinPresent([person.name, person.id, person.author], " "),
    passesFilter: (standing) => toolbar.filter === NO_FILTER || submissionsOf(standing).length > 0,
    submissionsOf,
  });
  return { element: element("div", "view", overviewView(), listing.element), listing };
}
