// Building the screens. Text is only ever put in as text, so no name can become markup.

import { changeScene } from "./guard.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

/**
 * @typedef {Node | string | number | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 *   "onclick" and its like add listeners, and "--name" sets a property for the style sheet.
 */

/** @param {(Child | Child[])[]} children */
function present(children) {
  return children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));
}

/** Replace what is in an element. @param {Element} parent @param {...(Child | Child[])} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/** @param {string} selector  a tag and any classes: "p.note" @param {Attributes} attributes
 * @param {...(Child | Child[])} children */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) made.style.setProperty(name, String(value));
    else if (typeof value === "boolean" && !name.startsWith("aria-")) made.toggleAttribute(name, value);
    else if (value !== null && value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/** While a press is still at work, as one that returns a promise may be, another does nothing.
 * @param {string} classes  such as ".primary" @param {() => unknown} press @param {Attributes} attributes
 * @param {...(Child | Child[])} children */
export function button(classes, press, attributes, ...children) {
  const made = element(`button${classes}`, { type: "button", ...attributes }, ...children);
  let isAtWork = false;
  made.addEventListener("click", async () => {
    if (isAtWork || made.getAttribute("aria-disabled") === "true") return;
    const work = press();
    isAtWork = work instanceof Promise;
    try {
      await work;
    } finally {
      isAtWork = false;
    }
  });
  return made;
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. @param {HTMLElement} control @param {boolean} enabled */
export function enable(control, enabled) {
  control.setAttribute("aria-disabled", String(!enabled));
  control.tabIndex = enabled ? 0 : -1;
}

/** @param {string} name  of the icon @param {string} label @param {() => unknown} press */
export function iconButton(name, label, press) {
  return button(".round", press, { "aria-label": label, title: label }, icon(name));
}

/** @param {string} href @param {string} label */
export function backLink(href, label) {
  return element("a.round", { href, "aria-label": label, title: label }, icon("back"));
}

/** @param {string} title */
export function heading(title) {
  return element("h1", { tabindex: -1 }, title);
}

/** A screen that scrolls, with a way home. @param {string} title @param {...(Child | Child[])} children */
export function page(title, ...children) {
  return element("main.page", {}, element("header.bar", {}, backLink("#home", "Home"), heading(title)), ...children);
}

/** Show a sheet over the screen; it is removed once closed. @param {string} title @param {...(Child | Child[])} children */
export function sheet(title, ...children) {
  const dialog = /** @type {HTMLDialogElement} */ (element("dialog", { "aria-label": title }));
  const top = element(
    "header.bar",
    {},
    element("h2", {}, title),
    iconButton("close", "Close", () => dialog.close()),
  );
  fill(dialog, element("div.sheet", {}, top, ...children));
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Fill an element with what some work comes to, and until then with how far it has got.
 * @param {HTMLElement} parent @param {string} label @param {AbortSignal} left
 * @param {(report: (share: number) => void) => Promise<Child[]>} work */
export function whileWorking(parent, label, left, work) {
  const progress = element("progress", { max: 1, "aria-label": label });
  const scene = changeScene(parent);
  fill(parent, element("p.note", {}, label), progress);
  /** @param {number} share */
  const report = (share) => {
    left.throwIfAborted();
    progress.setAttribute("value", String(share));
  };
  work(report)
    .catch((error) => [element("p.problem", { role: "alert" }, sentence(error.message))])
    .then((children) => parent.dataset.scene === scene && fill(parent, children));
}

/** Replace what is in an element, and give the focus back to the control with the same label.
 * @param {HTMLElement} parent @param {...(Child | Child[])} children */
export function refill(parent, ...children) {
  /** @param {Element | null} control */
  const labelOf = (control) =>
    control?.getAttribute("aria-label") ?? control?.getAttribute("value") ?? control?.textContent;
  const [hadFocus, label] = [parent.contains(document.activeElement), labelOf(document.activeElement)];
  fill(parent, ...children);
  if (!hadFocus) return;
  const controls = [...parent.querySelectorAll("button, input, select")];
  const same =
    controls.find((control) => labelOf(control) === label) ?? controls.find((control) => control.matches("button"));
  if (same instanceof HTMLElement) same.focus({ preventScroll: true });
}
