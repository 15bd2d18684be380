// A problem's three charts. Each bar has its number written beside it.

/**
 * The upper bound of each of the histogram's bins, in percent of the time limit. The first bins
 * are narrow, because most programs fall there.
 */
const TIME_BINS = [1, 2, 5, 10, 25, 50, 75, 100];

/** The key of the bin for times over the limit. It is what `findIndex` gives when no bin fits. */
const OVER_LIMIT_BIN = -1;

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

/**
 * A list of horizontal bars, each of which is a button.
 * @param {{label: Child | Child[], amount: string, share: number, classes: string, click: () => void}[]} bars
 */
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
 * @param {(verdict: Verdict) => void} onSelect
 */
function verdictChart(results, onSelect) {
  const bars = countVerdicts(results).map(([verdict, count]) => ({
    label: [badge(verdict), ` ${VERDICT_NAMES[verdict]}`],
    amount: String(count),
    share: count / results.length,
    classes: verdict,
    click: () => onSelect(verdict),
  }));
  return chart(
    "Verdicts",
    bars.length ? barsView(bars) : element("p", "empty", "There is no submission that counts."),
  );
}

/**
 * @param {HardCase[]} cases
 * @param {(index: number) => void} onSelect
 */
function hardCaseChart(cases, onSelect) {
  const title = "Cases that most people failed";
  if (!cases.length) return chart(title, element("p", "empty", "Nobody failed a case."));
  const maxRan = Math.max(...cases.map((hardCase) => hardCase.ran));
  const bars = cases.map(({ name, failed, ran }, index) => ({
    label: element("code", "", name),
    amount: `${failed.length} of ${ran}`,
    share: failed.length / maxRan,
    classes: "WA",
    click: () => onSelect(index),
  }));
  return chart(title, barsView(bars), "Each count is out of the authors whose program was run on that case.");
}

/**
 * @param {object} column
 * @param {string} column.label What the column shows, in words.
 * @param {string?} column.step The text on the axis.
 * @param {[classes: string, count: number][]} column.blocks The column's parts, from the top.
 * @param {number} column.tallest The count of the histogram's tallest column.
 */
function histogramColumn({ label, step, blocks, tallest }) {
  const total = sum(blocks.map(([, count]) => count));
  return element(
    "div",
    { class: "column", role: "img", title: label, "aria-label": label, "data-step": step },
    total > 0 && element("b", "", total),
    blocks.map(
      ([classes, count]) =>
        count > 0 && element("span", { class: classes, style: `--share: ${count / tallest}` }),
    ),
  );
}

/**
 * A histogram of each result's slowest case, as a share of its time limit.
 * @param {Submission[]} results
 */
function timeChart(results) {
  const title = "Running times against the limit";
  const timed = results.filter((result) => result.cpu_ms !== null && result.time_limit_ms);
  if (!timed.length) return chart(title, element("p", "empty", "No program was run."));
  const bins = groupBy(timed, ({ verdict, cpu_ms, time_limit_ms }) =>
    // A TLE is over the limit whatever its CPU time, since a program that only waits uses none.
    verdict === "TLE"
      ? OVER_LIMIT_BIN
      : TIME_BINS.findIndex((step) => (cpu_ms ?? 0) * 100 <= step * (time_limit_ms ?? 0)),
  );
  const tallest = Math.max(...[...bins.values()].map((bin) => bin.length));
  // The extra step of 0 stands for the column of times over the limit.
  const columns = [...TIME_BINS, 0].map((step, index) => {
    const bin = bins.get(step ? index : OVER_LIMIT_BIN) ?? [];
    const accepted = countAccepted(bin);
    const range = step ? `${TIME_BINS[index - 1] ?? 0} to ${step}% of the limit` : "Over the limit";
    const label = `${range}: ${accepted} accepted, ${bin.length - accepted} not`;
    /** @type {[string, number][]} */
    const blocks = [
      ["failed", bin.length - accepted],
      ["passed", accepted],
    ];
    const column = histogramColumn({ label, step: step ? `${step}%` : null, blocks, tallest });
    column.classList.toggle("beyond", !step);
    return column;
  });
  const legendItems = [
    ["passed", "Accepted"],
    ["failed", "Not accepted"],
  ].map(([kind, name]) => element("li", "", element("span", kind), name));
  const body = element(
    "div",
    "times",
    element("div", "histogram", columns),
    element("ul", "legend", legendItems),
  );
  return chart(title, body, "Each author's slowest case, as a share of their language's limit.");
}
