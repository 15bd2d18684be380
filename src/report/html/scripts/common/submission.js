// All that is known of one submission, with what went wrong first.

/**
 * @param {string} title
 * @param {Child} aside
 * @param {...(Child | Child[])} children
 */
function part(title, aside, ...children) {
  return element(
    "section",
    "part",
    element("h3", "", title, " ", element("span", "soft", aside)),
    ...children,
  );
}

/**
 * @param {Submission} submission
 * @param {Work} work
 */
function rulingView({ verdict, expected, late, counted, language }, work) {
  const hoped =
    expected && (expected.includes(verdict) ? "as expected" : `expected ${expected.join(" or ")}`);
  const notes = [language, late && "late", !counted && "another attempt counts", hoped];
  return element(
    "div",
    `ruling ${verdict}`,
    element(
      "p",
      "headline",
      badge(verdict),
      element("strong", "", VERDICTS[verdict]),
      notes.map((it) => it && tag(it)),
    ),
    addsTo(verdict, work.reason) && element("p", "reason", work.reason),
    element("p", "path", work.path),
  );
}

/**
 * @param {Submission} submission
 * @param {Work} work
 */
function figuresView(submission, { cases, memory_limit_kib: memoryLimit }) {
  const { score, cpu_ms: time, memory_kib: memory, time_limit_ms: timeLimit } = submission;
  const { max_score: most, cases: all, lower_is_better } = problemOf(submission);
  const passed = cases.filter((it) => it[1] === "AC").length;
  const scale = [most !== null && `of ${figure(most)}`, lower_is_better && "lower is better"]
    .filter(Boolean)
    .join(", ");
  return element(
    "dl",
    "tiles",
    submission.verdict !== "JE" &&
      tile("Score", figure(score), scale, most ? meter(score / most) : null),
    all !== null &&
      time !== null &&
      tile("Cases passed", String(passed), `of ${all}`, meter(passed / all)),
    time !== null &&
      tile(
        "Slowest case",
        duration(time),
        timeLimit ? `of ${duration(timeLimit)}` : "",
        limitMeter(time, timeLimit),
      ),
    memory !== null &&
      tile(
        "Most memory",
        size(memory),
        memoryLimit ? `of ${size(memoryLimit)}` : "",
        limitMeter(memory, memoryLimit),
      ),
  );
}

/**
 * @param {Case} failure
 * @param {Work} work
 */
function failureView([name, verdict, , , , remark], work) {
  if (verdict === "JE" || !remark) return null;
  const withheld =
    remark.hidden &&
    element("p", "empty", "This case is hidden, so its input and output are not shown.");
  return part(
    "Failed case",
    INDEX.case_names[name],
    remark.reason !== work.reason && element("p", "reason", badge(verdict), " ", remark.reason),
    remark.evidence ? evidenceView(remark.evidence) : withheld,
  );
}

/** @param {Counterexample} counterexample */
function counterexampleView({ seed, verdict, reason, expected, evidence }) {
  const why = element("p", "reason", badge(verdict), " ", reason);
  return part(
    "Counterexample",
    `a generated input, from seed ${seed}`,
    why,
    evidenceView(evidence, expected),
  );
}

/** @param {number?} tried Null where no counterexample was looked for. */
function fruitlessView(tried) {
  if (tried === null) return null;
  return part("Counterexample", `none found in ${counted(tried, "generated input")}`);
}

/** @param {Submission} submission */
function submissionView(submission) {
  /** @type {Work} */
  let work;
  try {
    work = stored(`work-${submission.number}`);
  } catch {
    return notice(
      "error",
      "This file was cut short, and lacks this submission. Get a whole copy of it.",
    );
  }
  const { cases, groups, sources, counterexample, compiler_message } = work;
  // Where groups give the verdict, a submission can be accepted and still fail a case.
  const failure =
    cases.find((it) => INDEX.case_names[it[0]] === work.case) ?? cases.find((it) => it[1] !== "AC");
  const unrun = (problemOf(submission).cases ?? 0) - cases.length;
  const extent = `${cases.length} run${unrun > 0 ? `, ${unrun} not run` : ""}`;
  return element(
    "div",
    "submission",
    rulingView(submission, work),
    figuresView(submission, work),
    compiler_message && element("section", "part", excerptView("Compiler", compiler_message)),
    failure && failureView(failure, work),
    counterexample ? counterexampleView(counterexample) : fruitlessView(work.inputs_tried),
    groups.length > 0 && part("Groups", "", groupsView(groups)),
    cases.length > 0 && part("Cases", extent, casesView(submission, work, failure)),
    sources.length > 0 && part("Source", "", sourcesView(submission, work)),
  );
}
