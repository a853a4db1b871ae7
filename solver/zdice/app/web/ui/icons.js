// Icons, drawn from the paths in zdice/app/icons.json.

/** @import {Icon} from "../data.js" */

/** @type {Record<string, Icon>} */
let icons = {};

/** @param {Record<string, Icon>} paths */
export function useIcons(paths) {
  icons = paths;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** Where the middle of each icon goes, and its size, when a face shows one, two or three. */
const SPOTS = [
  [[50, 50, 100]],
  [
    [28, 30, 60],
    [72, 70, 60],
  ],
  [
    [50, 25, 52],
    [24, 74, 52],
    [76, 74, 52],
  ],
];

/** One icon, or up to three in the same square. @param {...string} names */
export function icon(...names) {
  const shapes = names.map((name, place) => {
    const [x, y, size] = SPOTS[names.length - 1][place];
    const paths = Object.entries(icons[name]).map(([layer, d]) => drawing("path", { class: layer, d }));
    return drawing("g", { transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})` }, ...paths);
  });
  return drawing("svg", { class: "icon", viewBox: "0 0 100 100", "aria-hidden": "true" }, ...shapes);
}
