// Dice, with their pips.

import { html, svg } from "./dom.js";

// The pips of each face, counted across a grid of three by three.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A row of dice, each with its `face` and whether it `hit`. */
export function drawDice(dice) {
  return html("span", { class: "dice" }, ...dice.map(drawDie));
}

function drawDie({ face, hit }) {
  const name = hit ? `${face}, a hit` : `${face}`;
  const pips = PIPS[face - 1]?.map((pip) =>
    svg("circle", { cx: 6 + 6 * (pip % 3), cy: 6 + 6 * Math.floor(pip / 3), r: 2.2 }),
  );
  const marks = pips ?? [svg("text", { x: 12, y: 17 }, `${face}`)];
  const attributes = { class: hit ? "die hit" : "die", viewBox: "0 0 24 24", role: "img" };
  return svg("svg", { ...attributes, "aria-label": name }, ...marks);
}
