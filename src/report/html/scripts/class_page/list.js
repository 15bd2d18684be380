// A table with a row for each submission, whether it counts or not.

/**
 * @param {Submission[]} submissions
 * @param {Filter[]} filters
 * @param {boolean} isWide Whether it spans problems, and has room for every column.
 */
function submissionList(submissions, filters, isWide) {
  /** @type {(name: string, column: Omit<Column<Submission>, "heading">) => Column<Submission>} */
  const headed = (name, column) => ({ ...column, heading: element("span", "label", name) });
  /** @type {(name: string, key: (it: Submission) => number?, unit: (it: number) => string) => Column<Submission>} */
  const amount = (name, key, unit) => {
    const cell = (/** @type {Submission} */ it) => (key(it) === null ? "–" : unit(key(it) ?? 0));
    return headed(name, { key, cell, classes: "amount", descends: true });
  };
  const author = headed("Author", {
    names: true,
    classes: "author",
    key: (it) => it.author,
    cell: (it) => linkTo(it, it.author),
  });
  const columns = [
    author,
    isWide && headed("Problem", { key: (it) => it.problem, cell: (it) => nameOf(problemOf(it)) }),
    headed("Verdict", {
      key: (it) => CODES.indexOf(it.verdict),
      cell: (it) => [badge(it.verdict), ...marksOf(it), !it.counted && tag("not counted")],
    }),
    INDEX.scored && amount("Score", (it) => (it.verdict === "JE" ? null : it.score), figure),
    amount("Time", (it) => it.cpu_ms, duration),
    amount("Memory", (it) => it.memory_kib, size),
    isWide && headed("Language", { key: (it) => it.language, cell: (it) => it.language }),
  ];
  const table = new Table(
    "Submissions",
    columns.flatMap((it) => it || []),
    author,
  );
  const toolbar = new Toolbar(
    isWide ? "Find an author, problem or language" : "Find an author",
    filters,
    update,
  );
  /** @param {Submission} it */
  const words = (it) =>
    `${it.author} ${it.author_id ?? ""} ${isWide ? `${nameOf(problemOf(it))} ${it.language}` : ""}`;

  function update() {
    const { matcher, test } = toolbar;
    table.show(submissions.filter((it) => test(it) && matcher(words(it))));
    toolbar.tell(table.rows.length, submissions.length, "submission");
  }
  update();
  table.element.classList.add("list");
  return {
    element: element("section", "card", toolbar.element, table.element),
    order: () => table.rows,
    /** @param {Filter} filter One of those it was given. */
    narrowTo(filter) {
      toolbar.select.selectedIndex = toolbar.filters.indexOf(filter);
      toolbar.search.value = "";
      update();
      toolbar.select.focus();
    },
  };
}
