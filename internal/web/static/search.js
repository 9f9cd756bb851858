import { el, load, on } from "./frame.js";
import { openBuilder } from "./builder.js";
import { pickSense } from "./fields.js";
import "./player.js";

const form = document.getElementById("query");

function setMode(mode) {
  form.dataset.mode = form.elements.mode.value = mode;
  form.elements.query.readOnly = mode === "menus";
  form.elements.parts.disabled = mode !== "menus";
  if (mode === "menus") openBuilder();
}

if (form) setMode(form.elements.mode.value);
on("change", "[name=mode]", ({ value }) => setMode(value));
on("input", "#query [name=query]", () => (form.elements.parts.value = ""));

on("click", "#pick-sense", async () => {
  const typed = form.elements.query.value.trim();
  const sense = await pickSense(/["[]/.test(typed) ? "" : typed);
  if (!sense) return;
  const test = { attribute: "sense", how: "is", value: sense.id, lemma: sense.lemma, definition: sense.definition };
  form.elements.parts.value = JSON.stringify({ tokens: [{ tests: [test] }], sentence: true });
  setMode("menus");
  form.requestSubmit();
});

const partOf = (link) => "/search/passage" + link.search;
const elsewhere = (event) => event.ctrlKey || event.metaKey || event.shiftKey;

function widen(link) {
  const line = link.closest("tr"), open = line.nextElementSibling?.matches(".widened");
  link.ariaExpanded = !open;
  if (open) return line.nextElementSibling.remove();
  const cell = el("td", { colspan: line.cells.length });
  line.after(el("tr", { class: "widened" }, cell));
  load(cell, partOf(link));
}

on("click", "a.widen", (link, event) => {
  if (elsewhere(event)) return;
  event.preventDefault();
  widen(link);
});

on("click", ".kwic td.hit", (cell) => widen(cell.parentNode.querySelector(".widen")));

on("click", ".widened .wider", async (link, event) => {
  if (elsewhere(event)) return;
  event.preventDefault();
  const cell = link.closest("td");
  if (await load(cell, partOf(link))) cell.querySelector(".row a").focus();
});
