// A tap never acts twice. The second tap of a double tap is dropped if the first has put something else under it.
//
// That is another screen, a sheet, or a new value of any `data-scene`. Taps elsewhere are never dropped, nor are taps
// on what has not changed, such as three of one key; nor those on a control marked `data-repeats`.

const DOUBLE = 500; // milliseconds
const NEAR = 30; // pixels

function scene() {
  const marked = [...document.querySelectorAll("[data-scene]")].map((part) => part.getAttribute("data-scene"));
  return [...document.querySelectorAll("main, dialog[open]"), ...marked];
}

/** Say that what is in a part of the screen now means something else. Returns its new `data-scene`.
 * @param {HTMLElement} part */
export function changeScene(part) {
  part.dataset.scene = `${Number(part.dataset.scene ?? 0) + 1}`;
  return part.dataset.scene;
}

export function guardTaps() {
  let last = { time: -Infinity, x: 0, y: 0, scene: scene() };
  /** @param {MouseEvent} event */
  const tapped = (event) => {
    const { timeStamp: time, clientX: x, clientY: y, detail: isByPointer, target } = event;
    if (!isByPointer) return;
    const now = scene();
    const isDouble = time - last.time < DOUBLE && Math.hypot(x - last.x, y - last.y) < NEAR;
    const hasChanged = now.length !== last.scene.length || now.some((part, at) => part !== last.scene[at]);
    const repeats = target instanceof Element && target.closest("[data-repeats]") && now[0] === last.scene[0];
    if (isDouble && hasChanged && !repeats) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { time, x, y, scene: now };
  };
  addEventListener("click", tapped, { capture: true });
}
