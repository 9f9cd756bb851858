import { job, load, on, problem } from "./frame.js";
import "./fields.js";

const box = document.querySelector("#result > [data-load]");

async function induce(fields) {
  const form = new FormData();
  for (const [name, value] of new URLSearchParams(fields)) form.append(name, value);
  try {
    await job("sense induce", form, box);
    await load(box, box.dataset.load);
  } catch (error) {
    box.replaceChildren(problem(error, () => induce(fields)));
  }
}

on("click", "[data-induce]", (button) => induce(button.dataset.induce));

// A cluster's bar opens its sentences.
function reveal() {
  const sentences = document.getElementById(location.hash.slice(1))?.querySelector("details");
  if (!sentences) return;
  sentences.open = true;
  sentences.querySelector("ul").focus({ preventScroll: true });
  sentences.parentNode.scrollIntoView();
}

addEventListener("hashchange", reveal);
addEventListener("loaded", reveal);
