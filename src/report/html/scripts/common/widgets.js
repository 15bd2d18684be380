// The small pieces of interface that every view uses.

/**
 * A verdict's code in its colour.
 * @param {Verdict} verdict
 */
function badge(verdict) {
  return element("abbr", { class: `badge ${verdict}`, title: VERDICT_NAMES[verdict] }, verdict);
}

/**
 * A small label, such as "late".
 * @param {string} text
 */
function tag(text) {
  return element("span", "tag", text);
}

/**
 * A horizontal bar. Screen readers skip it, because it only repeats the number beside it.
 * @param {number} share The filled part, from 0 to 1. A greater share fills the whole bar.
 * @param {string} [classes]
 */
function meter(share, classes = "") {
  const style = `--share: ${Math.min(share, 1) || 0}`;
  return element("span", { class: `meter ${classes}`, style, "aria-hidden": "true" });
}

/**
 * A bar of how much of a limit was used, coloured when it is near or over the limit.
 * @param {number} used
 * @param {number?} limit
 */
function limitMeter(used, limit) {
  if (!limit) return null;
  const share = used / limit;
  if (share > 1) return meter(share, "over");
  return meter(share, share > 0.75 ? "near" : "");
}

/**
 * A box with one large number, to go in a `dl` element.
 * @param {string} label
 * @param {string} value
 * @param {string} [suffix]
 * @param {Child} [bar]
 */
function tile(label, value, suffix = "", bar = null) {
  const amount = element(
    "dd",
    "",
    element("strong", "", value),
    " ",
    element("span", "soft", suffix),
    bar,
  );
  return element("div", "tile", element("dt", "", label), amount);
}

/**
 * A coloured box with a message.
 * @param {"error" | "warning"} kind
 * @param {...(Child | Child[])} children
 */
function notice(kind, ...children) {
  return element("div", `notice ${kind}`, ...children);
}

/**
 * A section that starts closed. Its content is built when it is first opened.
 * @param {Child | Child[]} summary
 * @param {() => Node} content
 */
function collapsible(summary, content) {
  const details = element("details", "", element("summary", "", summary));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/**
 * A problem's statement, with a button for each language if it has several.
 * @param {Problem} problem
 */
function statementView(problem) {
  const body = element("article", "statement");
  const buttons = problem.statements.map(([language], index) =>
    element("button", { click: () => choose(index) }, languageName(language)),
  );
  /** @param {number} chosenIndex */
  function choose(chosenIndex) {
    // This HTML is safe: markdown.rs wrote it, and let none of the statement's own HTML through.
    [body.lang, body.innerHTML] = problem.statements[chosenIndex];
    buttons.forEach((button, index) =>
      button.setAttribute("aria-pressed", String(index === chosenIndex)),
    );
  }
  if (!buttons.length) return element("p", "empty", "This problem has no statement in Markdown.");
  choose(0);
  const choice = element(
    "div",
    { class: "choice", role: "group", "aria-label": "Language" },
    buttons,
  );
  return element("div", "", buttons.length > 1 && choice, body);
}

/**
 * The name of a language in that language, or its code if the browser rejects the code.
 * @param {string} code
 */
function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code);
  } catch {
    return code || "Default";
  }
}

function themeButton() {
  const { dataset } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const click = () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
    dataset.theme = isDark ? "light" : "dark";
  };
  const label = "Switch between light and dark";
  return element("button", { class: "theme", click, title: label, "aria-label": label });
}

/** @param {...(Child | Child[])} children */
function showPage(...children) {
  setChildren(/** @type {HTMLElement} */ (document.getElementById("page")), ...children);
}
