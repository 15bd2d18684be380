// One problem: how the class did on it, its statement, and its submissions.

/** @param {Problem} chosen */
function problemLinks(chosen) {
  const links = INDEX.problems.map((problem, at) => {
    const results = COUNTED_BY_PROBLEM.get(problem) ?? [];
    const attributes = {
      href: `#problems/${at}`,
      "aria-current": problem === chosen && "page",
      title: nameOf(problem),
    };
    const solved = element("small", "", `${acceptedOf(results)} of ${results.length} solved`);
    return element(
      "a",
      attributes,
      element("strong", "", nameOf(problem)),
      " ",
      solved,
      spectrum(results),
    );
  });
  return element("nav", { class: "problems", "aria-label": "Problems" }, links);
}

/**
 * @param {Problem} problem
 * @returns {View}
 */
function problemView(problem) {
  const results = COUNTED_BY_PROBLEM.get(problem) ?? [];
  const submissions = INDEX.submissions.filter((it) => it.problem === problem.id);
  const hardCases = RUN.hard_cases[INDEX.problems.indexOf(problem)];
  const byVerdict = filtersFor(submissions);
  /** @type {Filter[]} */
  const byCase = hardCases.map(({ name, failed }) => [
    `Fails ${name}`,
    (it) => failed.includes(it.number),
  ]);
  const list = submissionList(submissions, [...byVerdict, ...byCase], false);

  const { time_limit_ms: time, memory_limit_kib: memory, cases, max_score: most } = problem;
  const facts = [
    time !== null && duration(time),
    memory !== null && size(memory),
    cases === null ? "could not be prepared" : counted(cases, "case"),
    INDEX.scored && most !== null && `${figure(most)} points`,
    problem.lower_is_better && "a lower score is better",
  ];
  const charts = [
    verdictChart(results, (code) =>
      byVerdict.filter(([name]) => name.startsWith(`${code} `)).forEach(list.narrowTo),
    ),
    hardCaseChart(hardCases, (at) => list.narrowTo(byCase[at])),
    timeChart(results),
  ];
  const statement = element(
    "section",
    { class: "card padded", "aria-label": "Statement" },
    statementView(problem),
  );
  const view = element(
    "div",
    "view",
    INDEX.problems.length > 1 && problemLinks(problem),
    element(
      "div",
      "title",
      element("h2", "", nameOf(problem)),
      element(
        "p",
        "",
        facts.map((it) => it && tag(it)),
      ),
    ),
    element("div", "charts", charts),
    element("div", "beside", statement, list.element),
  );
  return { element: view, order: list.order };
}
