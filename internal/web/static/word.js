import { load, on } from "./frame.js";

const pane = document.getElementById("pane");
const form = document.querySelector("main form");

// show puts another sense or tab in the pane, so that the list of senses stays where it is.
async function show(changes, focus) {
  const state = new URLSearchParams(location.search);
  if (form.elements.corpus) state.set("corpus", form.elements.corpus.value);
  for (const [name, value] of Object.entries(changes)) value ? state.set(name, value) : state.delete(name);
  history.pushState(null, "", "?" + state);
  form.elements.view.value = state.get("view") ?? "";
  for (const link of document.querySelectorAll("[data-sense]")) link.ariaCurrent = link.dataset.sense === (state.get("sense") ?? "") ? "true" : null;
  if (await load(pane, "/word/pane?" + state)) focus?.();
}

on("click", "a[data-pane]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.tab) show({ view: link.dataset.tab }, () => pane.querySelector(".tabs [aria-current]").focus());
  else show({ sense: link.dataset.sense }, () => pane.focus());
});

on("keydown", "#pane", (_, event) => event.key === "Escape" && document.querySelector(".senses [aria-current]")?.focus());
on("change", "#pane select", ({ name, value }) => show({ [name]: value }, () => pane.querySelector(".tabs [aria-current]").focus()));
on("change", "[name=corpus]", ({ value }) => pane && show({ corpus: value, by: "" }));

addEventListener("popstate", () => location.reload());

// Each box's title is "name (id): definition".
on("loaded", "[data-load]", (box) => {
  for (const title of box.querySelectorAll("#graph g > title")) {
    const name = title.textContent.match(/^(.*?) \(\S+\): /)?.[1], group = title.parentNode;
    if (!name) continue;
    const to = new URL(document.getElementById("graph").dataset.walk, location);
    to.searchParams.set("word", name);
    const link = document.createElementNS(group.namespaceURI, "a");
    link.setAttribute("href", to);
    group.replaceWith(link);
    link.append(group);
  }
  // A figure that is wider than the pane opens at its root.
  const figure = box.querySelector("#graph .figure"), root = figure?.querySelector("rect[rx='8']");
  if (root) figure.scrollLeft = root.getBoundingClientRect().left - figure.getBoundingClientRect().left - figure.clientWidth / 2.5;
});

const list = document.querySelector(".senses ol"), chosen = list?.querySelector("[aria-current]");
if (chosen) list.scrollTop = chosen.offsetTop - list.clientHeight / 3;
