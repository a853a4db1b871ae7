// The start of the page that `zdice chart --out x.html` writes: the "one position" screen, and no other.

import { loadCatalogue, loadData } from "./data.js";
import { Advisor } from "./solver/advisor.js";
import { guardTaps } from "./ui/guard.js";
import { useIcons } from "./ui/icons.js";
import { positionScreen } from "./ui/position.js";

async function start() {
  useIcons((await loadCatalogue()).icons);
  const { source } = await loadData("worker");
  const advisor = new Advisor(() => new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
  const show = async () => {
    const screen = await positionScreen(advisor, false);
    document.getElementById("screen")?.replaceChildren(screen);
  };
  addEventListener("hashchange", show);
  await show();
}

guardTaps();
start();
