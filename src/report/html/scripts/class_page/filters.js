// The search field and the filter menu above a table.

/**
 * @typedef {object} Filter
 * @property {string} id The filter's name in the page's address.
 * @property {string} label
 * @property {(submission: Submission) => boolean} test
 */
/** @typedef {{search: string, filter: string, countedOnly: boolean}} Criteria `filter` is an id. */

/** @type {Filter} */
const NO_FILTER = { id: "", label: "No filter", test: () => true };

/**
 * The filters that match at least one of these submissions.
 * @param {Submission[]} submissions
 */
function filtersFor(submissions) {
  const hasExpectations = submissions.some((submission) => submission.expected);
  /** @type {Filter[]} */
  const filters = [
    { id: "failed", label: "Not accepted", test: ({ verdict }) => verdict !== "AC" },
    ...VERDICT_CODES.map(verdictFilter),
    {
      id: "unexpected",
      label: "Not as expected",
      test: ({ verdict, expected }) => hasExpectations && !(expected ?? ["AC"]).includes(verdict),
    },
    { id: "late", label: "Late", test: (submission) => submission.late },
    { id: "hole", label: "Accepted, with a counterexample", test: (submission) => submission.shows_hole },
  ];
  return filters.filter(({ test }) => submissions.some(test));
}

/**
 * @param {Verdict} verdict
 * @returns {Filter}
 */
function verdictFilter(verdict) {
  const label = `${verdict} · ${VERDICT_NAMES[verdict]}`;
  return { id: verdict, label, test: (submission) => submission.verdict === verdict };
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

/** The controls that narrow a table down, and the count of the rows that match. */
class Toolbar {
  /** Is called when the reader changes a control. */
  onChange = () => {};
  #countedOnly = element("input", { type: "checkbox", change: () => this.onChange() });
  #count = element("output", "soft");
  /** Stands in for the controls on paper, where a part must not pass for the whole class. */
  printedCriteria = element("p", "printed-criteria");

  /**
   * @param {string} label The search field's placeholder.
   * @param {Filter[]} filters
   * @param {Submission[]} submissions Every attempt that the table can show.
   */
  constructor(label, filters, submissions) {
    this.filters = [NO_FILTER, ...filters];
    this.search = element("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      "aria-keyshortcuts": "/",
      input: () => this.onChange(),
    });
    this.select = element(
      "select",
      { "aria-label": "Filter", change: () => this.onChange() },
      this.filters.map((filter) => element("option", { value: filter.id }, filter.label)),
    );
    this.hasOtherAttempts = submissions.some((submission) => !submission.counted);
    const countedOnly = element("label", "", this.#countedOnly, "Only attempts that count");
    this.element = element(
      "div",
      "toolbar",
      this.search,
      this.select,
      this.hasOtherAttempts && countedOnly,
      this.#count,
    );
  }

  get filter() {
    return this.filters[this.select.selectedIndex];
  }

  /** @returns {Criteria} */
  get criteria() {
    const countedOnly = this.#countedOnly.checked;
    return { search: this.search.value, filter: this.filter.id, countedOnly };
  }

  set criteria({ search, filter, countedOnly }) {
    this.search.value = search;
    this.select.selectedIndex = Math.max(
      0,
      this.filters.findIndex(({ id }) => id === filter),
    );
    this.#countedOnly.checked = countedOnly && this.hasOtherAttempts;
  }

  /** @returns {(submission: Submission) => boolean} A test of all the criteria but the search. */
  get test() {
    const { test } = this.filter;
    const countedOnly = this.#countedOnly.checked;
    return (submission) => (submission.counted || !countedOnly) && test(submission);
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
    const { search, filter, countedOnly } = this.criteria;
    const criteria = joinPresent(
      [
        filter && this.filter.label,
        countedOnly && "only attempts that count",
        search.trim() && `search for “${search.trim()}”`,
      ],
      "; ",
    );
    const line = `Filtered to ${shown} of ${pluralize(total, noun)}: ${criteria}`;
    setChildren(this.printedCriteria, criteria && line);
  }
}
