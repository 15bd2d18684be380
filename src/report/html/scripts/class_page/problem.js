// One problem: how the class did on it, its statement, and its submissions.

/**
 * The row of links to every problem.
 * @param {Problem} currentProblem
 */
function problemLinks(currentProblem) {
  const links = INDEX.problems.map((problem, index) => {
    const results = COUNTED_BY_PROBLEM.get(problem) ?? [];
    const attributes = {
      href: `#problems/${index}`,
      "aria-current": problem === currentProblem && "page",
      title: problemName(problem),
    };
    const solved = element("small", "", `${countAccepted(results)} of ${results.length} solved`);
    return element(
      "a",
      attributes,
      element("strong", "", problemName(problem)),
      " ",
      solved,
      verdictBar(results),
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
  const submissions = INDEX.submissions.filter((submission) => submission.problem === problem.id);
  const hardCases = RUN.hard_cases[problem.number];
  /** @type {Filter[]} */
  const caseFilters = hardCases.map(({ name, failed }) => ({
    id: `fails:${name}`,
    label: `Fails ${name}`,
    test: (submission) => failed.includes(submission.number),
  }));
  const filters = [...filtersFor(submissions), ...caseFilters];
  const listing = submissionList(submissions, filters, "narrow");

  const { time_limit_ms: time, memory_limit_kib: memory, cases, max_score: maxScore } = problem;
  const facts = [
    time !== null && formatDuration(time),
    memory !== null && formatMemory(memory),
    cases !== null && pluralize(cases, "case"),
    cases === null && (submissions.length ? "could not be prepared" : "no work was graded"),
    INDEX.scored && maxScore !== null && `${formatNumber(maxScore)} points`,
    problem.worth !== null && `marked out of ${formatNumber(problem.worth)}`,
    problem.lower_is_better && "a lower score is better",
  ];
  const charts = [
    verdictChart(results, (verdict) => listing.showCounted(verdictFilter(verdict).id)),
    hardCaseChart(hardCases, (index) => listing.showCounted(caseFilters[index].id)),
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
      element("h2", "", problemName(problem)),
      element(
        "p",
        "",
        facts.map((fact) => fact && tag(fact)),
      ),
    ),
    element("div", "charts", charts),
    element("div", "two-columns", statement, listing.element),
  );
  return { element: view, listing };
}
