// The search field and the filter menu above a table.

/** @typedef {{label: string, test: (submission: Submission) => boolean, verdict?: Verdict}} Filter */

/**
 * The filters that match at least one of these submissions.
 * @param {Submission[]} submissions
 */
function filtersFor(submissions) {
  const hasExpectations = submissions.some((submission) => submission.expected);
  /** @type {Filter[]} */
  const filters = [
    { label: "Not accepted", test: ({ verdict }) => verdict !== "AC" },
    ...VERDICT_CODES.map(verdictFilter),
    {
      label: "Not as expected",
      test: ({ verdict, expected }) => hasExpectations && !(expected ?? ["AC"]).includes(verdict),
    },
    { label: "Late", test: (submission) => submission.late },
    { label: "Shows a hole in the cases", test: (submission) => submission.shows_hole },
  ];
  return filters.filter(({ test }) => submissions.some(test));
}

/**
 * @param {Verdict} verdict
 * @returns {Filter}
 */
function verdictFilter(verdict) {
  const label = `${verdict} · ${VERDICT_NAMES[verdict]}`;
  return { label, verdict, test: (submission) => submission.verdict === verdict };
}

/**
 * Removes letter case and accents. It also decomposes Hangul, so that a syllable matches while it
 * is still being typed.
 * @param {string} text
 */
function normalizeForSearch(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** A search field, a menu of filters, and the count of the rows that match. */
class Toolbar {
  #count = element("output", "soft");

  /**
   * @param {string} label The search field's placeholder.
   * @param {Filter[]} filters
   * @param {() => void} onChange
   */
  constructor(label, filters, onChange) {
    /** @type {Filter[]} */
    this.filters = [{ label: "Every verdict", test: () => true }, ...filters];
    this.search = element("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      "aria-keyshortcuts": "/",
      input: onChange,
    });
    const options = this.filters.map((filter) => element("option", "", filter.label));
    this.select = element(
      "select",
      { "aria-label": "Filter by verdict", change: onChange },
      options,
    );
    this.element = element("div", "toolbar", this.search, this.select, this.#count);
  }

  get hasFilter() {
    return this.select.selectedIndex > 0;
  }

  /** The test of the selected filter. */
  get test() {
    return this.filters[this.select.selectedIndex].test;
  }

  /** @returns {(text: string) => boolean} A test of whether a text has every word searched for. */
  get matcher() {
    const words = normalizeForSearch(this.search.value).split(/\s+/).filter(Boolean);
    return (text) => words.every((word) => normalizeForSearch(text).includes(word));
  }

  /**
   * @param {number} shown
   * @param {number} total
   * @param {string} noun
   */
  showCount(shown, total, noun) {
    setChildren(this.#count, shown < total && `${shown} of `, pluralize(total, noun));
  }
}
