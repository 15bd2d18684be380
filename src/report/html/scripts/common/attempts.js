// An author's attempts at a problem: their order, and which of them counts.

const SUBMISSIONS_BY_AUTHOR = groupBy(INDEX.submissions, (submission) => submission.author);

/** Which of several attempts counts, in words. A report of an earlier release does not say. */
const ATTEMPT_RULE = INDEX.attempt_policy && `the ${INDEX.attempt_policy} counts`;

/** @param {Person} person */
function submissionsBy({ author }) {
  return author === null ? [] : (SUBMISSIONS_BY_AUTHOR.get(author) ?? []);
}

/**
 * Every attempt of this submission's author at its problem, in the order of handing in.
 * @param {Submission} submission
 */
function attemptsLike({ author, problem }) {
  return (SUBMISSIONS_BY_AUTHOR.get(author) ?? [])
    .filter((other) => other.problem === problem)
    .sort((left, right) => (left.attempt ?? 0) - (right.attempt ?? 0));
}

/**
 * Gives "attempt 2", if the submission is one of several and the report records their order.
 * @param {Submission} submission
 */
function attemptName(submission) {
  const { attempt } = submission;
  return attempt && attemptsLike(submission).length > 1 ? `attempt ${attempt}` : "";
}

/**
 * Gives "2 attempts, the best counts".
 * @param {Submission[]} attempts
 */
function describeAttempts(attempts) {
  return joinPresent([pluralize(attempts.length, "attempt"), ATTEMPT_RULE], ", ");
}

/**
 * What tells an attempt from its author's others: its number, its result and whether it counts.
 * @param {Submission} submission
 * @returns {Child[]}
 */
function attemptLabel(submission) {
  const { verdict, score, counted } = submission;
  // Beside a course's marks, which are scaled, a score needs its own maximum.
  const maxScore = INDEX.assignment && problemOf(submission).max_score;
  return [
    `${capitalize(attemptName(submission) || "attempt")} `,
    badge(verdict),
    INDEX.scored && verdict !== "JE" && ` ${formatScore(score, maxScore)}`,
    latenessTag(submission),
    counted && tag("counts"),
  ];
}
