// Hands the player the steps that are packed into this file, and keeps the address on the one in view.

const CHUNKS_KEPT = 60;
const unpacked = new Map();
let linkTimer = null;

/** A chunk is gzipped JSON: for each slot of the page, its HTML at each of a few steps. */
function unpack(chunk) {
  if (!unpacked.has(chunk)) {
    const bytes = Uint8Array.from(atob(chunk), (letter) => letter.charCodeAt(0));
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(chunk, new Response(stream).json());
    if (unpacked.size > CHUNKS_KEPT) unpacked.delete(unpacked.keys().next().value);
  }
  return unpacked.get(chunk);
}

/** A run that is over stays at its end, and one that lacks the agent shows its first. */
async function frameOf(run, step, agent) {
  const index = Math.min(step - 1, run.steps);
  const rank = Math.max(run.agents.indexOf(agent), 0);
  const tracks = [run.shared, run.minds[rank]];
  const chunks = await Promise.all(tracks.map((track) => unpack(track[Math.floor(index / data.chunk)])));
  const latest = (steps) => steps.slice(0, (index % data.chunk) + 1).findLast((html) => html !== null);
  const slots = Object.fromEntries(chunks.flatMap(Object.entries).map(([name, steps]) => [name, latest(steps)]));
  return { slots: { ...(await unpack(run.whole[rank])), ...slots }, agent: run.agents[rank] };
}

function framesAt({ step, agent }) {
  return Promise.all(data.runs.map((run) => frameOf(run, step, agent)));
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  go(link.get("step") === "end" ? lastStep() : Number(link.get("step")), link.get("agent"));
}

addEventListener("hashchange", followLink);
addEventListener("drawn", () => {
  // Browsers limit how often the address may change, and a notebook's frame has none.
  clearTimeout(linkTimer);
  const writeLink = () => history.replaceState(null, "", `#${new URLSearchParams(view)}`);
  if (location.protocol !== "about:") linkTimer = setTimeout(writeLink, 150);
});

layOut(JSON.parse(byId("data").textContent));
followLink();
