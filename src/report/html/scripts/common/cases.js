// The tables of a submission's cases and groups.

/**
 * A tag with a case's partial credit, if it has any.
 * @param {CaseNote | undefined} note
 */
function creditTag(note) {
  const { share, points } = (!INDEX.samples_only && note?.credit) || {};
  if (share !== undefined) return tag(`${formatNumber(share * 100)}%`);
  return points !== undefined && tag(`${formatNumber(points)} points`);
}

/**
 * @param {string} label
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function plainTable(label, headings, rows) {
  const head = element(
    "tr",
    "",
    headings.map((heading) => element("th", { scope: "col" }, heading)),
  );
  const table = element("table", "rows", element("thead", "", head), element("tbody", "", rows));
  return scroller("panel cases", label, table);
}

/**
 * A row for each case, followed by a second row if there is a reason or evidence to show.
 * @param {Submission} submission
 * @param {Details} details
 * @param {Case | undefined} explainedCase The case whose evidence is already shown above the table.
 */
function casesView(submission, details, explainedCase) {
  const rows = details.cases.flatMap((testCase) => {
    const [nameIndex, verdict, cpuMs, wallMs, memoryKib, note] = testCase;
    /** @type {(text: string, bar: Child, title?: string) => HTMLElement} */
    const usageCell = (text, bar, title) =>
      element(
        "td",
        { title },
        verdict !== "JE" && element("div", "gauge", element("span", "", text), bar),
      );
    const row = element(
      "tr",
      "",
      element(
        "th",
        { scope: "row" },
        INDEX.case_names[nameIndex],
        note?.description && element("small", "", note.description),
      ),
      element("td", "", badge(verdict), creditTag(note)),
      usageCell(
        formatDuration(cpuMs),
        limitMeter(cpuMs, submission.time_limit_ms),
        `${formatDuration(wallMs)} of wall-clock time`,
      ),
      usageCell(
        formatMemory(memoryKib),
        limitMeter(measuredKib(memoryKib), details.memory_limit_kib),
      ),
    );
    if (!note || !(note.evidence || isInformativeReason(verdict, note.reason))) return [row];
    const evidence = testCase !== explainedCase && note.evidence;
    const explanation = evidence
      ? collapsible(note.reason || VERDICT_NAMES[verdict], () => evidenceView(evidence))
      : note.reason;
    return [row, element("tr", "case-note", element("td", { colspan: 4 }, explanation))];
  });
  const table = plainTable("Cases", ["Case", "Verdict", "CPU time", "Memory"], rows);
  table.classList.add("usage");
  return table;
}

/** @param {Group[]} groups */
function groupsView(groups) {
  const rows = groups.map(({ name, verdict, score, max_score }) => {
    const bar = max_score ? meter(score / max_score) : null;
    return element(
      "tr",
      "",
      element("th", { scope: "row" }, name),
      element("td", "", verdict ? badge(verdict) : tag("not run")),
      element(
        "td",
        "",
        element("div", "gauge", element("span", "", formatScore(score, max_score)), bar),
      ),
    );
  });
  return plainTable("Groups", ["Group", "Verdict", "Score"], rows);
}
