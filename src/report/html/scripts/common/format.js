// Turns numbers and names into text.

/**
 * Rounds to two decimal places, and writes no trailing zeros.
 * @param {number} number
 */
function formatNumber(number) {
  return String(Math.round(number * 100) / 100);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function pluralize(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} ms */
function formatDuration(ms) {
  return ms >= 1000
    ? `${formatNumber(ms / 1000)} s`
    : `${ms < 10 ? formatNumber(ms) : Math.round(ms)} ms`;
}

/** @param {Memory} memory */
function formatMemory(memory) {
  if (typeof memory !== "number") return `<${Math.ceil(memory.below / 1024)} MiB`;
  return `${Math.round(memory / 102.4) / 10} MiB`;
}

/**
 * The KiB to sort by and to draw. A peak that is too small to measure counts as none.
 * @param {Memory} memory
 */
function measuredKib(memory) {
  return typeof memory === "number" ? memory : 0;
}

/**
 * Gives "40 / 100", or just "40" if there is no maximum.
 * @param {number} score
 * @param {number?} maxScore
 */
function formatScore(score, maxScore) {
  return maxScore === null
    ? formatNumber(score)
    : `${formatNumber(score)} / ${formatNumber(maxScore)}`;
}

/**
 * Joins the parts that are neither empty nor missing.
 * @param {(string | false | null | undefined)[]} parts
 * @param {string} separator
 */
function joinPresent(parts, separator) {
  return parts.filter(Boolean).join(separator);
}

/** @param {string} text */
function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Whether a problem's title says more than its id.
 * @param {Problem} problem
 */
function hasTitle({ id, title }) {
  return title !== "" && title.toLowerCase() !== id.toLowerCase();
}

/** @param {Problem} problem */
function problemName(problem) {
  return hasTitle(problem) ? `${problem.id} · ${problem.title}` : problem.title || problem.id;
}

/**
 * Whether a reason says more than the verdict's name. A hidden case's reason may not.
 * @param {Verdict} verdict
 * @param {string} reason
 */
function isInformativeReason(verdict, reason) {
  return reason !== "" && capitalize(reason) !== VERDICT_NAMES[verdict];
}
