// Puts a step's HTML, which Python has already drawn, in its places on the page.
"use strict";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const placed = new WeakMap();
const partsOpen = new Map();

function byId(id) {
  return document.getElementById(id);
}

function all(selector, within = document) {
  return [...within.querySelectorAll(selector)];
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Shapes that have moved slide to their new places, for `glide` milliseconds. */
function fill(article, { slots, agent }, step, span, glide) {
  const before = glide && !calm.matches ? shapePlaces(article) : new Map();
  for (const element of all("[data-slot]", article)) {
    const html = slots[element.dataset.slot] ?? "";
    if (placed.get(element) !== html) element.innerHTML = html;
    placed.set(element, html);
  }
  for (const part of all("[data-part]", article)) part.open = partsOpen.get(part.dataset.part) ?? part.open;
  for (const one of all("[data-agent]", article)) one.setAttribute("aria-current", one.dataset.agent === agent);
  for (const one of all("[data-from]", article)) one.hidden = step < one.dataset.from || step >= one.dataset.until;
  const at = Math.min((step - 0.5) / Math.max(span, 1), 1);
  for (const cursor of all(".cursor", article)) cursor.style.setProperty("--at", at);
  slide(article, before, glide);
}

/** Each shape whose name is its own within its picture, with where it stands. */
function shapePlaces(article) {
  const places = new Map();
  for (const shape of all(".picture[data-slot] g:has(rect)", article)) {
    const key = `${shape.closest(".picture").dataset.slot} ${shape.dataset.name}`;
    const { x, y } = shape.querySelector("rect");
    places.set(key, places.has(key) ? null : { shape, x: x.baseVal.value, y: y.baseVal.value });
  }
  return places;
}

function slide(article, before, duration) {
  if (!before.size) return;
  for (const [key, now] of shapePlaces(article)) {
    const was = before.get(key);
    if (!was || !now || (was.x === now.x && was.y === now.y)) continue;
    const transform = [`translate(${was.x - now.x}px, ${was.y - now.y}px)`, "none"];
    now.shape.animate({ transform }, { duration, easing: "ease-in-out" });
  }
}

function enlarge(card) {
  card.classList.toggle("enlarged");
  card.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function unreveal() {
  for (const spotlight of all(".spotlight")) spotlight.replaceChildren();
  for (const row of all(".revealed, .marked")) row.classList.remove("revealed", "marked");
}

/** Show a row, open, right under the pictures and the action, and bring all three into view. */
function reveal(row) {
  unreveal();
  const above = row.closest(".run").querySelector(".above");
  let shown = row;
  if (row.matches("details")) {
    shown = above.querySelector(".spotlight").appendChild(row.cloneNode(true));
    shown.open = true;
    for (const name of ["data-moments", "data-part"]) shown.removeAttribute(name);
    row.classList.add("marked");
  }
  shown.classList.add("revealed");
  frame(above, shown.querySelector("summary, h3") ?? shown);
}

/** Scroll to show as much as fits of this run, and of any above it, but `needed` in any case. */
function frame(above, needed) {
  const box = (element) => element.getBoundingClientRect();
  const toTop = (element) => box(element).top - document.querySelector("nav").offsetHeight;
  const toBottom = (element) => box(element).bottom + 6 - innerHeight;
  const least = Math.min(toTop(document.querySelector(".above")), 0);
  scrollBy(0, Math.max(least, Math.min(toTop(above), toBottom(above)), toBottom(needed)));
}
