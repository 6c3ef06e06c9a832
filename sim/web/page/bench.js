// Lay out and Measure: one file on one table. The browser keeps it between visits.

import { html } from "../viewer/dom.js";
import { Film } from "../viewer/film.js";
import { TableView } from "../viewer/table.js";
import { ask, complain, download, request } from "./api.js";
import { button, drawNotice, fileButton, showControls } from "./controls.js";
import { Drafting, undoKey } from "./drafting.js";
import { Easel } from "./easel.js";

const KEPT = "hulldown-bench";
const MAPS = ".geojson,.geojsonl,.json,.dd2vtt,.df2vtt,.uvtt";
const KEYS = {
  ArrowLeft: ["nudge", "west"],
  ArrowRight: ["nudge", "east"],
  ArrowUp: ["nudge", "north"],
  ArrowDown: ["nudge", "south"],
  "[": ["nudge", "left"],
  "]": ["nudge", "right"],
  Delete: ["remove"],
};

/** The file that is on the bench, if there is one. */
export function keptDraft() {
  return JSON.parse(localStorage.getItem(KEPT));
}

export class Bench {
  static #only;

  element;
  #mode;
  #drafting;
  #table;
  #easel;
  #film = {};
  #drawn;
  #title = html("h1");
  #byline = html("p", { class: "byline" });
  #stage = html("main");
  #hint = html("p", { class: "hint" });
  #notice = html("div", { "aria-live": "polite" });
  #notes = html("div");
  #controls = html("div", { class: "controls" });
  #text = html("textarea", { "aria-label": "The file", spellcheck: false, wrap: "off" });
  #source = html("details", { class: "source" }, html("summary", {}, "Edit the file"), this.#text);
  #undo = button("Undo", () => this.#drafting.undo());
  #redo = button("Redo", () => this.#drafting.redo());
  #play = html("a", { class: "chip strong", href: "#play/laid-out" }, "Play it");
  #picture = button("Save picture", () => this.#savePicture());

  static async open(mode) {
    Bench.#only ??= new Bench(await ask("library"));
    await Bench.#only.#enter(mode);
    return Bench.#only.element;
  }

