// Finding and making elements. Text always goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id @returns {HTMLElement} */
export const element = (id) => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces an element's buttons, and keeps the focus at its place among them. @param {Element} parent @param {Node[]} children */
export function refill(parent, children) {
  const focused = [...parent.querySelectorAll("button")].findIndex((button) => button.matches(":focus"));
  parent.replaceChildren(...children);
  parent.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

/** Leaves text that is the same alone, since a screen reader would say it again. @param {string} id @param {string} text */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Shows a message beside its cause. @param {string} id @param {string} text @param {boolean} [isSuccess] */
export function tell(id, text, isSuccess = false) {
  element(id).classList.toggle("done", isSuccess);
  element(id).textContent = text;
  if (text) element(id).scrollIntoView({ block: "nearest" });
}

/** @param {unknown} failure @returns {string} */
export const cause = (failure) => (failure instanceof Error ? failure.message : String(failure));
