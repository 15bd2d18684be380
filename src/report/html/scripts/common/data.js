// Reads the page's data, and declares the types that common.rs, index.rs, marks.rs,
// details.rs and diff.rs write.

/** @typedef {keyof typeof VERDICT_NAMES} Verdict */
/** @typedef {number | {below: number}} Memory A peak in KiB, or a bound on one that is too small to measure. */
/** @typedef {{first_line: number, text: string, truncated: boolean}} Excerpt */
/**
 * @typedef {object} Problem
 * @property {number} number The position in `INDEX.problems`. This file sets it.
 * @property {string} id
 * @property {string} title
 * @property {[language: string, html: string][]} statements
 * @property {number?} time_limit_ms
 * @property {number?} memory_limit_kib
 * @property {number?} cases
 * @property {number?} max_score
 * @property {number?} worth The highest mark in the course, to which scores are scaled.
 * @property {boolean} lower_is_better
 * @property {boolean} unscored_samples
 */
/**
 * @typedef {object} Submission
 * @property {number} number The position in `INDEX.submissions`. This file sets it.
 * @property {string} author
 * @property {string} [author_id]
 * @property {string} problem
 * @property {string} language
 * @property {Verdict} verdict
 * @property {Verdict[]} [expected]
 * @property {number} score
 * @property {number} [attempt] The number among the author's attempts, in the order of handing in.
 * @property {boolean} counted
 * @property {boolean} late
 * @property {string} [penalty]
 * @property {number?} cpu_ms
 * @property {Memory?} memory_kib
 * @property {number?} time_limit_ms
 * @property {boolean} shows_hole
 * @property {boolean} is_hole_inferred
 */
/**
 * @typedef {object} Mark
 * @property {number?} points
 * @property {boolean} [unjudged]
 * @property {boolean} [unfinished]
 * @property {boolean} [overridden]
 * @property {string} [derivation]
 * @property {string} [comment]
 */
/**
 * @typedef {object} Person
 * @property {string} name
 * @property {string} id
 * @property {string?} author
 * @property {Mark[]} marks
 * @property {number?} total
 * @property {{reason: string, is_pending: boolean}} [withheld]
 * @property {string} skipped
 * @property {string} [extension]
 * @property {boolean} [absent]
 * @property {boolean} [unmatched]
 */
/** @typedef {{notices: string[]}} Reader */
/** @typedef {{name: string, ran: number, failed: number[]}} HardCase */
/**
 * @typedef {object} Run
 * @property {HardCase[][]} hard_cases
 * @property {CommonMistake[]} mistakes
 * @property {{path: string, reason: string}[]} skipped
 * @property {string[]} warnings
 * @property {string[]} errors
 * @property {string[]} doubts
 * @property {string[]} prompt_advice
 * @property {string?} timeout_summary
 * @property {number} unfinished
 * @property {string} cause_of_stop
 * @property {boolean} is_shard
 * @property {boolean} confined
 * @property {number} elapsed_ms
 */
/**
 * @typedef {object} Index
 * @property {Problem[]} problems
 * @property {Submission[]} submissions
 * @property {string[]} case_names
 * @property {boolean} revealed
 * @property {boolean} scored
 * @property {boolean} samples_only
 * @property {boolean} has_roster
 * @property {"best" | "last" | null} attempt_policy
 * @property {{name: string, due: string?}?} assignment
 * @property {number?} max_total
 * @property {Person[]} people
 * @property {Run} [run]
 * @property {Reader} [reader]
 */
/** @typedef {[number: number, pieces: string[]] | null} DiffLine */
/** @typedef {{rows: [differs: boolean, expected: DiffLine, output: DiffLine][], truncated: boolean}} Diff */
/**
 * @typedef {object} Evidence
 * @property {Excerpt} input
 * @property {string} arguments
 * @property {string?} call
 * @property {{name: string, content: Excerpt}[]} files
 * @property {string?} diff_of
 * @property {Diff?} diff
 * @property {Excerpt?} output
 * @property {{text: string, typed: boolean}[]?} terminal
 * @property {Excerpt?} dialogue
 * @property {Excerpt?} checker_message
 * @property {Excerpt?} stderr
 */
/** @typedef {{reason: string, description?: string, hidden: boolean, credit?: {share?: number, points?: number}, evidence?: Evidence}} CaseNote */
/** @typedef {[nameIndex: number, verdict: Verdict, cpuMs: number, wallMs: number, memoryKib: Memory, note?: CaseNote]} Case */
/** @typedef {{name: string, verdict: Verdict?, score: number, max_score: number?}} Group */
/** @typedef {{name: string, text: string, truncated: boolean}} Source */
/** @typedef {{seed: number, inferred: boolean, verdict: Verdict, reason: string, expected: Excerpt, evidence: Evidence}} Counterexample */
/**
 * @typedef {object} Details
 * @property {string} path
 * @property {string} reason
 * @property {string?} case
 * @property {number?} memory_limit_kib
 * @property {Group[]} groups
 * @property {Excerpt?} compiler_message
 * @property {CompilerWarning[]} [compiler_warnings]
 * @property {Finding} [finding]
 * @property {Case[]} cases
 * @property {string?} not_run
 * @property {Counterexample?} counterexample
 * @property {number?} inputs_tried
 * @property {Source[]} sources
 */

const VERDICT_NAMES = {
  AC: "Accepted",
  WA: "Wrong answer",
  PE: "Presentation error",
  TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded",
  OLE: "Output limit exceeded",
  RE: "Runtime error",
  CE: "Compile error",
  JE: "Judge error",
};
const VERDICT_CODES = /** @type {Verdict[]} */ (Object.keys(VERDICT_NAMES));

/**
 * Parses the JSON that the page holds in the element with this id.
 * @param {string} id
 */
function readJsonElement(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

/** @type {Index} */
const INDEX = readJsonElement("index");
INDEX.submissions.forEach((submission, number) => (submission.number = number));
INDEX.problems.forEach((problem, number) => (problem.number = number));

const PROBLEMS_BY_ID = new Map(INDEX.problems.map((problem) => [problem.id, problem]));

/** @param {Submission} submission */
function problemOf(submission) {
  return /** @type {Problem} */ (PROBLEMS_BY_ID.get(submission.problem));
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} key
 */
function groupBy(items, key) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
