// Hands the player the steps of a run that is going on, and keeps this tab's settings and runs.

const [form, sourcePicker, other, status] = ["settings", "source", "other", "status"].map(byId);
const main = document.querySelector("main");
const narrow = matchMedia("(max-width: 60rem)");

// Session storage is the tab's own, and outlasts a reload.
const kept = JSON.parse(sessionStorage.getItem(location.pathname));
const visit = kept ?? { order: JSON.parse(byId("data").textContent), runs: [] };
let current = null;
let starting = Promise.resolve();

function keep() {
  sessionStorage.setItem(location.pathname, JSON.stringify(visit));
}

/** The server's answer or, after saying what went wrong, null. */
async function ask(path, order) {
  try {
    const reply = await (await fetch(path, order && { method: "POST", body: JSON.stringify(order) })).json();
    if (!reply.error) return reply;
    tell(reply.error, "problem");
  } catch {
    tell("The dashboard has stopped. Start hunch live again, and open the address that it prints.", "problem");
  }
  return null;
}

/** The line under the buttons, which stays in view however far the page is scrolled. */
function tell(text, kind = "") {
  status.firstElementChild.textContent = text;
  status.className = kind;
  status.hidden = !text;
}

// The form

function inputs() {
  return all("input", byId("keys"));
}

function assignments() {
  const typed = inputs().filter((input) => input.value.trim()).map((input) => `${input.name} = ${input.value.trim()}`);
  return [...typed, ...other.value.split("\n").map((line) => line.trim()).filter(Boolean)];
}

/** Put each assignment in its key's field or, if it has none, among the others. */
function setForm(lines) {
  for (const input of inputs()) input.value = "";
  const rest = lines.filter((line) => {
    const [, key, value] = line.match(/^\s*(.*?)\s*=\s*(.*)$/) ?? [];
    const fields = inputs().filter(({ name }) => name === key || name.split(".")[1] === key);
    const input = fields.find(({ name }) => name === key) ?? (fields.length === 1 ? fields[0] : null);
    if (!input || !value) return true;
    input.value = value;
    input.closest("details").open = true;
    return false;
  });
  other.value = rest.join("\n");
}

function field({ key, value, help, choices }) {
  const input = make("input", { name: key, placeholder: value || " ", spellcheck: false });
  const list = make("datalist", { id: `choices-${key}` }, ...choices.map((one) => new Option(one)));
  if (choices.length) input.setAttribute("list", list.id);
  return make("label", { title: help }, key.split(".").at(-1), input, list);
}

/** The fields are built only when the keys change, so a step never disturbs what is being typed. */
function offerKeys(keys) {
  const holder = byId("keys");
  if (!keys || placed.get(holder) === JSON.stringify(keys)) return;
  placed.set(holder, JSON.stringify(keys));
  const typed = assignments();
  const group = ([title, fields], rank) => make("details", { open: rank < 2 }, make("summary", {}, title), ...fields.map(field));
  holder.replaceChildren(...Object.entries(keys).map(group));
  setForm(typed);
}

// The runs

function note(summary) {
  const run = visit.runs.find(({ id }) => id === summary.id) ?? visit.runs[visit.runs.push({}) - 1];
  Object.assign(run, summary);
  keep();
  listRuns();
  return run;
}

function nameOf(run) {
  return `${visit.runs.indexOf(run) + 1}. ${run.source.split(/[\\/]/).at(-1)}`;
}

/** Only the text of a line changes as its run goes on, so its buttons can be clicked during Play. */
function listRuns() {
  for (const run of visit.runs) {
    const line = byId(`run-${run.id}`) ?? runLine(run);
    const [settings, replay, beside, save] = line.querySelector(".actions").children;
    line.setAttribute("aria-current", run === current);
    line.querySelector(".result").textContent = run.result;
    line.querySelector(".saved").textContent = run.saved && `Saved in ${run.saved}`;
    beside.href = `runs/${run.id}/replay?beside=${current?.id}`;
    replay.hidden = save.hidden = !run.steps;
    beside.hidden = !run.steps || !current?.steps || run === current;
    settings.hidden = run === current;
  }
}

