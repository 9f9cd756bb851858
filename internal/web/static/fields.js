// What the pages about corpora share: options that apply themselves, and the sense picker.
import { api, el, langOf, on, problem, t } from "./frame.js";

// A menu applies as soon as it is chosen with a pointer. Arrow keys change a closed menu at each step, so they wait for the button.
let pointing = false;
addEventListener("pointerdown", () => (pointing = true), true);
addEventListener("keydown", () => (pointing = false), true);
on("change", "form[data-auto] :is(select, [type=checkbox])", (field) => pointing && field.form.requestSubmit());

// Another corpus has other attributes and metadata, so the menus are made again.
on("change", "form.query [name=corpus]", ({ form }) => {
  for (const field of form.elements) if (["where", "against_where", "by", "hold", "show", "attribute"].includes(field.name)) field.value = "";
  if (pointing && !("deliberate" in form.dataset)) form.submit();
});

// pickSense resolves to a sense that the user chooses, or to undefined.
export function pickSense(word) {
  const field = el("input", { value: word, required: true, autocapitalize: "off" });
  const found = el("div", { "aria-live": "polite" });
  let chosen;
  const choice = (sense) => el("li", {}, el("button", { type: "button", onclick: () => { chosen = sense; dialog.close(); } },
    el("strong", { lang: langOf(sense.lemma) }, sense.lemma), " ", el("span", { class: "chip" }, sense.pos), " ",
    el("span", { lang: langOf(sense.definition) }, sense.definition),
    sense.examples?.length > 0 && el("span", { class: "muted small", lang: langOf(sense.examples[0]) }, sense.examples[0])));
  const lookUp = async (event) => {
    event?.preventDefault();
    try {
      const { senses } = (await api("wordnet show", { word: field.value, wordnet: new URLSearchParams(location.search).get("wordnet") || null })).result;
      found.replaceChildren(senses.length ? el("ul", {}, senses.map(choice)) : el("p", { class: "empty" }, t("The wordnet lacks that word. Try another spelling.")));
      found.querySelector("button")?.focus();
    } catch (error) {
      found.replaceChildren(problem(error));
    }
  };
  const dialog = el("dialog", { class: "picker", "aria-label": t("Choose a sense") },
    el("h2", {}, t("Choose a sense")),
    el("form", { class: "row", onsubmit: lookUp },
      el("label", { class: "grow" }, t("Word"), field), el("button", {}, t("List its senses")), el("button", { type: "button", "data-close": true }, t("Cancel"))),
    found);
  document.body.append(dialog);
  dialog.showModal();
  if (word) lookUp();
  return new Promise((resolve) => dialog.addEventListener("close", () => { dialog.remove(); resolve(chosen); }));
}
