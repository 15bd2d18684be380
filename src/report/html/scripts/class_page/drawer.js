// The panel that shows a submission over the view that it was chosen in.

class Drawer {
  /** @type {Submission | undefined} */
  shown;
  /** @type {Record<string, Submission | undefined>} By the key that goes there. */
  #neighbours = {};

  /** @param {() => void} onDismissal */
  constructor(onDismissal) {
    this.onDismissal = onDismissal;
    this.element = element("dialog", { class: "drawer", "aria-labelledby": "drawer-title" });
    this.element.addEventListener("close", () => this.shown && !this.element.open && onDismissal());
    // The backdrop counts as the dialog. A click would also end a selection that is dragged out.
    this.element.addEventListener(
      "mousedown",
      ({ target }) => target === this.element && onDismissal(),
    );
    this.element.addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey }) => {
      if (!altKey && !ctrlKey && !metaKey) this.#go(this.#neighbours[key]);
    });
  }

  /**
   * @param {Submission} submission
   * @param {Submission[]} order
   */
  show(submission, order) {
    const problem = problemOf(submission);
    const attempts = (BY_AUTHOR.get(submission.author) ?? []).filter(
      (it) => it.problem === problem.id,
    );
    // An attempt that the table does not list takes the place of the one that it does.
    const at = order.includes(submission)
      ? order.indexOf(submission)
      : order.findIndex((it) => attempts.includes(it));
    this.shown = submission;
    this.#neighbours = at < 0 ? {} : { p: order[at - 1], n: order[at + 1] };

    /** @type {(sign: string, label: string, key: string, click: () => void, disabled?: boolean) => HTMLElement} */
    const button = (sign, label, key, click, disabled) =>
      element(
        "button",
        {
          click,
          disabled,
          title: `${label} (${key})`,
          "aria-label": label,
          "aria-keyshortcuts": key,
        },
        sign,
      );
    const { p: previous, n: next } = this.#neighbours;
    const link = element(
      "a",
      { href: `#problems/${INDEX.problems.indexOf(problem)}` },
      nameOf(problem),
    );
    const header = element(
      "header",
      "",
      element("h2", { id: "drawer-title" }, submission.author, " ", element("small", "", link)),
      button("←", "Previous submission", "p", () => this.#go(previous), !previous),
      button("→", "Next submission", "n", () => this.#go(next), !next),
      button("✕", "Close", "Escape", this.onDismissal),
    );
    const hole =
      "It passes every case and fails the generated input below, so the cases have a hole. Its verdict stands.";
    const body = scroller(
      "body",
      "Submission",
      attempts.length > 1 && this.#attemptsView(attempts),
      submission.shows_hole && notice("warning", hole),
      submissionView(submission),
    );
    // Whoever steps on by a button keeps it in focus.
    const pressed = [...(this.element.querySelector("header")?.children ?? [])].findIndex(
      (it) => it === document.activeElement,
    );
    fill(this.element, header, body);
    if (!this.element.open) this.element.showModal();
    const again = header.children[pressed];
    (again instanceof HTMLButtonElement && !again.disabled ? again : body).focus();
  }

  hide() {
    this.shown = undefined;
    this.element.close();
  }

  /** @param {Submission[]} attempts */
  #attemptsView(attempts) {
    const buttons = attempts.map((it) => {
      const attributes = { click: () => this.#go(it), "aria-pressed": String(it === this.shown) };
      return element(
        "button",
        attributes,
        badge(it.verdict),
        INDEX.scored && ` ${figure(it.score)}`,
        it.counted && tag("counts"),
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
   * One step back in the history closes the panel, however many were looked at.
   * @param {Submission | undefined} submission
   */
  #go(submission) {
    if (submission) location.replace(`#submission/${submission.number}`);
  }
}
