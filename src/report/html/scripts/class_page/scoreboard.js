// The table of authors by problems, in which each cell shows the attempt that counts.

/**
 * @typedef {object} Standing
 * @property {AuthorTotal} author
 * @property {Map<Problem, Submission[]>} attempts
 * @property {Submission[]} results The attempts that count, in the problems' order.
 * @property {number?} total The total, or null if it is not final.
 * @property {number?} rank
 */

/**
 * Every author's standing, best first. Equal totals share a rank. An author without a final total
 * comes last, and has no rank.
 * @returns {Standing[]}
 */
function standings() {
  /** @type {Standing[]} */
  const rows = INDEX.authors.map((author) => {
    const attempts = groupBy(SUBMISSIONS_BY_AUTHOR.get(author.name) ?? [], problemOf);
    const results = INDEX.problems.flatMap(
      (problem) => attempts.get(problem)?.find((attempt) => attempt.counted) ?? [],
    );
    // The total is rounded, so that floating-point error cannot split a tie.
    const total = author.total === null ? null : Math.round(author.total * 1e6) / 1e6;
    return { author, attempts, results, total, rank: null };
  });
  rows.sort(
    (left, right) =>
      Number(left.total === null) - Number(right.total === null) ||
      (right.total ?? 0) - (left.total ?? 0) ||
      compareNames(left.author.name, right.author.name),
  );
  rows.forEach((standing, index) => {
    if (standing.total === null) return;
    const previous = rows[index - 1];
    standing.rank = previous?.total === standing.total ? previous.rank : index + 1;
  });
  return rows;
}

/**
 * The cell of an author's total, or of the reason why there is none.
 * @param {Standing} standing
 */
function totalCell({ author, results, total }) {
  if (total === null) return [tag("not final"), element("small", "", author.not_final)];
  const amount = INDEX.scored
    ? formatNumber(total)
    : `${countAccepted(results)} / ${INDEX.problems.length}`;
  const bar = MAX_TOTAL ? meter(total / MAX_TOTAL) : null;
  return element("div", "gauge", element("strong", "", amount), bar);
}

/** @param {Submission} submission */
function submissionTags(submission) {
  return [submission.late && tag("late"), submission.shows_hole && tag("hole")];
}

/**
 * Sorts a problem's results by score, then by verdict, then by time. Where a lower score is better,
 * accepted results come before all others.
 * @param {Problem} problem
 * @param {Submission[]} results
 */
function bestFirst(problem, results) {
  const sign = problem.lower_is_better ? -1 : 1;
  /** @param {Submission} result */
  const goesLast = (result) => Number(problem.lower_is_better && result.verdict !== "AC");
  return [...results].sort(
    (left, right) =>
      goesLast(left) - goesLast(right) ||
      sign * (right.score - left.score) ||
      VERDICT_CODES.indexOf(left.verdict) - VERDICT_CODES.indexOf(right.verdict) ||
      (left.cpu_ms ?? 0) - (right.cpu_ms ?? 0),
  );
}

/**
 * An author's attempts at a problem that pass the filter. With no filter, it is the one that counts.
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
 * @param {Problem} problem
 * @param {Toolbar} toolbar
 * @returns {Column<Standing>}
 */
function problemColumn(problem, toolbar) {
  const results = COUNTED_BY_PROBLEM.get(problem) ?? [];
  /** @param {Standing} standing */
  const resultOf = ({ attempts }) => attempts.get(problem)?.find((attempt) => attempt.counted);
  /** @type {Map<Submission | undefined, number>} The best result has the greatest key. */
  const sortKeys = new Map(bestFirst(problem, results).map((result, index) => [result, -index]));
  const hasRoomForTimes = INDEX.problems.length <= 6;
  const title = element(
    "small",
    { class: "problem-title", title: problem.title },
    hasTitle(problem) && problem.title,
  );
  return {
    heading: [
      element("span", "label", problem.id),
      title,
      element("small", "", `${countAccepted(results)} solved`),
    ],
    classes: "result",
    isDescending: true,
    key: (standing) => sortKeys.get(resultOf(standing)) ?? null,
    cell(standing) {
      const result = resultOf(standing);
      if (!result) return element("span", "none", "–");
      const { verdict, score, cpu_ms } = result;
      const attemptCount = standing.attempts.get(problem)?.length ?? 1;
      const amount = INDEX.scored
        ? verdict !== "JE" && formatNumber(score)
        : verdict === "AC" && hasRoomForTimes && formatDuration(cpu_ms ?? 0);
      const link = submissionLink(
        result,
        element("b", "", verdict),
        " ",
        element("span", "", amount),
        attemptCount > 1 && tag(`×${attemptCount}`),
        submissionTags(result),
      );
      link.className = `cell ${verdict}${toolbar.test(result) ? "" : " faded"}`;
      link.title = `${standing.author.name}, ${problem.id}: ${VERDICT_NAMES[verdict]}${attemptCount > 1 ? `, ${attemptCount} attempts` : ""}`;
      const others = matchingAttempts(standing, problem, toolbar).filter(
        (attempt) => attempt !== result,
      );
      return [link, ...others.map(otherAttemptLink)];
    },
  };
}

/** @returns {View} */
function scoreboardView() {
  const rows = standings();
  const toolbar = new Toolbar("Find an author", filtersFor(INDEX.submissions), INDEX.submissions);
  /** @type {Column<Standing>} */
  const totalColumn = {
    heading: element("span", "label", INDEX.scored ? "Total" : "Solved"),
    classes: "total",
    isDescending: true,
    key: (standing) => standing.total,
    cell: totalCell,
  };
  /** @type {Column<Standing>[]} */
  const columns = [
    {
      heading: element("abbr", { title: "Rank" }, "#"),
      classes: "rank",
      cell: (standing) => standing.rank,
    },
    {
      heading: element("span", "label", "Author"),
      classes: "author",
      isRowHeading: true,
      key: (standing) => standing.author.name,
      cell: ({ author }) => [
        author.name,
        author.id && element("small", "", author.id),
        author.skipped && element("small", "skipped-files", `skipped: ${author.skipped}`),
      ],
    },
    totalColumn,
    ...INDEX.problems.map((problem) => problemColumn(problem, toolbar)),
  ];
  const table = new Table("Scoreboard", columns, totalColumn);
  table.element.classList.add("scoreboard");

  /** @param {Standing} standing */
  const submissionsOf = (standing) =>
    INDEX.problems.flatMap((problem) => matchingAttempts(standing, problem, toolbar));
  const listing = new Listing(toolbar, table, {
    noun: "author",
    rows,
    searchText: ({ author }) => `${author.name} ${author.id}`,
    passesFilter: (standing) => toolbar.filter === NO_FILTER || submissionsOf(standing).length > 0,
    submissionsOf,
  });
  return { element: element("div", "view", overviewView(), listing.element), listing };
}
