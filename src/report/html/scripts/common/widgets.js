// Figures in words, and the small pieces that every view uses.

/** @param {number} number */
function figure(number) {
  return String(Math.round(number * 100) / 100);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} ms */
function duration(ms) {
  return ms >= 1000 ? `${figure(ms / 1000)} s` : `${ms < 10 ? figure(ms) : Math.round(ms)} ms`;
}

/** @param {number} kib */
function size(kib) {
  return `${Math.round(kib / 102.4) / 10} MiB`;
}

/**
 * @param {number} score
 * @param {number?} most
 */
function points(score, most) {
  return most === null ? figure(score) : `${figure(score)} / ${figure(most)}`;
}

/** @param {string} text */
function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Whether its title says more than its id.
 * @param {Problem} problem
 */
function hasTitle({ id, title }) {
  return title !== "" && title.toLowerCase() !== id.toLowerCase();
}

/** @param {Problem} problem */
function nameOf(problem) {
  return hasTitle(problem) ? `${problem.id} · ${problem.title}` : problem.title || problem.id;
}

/**
 * A hidden case's reason may be no more than its verdict.
 * @param {Verdict} verdict
 * @param {string} reason
 */
function addsTo(verdict, reason) {
  return reason !== "" && sentence(reason) !== VERDICTS[verdict];
}

/** @param {Verdict} verdict */
function badge(verdict) {
  return element("abbr", { class: `badge ${verdict}`, title: VERDICTS[verdict] }, verdict);
}

/** @param {string} text */
function tag(text) {
  return element("span", "tag", text);
}

/**
 * A bar beside a figure, which it only repeats.
 * @param {number} share From 0 to 1, or more.
 * @param {string} [classes]
 */
function meter(share, classes = "") {
  const style = `--share: ${Math.min(share, 1) || 0}`;
  return element("span", { class: `meter ${classes}`, style, "aria-hidden": "true" });
}

/**
 * @param {number} used
 * @param {number?} limit
 */
function limitMeter(used, limit) {
  if (!limit) return null;
  const share = used / limit;
  return meter(share, share > 1 ? "over" : share > 0.75 ? "near" : "");
}

/**
 * One of the items of a `dl`.
 * @param {string} label
 * @param {string} value
 * @param {string} [aside]
 * @param {Child} [bar]
 */
function tile(label, value, aside = "", bar = null) {
  const amount = element(
    "dd",
    "",
    element("strong", "", value),
    " ",
    element("span", "soft", aside),
    bar,
  );
  return element("div", "tile", element("dt", "", label), amount);
}

/**
 * @param {string} kind
 * @param {...(Child | Child[])} children
 */
function notice(kind, ...children) {
  return element("div", `notice ${kind}`, ...children);
}

/**
 * Its content is made when it is first opened.
 * @param {Child | Child[]} summary
 * @param {() => Node} content
 */
function folded(summary, content) {
  const details = element("details", "", element("summary", "", summary));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/** @param {Problem} problem */
function statementView(problem) {
  const body = element("article", "statement");
  const buttons = problem.statements.map(([language], at) =>
    element("button", { click: () => choose(at) }, languageName(language)),
  );
  /** @param {number} chosen */
  function choose(chosen) {
    // markdown.rs wrote this, and let none of the statement's own HTML through.
    [body.lang, body.innerHTML] = problem.statements[chosen];
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", String(at === chosen)));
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

/** @param {string} code */
function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code);
  } catch {
    return code || "Default";
  }
}

function themeButton() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const other = () =>
    (dataset.theme ? dataset.theme === "dark" : system.matches) ? "light" : "dark";
  const click = () => (dataset.theme = other());
  const label = "Switch between light and dark";
  return element("button", { class: "theme", click, title: label, "aria-label": label });
}

/** @param {...(Child | Child[])} children */
function showPage(...children) {
  fill(/** @type {HTMLElement} */ (document.getElementById("page")), ...children);
}
