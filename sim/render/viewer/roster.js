// What each side has left: in brief for the heading, and detachment by detachment.

import { html, tinted } from "./dom.js";
import { drawKey } from "./figures.js";

export class Roster {
  element = html("div", { class: "roster" });
  scoreboard = html("div", { class: "scoreboard" });

  #film;
  #shown = [];

  constructor(film) {
    this.#film = film;
  }

  show(time) {
    const { rows, scores } = this.#film.rosterAt(time);
    const parts = [...rows, ...scores.values()];
    const same = parts.length === this.#shown.length && parts.every((p, n) => p === this.#shown[n]);
    if (same) return;
    this.#shown = parts;
    const sides = this.#film.sides.filter((side) => scores.get(side.id)?.of);
    this.scoreboard.replaceChildren(...sides.map((side) => this.#brief(side, scores.get(side.id))));
    this.element.replaceChildren(
      ...sides.map((side) => this.#force(side, scores.get(side.id), rows)),
    );
  }

  #name(side) {
    return html(
      "strong",
      { class: "side" },
      drawKey(this.#film, side),
      html("bdi", {}, side.words),
    );
  }

  #brief(side, { left, of, points, command_points: spare }) {
    const counts = [points !== null && `${points} VP`, spare !== undefined && `${spare} CP`];
    const figures = [`${left} of ${of}`, ...counts].filter(Boolean).join(" · ");
    const strength = html("div", { class: "strength" });
    strength.style.setProperty("--left", left / of);
    const parts = [this.#name(side), html("span", {}, figures), strength];
    return tinted(html("div", { class: "score" }, ...parts), side.colour);
  }

  #force(side, { tally }, rows) {
    const own = rows.filter((row) => row.side === side.id && row.models.length);
    const heading = html("h2", {}, this.#name(side), html("span", {}, tally));
    return tinted(html("section", {}, heading, ...own.map(drawRow)), side.colour);
  }
}

function drawRow({ detachment, made_of: madeOf, models, notes }) {
  const pips = models.map(([id, state]) => html("i", { class: state, title: `${id}: ${state}` }));
  const gone = models.every(([, state]) => state === "lost");
  return html(
    "div",
    { class: gone ? "row gone" : "row" },
    html("strong", {}, detachment),
    html("div", {}, madeOf, notes && html("small", {}, notes)),
    html("div", { class: "pips" }, ...pips),
  );
}
