// A table with a row for each submission, including attempts that do not count.

/**
 * @param {Submission[]} submissions
 * @param {Filter[]} filters
 * @param {"wide" | "narrow"} layout A wide list spans problems, and has room for every column.
 */
function submissionList(submissions, filters, layout) {
  const isWide = layout === "wide";
  /** @type {(name: string, column: Omit<Column<Submission>, "heading">) => Column<Submission>} */
  const labelledColumn = (name, column) => ({ ...column, heading: element("span", "label", name) });
  /** @type {(name: string, key: (submission: Submission) => number?, format: (value: number) => string) => Column<Submission>} */
  const numberColumn = (name, key, format) => {
    const cell = (/** @type {Submission} */ submission) => {
      const value = key(submission);
      return value === null ? "–" : format(value);
    };
    return labelledColumn(name, { key, cell, classes: "amount", isDescending: true });
  };
  const authorColumn = labelledColumn("Author", {
    isRowHeading: true,
    classes: "author",
    key: (submission) => submission.author,
    cell: (submission) => submissionLink(submission, submission.author),
  });
  const columns = [
    authorColumn,
    isWide &&
      labelledColumn("Problem", {
        key: (submission) => submission.problem,
        cell: (submission) => problemName(problemOf(submission)),
      }),
    labelledColumn("Verdict", {
      key: (submission) => VERDICT_CODES.indexOf(submission.verdict),
      cell: (submission) => [
        badge(submission.verdict),
        ...submissionTags(submission),
        !submission.counted && tag("not counted"),
      ],
    }),
    INDEX.scored &&
      numberColumn(
        "Score",
        (submission) => (submission.verdict === "JE" ? null : submission.score),
        formatNumber,
      ),
    numberColumn("Time", (submission) => submission.cpu_ms, formatDuration),
    numberColumn("Memory", (submission) => submission.memory_kib, formatMemory),
    isWide &&
      labelledColumn("Language", {
        key: (submission) => submission.language,
        cell: (submission) => submission.language,
      }),
  ];
  const table = new Table(
    "Submissions",
    columns.flatMap((column) => column || []),
    authorColumn,
  );
  const toolbar = new Toolbar(
    isWide ? "Find an author, problem or language" : "Find an author",
    filters,
    update,
  );
  /** @param {Submission} submission */
  const searchText = (submission) =>
    `${submission.author} ${submission.author_id ?? ""} ${isWide ? `${problemName(problemOf(submission))} ${submission.language}` : ""}`;

  function update() {
    const { matcher, test } = toolbar;
    table.show(
      submissions.filter((submission) => test(submission) && matcher(searchText(submission))),
    );
    toolbar.showCount(table.rows.length, submissions.length, "submission");
  }
  update();
  table.element.classList.add("list");
  return {
    element: element("section", "card", toolbar.element, table.element),
    order: () => table.rows,
    /** @param {Filter} filter One of the filters that the list was created with. */
    applyFilter(filter) {
      toolbar.select.selectedIndex = toolbar.filters.indexOf(filter);
      toolbar.search.value = "";
      update();
      toolbar.select.focus();
    },
  };
}
