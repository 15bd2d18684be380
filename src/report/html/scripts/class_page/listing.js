// The two kinds of list from which a submission is opened: a table with its toolbar, and a plain
// list of links.

/**
 * @typedef {object} Sequence What the drawer steps through, and returns to when it closes.
 * @property {() => Submission[]} order
 * @property {(submission: Submission) => void} focus Moves the focus to a submission's link.
 */

/**
 * @template Row
 * @typedef {object} ListingContent
 * @property {string} noun What one row is.
 * @property {Row[]} rows
 * @property {(row: Row) => string} searchText
 * @property {(row: Row) => boolean} passesFilter
 * @property {(row: Row) => Submission[]} submissionsOf The row's submissions to step through.
 */

/** The event that a `Listing` sends up the page when the reader changes its settings. */
const SETTINGS_EVENT = "settingschange";

/**
 * A table and its toolbar. Their settings can be written into an address, and read from it.
 * @template Row
 */
class Listing {
  /**
   * @param {Toolbar} toolbar
   * @param {Table<Row>} table
   * @param {ListingContent<Row>} content
   */
  constructor(toolbar, table, content) {
    this.toolbar = toolbar;
    this.table = table;
    this.content = content;
    this.element = element("section", "card", toolbar.element, table.element);
    table.addToPrintedHead(toolbar.printedCriteria);
    toolbar.onChange = table.onSort = () => this.#applyChange();
    this.#draw();
  }

  /** The settings that differ from the first ones, as the parameters of an address. */
  get settings() {
    const { search, filter, countedOnly } = this.toolbar.criteria;
    const values = { search, filter, counted: countedOnly ? "1" : "", sort: this.table.sorting };
    return new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  }

  set settings(parameters) {
    const before = String(this.settings);
    this.toolbar.criteria = {
      search: parameters.get("search") ?? "",
      filter: parameters.get("filter") ?? "",
      countedOnly: parameters.has("counted"),
    };
    this.table.sorting = parameters.get("sort") ?? "";
    // Drawing the table again would lose the place in it.
    if (String(this.settings) !== before) this.#draw();
  }

  /**
   * Lists what a chart's bar stands for. Charts leave out the attempts that do not count.
   * @param {string} filter The id of one of the toolbar's filters.
   */
  showCounted(filter) {
    this.toolbar.criteria = { search: "", filter, countedOnly: true };
    this.#applyChange();
    this.toolbar.select.focus();
  }

  order() {
    return [...new Set(this.table.rows.flatMap(this.content.submissionsOf))];
  }

  /** @param {Submission} submission */
  focus(submission) {
    const { table, content } = this;
    table.drawThrough(table.rows.findIndex((row) => content.submissionsOf(row).includes(submission)));
    focusLink(table.element, submission);
  }

  #applyChange() {
    this.#draw();
    this.element.dispatchEvent(new Event(SETTINGS_EVENT, { bubbles: true }));
  }

  #draw() {
    const { noun, rows, searchText, passesFilter } = this.content;
    const { matcher } = this.toolbar;
    this.table.show(rows.filter((row) => passesFilter(row) && matcher(searchText(row))));
    this.toolbar.showCount(this.table.rows.length, rows.length, noun);
  }
}

/** @type {Map<string, Sequence>} Every list that `linkList` has made, by its name. */
const LINK_LISTS = new Map();

/**
 * A list of links to submissions. The drawer steps through it when one of them is opened.
 * @param {string} name The list's name in the page's address.
 * @param {Submission[]} submissions
 * @param {(submission: Submission) => Child | Child[]} [note] What follows a submission's link.
 * @param {{namesProblem: boolean}} [options] A list about one problem need not name it in each link.
 */
function linkList(name, submissions, note, { namesProblem } = { namesProblem: true }) {
  const items = submissions.map((submission) => {
    const problem = namesProblem && submission.problem;
    const parts = [authorName(submission), problem, attemptName(submission)];
    const text = joinPresent(parts, ", ");
    const link = element("a", { href: submissionHref(submission) }, text);
    return element("li", "", link, " ", note?.(submission));
  });
  const list = element("ul", { "data-list": name }, items);
  LINK_LISTS.set(name, {
    order: () => submissions,
    focus(submission) {
      list.closest("details")?.setAttribute("open", "");
      focusLink(list, submission);
    },
  });
  return list;
}

/**
 * @param {HTMLElement} container
 * @param {Submission} submission
 */
function focusLink(container, submission) {
  const selector = `a[href="${submissionHref(submission)}"]`;
  // The members of a group each have a link to its work, and the one that was used keeps the focus.
  const link = container.querySelector(`${selector}:focus`) ?? container.querySelector(selector);
  if (!(link instanceof HTMLElement)) return;
  link.focus({ preventScroll: true });
  link.scrollIntoView({ block: "nearest", inline: "nearest" });
}
