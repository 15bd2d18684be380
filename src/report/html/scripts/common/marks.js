// People and their marks. Every mark and total comes from the gradebook, and none is worked out here.

/** The members of a group share an author. */
const PEOPLE_BY_AUTHOR = groupBy(INDEX.people, (person) => person.author);

/** In a course, a submission's score is not yet the mark: it is scaled, and may lose a penalty. */
const SCORE_NAME = INDEX.assignment ? "Judge’s score" : "Score";

/**
 * The name to show for a submission's author: the roster's, unless the author is a group.
 * @param {Submission} submission
 */
function authorName({ author }) {
  const people = PEOPLE_BY_AUTHOR.get(author) ?? [];
  return people.length === 1 ? people[0].name : author;
}

/**
 * @param {Person} person
 * @param {Problem} problem
 * @returns {Mark}
 */
function markOf(person, problem) {
  return person.marks[problem.number] ?? { points: null };
}

/**
 * Gives "4 / 5", or a dash if the mark is not known.
 * @param {Mark} mark
 * @param {Problem} problem
 */
function formatMark({ points }, problem) {
  return points === null ? "–" : formatScore(points, problem.worth ?? problem.max_score);
}

/**
 * How a mark came about, if it is not simply the score, and the teacher's comment on it.
 * @param {Mark} mark
 */
function markNotes({ derivation, comment }) {
  return [
    derivation && element("small", "derivation", derivation),
    comment && element("small", "remark", `“${comment}”`),
  ];
}

/**
 * The tag of a late submission, with what it loses.
 * @param {Submission} submission
 */
function latenessTag({ late, penalty }) {
  return late && tag(penalty ?? "late");
}
