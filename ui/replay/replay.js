// Plays a run back. Python has already drawn every panel; this only unpacks and places them.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const [scrub, agentPicker, playButton, speed] = ["scrub", "agent", "play", "speed"].map(byId);
const articles = [...document.querySelectorAll(".run")];
const END = data.span + 1;
const CHUNKS_KEPT = 60;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const view = { step: 1, agent: data.agents[0] };
const unpacked = new Map();
const placed = new WeakMap();
const partsOpen = new Map();
let latestDraw = 0;
let lastJumpedTo = null;
let drawn = null;
let player = null;
let linkTimer = null;

function byId(id) {
  return document.getElementById(id);
}

// Drawing

/** A chunk is gzipped JSON: for each slot of the page, its HTML at each of a few steps. */
function unpack(chunk) {
  if (!unpacked.has(chunk)) {
    const bytes = Uint8Array.from(atob(chunk), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(chunk, new Response(stream).json());
    if (unpacked.size > CHUNKS_KEPT) unpacked.delete(unpacked.keys().next().value);
  }
  return unpacked.get(chunk);
}

function rankIn(run) {
  return Math.max(run.agents.indexOf(view.agent), 0);
}

/** The HTML of each slot. A run that is over stays at its end. */
async function slotsOf(run) {
  const index = Math.min(view.step - 1, run.steps);
  const tracks = [run.shared, run.minds[rankIn(run)]];
  const chunks = await Promise.all(tracks.map((track) => unpack(track[Math.floor(index / data.chunk)])));
  const slots = chunks.flatMap(Object.entries);
  const latest = (steps) => steps.slice(0, (index % data.chunk) + 1).findLast((html) => html !== null);
  const whole = await unpack(run.whole[rankIn(run)]);
  return { ...whole, ...Object.fromEntries(slots.map(([name, steps]) => [name, latest(steps)])) };
}

async function draw(glide) {
  const ticket = ++latestDraw;
  const frames = await Promise.all(data.runs.map(slotsOf));
  if (ticket !== latestDraw) return false;
  articles.forEach((article, place) => {
    const before = glide && !calm.matches ? shapePlaces(article) : new Map();
    fill(article, frames[place], data.runs[place].agents[rankIn(data.runs[place])]);
    slide(article, before);
  });
  document.body.dataset.step = view.step;
  document.body.dataset.agent = view.agent;
  return true;
}

function fill(article, slots, agent) {
  for (const element of article.querySelectorAll("[data-slot]")) {
    const html = slots[element.dataset.slot];
    if (placed.get(element) !== html) element.innerHTML = html;
    placed.set(element, html);
  }
  for (const part of article.querySelectorAll("[data-part]")) {
    part.open = partsOpen.get(part.dataset.part) ?? part.open;
  }
  for (const member of article.querySelectorAll(".member")) {
    member.setAttribute("aria-current", member.dataset.agent === agent);
  }
  const at = Math.min((view.step - 0.5) / Math.max(data.span, 1), 1);
  article.querySelectorAll(".cursor").forEach((cursor) => cursor.style.setProperty("--at", at));
}

/** Each shape whose name is its own within its picture, with where it stands. */
function shapePlaces(article) {
  const places = new Map();
  for (const shape of article.querySelectorAll(".picture[data-slot] g:has(rect)")) {
    const key = `${shape.closest(".picture").dataset.slot} ${shape.dataset.name}`;
    const { x, y } = shape.querySelector("rect");
    places.set(key, places.has(key) ? null : { shape, x: x.baseVal.value, y: y.baseVal.value });
  }
  return places;
}

function slide(article, before) {
  if (!before.size) return;
  for (const [key, now] of shapePlaces(article)) {
    const was = before.get(key);
    if (!was || !now || (was.x === now.x && was.y === now.y)) continue;
    const transform = [`translate(${was.x - now.x}px, ${was.y - now.y}px)`, "none"];
    now.shape.animate({ transform }, { duration: Math.min(350, 700 / speed.value), easing: "ease-in-out" });
  }
}

// Moving about

function go(step, agent = view.agent) {
  const next = Math.min(Math.max(Math.trunc(step) || 1, 1), END);
  const glide = Math.abs(next - view.step) === 1;
  lastJumpedTo = null;
  view.step = scrub.value = next;
  view.agent = agentPicker.value = data.agents.includes(agent) ? agent : view.agent;
  byId("position").textContent = next === END ? "end" : `${next} / ${data.span}`;
  // Browsers limit how often the address may change, and a notebook's frame has none.
  clearTimeout(linkTimer);
  if (location.protocol !== "about:") linkTimer = setTimeout(writeLink, 150);
  return (drawn = draw(glide));
}

function writeLink() {
  history.replaceState(null, "", `#${new URLSearchParams(view)}`);
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  go(link.get("step") === "end" ? END : Number(link.get("step")), link.get("agent"));
}

function play(on) {
  clearInterval(player);
  player = null;
  playButton.setAttribute("aria-pressed", on);
  if (!on) return;
  if (view.step === END) go(1);
  player = setInterval(() => {
    go(view.step + 1);
    if (view.step === END) play(false);
  }, 1000 / speed.value);
}

function stopAt(step, agent) {
  play(false);
  return go(step, agent);
}

function rowsOf(kind) {
  return [...document.querySelectorAll(`[data-moments~="${kind}"]`)];
}

/** Open a row in place of the last one that was jumped to, and bring it into view. */
function reveal(row) {
  if (!row) return;
  for (const other of document.querySelectorAll(".revealed")) {
    other.classList.remove("revealed");
    other.removeAttribute("open");
  }
  row.closest("[data-part]")?.setAttribute("open", "");
  if (row.matches("details")) row.open = true;
  row.classList.add("revealed");
  row.scrollIntoView({ block: "nearest" });
  // Of a row that is taller than the window, the top matters most.
  row.firstElementChild.scrollIntoView({ block: "nearest" });
  lastJumpedTo = row;
}

/** Go to the next moment of this kind: in the step in view, or else further on, wrapping round. */
async function jump(kind, backwards) {
  play(false);
  await drawn;
  const inOrder = (items) => (backwards ? [...items].reverse() : items);
  const side = backwards ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const isNext = (row) => (lastJumpedTo ? lastJumpedTo.compareDocumentPosition(row) & side : !backwards);
  const near = inOrder(rowsOf(kind)).find(isNext);
  if (near) return reveal(near);
  const moments = inOrder(data.moments[kind]);
  const here = data.agents.indexOf(view.agent);
  const isAhead = ([step, rank]) => (backwards ? -1 : 1) * (step - view.step || rank - here) > 0;
  const found = moments.find(isAhead) ?? moments[0];
  if (found && (await stopAt(found[0], data.agents[found[1]]))) reveal(inOrder(rowsOf(kind))[0]);
}

/** A tick leads to the followed agent's moment in its step or, if it has none, to another's. */
async function followTick({ tick, step }) {
  const agents = (data.moments[tick] ?? []).filter((one) => one[0] === Number(step)).map((one) => data.agents[one[1]]);
  const agent = agents.includes(view.agent) ? view.agent : agents[0];
  if (await stopAt(Number(step), agent)) reveal(rowsOf(tick)[0]);
}

/** A link leads to a step and, if it names a formula, to the last answer to it in that step. */
async function followCause(link) {
  const { step, formula } = link.dataset;
  const article = link.closest(".run");
  if (!(await stopAt(Number(step))) || !formula) return;
  const rows = [...article.querySelectorAll(".question:not(.probe)")];
  rows.sort((one, other) => one.dataset.place - other.dataset.place);
  reveal(rows.findLast((row) => row.dataset.formula === formula));
}

function nextAgent(backwards) {
  const place = data.agents.indexOf(view.agent) + (backwards ? -1 : 1);
  go(view.step, data.agents.at(place % data.agents.length));
}

// Controls

const KEYS = {
  " ": () => play(!player),
  arrowleft: (shift) => stopAt(view.step - (shift ? 10 : 1)),
  arrowright: (shift) => stopAt(view.step + (shift ? 10 : 1)),
  home: () => stopAt(1),
  end: () => stopAt(END),
  w: (shift) => jump("wrong", shift),
  t: (shift) => jump("timeout", shift),
  f: (shift) => jump("failed", shift),
  r: (shift) => jump("right", shift),
  p: (shift) => jump("probe", shift),
  a: nextAgent,
};
const BUTTONS = { first: "home", back: "arrowleft", play: " ", forward: "arrowright", last: "end" };

for (const [id, key] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", (event) => KEYS[key](event.shiftKey));
}
scrub.addEventListener("input", () => stopAt(scrub.valueAsNumber));
agentPicker.addEventListener("change", () => go(view.step, agentPicker.value));
speed.addEventListener("change", () => play(Boolean(player)));
addEventListener("hashchange", followLink);

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  // A picker keeps the up and down keys, which is all that it needs.
  const isTheControlsOwn = event.key === " " && event.target.closest("button, summary");
  if (!action || isTheControlsOwn || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event.shiftKey);
});