  constructor(library) {
    const tools = html(
      "div",
      { class: "chips" },
      this.#starters(library),
      fileButton("Open", ".toml", (file) => this.#open({ file })),
      fileButton("Import a map", MAPS, (map) => this.#open({ map, draft: this.#drafting.draft })),
      this.#undo,
      this.#redo,
      button("Save", () => this.#save()),
      this.#picture,
      this.#play,
    );
    const apply = () => this.#drafting.replace({ ...this.#drafting.draft, text: this.#text.value });
    this.#source.append(button("Apply", apply));
    const scrolling = [this.#hint, this.#notes, this.#controls, this.#source];
    const panel = [html("div", { class: "scrolls" }, ...scrolling), this.#notice];
    this.element = html(
      "div",
      { class: "viewer bench", tabindex: -1 },
      html("header", {}, html("div", {}, this.#title, this.#byline), tools),
      this.#stage,
      html("aside", {}, html("div", { class: "panel" }, ...panel)),
    );
    this.element.addEventListener("keydown", (event) => this.#press(event));
  }

  async #enter(mode) {
    this.#mode = mode;
    this.#picture.hidden = mode !== "measure";
    this.#source.hidden = mode === "measure";
    if (!this.#drafting) this.#begin(keptDraft() ?? (await this.#example()));
    await this.#drafting.gesture({ do: "look" }).catch(async (error) => {
      if (!error.status || this.#table) throw error;
      // A kept file that no longer loads can still be mended, or saved from its text.
      complain(error.message);
      this.#text.value = this.#drafting.draft.text;
      Object.assign(this.#source, { hidden: false, open: true });
    });
  }

  async #example() {
    return (await ask("bench/open", { built_in: "scene" })).draft;
  }

  #begin(draft) {
    this.#drafting = new Drafting(draft, {
      send: (sent, gesture) => ask("bench/sketch", { mode: this.#mode, draft: sent, gesture }),
      show: (sketch, gesture) => this.#show(sketch, gesture),
      matters: ({ text }) => text,
    });
  }

  #starters({ games, scenes, scenarios }) {
    const option = (words, opening) => new Option(words, JSON.stringify(opening));
    const builtIn = (name) => option(name, { built_in: name });
    const groups = {
      "A bare table": games.map(({ name, title }) => option(title, { game: name })),
      "An example scene": scenes.map(builtIn),
      "A scenario": scenarios.map(({ name }) => builtIn(name)),
    };
    const select = html(
      "select",
      { class: "chip", "aria-label": "Start from" },
      new Option("Start from…", ""),
      ...Object.entries(groups).map(([label, options]) => html("optgroup", { label }, ...options)),
    );
    select.addEventListener("change", () => {
      this.#open(JSON.parse(select.value));
      select.value = "";
    });
    return select;
  }

  async #open(opening) {
    const { draft, needs_map: needed, notes } = await ask("bench/open", opening);
    const told = notes.map((fault) => drawNotice({ style: "advice", rule: "Note", fault }));
    this.#notes.replaceChildren(...told);
    if (needed === null) {
      await this.#drafting.replace(draft);
      this.element.focus();
      return;
    }
    const fault = `${draft.name} uses the map ${needed}. Choose it, and its pieces go into the file.`;
    this.#notes.append(
      drawNotice({ style: "advice", rule: "One more file", fault }),
      fileButton("Choose its map", MAPS, (map) => this.#open({ map, draft })),
    );
  }

  #show(sketch, gesture) {
    const { draft } = this.#drafting;
    this.#showFilm(sketch.film);
    this.#easel.show(sketch);
    this.#title.textContent = sketch.film.title;
    const { size } = sketch.film.table;
    const kind = sketch.playable ? "scenario" : "scene";
    this.#byline.replaceChildren(html("small", {}, `${draft.name} · a ${kind} · ${size}`));
    this.#hint.textContent = sketch.hint;
    this.#notice.replaceChildren(drawNotice(sketch.notice));
    showControls(this.#controls, sketch.controls, ({ on }, value) =>
      this.#drafting.gesture({ do: "press", on, value }),
    );
    this.#undo.disabled = !this.#drafting.canUndo;
    this.#redo.disabled = !this.#drafting.canRedo;
    this.#play.hidden = !sketch.playable;
    if (gesture.done === false) return;
    // What has been typed, and not yet applied, outlasts anything that leaves the file as it was.
    if (this.#text.defaultValue !== draft.text)
      this.#text.value = this.#text.defaultValue = draft.text;
    try {
      localStorage.setItem(KEPT, JSON.stringify(draft));
    } catch {
      complain("The browser has no room to keep this file. Save it before you leave.");
    }
  }

  #showFilm(data) {
    const drawn = JSON.stringify(data);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const film = new Film(data);
    const resized = ["width", "depth"].some((key) => film.table[key] !== this.#film.table?.[key]);
    Object.assign(this.#film, { table: film.table, inks: film.inks, figures: film.figures });
    if (resized) {
      this.#table = new TableView(this.#film);
      this.#easel = new Easel(this.#table, { gesture: (made) => this.#drafting.gesture(made) });
      this.#stage.replaceChildren(this.#table.element);
    }
    this.#table.show(film.spritesAt(Infinity));
  }

  async #save() {
    await this.#drafting.settled();
    const { name, text } = this.#drafting.draft;
    download(name, new Blob([text], { type: "application/toml" }));
  }

  async #savePicture() {
    await this.#drafting.settled();
    download("ruling.png", await (await request("bench/picture", this.#drafting.draft)).blob());
  }

  #press(event) {
    if (event.target.matches("input, select, textarea")) return;
    const plain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (plain && event.key in KEYS) this.#drafting.gesture({ do: "press", on: KEYS[event.key] });
    else if (!undoKey(event, this.#drafting) && !(plain && this.#table?.press(event.key))) return;
    event.preventDefault();
  }
}
