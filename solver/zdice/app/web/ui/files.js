// Handing a file to the player.

import { isInstalled } from "../install.js";
import { element } from "./dom.js";

/** An app that is installed on an iPhone cannot download, so an installed app shares the file if it can.
 * @param {string} stem @param {number} time @param {"csv" | "json"} kind @param {string} text */
export async function saveFile(stem, time, kind, text) {
  const day = new Date(time).toLocaleDateString("sv"); // which writes dates year first
  const file = new File([text], `${stem}-${day}.${kind}`, { type: kind === "csv" ? "text/csv" : "application/json" });
  const download = () => element("a", { href: URL.createObjectURL(file), download: file.name }).click();
  if (!(isInstalled() && navigator.canShare?.({ files: [file] }))) return download();
  await navigator.share({ files: [file] }).catch((error) => error.name === "AbortError" || download());
}
