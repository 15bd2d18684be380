// Builds elements. A string given to one always becomes text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Attributes */

/** What would be unseen, or would reorder its neighbours. Joiners stay: names and emoji need them. */
const UNSEEN = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** @param {string} character */
function pictured(character) {
  const code = character.codePointAt(0) ?? 0;
  // The Control Pictures block mirrors the first 32 codes.
  if (code < 32) return String.fromCodePoint(0x2400 + code);
  return `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] A string gives the classes. A function listens to the event of its name.
 * @param {...(Child | Child[])} children
 */
function element(tag, attributes = "", ...children) {
  const made = document.createElement(tag);
  if (typeof attributes !== "string") {
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") made.addEventListener(name, value);
      else if (value === true) made.setAttribute(name, "");
      else if (value !== false && value != null) made.setAttribute(name, String(value));
    }
  } else if (attributes) {
    made.className = attributes;
  }
  return fill(made, ...children);
}

/**
 * Replaces what is in an element.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
function fill(parent, ...children) {
  if (parent.firstChild) parent.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) parent.append(child);
    else if (child || child === 0) parent.append(String(child).replace(UNSEEN, pictured));
  }
  return parent;
}

/**
 * Something that may scroll, and so has to be within the keyboard's reach.
 * @param {string} classes
 * @param {string} label
 * @param {...(Child | Child[])} children
 */
function scroller(classes, label, ...children) {
  const attributes = {
    class: `scroller ${classes}`,
    tabindex: 0,
    role: "group",
    "aria-label": label,
  };
  return element("div", attributes, ...children);
}

/**
 * For a screen reader alone.
 * @param {string} text
 */
function spoken(text) {
  return element("span", "spoken", text);
}

/**
 * Runs `work` once the data that follow the script have arrived.
 * @param {() => void} work
 */
function whenLoaded(work) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", work);
  else work();
}
