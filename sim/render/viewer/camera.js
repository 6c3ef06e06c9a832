// Which part of the table is in view. It pans and zooms by mouse, touch and wheel.

import { clamp } from "./dom.js";

// Pixels: the room round a whole table, and how far a pointer may slip and still be a tap.
const MARGIN = 28;
const SLIP = 5;
const CLOSEST = 120; // pixels to a centimetre
const ZOOM_FOR_A_WHEEL_PIXEL = 0.002;
const PIXELS_IN_A_WHEEL_LINE = 30;

export class Camera {
  /** The size of the view in pixels, and the place on the table that is in its middle. */
  width = 1;
  height = 1;
  centre;
  /** 1 shows the whole table. */
  zoom = 1;

  #element;
  #table;
  #onChange;
  #pointers = new Map();
  #travel = 0;

  /** `onTap` hears of a press that did not become a drag. */
  constructor(element, table, { onChange, onTap }) {
    this.#element = element;
    this.#table = table;
    this.#onChange = onChange;
    this.centre = { x: table.width / 2, y: table.depth / 2 };
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#drag(event));
    element.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    element.addEventListener("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#travel < SLIP) onTap(event);
    });
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.height = contentRect.height;
      onChange();
    }).observe(element);
  }

  /** Pixels to a centimetre. */
  get scale() {
    return this.#scaleToFit(this.#table.width, this.#table.depth, MARGIN) * this.zoom;
  }

  toScreen({ x, y }) {
    return {
      x: this.width / 2 + (x - this.centre.x) * this.scale,
      y: this.height / 2 - (y - this.centre.y) * this.scale,
    };
  }

  /** The place on the table that a pointer is over. */
  toTable({ clientX, clientY }) {
    const { left, top } = this.#element.getBoundingClientRect();
    return {
      x: this.centre.x + (clientX - left - this.width / 2) / this.scale,
      y: this.centre.y - (clientY - top - this.height / 2) / this.scale,
    };
  }

  showAll() {
    this.#look(this.#table.width / 2, this.#table.depth / 2, 1);
  }

  /** Bring some bounds into view, if they are not in it already. */
  reveal([left, bottom, right, top]) {
    const corners = [this.toScreen({ x: left, y: top }), this.toScreen({ x: right, y: bottom })];
    if (corners.every(({ x, y }) => x >= 0 && y >= 0 && x <= this.width && y <= this.height))
      return;
    const shrink = Math.min(
      this.#scaleToFit(right - left, top - bottom, 2 * MARGIN) / this.scale,
      1,
    );
    this.#look((left + right) / 2, (bottom + top) / 2, this.zoom * shrink);
  }

  /** Fill the view with some bounds, at no more than so many pixels to a centimetre. */
  frame([left, bottom, right, top], closest) {
    const scale = Math.min(this.#scaleToFit(right - left, top - bottom, 2 * MARGIN), closest);
    // As little as may be of the view is off the table.
    const within = (middle, pixels, length) => {
      const half = Math.min((pixels / 2 - MARGIN) / scale, length / 2);
      return clamp(middle, half, length - half);
    };
    const x = within((left + right) / 2, this.width, this.#table.width);
    const y = within((bottom + top) / 2, this.height, this.#table.depth);
    this.#look(x, y, (this.zoom * scale) / this.scale);
  }

  /** Show what another camera does. */
  copy({ centre, zoom }) {
    this.#look(centre.x, centre.y, zoom);
  }

  /** Slide the table by some pixels. */
  pan(right, down) {
    this.#look(this.centre.x - right / this.scale, this.centre.y + down / this.scale, this.zoom);
  }

  /** Zoom by a factor, keeping one place on the table where it is on the screen. */
  zoomBy(factor, fixed = this.centre) {
    const zoom = clamp(this.zoom * factor, 1, Math.max((CLOSEST * this.zoom) / this.scale, 2));
    const towards = (from, to) => to + ((from - to) * this.zoom) / zoom;
    this.#look(towards(this.centre.x, fixed.x), towards(this.centre.y, fixed.y), zoom);
  }

  #look(x, y, zoom) {
    this.centre = { x: clamp(x, 0, this.#table.width), y: clamp(y, 0, this.#table.depth) };
    this.zoom = Math.max(zoom, 1);
    this.#onChange();
  }

  #scaleToFit(across, up, margin) {
    const room = (pixels) => Math.max(pixels - 2 * margin, 1);
    return Math.min(room(this.width) / across, room(this.height) / up);
  }

  #press(event) {
    if (event.button !== 0) return;
    this.#travel = this.#pointers.size ? SLIP : 0;
    this.#pointers.set(event.pointerId, event);
    this.#element.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((each) => each !== event);
    // Two fingers pan by their midpoint, and then zoom about it.
    const share = other ? 0.5 : 1;
    this.pan(share * (event.clientX - before.clientX), share * (event.clientY - before.clientY));
    if (other) {
      const clientX = (event.clientX + other.clientX) / 2;
      const clientY = (event.clientY + other.clientY) / 2;
      const spread = apart(event, other) / (apart(before, other) || 1);
      this.zoomBy(spread, this.toTable({ clientX, clientY }));
    }
    this.#travel += apart(event, before);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_IN_A_WHEEL_LINE : 1);
    this.zoomBy(Math.exp(-pixels * ZOOM_FOR_A_WHEEL_PIXEL), this.toTable(event));
  }
}

function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
