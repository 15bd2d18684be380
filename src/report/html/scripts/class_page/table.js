// A table that sorts, takes the arrow keys, and stays quick however many rows it has.

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child | Child[]} heading
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => string | number | null} [key] What it sorts by. Null goes last either way.
 * @property {boolean} [descends] Whether it starts with the greatest.
 * @property {boolean} [names] Whether its cell says which row this is.
 * @property {string} [classes]
 */

const FIRST_ROWS = 50;
const MORE_ROWS = 100;
const BY_NAME = new Intl.Collator(undefined, { numeric: true }).compare;

/** @template Row */
class Table {
  /** @type {Row[]} In the order shown. */
  rows = [];
  /** @type {Row[]} In the order given, which settles ties. */
  #given = [];
  #body = element("tbody");
  #nothing = element("p", "empty", "Nothing matches.");
  /** @type {IntersectionObserver} Of the last row, while more are to come. */
  #watcher;

  /**
   * @param {string} label
   * @param {Column<Row>[]} columns
   * @param {Column<Row>} sortedBy
   */
  constructor(label, columns, sortedBy) {
    this.columns = columns;
    this.sortedBy = sortedBy;
    this.descends = Boolean(sortedBy.descends);
    this.headings = columns.map((column) => {
      const { heading, key, classes } = column;
      const content = key
        ? element("button", { click: () => this.#sortBy(column) }, heading)
        : heading;
      return element("th", { scope: "col", class: classes }, content);
    });
    const head = element("thead", "", element("tr", "", this.headings));
    const table = element("table", { class: "rows", "aria-label": label }, head, this.#body);
    this.element = element("div", "scroller sheet", table, this.#nothing);
    this.#watcher = new IntersectionObserver(
      (seen) => seen.some((it) => it.isIntersecting) && this.#add(MORE_ROWS),
      { root: this.element, rootMargin: "50% 0px" },
    );
    addEventListener("beforeprint", () => this.element.isConnected && this.#add(Infinity));
    this.#body.addEventListener("keydown", (event) => this.#move(event));
    this.#body.addEventListener("focusin", ({ target }) => this.#stopAt(target));
  }

  /** @param {Row[]} rows */
  show(rows) {
    const sign = this.descends ? -1 : 1;
    const keyed = rows.map((row) => ({ row, key: this.sortedBy.key?.(row) ?? null }));
    keyed.sort(({ key: left }, { key: right }) => {
      if (left === null || right === null) return Number(left === null) - Number(right === null);
      return (
        sign * (typeof left === "string" ? BY_NAME(left, String(right)) : left - Number(right))
      );
    });
    this.#given = rows;
    this.rows = keyed.map((it) => it.row);
    this.headings.forEach((heading, at) => {
      if (this.columns[at] !== this.sortedBy) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", this.descends ? "descending" : "ascending");
    });
    this.#nothing.hidden = rows.length > 0;
    this.#body.replaceChildren();
    this.element.scrollTop = 0;
    this.#add(FIRST_ROWS);
    this.#stopAt(this.#body.querySelector("a"));
  }

  /** @param {Column<Row>} column */
  #sortBy(column) {
    this.descends = column === this.sortedBy ? !this.descends : Boolean(column.descends);
    this.sortedBy = column;
    this.show(this.#given);
  }

  /**
   * Thousands of rows would slow down every later step, so they are drawn as they come near.
   * @param {number} count
   */
  #add(count) {
    const done = this.#body.childElementCount;
    for (const row of this.rows.slice(done, done + count)) {
      const drawn = this.columns.map(({ cell, names, classes = "" }) =>
        names
          ? element("th", { scope: "row", class: `name ${classes}` }, cell(row))
          : element("td", classes, cell(row)),
      );
      this.#body.append(element("tr", "", drawn));
    }
    this.#watcher.disconnect();
    const last = this.#body.lastElementChild;
    if (last && done + count < this.rows.length) this.#watcher.observe(last);
  }

  /**
   * The body is one stop for the Tab key, not thousands.
   * @param {EventTarget?} link
   */
  #stopAt(link) {
    if (!(link instanceof HTMLAnchorElement)) return;
    this.#body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    link.tabIndex = 0;
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
    const step = steps[/** @type {keyof typeof steps} */ (event.key)];
    const cell = /** @type {HTMLTableCellElement?} */ (document.activeElement?.closest("td, th"));
    if (!step || !cell || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { rows } = this.#body;
    let row = /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
    let column = cell.cellIndex;
    let next;
    do next = rows[(row += step[0])]?.cells[(column += step[1])];
    while (next && !next.querySelector("a"));
    next?.querySelector("a")?.focus();
  }
}

/**
 * For a cell of a `Table`.
 * @param {Submission} submission
 * @param {...(Child | Child[])} children
 */
function linkTo(submission, ...children) {
  return element("a", { href: `#submission/${submission.number}`, tabindex: -1 }, ...children);
}
