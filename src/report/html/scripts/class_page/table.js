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
  /** Is called when the reader changes the sorting, and must `show` the rows again. */
  onSort = () => {};
  #head = element("thead");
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
    this.sortedBy = this.firstSortedBy = sortedBy;
    this.isDescending = Boolean(sortedBy.isDescending);
    this.headings = columns.map((column) => {
      const { heading, key, classes } = column;
      const content = key
        ? element("button", { click: () => this.#sortBy(column) }, heading)
        : heading;
      return element("th", { scope: "col", class: classes }, content);
    });
    this.#head.append(element("tr", "", this.headings));
    const table = element("table", { class: "rows", "aria-label": label }, this.#head, this.#body);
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

  /** The sorted column's position and direction, such as "2-down", or "" if they are the first. */
  get sorting() {
    const { columns, sortedBy, isDescending } = this;
    if (sortedBy === this.firstSortedBy && isDescending === Boolean(sortedBy.isDescending)) return "";
    return `${columns.indexOf(sortedBy)}-${isDescending ? "down" : "up"}`;
  }

  set sorting(text) {
    const [, position, direction] = /^(\d+)-(up|down)$/.exec(text) ?? [];
    const column = this.columns[Number(position)];
    this.sortedBy = column?.key ? column : this.firstSortedBy;
    this.isDescending = column?.key ? direction === "down" : Boolean(this.sortedBy.isDescending);
  }

  /**
   * Puts a line above the headings, which are printed on every page.
   * @param {HTMLElement} line
   */
  addToPrintedHead(line) {
    const cell = element("td", { colspan: this.columns.length }, line);
    this.#head.prepend(element("tr", "print-only", cell));
  }

  /** @param {Row[]} rows Their order settles ties. */
  show(rows) {
    const sign = this.isDescending ? -1 : 1;
    const keyed = rows.map((row) => ({ row, key: this.sortedBy.key?.(row) ?? null }));
    keyed.sort(({ key: left }, { key: right }) => {
      if (left === null || right === null) return Number(left === null) - Number(right === null);
      return (
        sign * (typeof left === "string" ? compareNames(left, String(right)) : left - Number(right))
      );
    });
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

  /** @param {number} index The position of a row that must be on the page. */
  drawThrough(index) {
    const missingCount = index + 1 - this.#body.childElementCount;
    if (missingCount > 0) this.#drawMoreRows(missingCount);
  }

  /** @param {Column<Row>} column */
  #sortBy(column) {
    this.isDescending =
      column === this.sortedBy ? !this.isDescending : Boolean(column.isDescending);
    this.sortedBy = column;
    this.onSort();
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

/** @param {Submission} submission */
function submissionHref(submission) {
  return `#submission/${submission.number}`;
}

/**
 * A link to a submission, for a cell of a `Table`. The table decides which link the Tab key
 * reaches.
 * @param {Submission} submission
 * @param {...(Child | Child[])} children
 */
function submissionLink(submission, ...children) {
  return element("a", { href: submissionHref(submission), tabindex: -1 }, ...children);
}
