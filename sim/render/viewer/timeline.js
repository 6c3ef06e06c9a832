// The clock of a film, with its buttons and the bar that scrubs it.

import { clamp, html, iconButton, set } from "./dom.js";
import { turnName } from "./film.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
// Milliseconds. A tab that was hidden carries on from where it was.
const LONGEST_TICK = 250;
const CLOCK_ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M15.4 7.4 14 6l-6 6 6 6 1.4-1.4L10.8 12z",
  on: "M8.6 7.4 10 6l6 6-6 6-1.4-1.4 4.6-4.6z",
  turnBack: "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  turnOn: "M16 6h2v12h-2zM6 18l8.5-6L6 6z",
};

/** It sends the event "change" whenever its time does. */
export class Timeline extends EventTarget {
  element;
  time;

  #film;
  #tick = null;
  #playButton = iconButton("Play", CLOCK_ICONS.play, () => this.toggle());
  #slider = html("input", { type: "range", "aria-label": "Timeline" });
  #turns = html("div", { class: "turns" });
  #speed = html("select", { "aria-label": "Speed" });

  constructor(film) {
    super();
    this.#film = film;
    this.time = film.start;
    this.#playButton.classList.add("play");
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    this.#speed.append(...SPEEDS.map((n) => new Option(`${n}×`, n, n === 1, n === 1)));
    const buttons = html(
      "div",
      { class: "buttons" },
      iconButton("Previous turn", CLOCK_ICONS.turnBack, () => this.skipTurn(-1)),
      iconButton("Previous step", CLOCK_ICONS.back, () => this.skipStep(-1)),
      this.#playButton,
      iconButton("Next step", CLOCK_ICONS.on, () => this.skipStep(1)),
      iconButton("Next turn", CLOCK_ICONS.turnOn, () => this.skipTurn(1)),
    );
    const bar = html("div", { class: "bar" }, this.#turns, this.#slider);
    this.element = html("div", { class: "timeline" }, buttons, bar, this.#speed);
    this.refresh();
  }

  get playing() {
    return this.#tick !== null;
  }

  /** Lay the bar out again, as the film has grown. */
  refresh() {
    set(this.#slider, { min: this.#film.start, max: this.#film.end });
    this.#turns.replaceChildren(...this.#film.turns.map(turnMark));
  }

  /** Stop at a time. */
  seek(time) {
    this.pause();
    this.#moveTo(time);
  }

  /** Go to the end of the next step, or with -1 of the one before. */
  skipStep(way) {
    this.#skip(this.#film.steps, way);
  }

  skipTurn(way) {
    this.#skip(this.#film.turns, way);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  play() {
    if (this.playing) return;
    if (this.time >= this.#film.end) this.#moveTo(this.#film.start);
    let last = null;
    const advance = (now) => {
      const passed = Math.min(now - (last ?? now), LONGEST_TICK);
      last = now;
      this.#tick = requestAnimationFrame(advance);
      this.#moveTo(this.time + passed * this.#speed.value);
      if (this.time >= this.#film.end) this.pause();
    };
    this.#tick = requestAnimationFrame(advance);
    this.#showButton("Pause", CLOCK_ICONS.pause);
  }

  pause() {
    cancelAnimationFrame(this.#tick);
    this.#tick = null;
    this.#showButton("Play", CLOCK_ICONS.play);
  }

  /** Act on a key that works the clock, and say whether it was one. */
  press(key, shifted) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (way && shifted) this.skipTurn(way);
    else if (way) this.skipStep(way);
    else if (key === " ") this.toggle();
    else if (key === "Home") this.seek(this.#film.start);
    else if (key === "End") this.seek(this.#film.end);
    else return false;
    return true;
  }

  #skip(stretches, way) {
    const ends = stretches.map(({ end }) => end);
    const next = ends.find((end) => end > this.time) ?? this.#film.end;
    const previous = ends.findLast((end) => end < this.time) ?? this.#film.start;
    this.seek(way > 0 ? next : previous);
  }

  #moveTo(time) {
    const { start, end } = this.#film;
    this.time = clamp(time, start, end);
    this.#slider.value = this.time;
    this.element.style.setProperty("--played", (this.time - start) / (end - start || 1));
    const { turn, title } = this.#film.stepAt(this.time);
    set(this.#slider, { "aria-valuetext": `${turnName(turn)}: ${title}` });
    this.dispatchEvent(new Event("change"));
  }

  #showButton(name, path) {
    set(this.#playButton, { title: name, "aria-label": name });
    set(this.#playButton.querySelector("path"), { d: path });
  }
}

function turnMark({ turn, start, end }) {
  const mark = html("div", {}, html("span", {}, turn || ""));
  mark.style.flexGrow = end - start;
  return mark;
}
