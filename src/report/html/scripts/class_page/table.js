// A table that can be sorted and moved through with the arrow keys, and that stays fast however
// many rows it has.

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child | Child[]} heading
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => string | number | null} [key] The value to sort by. Null sorts last in both directions.
 * @property {boolean} [isDescending] Whether the first click sorts in descending order.
 * @property {boolean} [isRowHeading] Whether this column's cell names its row.
 * @property {string} [classes]
 */

const INITIAL_ROW_COUNT = 50;
const ROWS_PER_BATCH = 100;
const compareNames = new Intl.Collator(undefined, { numeric: true }).compare;

/** @template Row */
class Table {
  /** @type {Row[]} The rows, in the order in which they are shown. */
  rows = [];
  /** @type {Row[]} The rows in their original order, which settles ties. */
  #unsortedRows = [];
  #body = element("tbody");
  #emptyMessage = element("p", "empty", "Nothing matches.");
  /** @type {IntersectionObserver} Watches the last drawn row, as long as more rows remain. */
  #lastRowObserver;

  /**
   * @param {string} label
   * @param {Column<Row>[]} columns
   * @param {Column<Row>} sortedBy
   */
  constructor(label, columns, sortedBy) {
    this.columns = columns;
    this.sortedBy = sortedBy;
    this.isDescending = Boolean(sortedBy.isDescending);
    this.headings = columns.map((column) => {
      const { heading, key, classes } = column;
      const content = key
        ? element("button", { click: () => this.#sortBy(column) }, heading)
        : heading;
      return element("th", { scope: "col", class: classes }, content);
    });
    const head = element("thead", "", element("tr", "", this.headings));
    const table = element("table", { class: "rows", "aria-label": label }, head, this.#body);
    this.element = element("div", "scroller sheet", table, this.#emptyMessage);
    this.#lastRowObserver = new IntersectionObserver(
      (entries) =>
        entries.some((entry) => entry.isIntersecting) && this.#drawMoreRows(ROWS_PER_BATCH),
      { root: this.element, rootMargin: "50% 0px" },
    );
    addEventListener("beforeprint", () => this.element.isConnected && this.#drawMoreRows(Infinity));
    this.#body.addEventListener("keydown", (event) => this.#moveFocus(event));
    this.#body.addEventListener("focusin", ({ target }) => this.#setTabStop(target));
  }

  /** @param {Row[]} rows */
  show(rows) {
    const sign = this.isDescending ? -1 : 1;
    const keyed = rows.map((row) => ({ row, key: this.sortedBy.key?.(row) ?? null }));
    keyed.sort(({ key: left }, { key: right }) => {
      if (left === null || right === null) return Number(left === null) - Number(right === null);
      return (
        sign * (typeof left === "string" ? compareNames(left, String(right)) : left - Number(right))
      );
    });
    this.#unsortedRows = rows;
    this.rows = keyed.map(({ row }) => row);
    this.headings.forEach((heading, index) => {
      if (this.columns[index] !== this.sortedBy) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", this.isDescending ? "descending" : "ascending");
    });
    this.#emptyMessage.hidden = rows.length > 0;
    this.#body.replaceChildren();
    this.element.scrollTop = 0;
    this.#drawMoreRows(INITIAL_ROW_COUNT);
    this.#setTabStop(this.#body.querySelector("a"));
  }

  /** @param {Column<Row>} column */
  #sortBy(column) {
    this.isDescending =
      column === this.sortedBy ? !this.isDescending : Boolean(column.isDescending);
    this.sortedBy = column;
    this.show(this.#unsortedRows);
  }

  /**
   * Rows are drawn only as they scroll near, because thousands of them would slow the page down.
   * @param {number} count
   */
  #drawMoreRows(count) {
    const drawnCount = this.#body.childElementCount;
    for (const row of this.rows.slice(drawnCount, drawnCount + count)) {
      const cells = this.columns.map(({ cell, isRowHeading, classes = "" }) =>
        isRowHeading
          ? element("th", { scope: "row", class: `name ${classes}` }, cell(row))
          : element("td", classes, cell(row)),
      );
      this.#body.append(element("tr", "", cells));
    }
    this.#lastRowObserver.disconnect();
    const last = this.#body.lastElementChild;
    if (last && drawnCount + count < this.rows.length) this.#lastRowObserver.observe(last);
  }

  /**
   * Makes `link` the body's only stop for the Tab key, instead of one among thousands.
   * @param {EventTarget?} link
   */
  #setTabStop(link) {
    if (!(link instanceof HTMLAnchorElement)) return;
    this.#body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    link.tabIndex = 0;
  }

  /**
   * Moves the focus to the nearest link in the direction of an arrow key.
   * @param {KeyboardEvent} event
   */
  #moveFocus(event) {
    const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
    const step = steps[/** @type {keyof typeof steps} */ (event.key)];
    const cell = /** @type {HTMLTableCellElement?} */ (document.activeElement?.closest("td, th"));
    if (!step || !cell || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { rows } = this.#body;
    let row = /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
    let column = cell.cellIndex;
    const [rowStep, columnStep] = step;
    let next;
    do {
      row += rowStep;
      column += columnStep;
      next = rows[row]?.cells[column];
    } while (next && !next.querySelector("a"));
    next?.querySelector("a")?.focus();
  }
}

/**
 * A link to a submission, for a cell of a `Table`. The table decides which link the Tab key
 * reaches.
 * @param {Submission} submission
 * @param {...(Child | Child[])} children
 */
function submissionLink(submission, ...children) {
  return element("a", { href: `#submission/${submission.number}`, tabindex: -1 }, ...children);
}
