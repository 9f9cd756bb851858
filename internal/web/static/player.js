// Plays the clip of a hit in a recording.
import { el, on, t } from "./frame.js";

const chosenFiles = new Map(); // on this computer, in place of those that the server lacks
let box;

function close() {
  box?.querySelector("audio, video")?.pause();
  box?.remove();
}

function play(button) {
  const { media, name } = button.dataset;
  const start = Number(button.dataset.start), end = Number(button.dataset.end);
  const sound = /\.(wav|flac|mp3|m4a|ogg|opus|aiff?)$/i.test(name);
  const player = el(sound ? "audio" : "video", { controls: true, playsinline: true, src: `${chosenFiles.get(name) ?? media}#t=${start}` });
  // A fragment's own end is checked only four times a second, which is a word too late.
  const stopAtEnd = () => {
    if (player.currentTime >= end) player.pause();
    else if (player.isConnected && !player.error) setTimeout(stopAtEnd, 10);
  };
  const useFile = ({ target }) => {
    chosenFiles.set(name, URL.createObjectURL(target.files[0]));
    play(button);
  };
  player.addEventListener("error", () => player.replaceWith(el("label", { role: "alert" },
    t("The recording is not beside its transcript on the server, or this browser cannot play it. Choose it on this computer:"),
    el("input", { type: "file", accept: "audio/*,video/*", onchange: useFile }))));
  close();
  box = el("aside", { class: "player card", "aria-label": t("Recording") },
    el("header", { class: "small" }, `${name.split(/[/\\]/).pop()} ${start.toFixed(1)}–${end.toFixed(1)}`,
      el("button", { type: "button", class: "quiet", onclick: () => { close(); button.focus(); } }, t("Close"))),
    player);
  document.body.append(box);
  player.play().then(stopAtEnd, () => {}); // the error event tells of a failure
}

on("click", "[data-media]", play);
