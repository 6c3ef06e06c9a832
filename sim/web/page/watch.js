// Watch: any record, or any battle that is kept here, in the viewer that reports use.

import { html } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { ask, uploadOf } from "./api.js";
import { fileButton } from "./controls.js";
import { drawShelf } from "./lobby.js";

export async function drawWatch(id) {
  if (id) return new Viewer(await ask(`battles/${id}/film`)).element;

  async function watch(upload) {
    const { element } = new Viewer(await ask("film", upload));
    // An address of its own, so that Back and the link to Watch both lead to the list.
    history.pushState(null, "", "#watch/");
    list.replaceWith(element);
    element.focus();
  }

  const drop = html(
    "div",
    { class: "drop" },
    html("h1", {}, "Watch a record"),
    html("p", {}, "Drop a .jsonl file here: one from Play, from a friend, or from hulldown play."),
    fileButton("Open a record", ".jsonl", watch, { class: "primary file" }),
  );
  drop.addEventListener("dragover", (event) => event.preventDefault());
  drop.addEventListener("drop", async (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file) await watch(await uploadOf(file));
  });
  const shelf = drawShelf("Your battles", await ask("battles"), "watch");
  const list = html("div", { class: "lobby", tabindex: -1 }, html("main", {}, drop, ...shelf));
  return list;
}
