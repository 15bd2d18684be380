// The controls that narrow a table down.

/** @typedef {[label: string, test: (submission: Submission) => boolean]} Filter */

/**
 * Those that make sense for these submissions.
 * @param {Submission[]} submissions
 */
function filtersFor(submissions) {
  const hasExpectations = submissions.some((it) => it.expected);
  /** @type {Filter[]} */
  const all = [
    ["Not accepted", (it) => it.verdict !== "AC"],
    ...CODES.map(
      (code) =>
        /** @type {Filter} */ ([`${code} · ${VERDICTS[code]}`, (it) => it.verdict === code]),
    ),
    ["Not as expected", (it) => hasExpectations && !(it.expected ?? ["AC"]).includes(it.verdict)],
    ["Late", (it) => it.late],
    ["Shows a hole in the cases", (it) => it.shows_hole],
  ];
  return all.filter(([, test]) => submissions.some(test));
}

/**
 * Without letter case or accents. Decomposed Hangul also lets a syllable match while it is being typed.
 * @param {string} text
 */
function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

class Toolbar {
  #count = element("output", "soft");

  /**
   * @param {string} label What the words are looked for in.
   * @param {Filter[]} filters
   * @param {() => void} onChange
   */
  constructor(label, filters, onChange) {
    /** @type {Filter[]} */
    this.filters = [["Every verdict", () => true], ...filters];
    this.search = element("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      "aria-keyshortcuts": "/",
      input: onChange,
    });
    const options = this.filters.map(([name]) => element("option", "", name));
    this.select = element(
      "select",
      { "aria-label": "Filter by verdict", change: onChange },
      options,
    );
    this.element = element("div", "toolbar", this.search, this.select, this.#count);
  }

  get test() {
    return this.filters[this.select.selectedIndex][1];
  }

  /** @returns {(text: string) => boolean} */
  get matcher() {
    const words = searchable(this.search.value).split(/\s+/).filter(Boolean);
    return (text) => words.every((word) => searchable(text).includes(word));
  }

  /**
   * @param {number} shown
   * @param {number} all
   * @param {string} noun
   */
  tell(shown, all, noun) {
    fill(this.#count, shown < all && `${shown} of `, counted(all, noun));
  }
}
