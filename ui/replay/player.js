// Moves about a run. The script that follows this one says where the steps come from: it defines
// `framesAt(view, isWanted)`, which gives each run's slots, and hands `layOut` the run's outline.

const [scrub, agentPicker, episodePicker, playButton, speed] = ["scrub", "agent", "episode", "play", "speed"].map(byId);
// A click this many pixels from a mark still means that mark.
const REACH = 12;

let data = { span: 0, ended: true, agents: [], episodes: [], kinds: [] };
const view = { step: 1, agent: null };
let shown = { ...view };
let latestDraw = 0;
let lastJumpedTo = null;
let drawn = null;
let playing = null;

// The bar

/** Fill the bar from a run's outline. The dashboard does so again whenever its run has grown. */
function layOut(outline) {
  data = outline;
  scrub.max = lastStep();
  byId("position").style.minWidth = `${2 * String(data.span).length + 3}ch`;
  offer(agentPicker, data.agents.map((name) => [name, name]));
  offer(episodePicker, data.episodes);
  const buttons = JSON.stringify(data.kinds.map(({ kind, moments }) => [kind, !moments.length]));
  if (placed.get(byId("jumps")) !== buttons) byId("jumps").replaceChildren(...data.kinds.map(jumpButton));
  placed.set(byId("jumps"), buttons);
  const stepsOf = ({ moments }) => [...new Set(moments.map(([step]) => step))];
  byId("ticks").replaceChildren(
    ...data.episodes.slice(1).map(([step, label]) => tick("episode", step, `${label} begins`)),
    ...(data.parting ? [tick("parting", data.parting, "the runs part")] : []),
    ...data.kinds.filter((one) => one.marked).flatMap((one) => stepsOf(one).map((step) => tick(one.kind, step, one.label))),
  );
}

/** A run that has ended has one more position, for its end. */
function lastStep() {
  return data.span + data.ended;
}

function offer(picker, choices) {
  if (placed.get(picker) !== String(choices)) {
    picker.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  }
  placed.set(picker, String(choices));
  picker.hidden = choices.length < 2;
}

function jumpButton({ kind, label, key, marked, moments }) {
  const letter = key?.toUpperCase();
  const title = key ? `Press ${letter}, or Shift+${letter} for the one before` : "With Shift, the one before";
  const button = make("button", { title, disabled: !moments.length }, marked ? make("i", { className: kind }) : "", label);
  button.dataset.jump = kind;
  return button;
}

function tick(kind, step, label) {
  const mark = make("span", { className: `tick ${kind}` }, make("i", { className: kind }));
  Object.assign(mark.dataset, { kind, step, label: `Step ${step}: ${label}` });
  mark.style.left = `${(100 * (step - 1)) / Math.max(lastStep() - 1, 1)}%`;
  return mark;
}

/** Marks overlap where steps are close, so the one that is meant is the nearest, not the topmost. */
function nearest(marks, { clientX, clientY }) {
  const distances = marks.map((mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    // A line across the timeline gives way to a dot that lies on it.
    const up = height > 2 * width + 2 ? 3 : y + height / 2 - clientY;
    return Math.hypot(x + width / 2 - clientX, up);
  });
  return marks[distances.indexOf(distances.reduce((least, one) => Math.min(least, one), REACH))];
}

// Moving about

/** Resolves to whether that step was drawn, and not overtaken by another. */
function go(step, agent = view.agent) {
  view.step = Math.min(Math.max(Math.trunc(step) || 1, 1), data.ended ? lastStep() : Infinity);
  view.agent = data.agents.includes(agent) ? agent : (view.agent ?? data.agents[0]);
  lastJumpedTo = null;
  return (drawn = draw());
}

async function draw() {
  const ticket = ++latestDraw;
  const frames = await framesAt(view, () => ticket === latestDraw);
  if (ticket !== latestDraw || !frames) return false;
  const glide = Math.abs(view.step - shown.step) === 1 ? Math.min(350, 700 / speed.value) : 0;
  shown = { ...view };
  unreveal();
  all(".run").forEach((article, place) => fill(article, frames[place], view.step, data.span, glide));
  scrub.value = view.step;
  agentPicker.value = view.agent;
  episodePicker.selectedIndex = data.episodes.findLastIndex(([first]) => first <= view.step);
  byId("position").textContent = view.step > data.span ? "end" : `${view.step} / ${data.span}`;
  Object.assign(document.body.dataset, view);
  dispatchEvent(new Event("drawn"));
  return true;
}

/** Each step is drawn before the next is asked for, so a pause stops at the step in view. */
async function play(on) {
  playButton.setAttribute("aria-pressed", on);
  if (playing && !on) {
    latestDraw++;
    view.step = shown.step;
    dispatchEvent(new Event("drawn"));
  }
  const turn = (playing = on ? {} : null);
  const isAtEnd = () => data.ended && view.step === lastStep();
  let next = isAtEnd() ? 1 : view.step + 1;
  while (on && playing === turn) {
    const pause = new Promise((resolve) => setTimeout(resolve, 1000 / speed.value));
    await go(next);
    if (playing === turn && isAtEnd()) return play(false);
    await pause;
    next = view.step + 1;
  }
}

function stopAt(step, agent) {
  play(false);
  return go(step, agent);
}

