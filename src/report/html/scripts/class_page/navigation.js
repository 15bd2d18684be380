// Keeps the page and its address in step, so that links, a reload and the Back button work.
//
// The fragment names a view or a submission, and then what differs from the first settings:
// `#problems/2?filter=CE`, or `#submission/12?view=submissions&search=ann&list=late`.

/** @typedef {{element: HTMLElement, listing?: Sequence & {settings: URLSearchParams}}} View */

/**
 * The first view. With many problems and few authors, as in one learner's archive, a list reads
 * better than the scoreboard.
 */
const DEFAULT_ROUTE =
  INDEX.problems.length > Math.max(10, INDEX.people.length) ? "submissions" : "scoreboard";

const TAB_NAMES = ["scoreboard", "submissions", "problems", ...(RUN.mistakes.length ? ["mistakes"] : [])];

/** @param {string} path */
function submissionAt(path) {
  return INDEX.submissions.at(Number(/^submission\/(\d+)$/.exec(path)?.[1] ?? Infinity));
}

/**
 * The one spelling of the view that a path names, or the default view if it names none.
 * @param {string} path
 */
function routeOf(path) {
  const [name, index] = path.split("/");
  if (name === "problems") return `problems/${INDEX.problems[Number(index)] ? Number(index) : 0}`;
  return TAB_NAMES.includes(name) ? name : DEFAULT_ROUTE;
}

/**
 * @param {string} path
 * @param {URLSearchParams} parameters
 */
function formatAddress(path, parameters) {
  return `#${joinPresent([path, String(parameters)], "?")}`;
}

class Router {
  container = element("div");
  tabs = TAB_NAMES.map((name) => element("a", { href: `#${name}` }, capitalize(name)));
  drawer = new Drawer(
    (submission) => this.#open(submission, this.#listName),
    () => this.#leaveSubmission(),
  );
  /** @type {Map<string, View>} Views are kept by route, so that their settings last. */
  #views = new Map();
  /** The route of the view that is showing, such as "problems/2". */
  #route = "";
  /** The name of the list of links that the drawer steps through, or "" for the view's table. */
  #listName = "";
  /** The address that was followed last. */
  #address = "";

  /** @param {(route: string) => View} createView */
  constructor(createView) {
    this.createView = createView;
  }

  start() {
    addEventListener("hashchange", () => this.#follow(location.hash));
    addEventListener("click", (event) => this.#followLink(event));
    addEventListener(SETTINGS_EVENT, () =>
      history.replaceState(null, "", this.#viewAddress(this.#route)),
    );
    this.#follow(location.hash);
  }

  /** @param {string} route */
  #settingsOf(route) {
    return this.#views.get(route)?.listing?.settings ?? new URLSearchParams();
  }

  /** @param {string} route */
  #viewAddress(route) {
    return formatAddress(route, this.#settingsOf(route));
  }

  get #sequence() {
    return LINK_LISTS.get(this.#listName) ?? this.#views.get(this.#route)?.listing;
  }

  /**
   * Adds the settings to the address of a link within the page. A link to the view that is showing
   * adds no step to the history.
   * @param {MouseEvent} event
   */
  #followLink(event) {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!(link instanceof HTMLAnchorElement) || opensElsewhere) return;
    event.preventDefault();
    const path = link.hash.slice(1);
    const submission = submissionAt(path);
    if (submission) {
      this.#open(submission, link.closest("[data-list]")?.getAttribute("data-list") ?? "");
    } else if (routeOf(path) === this.#route) {
      this.drawer.dismiss();
    } else {
      history.pushState(null, "", this.#viewAddress(routeOf(path)));
      this.#follow(location.hash);
    }
  }

  /**
   * The drawer takes one step of the history, however many submissions are seen in it.
   * @param {Submission} submission
   * @param {string} listName
   */
  #open(submission, listName) {
    const parameters = this.#settingsOf(this.#route);
    if (this.#route !== DEFAULT_ROUTE) parameters.set("view", this.#route);
    if (listName) parameters.set("list", listName);
    const address = formatAddress(submissionHref(submission).slice(1), parameters);
    const wasOpen = this.drawer.element.open;
    // The page changes first, because browsers refuse very frequent changes to the history.
    this.#follow(address);
    if (wasOpen) history.replaceState(history.state, "", address);
    else history.pushState({ followsView: true }, "", address);
  }

  /** Returns to the step that the drawer was opened from, unless the page was opened at it. */
  #leaveSubmission() {
    if (history.state?.followsView) return history.back();
    history.replaceState(null, "", this.#viewAddress(this.#route));
    this.#follow(location.hash);
  }

  /**
   * Shows the view that an address names, with any submission on top of it.
   * @param {string} address
   */
  #follow(address) {
    this.#address = address;
    const [path, ...query] = address.slice(1).split("?");
    const parameters = new URLSearchParams(query.join("?"));
    const submission = submissionAt(path);
    const previousRoute = this.#route;
    const { listing } = this.#showView(routeOf(submission ? (parameters.get("view") ?? "") : path));
    if (listing) listing.settings = parameters;
    if (submission) {
      this.#listName = parameters.get("list") ?? "";
      const order = this.#sequence?.order() ?? [];
      whenLoaded(() => this.#address === address && this.drawer.show(submission, order));
    } else {
      const place = this.drawer.hide();
      if (place && this.#route === previousRoute) this.#sequence?.focus(place);
    }
  }

  /** @param {string} route */
  #showView(route) {
    const view = this.#views.get(route) ?? this.createView(route);
    this.#views.set(route, view);
    if (route === this.#route) return view;
    const hadFocus = this.container.contains(document.activeElement);
    this.#route = route;
    setChildren(this.container, view.element);
    for (const tab of this.tabs)
      tab.setAttribute("aria-current", `#${route}`.startsWith(tab.hash) ? "page" : "false");
    const current = this.container.querySelector("a[aria-current]");
    current?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus && current instanceof HTMLElement) current.focus();
    return view;
  }
}
