// Builds CQL from menus. The menus' state is in the field "parts", so that the address restores it.
import { el, langOf, t } from "./frame.js";
import { pickSense } from "./fields.js";

const form = document.getElementById("query");
const box = document.getElementById("tokens");
const inSentence = document.getElementById("in-sentence");
const meanings = ["sense", "synset", "isa"];

const escaped = (text) => text.replace(/[\\^$.|?*+()[\]{}"]/g, "\\$&");
const newTest = (value = "") => ({ attribute: "word", how: "is", value });

// A token is {tests, optional}, or {gap: [least, most]}.
let tokens;

function restore() {
  try {
    const parts = JSON.parse(form.elements.parts.value);
    if (inSentence) inSentence.checked = parts.sentence;
    parts.tokens.map(tokenCQL); // throws if the address was cut or mistyped
    return parts.tokens;
  } catch {
    const typed = form.elements.query.value.trim();
    return (/["[]/.test(typed) ? [""] : typed.split(/\s+/)).map((word) => ({ tests: [newTest(word)] }));
  }
}

function testCQL({ attribute, how, value }) {
  const sign = how === "not" ? "!=" : "=";
  if (meanings.includes(attribute)) return `${attribute}${sign}"${attribute === "sense" ? escaped(value) : value}"`;
  const text = escaped(value.trim());
  const pattern = { starts: text + ".*", ends: ".*" + text, has: `.*${text}.*`, pattern: value.replace(/\\?"/g, '\\"') }[how] ?? text;
  return `${attribute}${sign}"${pattern}"${["word", "lemma"].includes(attribute) && /[A-Za-z]/.test(value) ? "%c" : ""}`;
}

function tokenCQL({ gap, tests, optional }) {
  if (gap) return `[]{${Math.min(...gap)},${Math.max(...gap)}}`;
  return `[${tests.filter((test) => test.value.trim()).map(testCQL).join(" & ")}]${optional ? "?" : ""}`;
}

function write() {
  const blank = tokens.every((token) => !token.tests?.some((test) => test.value.trim()));
  const within = inSentence?.checked && tokens.length > 1 ? " within s" : "";
  form.elements.query.value = blank ? "" : tokens.map(tokenCQL).join(" ") + within;
  form.elements.parts.value = JSON.stringify({ tokens, sentence: inSentence?.checked });
}

// draw gives the focus back to the control with an id, or else to the button that adds a word.
function draw(focus) {
  box.replaceChildren(...tokens.map(tokenBox));
  write();
  if (focus) (document.getElementById(focus) ?? document.getElementById("add-token")).focus();
}

const button = (label, onclick, attributes) => el("button", { type: "button", class: "quiet", onclick, ...attributes }, label);

function menu(id, label, options, test, field) {
  const onchange = () => {
    if (field === "attribute" && meanings.includes(select.value) && !meanings.includes(test.attribute)) test.how = "is";
    test[field] = select.value;
    draw(id);
  };
  const select = el("select", { id, "aria-label": label, onchange }, options);
  select.value = test[field];
  return select;
}

function testRow(token, test, id) {
  const meaning = meanings.includes(test.attribute);
  const hows = { is: t("is"), not: t("is not"), ...(!meaning && { starts: t("starts with"), ends: t("ends with"), has: t("contains"), pattern: t("fits the pattern") }) };
  const pick = async () => {
    const sense = await pickSense(test.lemma ?? test.value);
    if (sense) Object.assign(test, { value: sense.id, lemma: sense.lemma, definition: sense.definition });
    draw(id + "-pick");
  };
  const oninput = ({ target }) => {
    Object.assign(test, { value: target.value, lemma: undefined, definition: undefined });
    write();
  };
  return [
    el("div", { class: "row" },
      menu(id, t("Attribute"), [...document.getElementById("attributes").content.cloneNode(true).children], test, "attribute"),
      menu(id + "-how", t("Test"), Object.entries(hows).map(([value, label]) => el("option", { value }, label)), test, "how"),
      el("input", { id: id + "-value", "aria-label": t("Value"), value: test.value, list: test.attribute === "pos" && "tags", autocapitalize: "off", oninput }),
      meaning && button(t("Choose a sense"), pick, { id: id + "-pick", class: false }),
      token.tests.length > 1 && button("×", () => { token.tests.splice(token.tests.indexOf(test), 1); draw(id); }, { "aria-label": t("Remove the condition") })),
    meaning && test.definition && el("p", { class: "meaning muted small", lang: langOf(test.definition) }, `${test.lemma}: ${test.definition}`),
  ].filter(Boolean);
}

function tokenBox(token, n) {
  const id = `token-${n}`;
  const remove = tokens.length > 1 && button(t("Remove"), () => { tokens.splice(n, 1); draw("add-token"); });
  const earlier = n > 0 && button("←", () => { tokens.splice(n - 1, 0, ...tokens.splice(n, 1)); draw(`token-${n - 1}-0`); }, { "aria-label": t("Move earlier") });
  if (token.gap) {
    const bound = (i, label) => el("input", { id: `${id}-${i}`, type: "number", min: i, max: 1000, value: token.gap[i], "aria-label": label,
      oninput: ({ target }) => { token.gap[i] = Number(target.value); write(); } });
    return el("fieldset", {}, el("legend", {}, t("Any tokens")), el("div", { class: "row" }, bound(0, t("At least")), "–", bound(1, t("At most"))), earlier, remove);
  }
  return el("fieldset", {}, el("legend", {}, t("Word {1}", tokens.slice(0, n + 1).filter((other) => other.tests).length)),
    token.tests.flatMap((test, i) => testRow(token, test, `${id}-${i}`)),
    el("div", { class: "row" },
      button(t("Add a condition"), () => draw(`${id}-${token.tests.push(newTest()) - 1}`)),
      el("label", {}, el("input", { type: "checkbox", checked: Boolean(token.optional), onchange: ({ target }) => { token.optional = target.checked; write(); } }), t("optional")),
      earlier, remove));
}

export function openBuilder() {
  tokens = restore();
  draw();
}

const add = (token) => draw(`token-${tokens.push(token) - 1}-0`);
document.getElementById("add-token")?.addEventListener("click", () => add({ tests: [newTest()] }));
document.getElementById("add-gap")?.addEventListener("click", () => add({ gap: [0, 2] }));
inSentence?.addEventListener("change", write);