function rowsOf(kind) {
  return all("[data-moments]").filter((row) => row.dataset.moments.split("|").includes(kind));
}

/** Reveal a row or, if there is none, at least the pictures and the action. */
function show(row) {
  if (row) reveal(row);
  else frame(document.querySelector(".above"), document.querySelector(".headline"));
  lastJumpedTo = row;
}

function momentsOf(kind) {
  return data.kinds.find((one) => one.kind === kind)?.moments ?? [];
}

/** Go to the next moment of this kind: in the step in view, or else further on, wrapping round. */
async function jump(kind, backwards) {
  play(false);
  await drawn;
  const inOrder = (items) => (backwards ? [...items].reverse() : items);
  const side = backwards ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const isNext = (row) => (lastJumpedTo ? lastJumpedTo.compareDocumentPosition(row) & side : !backwards);
  const near = inOrder(rowsOf(kind)).find(isNext);
  if (near) return show(near);
  const moments = inOrder(momentsOf(kind));
  const here = data.agents.indexOf(view.agent);
  const isAhead = ([step, rank]) => (backwards ? -1 : 1) * (step - view.step || (rank < 0 ? 0 : rank - here)) > 0;
  const found = moments.find(isAhead) ?? moments[0];
  if (found && (await stopAt(found[0], data.agents[found[1]]))) show(inOrder(rowsOf(kind))[0]);
}

/** A tick leads to the followed agent's moment in its step or, if it has none, to another's. */
async function followTick({ kind, step }) {
  const agents = momentsOf(kind).filter((one) => one[0] === Number(step)).map((one) => data.agents[one[1]]);
  const agent = agents.includes(view.agent) ? view.agent : agents[0];
  if (await stopAt(Number(step), agent)) show(rowsOf(kind)[0]);
}

/** A link or a dot leads to a step, and there to the answer or the part of the mind that it names. */
async function follow(link) {
  const { step, formula, answer, opens } = link.dataset;
  const article = link.closest(".run");
  if (!(await stopAt(Number(step)))) return;
  const rows = formula || opens ? all(".thoughts details:not(.probe)", article) : [];
  rows.sort((one, other) => (one.dataset.place ?? -1) - (other.dataset.place ?? -1));
  const isMeant = ({ dataset: row }) => (opens ? row.part === opens : row.formula === formula && (!answer || row.answer === answer));
  show(rows.findLast(isMeant));
}

function nextAgent(backwards) {
  const place = data.agents.indexOf(view.agent) + (backwards ? -1 : 1);
  go(view.step, data.agents.at(place % data.agents.length));
}

async function nextEpisode(backwards) {
  const firsts = data.episodes.map(([first]) => first);
  const first = backwards ? firsts.findLast((one) => one < view.step) : firsts.find((one) => one > view.step);
  if (first && (await stopAt(first))) show();
}

// Controls

const KEYS = {
  " ": () => play(!playing),
  arrowleft: (shift) => stopAt(Math.min(view.step, lastStep() + 1) - (shift ? 10 : 1)),
  arrowright: (shift) => stopAt(view.step + (shift ? 10 : 1)),
  home: () => stopAt(1),
  end: () => stopAt(Number.MAX_SAFE_INTEGER),
  a: nextAgent,
  e: nextEpisode,
};
const BUTTONS = { first: "home", back: "arrowleft", play: " ", forward: "arrowright", last: "end" };

for (const [id, key] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", (event) => KEYS[key](event.shiftKey));
}
scrub.addEventListener("input", () => stopAt(scrub.valueAsNumber));
agentPicker.addEventListener("change", () => go(view.step, agentPicker.value));
episodePicker.addEventListener("change", () => stopAt(Number(episodePicker.value)));

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const kind = data.kinds.find((one) => one.key && one.key === key)?.kind;
  const action = kind ? (shift) => jump(kind, shift) : KEYS[key];
  // A picker in the bar keeps the up and down keys, which is all that it needs.
  const isTheControlsOwn = event.target.closest(key === " " ? "form, button, summary" : "form");
  if (!action || isTheControlsOwn || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event.shiftKey);
});

byId("ticks").addEventListener("pointermove", (event) => {
  const mark = nearest(all(".tick"), event);
  for (const one of all(".tick.nearest")) one.classList.remove("nearest");
  mark?.classList.add("nearest");
  byId("ticks").title = mark?.dataset.label ?? "";
});

const CLICKS = {
  "[data-jump]": (button, event) => jump(button.dataset.jump, event.shiftKey),
  "a[data-step]": (link, event) => {
    event.preventDefault();
    follow(link);
  },
  "#ticks": (_, event) => {
    const mark = nearest(all(".tick"), event);
    if (mark) followTick(mark.dataset);
  },
  ".member": (member) => go(view.step, member.dataset.agent),
  ".chart": (chart, event) => {
    const mark = nearest(all(".dot[data-step]", chart), event) ?? event.target.closest("rect[data-step]");
    const { left, width } = chart.getBoundingClientRect();
    if (mark) follow(mark);
    else stopAt(Math.min(Math.ceil(((event.clientX - left) / width) * data.span), data.span));
  },
  ".picture": (picture, { target }) => {
    const agent = target.closest("[data-agent]")?.dataset.agent;
    if (agent !== view.agent && data.agents.includes(agent)) go(view.step, agent);
    else enlarge(picture.parentElement);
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
