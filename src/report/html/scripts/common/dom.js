// Builds DOM elements. A string passed as a child always becomes a text node, and is never parsed.

/** @typedef {Node | string | number | false | null | undefined} Child Nothing is drawn for `false`, `null` or `undefined`. */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Attributes */

/**
 * Characters that cannot be seen, or that reorder their neighbours. The two joiners are exempt,
 * because names and emoji need them.
 */
const INVISIBLE_CHARACTERS = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * Returns a visible stand-in for an invisible character.
 * @param {string} character
 */
function visibleSymbol(character) {
  const code = character.codePointAt(0) ?? 0;
  // The Control Pictures block mirrors the first 32 codes.
  if (code < 32) return String.fromCodePoint(0x2400 + code);
  return `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/**
 * Creates an element with its attributes and children.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] A string is the class list. In an object, a function
 * @param {...(Child | Child[])} children
 */
function element(tag, attributes = "", ...children) {
  const created = document.createElement(tag);
  if (typeof attributes !== "string") {
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") created.addEventListener(name, value);
      else if (value === true) created.setAttribute(name, "");
      else if (value !== false && value != null) created.setAttribute(name, String(value));
    }
  } else if (attributes) {
    created.className = attributes;
  }
  return setChildren(created, ...children);
}

/**
 * Replaces an element's children, and returns the element.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
function setChildren(parent, ...children) {
  if (parent.firstChild) parent.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) parent.append(child);
    else if (child || child === 0)
      parent.append(String(child).replace(INVISIBLE_CHARACTERS, visibleSymbol));
  }
  return parent;
}

/**
 * A box that may scroll. It can take the focus, so that the keyboard can scroll it.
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
 * Text that only a screen reader presents.
 * @param {string} text
 */
function screenReaderText(text) {
  return element("span", "screen-reader-only", text);
}

/**
 * Runs `callback` once the data that follow the script in the file have been parsed.
 * @param {() => void} callback
 */
function whenLoaded(callback) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", callback);
  else callback();
}
