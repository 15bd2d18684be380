// The groups of submissions that fail in the same way, largest first.

/**
 * @typedef {object} CommonMistake
 * @property {string} problem
 * @property {string} description
 * @property {Verdict[]} verdicts
 * @property {number[]} members Positions in `INDEX.submissions`, as `example` is.
 * @property {number} example
 */

/** The examples of this many groups are open at first. */
const OPEN_EXAMPLES = 3;

/**
 * What went wrong in one submission, without its scores, its other cases or its source.
 * @param {Submission} submission
 */
function exampleView(submission) {
  const details = readDetails(submission);
  if (!details) return cutShortNotice();
  const { verdict } = submission;
  return element(
    "div",
    "submission",
    isInformativeReason(verdict, details.reason) &&
      element("p", "reason", badge(verdict), " ", details.reason),
    explanationViews(details),
  );
}

/**
 * @param {CommonMistake} mistake
 * @param {number} position
 */
function mistakeView({ description, verdicts, members, example }, position) {
  const submissions = members.map((number) => INDEX.submissions[number]);
  const shown = INDEX.submissions[example];
  const exampleBox = element("details", "", element("summary", "", `Example: ${authorName(shown)}`));
  // The example's data comes after the script in the file.
  const drawExample = () => whenLoaded(() => exampleBox.append(exampleView(shown)));
  exampleBox.addEventListener("toggle", drawExample, { once: true });
  exampleBox.open = position < OPEN_EXAMPLES;
  const size = `${pluralize(members.length, "submission")} to ${problemName(problemOf(shown))}`;
  return element(
    "section",
    "card padded mistake",
    element("h2", "", capitalize(description)),
    element("p", "size", verdicts.map(badge), " ", size),
    linkList(`mistake-${position}`, submissions, undefined, { namesProblem: false }),
    exampleBox,
  );
}

/** @returns {View} */
function mistakesView() {
  return { element: element("div", "view", RUN.mistakes.map(mistakeView)) };
}
