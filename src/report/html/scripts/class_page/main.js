// Draws the class's page.

/**
 * @param {string} route
 * @returns {View}
 */
function createView(route) {
  const [name, problemIndex] = route.split("/");
  if (!INDEX.submissions.length && (name !== "scoreboard" || !INDEX.people.length))
    return { element: element("p", "empty", "Nothing was graded.") };
  if (name === "scoreboard") return scoreboardView();
  if (name === "mistakes") return mistakesView();
  if (name === "problems") return problemView(INDEX.problems[Number(problemIndex)]);
  const listing = submissionList(INDEX.submissions, filtersFor(INDEX.submissions), "wide");
  return { element: element("div", "view", overviewView(), listing.element), listing };
}

const ROUTER = new Router(createView);

/**
 * Moves the focus to the search field when "/" is pressed.
 * @param {KeyboardEvent} event
 */
function focusSearch(event) {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
  if (event.key !== "/" || isTyping || ROUTER.drawer.shown) return;
  event.preventDefault();
  ROUTER.container.querySelector("input")?.focus();
}

function runSummary() {
  const counts = [
    pluralize(INDEX.people.filter((person) => !person.unmatched).length, PERSON_NOUN),
    pluralize(INDEX.problems.length, "problem"),
    pluralize(INDEX.submissions.length, "submission"),
  ];
  return `${counts.join(" · ")} · graded in ${formatDuration(RUN.elapsed_ms)}`;
}

function assignmentTitle() {
  if (!INDEX.assignment) return null;
  const { name, due } = INDEX.assignment;
  return element("div", "title", element("h2", "", name), due && element("p", "soft", `Due ${due}`));
}

showPage(
  element(
    "header",
    "top",
    element(
      "div",
      "",
      element("h1", "brand", "Grading report"),
      element("nav", { class: "tabs", "aria-label": "Views" }, ROUTER.tabs),
      element("p", "run-summary soft", runSummary()),
      themeButton(),
    ),
  ),
  element("main", "", assignmentTitle(), noticesView(), ROUTER.container),
  ROUTER.drawer.element,
);
addEventListener("keydown", focusSearch);
ROUTER.start();
