// The side panel that shows one submission on top of the current view.

class Drawer {
  /** @type {Submission | undefined} */
  shown;
  /** @type {Record<string, Submission | undefined>} The adjacent submissions, by shortcut key. */
  #neighbours = {};

  /** @param {() => void} onDismiss */
  constructor(onDismiss) {
    this.onDismiss = onDismiss;
    this.element = element("dialog", { class: "drawer", "aria-labelledby": "drawer-title" });
    this.element.addEventListener("close", () => this.shown && !this.element.open && onDismiss());
    // An event on the backdrop has the dialog as its target. This listens for "mousedown", because
    // "click" also fires when a text selection is dragged out of the panel.
    this.element.addEventListener(
      "mousedown",
      ({ target }) => target === this.element && onDismiss(),
    );
    this.element.addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey }) => {
      if (!altKey && !ctrlKey && !metaKey) this.#navigateTo(this.#neighbours[key]);
    });
  }

  /**
   * @param {Submission} submission
   * @param {Submission[]} order The submissions that the previous and next buttons step through.
   */
  show(submission, order) {
    const problem = problemOf(submission);
    const attempts = (SUBMISSIONS_BY_AUTHOR.get(submission.author) ?? []).filter(
      (attempt) => attempt.problem === problem.id,
    );
    // If the table does not list this attempt, the position of the author's listed attempt is used.
    const position = order.includes(submission)
      ? order.indexOf(submission)
      : order.findIndex((listed) => attempts.includes(listed));
    this.shown = submission;
    this.#neighbours = position < 0 ? {} : { p: order[position - 1], n: order[position + 1] };

    /** @type {(symbol: string, label: string, key: string, click: () => void, disabled?: boolean) => HTMLElement} */
    const button = (symbol, label, key, click, disabled) =>
      element(
        "button",
        {
          click,
          disabled,
          title: `${label} (${key})`,
          "aria-label": label,
          "aria-keyshortcuts": key,
        },
        symbol,
      );
    const { p: previous, n: next } = this.#neighbours;
    const link = element(
      "a",
      { href: `#problems/${INDEX.problems.indexOf(problem)}` },
      problemName(problem),
    );
    const header = element(
      "header",
      "",
      element("h2", { id: "drawer-title" }, submission.author, " ", element("small", "", link)),
      button("←", "Previous submission", "p", () => this.#navigateTo(previous), !previous),
      button("→", "Next submission", "n", () => this.#navigateTo(next), !next),
      button("✕", "Close", "Escape", this.onDismiss),
    );
    const holeWarning =
      "It passes every case and fails the generated input below, so the cases have a hole. Its verdict stands.";
    const body = scroller(
      "body",
      "Submission",
      attempts.length > 1 && this.#attemptsView(attempts),
      submission.shows_hole && notice("warning", holeWarning),
      submissionView(submission),
    );
    // The header is rebuilt, so if one of its buttons had the focus, the new button gets it.
    const focusedIndex = [...(this.element.querySelector("header")?.children ?? [])].findIndex(
      (child) => child === document.activeElement,
    );
    setChildren(this.element, header, body);
    if (!this.element.open) this.element.showModal();
    const sameButton = header.children[focusedIndex];
    if (sameButton instanceof HTMLButtonElement && !sameButton.disabled) sameButton.focus();
    else body.focus();
  }

  hide() {
    this.shown = undefined;
    this.element.close();
  }

  /** @param {Submission[]} attempts */
  #attemptsView(attempts) {
    const buttons = attempts.map((attempt) => {
      const attributes = {
        click: () => this.#navigateTo(attempt),
        "aria-pressed": String(attempt === this.shown),
      };
      return element(
        "button",
        attributes,
        badge(attempt.verdict),
        INDEX.scored && ` ${formatNumber(attempt.score)}`,
        attempt.counted && tag("counts"),
      );
    });
    return element(
      "div",
      { class: "choice", role: "group", "aria-label": "Attempts" },
      element("span", "soft", "Attempts"),
      buttons,
    );
  }

  /**
   * Replaces the history entry, so that Back closes the panel however many submissions were seen.
   * @param {Submission | undefined} submission
   */
  #navigateTo(submission) {
    if (submission) location.replace(`#submission/${submission.number}`);
  }
}