function runLine(run) {
  const button = (label, title, onclick) => make("button", { type: "button", title, onclick }, label);
  const link = (label, title) => make("a", { href: `runs/${run.id}/replay`, target: "_blank", title }, label);
  const actions = [
    button("Again", "Start a new run with these settings", () => begin(run)),
    link("Replay", "Open its replay page"),
    link("Compare", "Open it beside the run on show"),
    button("Save", "Save it, as far as it has gone, in runs/", () => act(run, "save")),
  ];
  const line = make(
    "li",
    { id: `run-${run.id}` },
    make("p", {}, make("b", {}, nameOf(run)), ` ${run.assignments.join(", ")}`),
    make("p", { className: "result" }),
    make("p", { className: "saved" }),
    make("p", { className: "actions" }, ...actions),
  );
  byId("runs").prepend(line);
  return line;
}

async function act(run, verb) {
  const summary = await ask(`runs/${run.id}/${verb}`, {});
  if (summary) note(summary);
}

/** Show these settings in the form, and run them. */
function begin({ source, assignments: lines }) {
  if (source !== sourcePicker.value || source !== current?.source) offerKeys({});
  sourcePicker.value = source;
  setForm(lines);
  newRun();
}

function newRun() {
  const order = (visit.order = { source: sourcePicker.value, assignments: assignments() });
  play(false);
  latestDraw++;
  byId("pending").hidden = true;
  if (narrow.matches) byId("folded").open = false;
  // Keys should now move about the run, and not type.
  document.activeElement.blur();
  scrollTo(0, 0);
  starting = starting.then(async () => {
    const before = current;
    current = null;
    if (before) await act(before, "stop");
    main.replaceChildren();
    delete document.body.dataset.step;
    byId("position").textContent = "";
    layOut({ span: 0, ended: false, agents: [], episodes: [], kinds: [] });
    tell("Starting…", "busy");
    const summary = await ask("runs", order);
    if (!summary) return;
    current = note(summary);
    document.querySelector("h1").textContent = nameOf(current);
    document.querySelector(".masthead p").textContent = "";
    go(1);
  });
}

// The steps

/** The server takes steps only while it is being asked for them. */
async function framesAt(wanted, isWanted) {
  while (current) {
    const reply = await ask(`runs/${current.id}/frame?${new URLSearchParams(wanted)}`);
    if (reply?.run.id === current?.id) offerKeys(reply?.keys);
    if (reply) note(reply.run);
    if (!isWanted()) break;
    if (reply?.busy) tell(reply.busy, "busy");
    else return reply?.view ? [place(reply)] : giveUp(reply);
  }
  return null;
}

function giveUp(reply) {
  play(false);
  if (reply) tellOutcome();
  return null;
}

function tellOutcome() {
  if (current.problem) tell(current.problem, "problem");
  else tell(data.ended || !current.steps ? current.result : "", "ended");
}

/** The charts grow with the run. The rest keeps its elements, and so what the reader has opened. */
function place({ view: reached, about, outline, article, slots }) {
  Object.assign(view, reached);
  layOut(outline);
  document.querySelector(".masthead p").textContent = about;
  if (!main.children.length) main.innerHTML = article;
  else if (placed.get(main) !== article) {
    const grown = make("main", { innerHTML: article });
    main.querySelector(".figures").replaceWith(grown.querySelector(".figures"));
    const sized = ".stage, .stage > figure";
    all(sized, grown).forEach((one, rank) => (all(sized, main)[rank].style.cssText = one.style.cssText));
  }
  placed.set(main, article);
  tellOutcome();
  return { slots, agent: reached.agent };
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  newRun();
});
form.addEventListener("input", () => (byId("pending").hidden = false));
sourcePicker.addEventListener("change", () => begin({ source: sourcePicker.value, assignments: [] }));
byId("stop").addEventListener("click", async () => {
  if (current) await act(current, "stop");
  stopAt(Number.MAX_SAFE_INTEGER);
});
// A pause leaves a slow step under way, so say no more of how long it has taken.
addEventListener("drawn", () => status.className === "busy" && tell("Paused in the middle of a step.", "busy"));
addEventListener("pagehide", () => current && navigator.sendBeacon(`runs/${current.id}/stop`));
narrow.addEventListener("change", () => (byId("folded").open = !narrow.matches));

for (const run of visit.runs) act(run, "stop");
begin(visit.order);
