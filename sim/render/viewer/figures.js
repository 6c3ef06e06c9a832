// A film's figures as SVG.

import { svg } from "./dom.js";

const TILE_UNITS = 100;
let patternsMade = 0;

/** The shapes of a figure. Those that should not turn with it have the class "upright". */
export function drawFigure({ inks, figures }, name, patternScale = 1) {
  return figures[name].map((shape) => drawShape(shape, inks[shape.ink], patternScale));
}

/** The small picture of a side or of a key in the legend. */
export function drawKey(film, { figure }) {
  const shapes = svg("g", { transform: "scale(1 -1)" });
  shapes.append(...drawFigure(film, figure, film.table.scale));
  return svg("svg", { class: "key", viewBox: "-10 -7 20 14", "aria-hidden": true }, shapes);
}

function drawShape({ lines, closed, upright }, ink, patternScale) {
  const d = pathOf(lines, closed);
  const outline = svg("path", {
    d,
    fill: ink.fill,
    stroke: ink.edge,
    "stroke-dasharray": ink.dashes?.join(" "),
  });
  // The pen is the pixels in a point, which a table sets as it zooms.
  outline.style.strokeWidth = `calc(var(--pen, 1px) * ${ink.width})`;
  const shape = svg("g", { class: upright ? "upright" : "shape" }, outline);
  if (ink.tile) {
    const pattern = patternOf(ink, patternScale);
    shape.append(pattern, svg("path", { d, fill: `url(#${pattern.id})` }));
  }
  return shape;
}

function patternOf({ tile, edge }, scale) {
  const size = tile.size * scale;
  const attributes = {
    id: `hatching-${patternsMade++}`,
    patternUnits: "userSpaceOnUse",
    viewBox: `0 0 ${TILE_UNITS} ${TILE_UNITS}`,
    width: size,
    height: size,
  };
  const lines = { d: pathOf(tile.lines), fill: edge, stroke: edge, "stroke-width": tile.width };
  return svg("pattern", attributes, svg("path", lines));
}

function pathOf(lines, closed = false) {
  return lines.map((line) => `M${line.join(" ")}${closed ? "Z" : ""}`).join("");
}
