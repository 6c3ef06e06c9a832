// The table and all that is on it, with pan and zoom. It draws whatever sprites it is given, and
// knows nothing of steps or stories. Its style is in table.css.

import { Camera } from "./camera.js";
import { clamp, html, iconButton, set, svg } from "./dom.js";
import { drawFigure } from "./figures.js";
import { frameAt } from "./film.js";
import { Labels } from "./labels.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 80; // pixels
// Pixels for each point that marks were sized in. Below this, a crowd is named by detachment.
const ROOM_TO_NAME_ALL = 1.7;
const ROOM_TO_NAME_SQUADS_MODELS = 3.5;
const FINEST_PEN = 0.85;
const BROADEST_PEN = 1.7;
const TABLE_ICONS = {
  closer: "M11 5h2v6h6v2h-6v6h-2v-6H5v-2h6z",
  further: "M5 11h14v2H5z",
  whole: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
};
const PAN_KEYS = { w: [0, 1], a: [1, 0], s: [0, -1], d: [-1, 0] };

/**
 * A tap sends the event "pick", whose detail has the `sprite` there, if any, and the `place`.
 * To drag something in place of the table, stop a "pointerdown" on `element` as it is captured.
 */
export class TableView extends EventTarget {
  element;
  camera;
  /** A group over all the sprites, in centimetres, for the owner's own drawing. The style
   * variable `--pixel` is the centimetres in a pixel. */
  overlay = svg("g");

  #film;
  #sprites = svg("g");
  #world = svg("g", {}, this.#sprites, this.overlay);
  #labels = new Labels();
  #layers = new Map();
  #drawn = new Map();
  #notes = [];
  #spriteOf = new WeakMap();

  /** `film` is anything with a film's `table`, `inks` and `figures`, which may grow later. */
  constructor(film) {
    super();
    this.#film = film;
    const map = svg("svg", { class: "map", role: "img", "aria-label": "The table" });
    map.append(this.#world, this.#labels.element);
    this.camera = new Camera(map, film.table, {
      onChange: () => this.#frame(),
      onTap: (event) => this.#pick(event),
    });
    const zoom = html(
      "div",
      { class: "zoom" },
      iconButton("Zoom in", TABLE_ICONS.closer, () => this.camera.zoomBy(ZOOM_STEP)),
      iconButton("Zoom out", TABLE_ICONS.further, () => this.camera.zoomBy(1 / ZOOM_STEP)),
      iconButton("Show the whole table", TABLE_ICONS.whole, () => this.camera.showAll()),
    );
    this.element = html("div", { class: "table" }, map, zoom);
  }

  /** Show a map of sprites by key, as they stand at a time; by default, where their tracks end. */
  show(sprites, time = Infinity) {
    for (const [key, drawn] of this.#drawn) {
      if (sprites.get(key) === drawn.sprite) continue;
      drawn.element?.remove();
      this.#drawn.delete(key);
    }
    for (const [key, sprite] of sprites) {
      if (!this.#drawn.has(key)) this.#drawn.set(key, this.#draw(key, sprite));
      moveSprite(this.#drawn.get(key), frameAt(sprite.track, time));
    }
    this.#placeLabels();
  }

  /** Find room for the owner's own labels: each is a `label`, or none, `at` a place with a `reach`. */
  annotate(notes) {
    this.#notes = notes.map(({ at: [x, y], ...sprite }, n) => ({
      key: `note/${n}/${sprite.label?.colour}`,
      sprite: { ...sprite, model: null },
      frame: { x, y, facing: 270 },
    }));
    this.#placeLabels();
  }

  /** The sprite that a pointer is over, if it is one that can be picked. */
  spriteAt({ clientX, clientY }) {
    const element = document.elementFromPoint(clientX, clientY)?.closest(".sprite");
    return this.#spriteOf.get(element);
  }

  /** Act on a key that pans or zooms, and say whether it was one. */
  press(key) {
    if (key === "+" || key === "=") this.camera.zoomBy(ZOOM_STEP);
    else if (key === "-") this.camera.zoomBy(1 / ZOOM_STEP);
    else if (key === "0") this.camera.showAll();
    else if (key in PAN_KEYS) this.camera.pan(...PAN_KEYS[key].map((way) => way * PAN_STEP));
    else return false;
    return true;
  }

  #draw(key, sprite) {
    if (!sprite.figure) return { key, sprite };
    const { model, shot, about } = sprite;
    const element = svg("g", { class: "sprite", "data-model": model, "data-shot": shot });
    element.dataset.key = key;
    element.append(...drawFigure(this.#film, sprite.figure));
    if (shot !== undefined) {
      // A thin line is hard to hit, so each has a wide and unseen twin.
      const paths = [...element.querySelectorAll("g > path:first-child")];
      element.append(
        ...paths.map((path) => svg("path", { class: "reach", d: path.getAttribute("d") })),
      );
    }
    if (about) element.append(svg("title", {}, about));
    element.classList.toggle("pickable", Boolean(about) || shot !== undefined);
    this.#spriteOf.set(element, sprite);
    this.#layer(sprite.layer).append(element);
    return { key, sprite, element, uprights: element.querySelectorAll(".upright") };
  }

  #layer(number) {
    if (!this.#layers.has(number)) {
      this.#layers.set(number, svg("g"));
      const inOrder = [...this.#layers].sort(([a], [b]) => a - b);
      this.#sprites.append(...inOrder.map(([, group]) => group));
    }
    return this.#layers.get(number);
  }

  #frame() {
    const { scale } = this.camera;
    const { x, y } = this.camera.toScreen({ x: 0, y: 0 });
    set(this.#world, { transform: `matrix(${scale} 0 0 ${-scale} ${x} ${y})` });
    const pen = clamp(scale / this.#film.table.scale, FINEST_PEN, BROADEST_PEN);
    this.#world.style.setProperty("--pen", `${pen.toFixed(1)}px`);
    this.#world.style.setProperty("--pixel", 1 / scale);
    this.#placeLabels();
  }

  #placeLabels() {
    const { camera } = this;
    const subjects = [...this.#notes, ...this.#drawn.values()]
      .filter(({ sprite }) => sprite.label || sprite.reach)
      .sort((a, b) => labelRank(a) - labelRank(b))
      .map(({ key, sprite, frame }) => ({
        key,
        label: sprite.label,
        radius: (sprite.reach ?? 0) * camera.scale,
        facesNorth: Math.sin((frame.facing * Math.PI) / 180) > 0,
        ...camera.toScreen(frame),
      }));
    const { crowded, squads, scale } = this.#film.table;
    const room = squads ? ROOM_TO_NAME_SQUADS_MODELS : ROOM_TO_NAME_ALL;
    this.#labels.place(subjects, camera, crowded && camera.scale < room * scale);
  }

  #pick(event) {
    const detail = { sprite: this.spriteAt(event), place: this.camera.toTable(event) };
    this.dispatchEvent(new CustomEvent("pick", { detail }));
  }
}

function moveSprite(drawn, frame) {
  const { x, y, facing, size, opacity } = frame;
  const moved = Object.keys(frame).some((name) => frame[name] !== drawn.frame?.[name]);
  drawn.frame = frame;
  if (!moved || !drawn.element) return;
  const transform = `translate(${x} ${y}) rotate(${facing}) scale(${size})`;
  set(drawn.element, { transform, opacity });
  for (const upright of drawn.uprights) set(upright, { transform: `rotate(${-facing})` });
}

/** Models are named first, and what is only written on the ground comes last. */
function labelRank({ sprite }) {
  if (sprite.model !== undefined) return 0;
  return sprite.reach ? 1 : 2;
}
