// The page: one mode at a time, chosen by the address.

import { complain } from "./api.js";
import { Battle } from "./battle.js";
import { Bench } from "./bench.js";
import { drawLobby } from "./lobby.js";
import { drawWatch } from "./watch.js";

const MODES = {
  "lay-out": () => Bench.open("lay-out"),
  measure: () => Bench.open("measure"),
  play: (id) => (id && id !== "laid-out" ? Battle.open(id) : drawLobby(Boolean(id))),
  watch: drawWatch,
};

async function route() {
  const address = location.hash;
  const [asked, id] = address.slice(1).split("/");
  const mode = Object.hasOwn(MODES, asked) ? asked : "play";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${mode}` ? "page" : null;
  }
  const holder = document.getElementById("mode");
  holder.replaceChildren();
  const element = await MODES[mode](id && encodeURIComponent(id));
  if (address !== location.hash) return;
  holder.replaceChildren(element);
  element.focus();
}

addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => {
  if (!event.reason?.told) return;
  event.preventDefault();
  complain(event.reason.message);
});
route();
