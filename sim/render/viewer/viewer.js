// Watching a film: the table, a timeline, the story, the roster and any shot's card.
// It needs every style sheet here but report.css, with viewer.css last.

import { drawCard } from "./card.js";
import { html, tinted } from "./dom.js";
import { Film, turnName } from "./film.js";
import { drawLegend } from "./legend.js";
import { Roster } from "./roster.js";
import { Story } from "./story.js";
import { TableView } from "./table.js";
import { drawTabs } from "./tabs.js";
import { Timeline } from "./timeline.js";

/** Put `element` in something with a height. It takes the keyboard while it has the focus. */
export class Viewer {
  element;
  film;
  table;
  timeline;

  #story;
  #roster;
  #legend = html("div", { class: "legend" });
  #result = html("span", { class: "result" });
  #caption = html("p", { class: "caption" });
  #card = html("div", { class: "card-holder", "aria-live": "polite" });
  /** The line whose shot is being looked at. */
  #chosen = null;

  /** `data` is a film, as `Film.to_json` gives it in Python. */
  constructor(data) {
    this.film = new Film(data);
    this.table = new TableView(this.film);
    this.timeline = new Timeline(this.film);
    this.#story = new Story(this.film);
    this.#roster = new Roster(this.film);
    this.element = this.#layOut();
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.timeline.addEventListener("change", () => this.#show());
    this.table.addEventListener("pick", ({ detail }) => this.#pick(detail.sprite));
    this.#story.addEventListener("pick", ({ detail }) => this.#goTo(detail));
    this.#refresh();
  }

  /** Add what `Film.extend` returned in Python. One who had seen it all is played the rest. */
  extend(reel) {
    const caughtUp = this.timeline.time >= this.film.end;
    this.film.extend(reel);
    this.#refresh();
    if (caughtUp && reel.steps.length) this.timeline.play();
  }

  #layOut() {
    const { title, credits } = this.film;
    const byline = html("p", { class: "byline" }, this.#result, html("small", {}, credits));
    const heading = html("div", {}, html("h1", {}, title), byline);
    const panels = { Story: this.#story.element, Forces: this.#roster.element, Key: this.#legend };
    const tabs = drawTabs(panels, () => this.#story.catchUp());
    return html(
      "div",
      { class: "viewer", tabindex: -1 },
      html("header", {}, heading, this.#roster.scoreboard),
      html("main", {}, this.table.element, this.#caption, this.timeline.element),
      html(
        "aside",
        {},
        html("div", { class: "panels" }, tabs, ...Object.values(panels)),
        this.#card,
      ),
    );
  }

  #refresh() {
    this.timeline.refresh();
    this.#story.refresh();
    this.#legend.replaceChildren(...drawLegend(this.film));
    this.#result.textContent = this.film.result ?? "";
    this.#show();
  }

  #show() {
    const { time } = this.timeline;
    // A shot's proof is true only of its own moment.
    if (this.#chosen && this.#chosen.done !== time) this.#choose(null);
    const sprites = new Map(this.film.spritesAt(time));
    if (this.#chosen) spotlight(sprites, this.#chosen.shot);
    this.table.show(sprites, time);
    this.#story.show(time);
    this.#roster.show(time);
    const step = this.film.stepAt(time);
    const turn = turnName(step.turn);
    const heading = step.title === turn ? turn : `${turn} · ${step.title}`;
    this.#say(heading, this.#chosen?.text ?? latestWords(step, time), step.side);
  }

  #say(heading, words, side) {
    const colour = this.film.side(side)?.colour;
    this.#caption.replaceChildren(tinted(html("strong", {}, heading), colour), " ", words);
  }

  #choose(line) {
    this.#chosen = line;
    this.#card.replaceChildren(line ? drawCard(line.shot, () => this.#close()) : "");
    this.#story.choose(line);
  }

  #close() {
    this.#choose(null);
    this.#show();
    this.element.focus({ preventScroll: true });
  }

  #goTo(line) {
    this.timeline.seek(line.done);
    if (!line.shot) return;
    this.#choose(line);
    if (line.shot.bounds) this.table.camera.reveal(line.shot.bounds);
    this.#show();
  }

  #pick(sprite) {
    const line = sprite && this.#shots().find(({ shot }) => shot.id === sprite.shot);
    if (line) {
      this.#goTo(line);
      return;
    }
    this.#close();
    if (sprite?.about) this.#say("", sprite.about);
  }

  #shots() {
    return this.film.steps.flatMap((step) => step.lines.filter((line) => line.shot));
  }

  #skipShot(way) {
    const shots = this.#shots();
    const { time } = this.timeline;
    const nearest =
      way > 0 ? shots.find(({ done }) => done > time) : shots.findLast(({ done }) => done <= time);
    const line = this.#chosen ? shots[shots.indexOf(this.#chosen) + way] : nearest;
    if (line) this.#goTo(line);
  }

  #press(event) {
    const { key, target } = event;
    const ownKey = target.matches("select") || (key === " " && target.matches("button:not(.line)"));
    if (ownKey || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape") this.#close();
    else if (key === "," || key === ".") this.#skipShot(key === "." ? 1 : -1);
    else if (!this.timeline.press(key, event.shiftKey) && !this.table.press(key)) return;
    event.preventDefault();
  }
}

/** Put a shot's proof in place of all other shots. */
function spotlight(sprites, shot) {
  for (const [key, sprite] of sprites) {
    if (sprite.shot !== undefined && sprite.shot !== shot.id) sprites.delete(key);
  }
  shot.proof.forEach((sprite, n) => sprites.set(`proof/${n}`, sprite));
}

/** The lines that began last, of those that have begun. */
function latestWords({ lines }, time) {
  const latest = Math.max(...lines.map(({ at }) => at).filter((at) => at <= time));
  return lines
    .filter(({ at }) => at === latest)
    .map(({ text }) => text)
    .join(" ");
}
