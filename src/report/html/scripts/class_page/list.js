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
  const authorColumn = labelledColumn(capitalize(PERSON_NOUN), {
    isRowHeading: true,
    classes: "author",
    key: authorName,
    cell: (submission) => submissionLink(submission, authorName(submission)),
  });
  const columns = [
    authorColumn,
    isWide &&
      labelledColumn("Problem", {
        key: (submission) => submission.problem,
        cell(submission) {
          const problem = problemOf(submission);
          if (!hasTitle(problem)) return problemName(problem);
          return [problem.id, element("span", "problem-title", ` · ${problem.title}`)];
        },
      }),
    labelledColumn("Verdict", {
      classes: "verdict",
      key: (submission) => VERDICT_CODES.indexOf(submission.verdict),
      cell: (submission) => [
        badge(submission.verdict),
        ...submissionTags(submission),
        attemptName(submission) && tag(attemptName(submission)),
        !submission.counted && tag("not counted"),
      ],
    }),
    INDEX.scored &&
      numberColumn(
        SCORE_NAME,
        (submission) => (submission.verdict === "JE" ? null : submission.score),
        formatNumber,
      ),
    numberColumn("Time", (submission) => submission.cpu_ms, formatDuration),
    labelledColumn("Memory", {
      key: ({ memory_kib }) => (memory_kib === null ? null : measuredKib(memory_kib)),
      cell: ({ memory_kib }) => (memory_kib === null ? "–" : formatMemory(memory_kib)),
      classes: "amount",
      isDescending: true,
    }),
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
    isWide ? `${FIND_PERSON}, problem or language` : FIND_PERSON,
    filters,
    submissions,
  );
  /** @param {Submission} submission */
  const searchText = (submission) => {
    const { author, author_id, language } = submission;
    const people = (PEOPLE_BY_AUTHOR.get(author) ?? []).flatMap(({ name, id }) => [name, id]);
    const work = isWide ? [problemName(problemOf(submission)), language] : [];
    return joinPresent([author, author_id, ...people, ...work], " ");
  };

  table.element.classList.add("list");
  return new Listing(toolbar, table, {
    noun: "submission",
    rows: submissions,
    searchText,
    passesFilter: (submission) => toolbar.test(submission),
    submissionsOf: (submission) => [submission],
  });
}
