// Shows all that is known about one submission, starting with what went wrong.

/**
 * A titled section of a submission's view.
 * @param {string} title
 * @param {Child} subtitle
 * @param {...(Child | Child[])} children
 */
function section(title, subtitle, ...children) {
  return element(
    "section",
    "part",
    element("h3", "", title, " ", element("span", "soft", subtitle)),
    ...children,
  );
}

/**
 * @param {Submission} submission
 * @param {Details} details
 */
function verdictView(submission, details) {
  const { verdict, expected, counted, language } = submission;
  const expectation =
    expected && (expected.includes(verdict) ? "as expected" : `expected ${expected.join(" or ")}`);
  const notes = [language, !counted && "another attempt counts", expectation];
  return element(
    "div",
    `verdict-box ${verdict}`,
    element(
      "p",
      "headline",
      badge(verdict),
      element("strong", "", VERDICT_NAMES[verdict]),
      notes.map((note) => note && tag(note)),
      latenessTag(submission),
    ),
    isInformativeReason(verdict, details.reason) && element("p", "reason", details.reason),
    element("p", "path", details.path),
  );
}

/**
 * The tiles for the score, the cases passed, the time and the memory.
 * @param {Submission} submission
 * @param {Details} details
 */
function statisticsView(submission, { cases, memory_limit_kib: memoryLimit }) {
  const { score, cpu_ms: time, memory_kib: memory, time_limit_ms: timeLimit } = submission;
  const { max_score: maxScore, cases: caseCount, lower_is_better } = problemOf(submission);
  const passed = cases.filter(([, verdict]) => verdict === "AC").length;
  const scale = joinPresent(
    [maxScore !== null && `of ${formatNumber(maxScore)}`, lower_is_better && "lower is better"],
    ", ",
  );
  return element(
    "dl",
    "tiles",
    submission.verdict !== "JE" &&
      !INDEX.samples_only &&
      tile(SCORE_NAME, formatNumber(score), scale, maxScore ? meter(score / maxScore) : null),
    caseCount !== null &&
      time !== null &&
      tile("Cases passed", String(passed), `of ${caseCount}`, meter(passed / caseCount)),
    time !== null &&
      tile(
        "Slowest case",
        formatDuration(time),
        timeLimit ? `of ${formatDuration(timeLimit)}` : "",
        limitMeter(time, timeLimit),
      ),
    memory !== null &&
      tile(
        "Most memory",
        formatMemory(memory),
        memoryLimit ? `of ${formatMemory(memoryLimit)}` : "",
        limitMeter(measuredKib(memory), memoryLimit),
      ),
  );
}

/**
 * Explains why the score is not the share of the cases that were passed.
 * @param {Submission} submission
 */
function scoringNote(submission) {
  const { verdict, cpu_ms } = submission;
  const hasLostPoints = verdict !== "AC" && verdict !== "JE" && cpu_ms !== null;
  const text = "Samples earn no points. The score is for the hidden cases.";
  const applies = hasLostPoints && problemOf(submission).unscored_samples && !INDEX.samples_only;
  return applies && element("p", "soft scoring", text);
}

/**
 * @param {Case} failure
 * @param {Details} details
 */
function failureView([nameIndex, verdict, , , , note], details) {
  if (verdict === "JE" || !note) return null;
  const hiddenNotice =
    note.hidden &&
    element("p", "empty", "This case is hidden, so its input and output are not shown.");
  return section(
    "Failed case",
    INDEX.case_names[nameIndex],
    note.description && element("p", "reason", note.description),
    note.reason !== details.reason && element("p", "reason", badge(verdict), " ", note.reason),
    note.evidence ? evidenceView(note.evidence) : hiddenNotice,
  );
}

/** @param {Counterexample} counterexample */
function counterexampleView({ seed, inferred, verdict, reason, expected, evidence }) {
  const explanation = element("p", "reason", badge(verdict), " ", reason);
  return section(
    "Counterexample",
    inferred
      ? "inferred from the cases; it may break a rule of the statement"
      : `a generated input, from seed ${seed}`,
    explanation,
    evidenceView(evidence, expected),
  );
}

/** @param {number?} tried How many inputs were tried, or null if there was no search. */
function noCounterexampleView(tried) {
  if (tried === null) return null;
  return section("Counterexample", `none found in ${pluralize(tried, "generated input")}`);
}

/**
 * @param {Submission} submission
 * @returns {Details?} Null if the file was cut short.
 */
function readDetails(submission) {
  try {
    return readJsonElement(`work-${submission.number}`);
  } catch {
    return null;
  }
}

function cutShortNotice() {
  const text = "This file was cut short, so this submission is missing from it. Download or copy the file again.";
  return notice("error", text);
}

/**
 * The case that gave the verdict, or else the first that failed. Where groups give the verdict, a
 * submission can be accepted and still fail a case.
 * @param {Details} details
 */
function caseToExplain({ cases, case: name }) {
  return (
    cases.find(([nameIndex]) => INDEX.case_names[nameIndex] === name) ??
    cases.find(([, verdict]) => verdict !== "AC")
  );
}

/**
 * The sections that say what went wrong.
 * @param {Details} details
 */
function explanationViews(details) {
  const { counterexample, compiler_message } = details;
  const failure = caseToExplain(details);
  return [
    compiler_message && element("section", "part", excerptView("Compiler", compiler_message)),
    findingView(details),
    failure && failureView(failure, details),
    compilerWarningsView(details),
    counterexample
      ? counterexampleView(counterexample)
      : noCounterexampleView(details.inputs_tried),
  ];
}

/** @param {Submission} submission */
function submissionView(submission) {
  const details = readDetails(submission);
  if (!details) return cutShortNotice();
  const { cases, groups, sources } = details;
  const failure = caseToExplain(details);
  const notRun = (problemOf(submission).cases ?? 0) - cases.length;
  const caseCounts = `${cases.length} run${notRun > 0 ? `, ${notRun} not run` : ""}`;
  return element(
    "div",
    "submission",
    verdictView(submission, details),
    statisticsView(submission, details),
    scoringNote(submission),
    details.not_run && notice("warning", `Cases ${details.not_run}`),
    explanationViews(details),
    groups.length > 0 && !INDEX.samples_only && section("Groups", "", groupsView(groups)),
    cases.length > 0 && section("Cases", caseCounts, casesView(submission, details, failure)),
    sources.length > 0 && section("Source", "", sourcesView(submission, details)),
  );
}
