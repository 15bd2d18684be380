// Draws the class's page. The URL's fragment names the view, so links and the Back button work.

/**
 * The first view. With many problems and few authors, as in one learner's archive, a list reads
 * better than the scoreboard.
 */
const DEFAULT_ROUTE =
  INDEX.problems.length > Math.max(10, INDEX.authors.length) ? "submissions" : "scoreboard";

const TABS = ["scoreboard", "submissions", "problems"].map((name) =>
  element("a", { href: `#${name}` }, capitalize(name)),
);
const VIEW_CONTAINER = element("div");
const DRAWER = new Drawer(() => location.replace(`#${currentRoute}`));

/** @type {Map<string, View>} Views are kept by route, so that their sorting and filters last. */
const VIEW_CACHE = new Map();
/** The route of the view that is showing, such as "problems/2". */
let currentRoute = "";

/**
 * @param {string} name
 * @param {number} problemIndex
 * @returns {View}
 */
function createView(name, problemIndex) {
  if (!INDEX.submissions.length && (name !== "scoreboard" || !INDEX.authors.length))
    return { element: element("p", "empty", "Nothing was graded."), order: () => [] };
  if (name === "scoreboard") return scoreboardView();
  if (name === "problems") return problemView(INDEX.problems[problemIndex] ?? INDEX.problems[0]);
  const list = submissionList(INDEX.submissions, filtersFor(INDEX.submissions), "wide");
  return { element: element("div", "view", overviewView(), list.element), order: list.order };
}

/**
 * Shows the view for a route, or the default view if the route is unknown, and returns that view.
 * @param {string} route
 */
function showView(route) {
  const [name, problemIndex] = route.split("/");
  if (!TABS.some((tab) => tab.hash === `#${name}`)) return showView(DEFAULT_ROUTE);
  const view = VIEW_CACHE.get(route) ?? createView(name, Number(problemIndex));
  VIEW_CACHE.set(route, view);
  if (route === currentRoute) return view;
  const hadFocus = VIEW_CONTAINER.contains(document.activeElement);
  currentRoute = route;
  setChildren(VIEW_CONTAINER, view.element);
  TABS.forEach((tab) =>
    tab.setAttribute("aria-current", tab.hash === `#${name}` ? "page" : "false"),
  );
  const current = VIEW_CONTAINER.querySelector("a[aria-current]");
  current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus && current instanceof HTMLElement) current.focus();
  return view;
}

/** Shows the view that the URL names, or opens the submission that it names over the current view. */
function followUrl() {
  const route = location.hash.slice(1);
  const submission = INDEX.submissions[Number(/^submission\/(\d+)$/.exec(route)?.[1])];
  const view = showView(submission ? currentRoute : route);
  if (submission) {
    whenLoaded(() => location.hash === `#${route}` && DRAWER.show(submission, view.order()));
  } else if (DRAWER.shown) {
    const link = VIEW_CONTAINER.querySelector(`a[href="#submission/${DRAWER.shown.number}"]`);
    DRAWER.hide();
    if (link instanceof HTMLElement) link.focus();
  }
}

/**
 * Moves the focus to the search field when "/" is pressed.
 * @param {KeyboardEvent} event
 */
function focusSearch(event) {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || DRAWER.shown) return;
  event.preventDefault();
  VIEW_CONTAINER.querySelector("input")?.focus();
}

function runSummary() {
  const counts = [
    pluralize(INDEX.authors.length, "author"),
    pluralize(INDEX.problems.length, "problem"),
    pluralize(INDEX.submissions.length, "submission"),
  ];
  return `${counts.join(" · ")} · graded in ${formatDuration(RUN.elapsed_ms)}`;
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
      element("p", "run-summary soft", runSummary()),
      themeButton(),
    ),
  ),
  element("main", "", noticesView(), VIEW_CONTAINER),
  DRAWER.element,
);
addEventListener("hashchange", followUrl);
addEventListener("keydown", focusSearch);
followUrl();
