// A problem's three charts. Each mark has its figure written by it.

/** In percent of the limit. Narrow at the start, where most programs are. */
const TIME_STEPS = [1, 2, 5, 10, 25, 50, 75, 100];

/**
 * @param {string} title
 * @param {Child} body
 * @param {Child} [note]
 */
function chart(title, body, note) {
  return element(
    "figure",
    "card chart",
    element("figcaption", "", title),
    body,
    note && element("p", "note", note),
  );
}

/** @param {{label: Child | Child[], amount: string, share: number, classes: string, click: () => void}[]} bars */
function barsView(bars) {
  const items = bars.map(({ label, amount, share, classes, click }) => {
    const content = [
      element("span", "label", label),
      " ",
      element("span", "amount", amount),
      meter(share, classes),
    ];
    return element(
      "li",
      "",
      element("button", { click, title: "List these submissions" }, content),
    );
  });
  return element("ul", "bars", items);
}

/**
 * @param {Submission[]} results
 * @param {(verdict: Verdict) => void} onChoice
 */
function verdictChart(results, onChoice) {
  const bars = tally(results).map(([verdict, count]) => ({
    label: [badge(verdict), ` ${VERDICTS[verdict]}`],
    amount: String(count),
    share: count / results.length,
    classes: verdict,
    click: () => onChoice(verdict),
  }));
  return chart(
    "Verdicts",
    bars.length ? barsView(bars) : element("p", "empty", "No submission counts."),
  );
}

/**
 * @param {HardCase[]} cases
 * @param {(at: number) => void} onChoice
 */
function hardCaseChart(cases, onChoice) {
  const title = "Cases that fail most people";
  if (!cases.length) return chart(title, element("p", "empty", "No case failed anyone."));
  const people = Math.max(...cases.map((it) => it.ran));
  const bars = cases.map(({ name, failed, ran }, at) => ({
    label: element("code", "", name),
    amount: `${failed.length} of ${ran}`,
    share: failed.length / people,
    classes: "WA",
    click: () => onChoice(at),
  }));
  return chart(title, barsView(bars), "Of the authors whose program was run on the case.");
}

/** @param {Submission[]} results */
function timeChart(results) {
  const title = "Running times against the limit";
  const timed = results.filter((it) => it.cpu_ms !== null && it.time_limit_ms);
  if (!timed.length) return chart(title, element("p", "empty", "No program was run."));
  const bins = grouped(timed, ({ verdict, cpu_ms, time_limit_ms }) =>
    // A program that waits for ever uses no CPU time.
    verdict === "TLE"
      ? -1
      : TIME_STEPS.findIndex((step) => (cpu_ms ?? 0) * 100 <= step * (time_limit_ms ?? 0)),
  );
  const tallest = Math.max(...[...bins.values()].map((it) => it.length));
  const columns = [...TIME_STEPS, 0].map((step, at) => {
    const bin = bins.get(step ? at : -1) ?? [];
    const accepted = acceptedOf(bin);
    const range = step ? `${TIME_STEPS[at - 1] ?? 0} to ${step}% of the limit` : "Over the limit";
    const label = `${range}: ${accepted} accepted, ${bin.length - accepted} not`;
    /** @type {(kind: string, count: number) => Child} */
    const block = (kind, count) =>
      count > 0 && element("span", { class: kind, style: `--share: ${count / tallest}` });
    return element(
      "div",
      {
        class: step ? "column" : "column beyond",
        role: "img",
        title: label,
        "aria-label": label,
        "data-step": step ? `${step}%` : null,
      },
      bin.length > 0 && element("b", "", bin.length),
      block("failed", bin.length - accepted),
      block("passed", accepted),
    );
  });
  const key = [
    ["passed", "Accepted"],
    ["failed", "Not accepted"],
  ].map(([kind, name]) => element("li", "", element("span", kind), name));
  const body = element(
    "div",
    "times",
    element("div", "histogram", columns),
    element("ul", "legend", key),
  );
  return chart(title, body, "Each author's slowest case, as a share of their language's limit.");
}
