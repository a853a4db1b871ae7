// Looks up the tapped position. The numbering of tables is that of process/layout.py; the data is from lookup.py.
const byId = (id) => document.getElementById(id);
function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const data = await unpack("data").json();
const index = new Uint8Array(await unpack("index").arrayBuffer());
let running = 0;
const figures = new Map(data.gaps.map((gap, place) => [(running += gap), data.figures[place]]));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const form = byId("dice");
const counters = [];

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function group(title) {
  const box = add(form, "fieldset");
  add(box, "legend", { textContent: title });
  return box;
}

function counter(box, place, kind, worth, name) {
  const one = { place, kind, worth, name, count: 0 };
  const pair = add(box, "span", { className: "die" });
  const change = (by) => () => { one.count = Math.max(one.count + by, 0); show(); };
  one.button = add(pair, "button", { type: "button", id: `${place}-${kind}-${worth}`, onclick: change(1) });
  add(pair, "button", { type: "button", textContent: "\u2212", ariaLabel: `one ${name} fewer`, onclick: change(-1) });
  counters.push(one);
}

function choice(box, id, title, values) {
  const select = add(add(box, "label", { textContent: `${title} ` }), "select", { id });
  values.forEach((value) => add(select, "option", { value, textContent: value || "none" }));
}

for (const [place, single, double] of [["brains", "brain", "double-brain"], ["shotguns", "shotgun", "double-shotgun"], ["feet"], ...(data.bus ? [["discarded"]] : [])]) {
  const box = group(place[0].toUpperCase() + place.slice(1));
  data.dice.forEach((die, kind) => {
    const singles = place === "brains" ? die.own === 1 : !single || die.faces.includes(single);
    if (singles) counter(box, place, kind, 1, die.name);
    if (die.faces.includes(double)) counter(box, place, kind, 2, die.name + (singles ? " double" : ""));
  });
}
const rest = group("Tokens and the rest");
for (const name of data.bus ? ["brain", "shotgun"] : ["brain"]) {
  add(add(rest, "label", { textContent: `${name} tokens ` }), "input", { id: `${name}-tokens`, type: "number", min: 0, placeholder: 0 });
}
const items = ["helmet", "drink"].filter((item) => data.dice.some((die) => die.faces.includes(item)));
if (items.length) choice(rest, "item", "item", ["", ...items]);
if (data.bus) choice(rest, "bus", "bus", ["available", "riding", "gone"]);

// The action, and the brain count at which another takes over.
function planned(table, brains) {
  let number = 0;
  for (let at = table, worth = 1; at < index.length; at += data.count, worth *= 256) number += index[at] * worth;
  const plan = data.plans[number];
  let place = 0;
  while (brains >= plan[place + 1]) place += 2;
  return [plan[place], plan[place + 1] ?? Infinity];
}

function advise() {
  const value = (id) => byId(id)?.value ?? "";
  const [tokens, shotgunTokens, item, bus] = [+value("brain-tokens"), +value("shotgun-tokens"), value("item"), value("bus")];
  const count = (place, kind, worth) => sum(counters.filter((c) => c.place === place && c.kind === kind && (worth ?? c.worth) === c.worth).map((c) => c.count));
  const total = (place) => sum(counters.filter((c) => c.place === place).map((c) => c.count * c.worth));
  const lots = data.dice.map((die, kind) => {
    const heap = [count("brains", kind, 1), count("brains", kind, 2), count("discarded", kind)];
    const aside = count("shotguns", kind) + die.faces.includes(item);
    const feet = count("feet", kind);
    return { die, heap, aside, feet, cup: die.count - aside - feet - sum(heap) };
  });
  const [brains, shotguns] = [total("brains") + tokens, total("shotguns") + shotgunTokens];
  const cannot = (why) => ["That cannot be", why];
  const short = lots.find((lot) => lot.cup < 0);
  if (![tokens, shotgunTokens].every((n) => Number.isInteger(n) && n >= 0)) return cannot("Tokens are whole numbers, 0 or more.");
  if (short) return cannot(`There ${short.die.count > 1 ? "are" : "is"} only ${short.die.count} ${short.die.name}. After a refill, count earlier brains as tokens.`);
  if (shotguns >= data.deadly + (item === "helmet")) return ["BUST", "The turn is over, and scores nothing."];
  if (total("feet") > (bus === "riding" ? 2 : 3)) return cannot("That is more feet than one roll can show.");
  if (bus === "available" && (shotgunTokens || total("discarded"))) return cannot("Discards and shotgun tokens come only from the bus.");
  if (item === "drink" && bus !== "riding" && lots.some((lot) => lot.die.drink && lot.feet)) return cannot("With the drink, those feet are brains.");

  let table = data.stages[[lots.map((lot) => lot.aside), shotguns, item, bus].join("|")]?.[lots.map((lot) => lot.feet).join("")];
  const counted = data.tokens.includes(bus);
  let [lane, number] = [tokens - (counted && tokens > 0), 0];
  lots.forEach((lot, kind) => {
    const digit = data.digits[bus][kind];
    const [own, forgotten] = digit.read[lot.heap];
    number = number * digit.size[lot.die.count - lot.aside - lot.feet] + own;
    lane += forgotten;
  });
  table += counted ? number * 2 + (tokens > 0) : number;

  const cup = `Cup: ${lots.filter((lot) => lot.cup).map((lot) => `${lot.cup} ${lot.die.name}`).join(", ") || "empty"}.`;
  if (lots.every((lot) => lot.cup === lot.die.count) && !tokens) return ["ROLL", `The first roll is compulsory.\n${cup}`];
  if (Number.isNaN(table)) return cannot("No turn leaves the dice like that.");
  const [best] = planned(table, brains);
  // More brains would be tokens, and a first token may make it another table.
  const [next, until] = planned(table + (counted && !tokens), brains + 1);
  const last = next === best ? until - 1 : brains;
  const words = ["STOP", ...(bus === "riding" ? ["GET OFF AND ROLL", "STAY ON THE BUS"] : ["ROLL", "CATCH THE BUS"])];
  const lines = (figures.get(table) ?? []).map(([action, risk, ...premiums]) =>
    `${words[action].toLowerCase()}: ${lane < premiums.length ? `${(brains + premiums[lane] / 100).toFixed(2)} brains, ` : ""}${(risk / 10).toFixed(1)}% to bust`);
  const holds = last < Infinity ? ` Holds up to ${last} brain${last === 1 ? "" : "s"}.` : "";
  return [words[best], [`stop: ${brains} brain${brains === 1 ? "" : "s"}`, ...lines, cup + holds].join("\n")];
}

function show() {
  for (const { button, count, name } of counters) Object.assign(button, { textContent: `${count} ${name}`, className: count ? "some" : "" });
  [byId("best").textContent, byId("detail").textContent] = advise();
}

form.oninput = show;
form.onsubmit = () => false;
byId("reset").onclick = () => { form.reset(); counters.forEach((one) => { one.count = 0; }); show(); };
show();
