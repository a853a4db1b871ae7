// The sum behind a piece of advice.

import { brainsOf } from "../rules/position.js";
import { rivalScore } from "../rules/standing.js";
import { element, sheet } from "./dom.js";
import { actionPhrase, capital, lossPhrase, measureOf, percent, plural, signed } from "./words.js";

/** @import {Position} from "../rules/position.js" */
/** @import {Advice, Prospect} from "../solver/advice.js" */
/** @import {Objective} from "../solver/answers.js" */
/** @import {Measure} from "./words.js" */

/** Where stopping would leave the player. @param {Position} position @param {Objective} objective @param {number} lost */
function ifStopping(position, { standing }, lost) {
  const brains = brainsOf(position) - lost;
  if (!standing) return `Stopping banks ${plural(brains, "brain")}.`;
  const total = standing.scores[standing.seat] + brains;
  const lead = total - rivalScore(standing);
  const stands = lead ? `${lead > 0 ? "ahead" : "behind"} by ${Math.abs(lead)}` : "level with the leader";
  return `Stopping puts you on ${total}, ${stands}${standing.closing.length ? ", and this is your last turn" : ""}.`;
}

/** @param {Advice} advice @param {Position} position @param {Measure} measure */
function verdict({ best, value, prospects, bustWorth, giveUp }, position, measure) {
  const bus = giveUp ? "gone" : position.bus;
  const [next] = prospects.filter(({ action }) => action !== best).sort((one, other) => other.value - one.value);
  if (!next)
    return [best === "stop" ? "The cup cannot supply another roll." : "The first roll of a turn is compulsory."];
  const [going, stop] = [best === "stop" ? next : prospects.find(({ action }) => action === best), prospects[0]];
  const gap = measure.gap(value - next.value);
  const said = [
    Number.parseFloat(gap)
      ? `It is ${gap} better to ${actionPhrase(best, bus)} than to ${actionPhrase(next.action, bus)}.`
      : `It hardly matters whether you ${actionPhrase(best, bus)} or ${actionPhrase(next.action, bus)}.`,
  ];
  if (going && !going.bust) said.push("This roll cannot bust.");
  else if (going && going.bust < 1) {
    const gain = (going.value - going.bust * bustWorth) / (1 - going.bust) - stop.value;
    const change = gain < 0 ? `even surviving costs ${measure.gap(-gain)}` : `surviving gains ${measure.gap(gain)}`;
    said.push(`A bust, ${percent(going.bust)} of the time, costs ${measure.gap(stop.value - bustWorth)}; ${change}.`);
  }
  return said;
}

/** @param {Prospect} prospect @param {Advice} advice @param {Position} position @param {Measure} measure */
function breakdown({ action, groups, bust, value }, advice, position, measure) {
  /** @param {string} label @param {number} chance @param {string} brains @param {number} worth */
  const line = (label, chance, brains, worth) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, label),
      [percent(chance), brains, measure.value(worth)].map((text) => element("td", {}, text)),
    );
  const title = capital(actionPhrase(action, advice.giveUp ? "gone" : position.bus));
  const heads = [title, "chance", "brains", `then ${measure.unit}`];
  return element(
    "table.figures",
    { "data-action": action },
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        heads.map((text) => element("th", { scope: "col" }, text)),
      ),
    ),
    element(
      "tbody",
      {},
      groups.map((group) =>
        line(
          group.shotguns ? plural(group.shotguns, "shotgun") : "no shotgun",
          group.chance,
          signed(group.brains, 1),
          group.worth,
        ),
      ),
      bust > 0 && line("bust", bust, "lost", advice.bustWorth),
    ),
    element("tfoot", {}, line("in all", 1, "", value)),
  );
}

/** @param {Advice} advice @param {Position} position @param {Objective} objective */
export function explanation(advice, position, objective) {
  const measure = measureOf(objective);
  const losses = advice.losses.map(({ name, value }) => `${lossPhrase(name)} leaves ${measure.value(value)}`);
  const [gist, risk] = verdict(advice, position, measure);
  const stop = advice.prospects.find(({ action }) => action === "stop");
  const stopping = stop && `${ifStopping(position, objective, advice.giveUp ? 1 : 0)} `;
  const worth =
    stop && (objective.standing || objective.need) && `That is a ${measure.value(stop.value)} ${measure.name}.`;
  return [
    losses.length > 1 && element("p", {}, `Giving up ${losses.join("; ")}.`),
    element("p.lead", {}, gist),
    element("p", {}, stopping, worth, " ", risk),
    ...advice.prospects
      .filter(({ action }) => action !== "stop")
      .map((one) => breakdown(one, advice, position, measure)),
  ];
}

/** @param {Advice} advice @param {Position} position @param {Objective} objective */
export function showWhy(advice, position, objective) {
  sheet(`Why ${advice.best}?`, explanation(advice, position, objective));
}
