// The class's page. The address says what is on show, so links and the Back button work.

/** One learner's whole archive reads better as a list. */
const HOME = INDEX.problems.length > Math.max(10, BY_AUTHOR.size) ? "submissions" : "scoreboard";

const TABS = ["scoreboard", "submissions", "problems"].map((it) =>
  element("a", { href: `#${it}` }, sentence(it)),
);
const STAGE = element("div");
const DRAWER = new Drawer(() => location.replace(`#${place}`));

/** @type {Map<string, View>} Kept, with their order and filters. */
const VIEWS = new Map();
let place = "";

/**
 * @param {string} name
 * @param {number} number
 * @returns {View}
 */
function viewOf(name, number) {
  if (!INDEX.submissions.length)
    return { element: element("p", "empty", "Nothing was graded."), order: () => [] };
  if (name === "scoreboard") return scoreboardView();
  if (name === "problems") return problemView(INDEX.problems[number] ?? INDEX.problems[0]);
  const list = submissionList(INDEX.submissions, filtersFor(INDEX.submissions), true);
  return { element: element("div", "view", overviewView(), list.element), order: list.order };
}

/** @param {string} wanted */
function showView(wanted) {
  const [name, number] = wanted.split("/");
  if (!TABS.some((it) => it.hash === `#${name}`)) return showView(HOME);
  const view = VIEWS.get(wanted) ?? viewOf(name, Number(number));
  VIEWS.set(wanted, view);
  if (wanted === place) return view;
  const hadFocus = STAGE.contains(document.activeElement);
  place = wanted;
  fill(STAGE, view.element);
  TABS.forEach((it) => it.setAttribute("aria-current", it.hash === `#${name}` ? "page" : "false"));
  const current = STAGE.querySelector("a[aria-current]");
  current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus && current instanceof HTMLElement) current.focus();
  return view;
}

function route() {
  const wanted = location.hash.slice(1);
  const submission = INDEX.submissions[Number(/^submission\/(\d+)$/.exec(wanted)?.[1])];
  const view = showView(submission ? place : wanted);
  if (submission) {
    whenLoaded(() => location.hash === `#${wanted}` && DRAWER.show(submission, view.order()));
  } else if (DRAWER.shown) {
    const link = STAGE.querySelector(`a[href="#submission/${DRAWER.shown.number}"]`);
    DRAWER.hide();
    if (link instanceof HTMLElement) link.focus();
  }
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || DRAWER.shown) return;
  event.preventDefault();
  STAGE.querySelector("input")?.focus();
}

function extentOfRun() {
  const counts = [
    counted(BY_AUTHOR.size, "author"),
    counted(INDEX.problems.length, "problem"),
    counted(INDEX.submissions.length, "submission"),
  ];
  return `${counts.join(" · ")} · graded in ${duration(RUN.elapsed_ms)}`;
}

showPage(
  element(
    "header",
    "top",
    element(
      "div",
      "",
      element("h1", "brand", "Grading report"),
      element("nav", { class: "tabs", "aria-label": "Views" }, TABS),
      element("p", "extent soft", extentOfRun()),
      themeButton(),
    ),
  ),
  element("main", "", noticesView(), STAGE),
  DRAWER.element,
);
addEventListener("hashchange", route);
addEventListener("keydown", focusSearch);
route();
