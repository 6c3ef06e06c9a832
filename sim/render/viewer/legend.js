// What the marks on the map mean, and how to work the viewer.

import { html } from "./dom.js";
import { drawKey } from "./figures.js";

const CONTROLS = [
  ["Click or tap", "a shot, a model or a line of the story"],
  ["Space", "play or pause"],
  ["← →", "a step; with Shift, a turn"],
  ["Home, End", "the start, the end"],
  [", .", "the shot before, the next shot"],
  ["Esc", "close a shot"],
  ["+ − 0", "zoom, as the wheel or two fingers do"],
  ["W A S D", "pan, as dragging does"],
];

export function drawLegend(film) {
  const { size, squares } = film.table;
  const key = (each) => html("li", {}, drawKey(film, each), each.words);
  const control = ([keys, use]) => html("div", {}, html("dt", {}, keys), html("dd", {}, use));
  return [
    html("p", {}, `The table is ${size}, in squares of ${squares}.`),
    html("ul", {}, ...[...film.sides, ...film.legend].map(key)),
    html("dl", {}, ...CONTROLS.map(control)),
  ];
}
