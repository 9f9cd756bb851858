// Asks about one use after another. The keys are those of 'yuyi sense review' in a terminal.
import { api, el, langOf, problem, t } from "./frame.js";

const senseKeys = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

export function label(card) {
  const queue = JSON.parse(card.dataset.queue);
  const $ = (selector) => card.querySelector(selector);
  const made = []; // the decisions on the first items
  const find = $("#find"), wide = $("[data-key=w]");
  let saving = false;

  const item = () => queue.items[made.length];
  const choices = () => [...card.querySelectorAll("#choices button")];

  function quote() {
    const { before, left, hit, right, after } = item();
    const around = (text) => wide.ariaPressed === "true" ? el("span", { class: "muted" }, text) : "";
    $("#sentence").lang = langOf(left + hit + right);
    $("#sentence").replaceChildren(around(before), left, el("mark", {}, hit), right, around(after));
  }

  function list() {
    const wanted = find.value.trim().toLowerCase();
    const senses = item().senses.filter((s) => [s.id, s.pos, s.definition, s.example].join(" ").toLowerCase().includes(wanted));
    $("#choices").replaceChildren(...senses.map((s, i) => el("li", {},
      el("button", { type: "button", "data-answer": s.id, "data-key": senseKeys[i], "data-said": s.definition },
        senseKeys[i] ? el("kbd", {}, senseKeys[i]) : el("span"),
        el("span", { lang: langOf(s.definition) },
          s.lemma.toLowerCase() !== item().hit.toLowerCase() && el("strong", {}, s.lemma + " "), el("span", { class: "chip" }, s.pos), " ", s.definition,
          s.example && el("span", { class: "example muted small" }, s.example)),
        el("span", { class: "muted small number" }, s.id === item().suggested && t("suggested") + " ", s.p >= 0.005 && `${Math.round(100 * s.p)}%`)))));
  }

  const suggested = () => [...card.querySelectorAll("[data-answer]")].find((button) => button.dataset.answer === item().suggested);

  function show() {
    const done = queue.done + made.length, all = queue.done + queue.items.length;
    $("#count").textContent = t("{1} of {2} done, as {3}", done, all, queue.who);
    Object.assign($("progress"), { max: Math.max(all, 1), value: done });
    $("[data-key=u]").disabled = made.length === 0;
    $("#item").hidden = !item();
    $("#finished").hidden = Boolean(item());
    if (!item()) return card.focus(); // not a button, which one Enter too many would press
    find.value = "";
    quote();
    list();
    $("#note").textContent = item().note ?? "";
    $("#edit").search = new URLSearchParams({ view: "senses", word: item().senses[0]?.lemma ?? item().hit, wordnet: new URLSearchParams(location.search).get("wordnet") ?? "" });
    (suggested() ?? card).focus({ preventScroll: true });
    if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
  }

  // Keys that come while a decision is stored are dropped, or they would decide on a use unseen.
  async function store(change) {
    if (saving) return;
    saving = true;
    $("#failure").replaceChildren();
    try {
      $("#last").textContent = await change();
      show();
    } catch (error) {
      $("#failure").replaceChildren(problem(error));
    }
    saving = false;
  }

  const decide = (button) => store(async () => {
    const { ticket, hit } = item();
    made.push((await api("sense labels add", { ticket, answer: button.dataset.answer, who: queue.who })).result);
    return `${hit}: ${button.dataset.said ?? button.lastChild.textContent.trim()}`;
  });

  const undo = () => store(async () => {
    await api("sense labels undo", { ids: [made.at(-1).id], who: queue.who });
    made.pop();
    return t("Undone");
  });

  function move(by) {
    const all = choices(), at = all.indexOf(document.activeElement);
    all[at < 0 ? 0 : Math.min(Math.max(at + by, 0), all.length - 1)]?.focus();
  }

  // An input method hides the key, or types its full-width form.
  function keyOf(event) {
    if (event.key !== "Process") return event.key.normalize("NFKC");
    const key = event.code.replace(/^(Key|Digit)/, "");
    return event.shiftKey ? key : key.toLowerCase();
  }

  function press(event) {
    const key = keyOf(event);
    const button = [...card.querySelectorAll("[data-key]")].find((b) => b.dataset.key === key && b.checkVisibility());
    if (event.repeat && !key.startsWith("Arrow") && key !== "Tab") return true;
    else if (button) button.click();
    else if (!item()) return false;
    else if (key === "ArrowDown" || key === "ArrowUp") move(key === "ArrowDown" ? 1 : -1);
    else if (key === "y") suggested()?.click();
    else if (key === "/") find.focus();
    else return false;
    return true;
  }

  function type(event) {
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return false;
    if (event.key === "Escape") {
      find.value = "";
      list();
    }
    (choices()[0] ?? find).focus();
    return true;
  }

  card.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && (event.target === find ? type(event) : press(event))) event.preventDefault();
  });
  card.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.answer) decide(button);
    else if (button?.dataset.key === "u") undo();
    else if (button === wide) {
      wide.ariaPressed = wide.ariaPressed !== "true";
      quote();
    }
  });
  find.addEventListener("input", list);
  show();
}
