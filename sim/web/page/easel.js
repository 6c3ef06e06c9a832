// A sketch drawn over the table, and the gestures that are made on it. It measures nothing.

import { svg } from "../viewer/dom.js";
import { drawFigure } from "../viewer/figures.js";

const SLIP = 4; // pixels that a pointer may move and still be a tap
const KNOB_REACH = 1; // centimetres that labels keep away
const GOOD = ["#fff", "#1d7a46"];
const BAD = ["#fff", "#c2185b"];
const TAG_COLOURS = {
  fine: ["#fff", "#26241f"],
  good: GOOD,
  whole: GOOD,
  fair: ["#fff", "#a55f00"],
  bad: BAD,
  broken: BAD,
  faulty: BAD,
  quiet: ["#0b6bcb", "#fcfaf5d1"],
  order: ["#26241f", "#ffe9a0"],
};
const KNOB_ICONS = {
  move: "M0-8 3-4.5H1V-1H4.5V-3L8 0 4.5 3V1H1V4.5H3L0 8-3 4.5H-1V1H-4.5V3L-8 0-4.5-3V-1H-1V-4.5H-3Z",
  turn: "M4.2-4.2A6 6 0 1 0 6 0H4A4 4 0 1 1 2.8-2.8L1-1H6.5V-6.5Z",
  aim: "M-1-8H1V-3H-1ZM-1 3H1V8H-1ZM-8-1H-3V1H-8ZM3-1H8V1H3Z",
};

export class Easel {
  /** `inks`, `figures` and `models`, for drawing a model where it is not yet. */
  portraits;

  #table;
  #listener;
  #handleOf = new WeakMap();
  #held = null;
  #tapped = null;
  #sketch = {};
  #hidden = false;

  /** `listener` has `gesture(gesture)`, and perhaps `answer(value)` for a handle that is one. */
  constructor(table, listener) {
    this.#table = table;
    this.#listener = listener;
    const { element } = table;
    element.addEventListener("pointerdown", (event) => this.#press(event), true);
    element.addEventListener("pointermove", (event) => this.#move(event, false));
    element.addEventListener("pointerup", (event) => this.#move(event, true));
    element.addEventListener("pointercancel", () => this.#cancel());
    table.addEventListener("pick", ({ detail }) => this.#tap(this.#tapped, detail.place));
  }

  /** Hide the sketch, or show it again. */
  set hidden(hidden) {
    if (hidden === this.#hidden) return;
    this.#hidden = hidden;
    this.show(this.#sketch);
  }

  show(sketch = {}) {
    this.#sketch = sketch;
    const { marks = [], ghosts = [], tags = [], handles = [] } = this.#hidden ? {} : sketch;
    const bodies = ghosts.map(({ pose, reach }) => ({ at: pose, reach }));
    const knobs = handles.filter(({ at }) => at).map(({ at }) => ({ at, reach: KNOB_REACH }));
    this.#table.annotate([...tags.map(noteOf), ...bodies, ...knobs]);
    this.#table.overlay.replaceChildren(
      ...marks.filter(isGround).map(drawMark),
      ...ghosts.map((ghost) => this.#drawGhost(ghost)),
      ...marks.filter((mark) => !isGround(mark)).map(drawMark),
      ...handles.filter(({ d }) => d).map((handle) => this.#drawHandle(handle)),
      ...handles.filter(({ d }) => !d).map((handle) => this.#drawHandle(handle)),
    );
  }

  #drawGhost({ model, pose: [x, y, facing] }) {
    const shapes = drawFigure(this.portraits, this.portraits.models[model]);
    for (const shape of shapes) {
      if (shape.matches(".upright")) shape.setAttribute("transform", `rotate(${-facing})`);
    }
    const transform = `translate(${x} ${y}) rotate(${facing})`;
    return svg("g", { class: "sprite ghost", transform, "data-ghost": model }, ...shapes);
  }

  #drawHandle(handle) {
    const { d, style, at, title, drags, on } = handle;
    const icon = KNOB_ICONS[style] && svg("path", { d: KNOB_ICONS[style] });
    const element = d
      ? svg("path", { class: drags ? "grip drags" : "grip", d })
      : pinned(at, `knob ${style}`, svg("circle", { class: "reach" }), svg("circle"), icon);
    element.append(svg("title", {}, title));
    element.dataset.handle = on?.join("/") ?? title;
    this.#handleOf.set(element, handle);
    return element;
  }

  #press(event) {
    const handle = this.#handleOf.get(event.target.closest("[data-handle]"));
    this.#tapped = handle;
    if (!handle?.drags || event.button !== 0 || this.#held) return;
    event.stopPropagation();
    // The handle itself is redrawn as it is dragged, so the table keeps hold of the pointer.
    this.#table.element.setPointerCapture(event.pointerId);
    this.#held = { handle, first: event, start: this.#table.camera.toTable(event) };
  }

  #move(event, done) {
    const held = this.#held;
    if (event.pointerId !== held?.first.pointerId) return;
    const { handle, first, start } = held;
    held.dragging ||= Math.hypot(event.x - first.x, event.y - first.y) > SLIP;
    const { x, y } = this.#table.camera.toTable(event);
    if (done) this.#held = null;
    if (held.dragging) {
      const places = { start: [start.x, start.y], at: [x, y] };
      this.#listener.gesture({ do: "drag", on: handle.on, ...places, done });
    } else if (done) this.#tap(handle, start);
  }

  #cancel() {
    if (this.#held?.dragging) this.#listener.gesture({ do: "look" });
    this.#held = null;
  }

  #tap(handle, { x, y }) {
    if (handle && "answer" in handle) this.#listener.answer(handle.answer);
    else this.#listener.gesture({ do: "tap", on: handle?.on ?? [], at: [x, y] });
  }
}

function isGround({ style }) {
  return !/^(halo|chosen|caught)/.test(style);
}

function drawMark({ style, d }) {
  return svg("path", { class: `mark ${style}`, d });
}

function noteOf({ style, at, text, reach }) {
  const [colour, backing] = TAG_COLOURS[style];
  return { at, reach, label: { text, colour, backing } };
}

/** Things of one size on the screen, at a place on the table. */
function pinned([x, y], style, ...children) {
  const inner = svg("g", { class: "pinned" }, ...children);
  return svg("g", { class: style, transform: `translate(${x} ${y})` }, inner);
}
