// The table of authors by problems, each cell with the attempt that counts.

/**
 * @typedef {object} Standing
 * @property {string} author
 * @property {string} id
 * @property {Map<Problem, Submission[]>} attempts
 * @property {Submission[]} results Those that count, in the problems' order.
 * @property {number} total
 * @property {number} rank
 */

/** @returns {Standing[]} The best first. Equal totals share a rank. */
function standings() {
  const all = [...BY_AUTHOR].map(([author, own]) => {
    const attempts = grouped(own, problemOf);
    const results = INDEX.problems.flatMap(
      (it) => attempts.get(it)?.find((it) => it.counted) ?? [],
    );
    // Rounded, so that the order of adding cannot split a tie.
    const total = Math.round(sum(results.map((it) => it.score)) * 1e6) / 1e6;
    return { author, id: own[0].author_id ?? "", attempts, results, total, rank: 0 };
  });
  all.sort((left, right) => right.total - left.total || BY_NAME(left.author, right.author));
  all.forEach((it, at) => (it.rank = all[at - 1]?.total === it.total ? all[at - 1].rank : at + 1));
  return all;
}

/** @param {Submission} submission */
function marksOf(submission) {
  return [submission.late && tag("late"), submission.shows_hole && tag("hole")];
}

/**
 * @param {Problem} problem
 * @param {Toolbar} toolbar
 * @returns {Column<Standing>}
 */
function problemColumn(problem, toolbar) {
  const results = COUNTED_BY_PROBLEM.get(problem) ?? [];
  /** @param {Standing} standing */
  const resultOf = ({ attempts }) => attempts.get(problem)?.find((it) => it.counted);
  // Of equal scores the better verdict ranks higher, and then the faster.
  const sign = problem.lower_is_better ? -1 : 1;
  const fails = (/** @type {Submission} */ it) =>
    Number(problem.lower_is_better && it.verdict !== "AC");
  const ranked = [...results].sort(
    (left, right) =>
      fails(left) - fails(right) ||
      sign * (right.score - left.score) ||
      CODES.indexOf(left.verdict) - CODES.indexOf(right.verdict) ||
      (left.cpu_ms ?? 0) - (right.cpu_ms ?? 0),
  );
  /** @type {Map<Submission | undefined, number>} */
  const merit = new Map(ranked.map((it, at) => [it, -at]));
  const hasRoom = INDEX.problems.length <= 6;
  const about = element(
    "small",
    { class: "about", title: problem.title },
    hasTitle(problem) && problem.title,
  );
  return {
    heading: [
      element("span", "label", problem.id),
      about,
      element("small", "", `${acceptedOf(results)} solved`),
    ],
    classes: "result",
    descends: true,
    key: (standing) => merit.get(resultOf(standing)) ?? null,
    cell(standing) {
      const result = resultOf(standing);
      if (!result) return element("span", "none", "–");
      const { verdict, score, cpu_ms } = result;
      const tries = standing.attempts.get(problem)?.length ?? 1;
      const amount = INDEX.scored
        ? verdict !== "JE" && figure(score)
        : verdict === "AC" && hasRoom && duration(cpu_ms ?? 0);
      const link = linkTo(
        result,
        element("b", "", verdict),
        " ",
        element("span", "", amount),
        tries > 1 && tag(`×${tries}`),
        marksOf(result),
      );
      link.className = `cell ${verdict}${toolbar.test(result) ? "" : " faded"}`;
      link.title = `${standing.author}, ${problem.id}: ${VERDICTS[verdict]}${tries > 1 ? `, ${tries} attempts` : ""}`;
      return link;
    },
  };
}

/** @returns {View} */
function scoreboardView() {
  const all = standings();
  const unjudged = new Set(INDEX.unjudged);
  const toolbar = new Toolbar("Find an author", filtersFor(COUNTED), update);
  /** @type {Column<Standing>} */
  const total = {
    heading: element("span", "label", INDEX.scored ? "Total" : "Solved"),
    classes: "total",
    descends: true,
    key: (it) => it.total,
    cell: (it) => {
      const amount = INDEX.scored
        ? figure(it.total)
        : `${acceptedOf(it.results)} / ${INDEX.problems.length}`;
      const bar = MAX_TOTAL ? meter(it.total / MAX_TOTAL) : null;
      return element(
        "div",
        "gauge",
        element("strong", "", amount),
        unjudged.has(it.author) ? tag("not final") : bar,
      );
    },
  };
  /** @type {Column<Standing>[]} */
  const columns = [
    { heading: element("abbr", { title: "Rank" }, "#"), classes: "rank", cell: (it) => it.rank },
    {
      heading: element("span", "label", "Author"),
      classes: "author",
      names: true,
      key: (it) => it.author,
      cell: (it) => [it.author, it.id && element("small", "", it.id)],
    },
    total,
    ...INDEX.problems.map((it) => problemColumn(it, toolbar)),
  ];
  const table = new Table("Scoreboard", columns, total);
  table.element.classList.add("scoreboard");

  function update() {
    const { matcher, test } = toolbar;
    table.show(all.filter((it) => matcher(`${it.author} ${it.id}`) && it.results.some(test)));
    toolbar.tell(table.rows.length, all.length, "author");
  }
  update();
  return {
    element: element(
      "div",
      "view",
      overviewView(),
      element("section", "card", toolbar.element, table.element),
    ),
    order: () => table.rows.flatMap((it) => it.results).filter(toolbar.test),
  };
}
