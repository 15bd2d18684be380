// The side panel that shows one submission on top of the current view.

class Drawer {
  /** @type {Submission | undefined} */
  shown;
  /** @type {Submission | undefined} Where the list has the shown submission, or else its author's. */
  #place;
  /** @type {Record<string, Submission | undefined>} The adjacent submissions, by shortcut key. */
  #neighbours = {};

  /**
   * @param {(submission: Submission) => void} onStep Is called to go on to another submission.
   * @param {() => void} onDismiss Is called once the reader has closed the panel.
   */
  constructor(onStep, onDismiss) {
    this.onStep = onStep;
    this.element = element("dialog", { class: "drawer", "aria-labelledby": "drawer-title" });
    this.element.addEventListener("close", () => this.shown && !this.element.open && onDismiss());
    // An event on the backdrop has the dialog as its target. This listens for "mousedown", because
    // "click" also fires when a text selection is dragged out of the panel.
    this.element.addEventListener(
      "mousedown",
      ({ target }) => target === this.element && this.dismiss(),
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
    const attempts = attemptsLike(submission);
    // If the table does not list this attempt, the position of the author's listed attempt is used.
    const position = order.includes(submission)
      ? order.indexOf(submission)
      : order.findIndex((listed) => attempts.includes(listed));
    this.shown = submission;
    this.#place = order[position];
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
    const link = element("a", { href: `#problems/${problem.number}` }, problemName(problem));
    const header = element(
      "header",
      "",
      element("h2", { id: "drawer-title" }, authorName(submission), " ", element("small", "", link)),
      button("←", "Previous submission", "p", () => this.#navigateTo(previous), !previous),
      button("→", "Next submission", "n", () => this.#navigateTo(next), !next),
      button("✕", "Close", "Escape", () => this.dismiss()),
    );
    const holeWarning = submission.is_hole_inferred
      ? "This submission passes every case but fails the inferred input below. If that input is valid, the cases have a hole: they miss this bug. The verdict is unchanged."
      : "This submission passes every case but fails the generated input below, so the cases have a hole: they miss this bug. The verdict is unchanged.";
    const body = scroller(
      "body",
      "Submission",
      this.#marksView(submission),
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

  /** Closes the panel on the reader's behalf. */
  dismiss() {
    this.element.close();
  }

  /** Closes the panel, and returns the place in its list that it had reached. */
  hide() {
    const place = this.#place;
    this.shown = this.#place = undefined;
    this.element.close();
    return place;
  }

  /**
   * The mark of each person whose work this is, where the score alone does not tell it.
   * @param {Submission} submission
   */
  #marksView(submission) {
    const problem = problemOf(submission);
    const people = PEOPLE_BY_AUTHOR.get(submission.author) ?? [];
    return people.map((person) => {
      const mark = markOf(person, problem);
      const label = people.length > 1 ? `Mark of ${person.name}` : "Mark";
      const amount = element("strong", "", `${label}: ${formatMark(mark, problem)}`);
      const isWorthShowing = !INDEX.samples_only && (problem.worth !== null || mark.derivation);
      return isWorthShowing && element("p", "mark", amount, markNotes(mark));
    });
  }

  /** @param {Submission[]} attempts */
  #attemptsView(attempts) {
    const buttons = attempts.map((attempt) => {
      const attributes = {
        click: () => this.#navigateTo(attempt),
        "aria-pressed": String(attempt === this.shown),
      };
      return element("button", attributes, attemptLabel(attempt));
    });
    return element(
      "div",
      { class: "choice", role: "group", "aria-label": "Attempts" },
      element("span", "soft", describeAttempts(attempts)),
      buttons,
    );
  }

  /** @param {Submission | undefined} submission */
  #navigateTo(submission) {
    if (submission) this.onStep(submission);
  }
}
