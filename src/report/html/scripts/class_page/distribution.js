// The totals of the class: their mean and their distribution.

const DISTRIBUTION_STEPS = 10;

/**
 * The final totals of everyone in the class. Where no score says more than its verdict, a total is
 * the number of problems solved.
 */
function classTotals() {
  return INDEX.people.flatMap((person) => {
    const { total, absent, unmatched } = person;
    if (total === null || unmatched) return [];
    return { total: INDEX.scored ? total : countSolved(person), absent };
  });
}

/**
 * @param {number[]} totals
 * @param {number?} maxTotal
 */
function meanTile(totals, maxTotal) {
  const mean = sum(totals) / (totals.length || 1);
  return tile(
    INDEX.scored ? "Mean total" : "Mean solved",
    totals.length ? formatNumber(mean) : "–",
    maxTotal ? `of ${formatNumber(maxTotal)}` : "",
    maxTotal ? meter(mean / maxTotal) : null,
  );
}

/**
 * A histogram with a column for each tenth of the highest total, and one for that total itself.
 * @param {{total: number, absent?: boolean}[]} entries
 * @param {number?} maxTotal
 */
function distributionTile(entries, maxTotal) {
  const totals = entries.map(({ total }) => total);
  const low = Math.min(0, ...totals);
  const high = maxTotal || Math.max(low + 1, ...totals);
  const steps = INDEX.scored ? DISTRIBUTION_STEPS : Math.min(high, DISTRIBUTION_STEPS);
  const starts = Array.from({ length: steps + 1 }, (_, index) =>
    formatNumber(low + ((high - low) * index) / steps),
  );
  // Totals are compared with the labels as they are shown, so that rounding misplaces none.
  const bins = groupBy(entries, ({ total }) =>
    starts.findLastIndex((start, index) => index === 0 || total >= Number(start)),
  );
  const tallest = Math.max(...[...bins.values()].map((bin) => bin.length));
  const columns = starts.map((start, index) => {
    const bin = bins.get(index) ?? [];
    const absentCount = bin.filter(({ absent }) => absent).length;
    const range = index < steps ? `${start} to under ${starts[index + 1]}` : `${start} or more`;
    const counts = [String(bin.length), absentCount > 0 && `${absentCount} with nothing handed in`];
    /** @type {[string, number][]} */
    const blocks = [
      ["marked", bin.length - absentCount],
      ["absentees", absentCount],
    ];
    const label = `${range}: ${joinPresent(counts, ", ")}`;
    return histogramColumn({ label, step: start, blocks, tallest });
  });
  const legend =
    entries.some(({ absent }) => absent) && element("small", "", "hatched: nothing handed in");
  return element(
    "div",
    "tile distribution",
    element("dt", "", `Distribution of ${entries.length} totals `, legend),
    element("dd", "histogram", columns),
  );
}

/** The tiles of the mean and, if there are several totals, of their distribution. */
function totalsTiles() {
  if (INDEX.samples_only) return [];
  const entries = classTotals();
  const maxTotal = INDEX.scored ? INDEX.max_total : INDEX.problems.length;
  const totals = entries.map(({ total }) => total);
  return [meanTile(totals, maxTotal), entries.length > 1 && distributionTile(entries, maxTotal)];
}