const CLICKS = {
  "[data-jump]": (button, event) => jump(button.dataset.jump, event.shiftKey),
  "a[data-step]": (link, event) => {
    event.preventDefault();
    followCause(link);
  },
  ".tick": (tick) => followTick(tick.dataset),
  ".member": (member) => go(view.step, member.dataset.agent),
  ".chart": (chart, event) => {
    const { left, width } = chart.getBoundingClientRect();
    stopAt(Math.ceil(((event.clientX - left) / width) * data.span));
  },
  ".picture": ({ parentElement: card }) => {
    card.classList.toggle("enlarged");
    card.scrollIntoView({ block: "nearest" });
  },
  "[data-part] > summary": ({ parentElement: part }) => partsOpen.set(part.dataset.part, !part.open),
  ".question > summary": () => play(false),
};

addEventListener("click", (event) => {
  for (const [selector, action] of Object.entries(CLICKS)) {
    const element = event.target.closest(selector);
    if (element) action(element, event);
  }
  // After a click of the mouse, the space bar should play rather than click again.
  if (event.detail) event.target.closest("button, summary, a")?.blur();
});

// What is scrolled into view must stop below the bar, however many rows the bar has.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.scrollPaddingTop = `${target.offsetHeight + 6}px`;
}).observe(document.querySelector("nav"));

followLink();
