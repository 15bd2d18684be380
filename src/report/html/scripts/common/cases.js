// The tables of a submission's cases and groups.

/** @param {Remark | undefined} remark */
function creditOf(remark) {
  const { share, points } = remark?.credit ?? {};
  if (share !== undefined) return tag(`${figure(share * 100)}%`);
  return points !== undefined && tag(`${figure(points)} points`);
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
    headings.map((it) => element("th", { scope: "col" }, it)),
  );
  const table = element("table", "rows", element("thead", "", head), element("tbody", "", rows));
  return scroller("panel cases", label, table);
}

/**
 * @param {Submission} submission
 * @param {Work} work
 * @param {Case | undefined} explained The one whose evidence is on show already.
 */
function casesView(submission, work, explained) {
  const rows = work.cases.flatMap((entry) => {
    const [name, verdict, cpuMs, wallMs, kib, remark] = entry;
    /** @type {(text: string, bar: Child, title?: string) => HTMLElement} */
    const gauge = (text, bar, title) =>
      element(
        "td",
        { title },
        verdict !== "JE" && element("div", "gauge", element("span", "", text), bar),
      );
    const row = element(
      "tr",
      "",
      element("th", { scope: "row" }, INDEX.case_names[name]),
      element("td", "", badge(verdict), creditOf(remark)),
      gauge(
        duration(cpuMs),
        limitMeter(cpuMs, submission.time_limit_ms),
        `${duration(wallMs)} by the clock`,
      ),
      gauge(size(kib), limitMeter(kib, work.memory_limit_kib)),
    );
    if (!remark || !(remark.evidence || addsTo(verdict, remark.reason))) return [row];
    const evidence = entry !== explained && remark.evidence;
    const why = evidence
      ? folded(remark.reason || VERDICTS[verdict], () => evidenceView(evidence))
      : remark.reason;
    return [row, element("tr", "remark", element("td", { colspan: 4 }, why))];
  });
  return plainTable("Cases", ["Case", "Verdict", "CPU time", "Memory"], rows);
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
        element("div", "gauge", element("span", "", points(score, max_score)), bar),
      ),
    );
  });
  return plainTable("Groups", ["Group", "Verdict", "Score"], rows);
}
