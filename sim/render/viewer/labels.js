// Finding room on the screen for labels, so that none covers another or a model.

import { clamp, set, svg } from "./dom.js";

// Pixels.
const HEIGHT = 14;
const PADDING = 2.5;
const GAPS = [2, 12, 26];
const LONGEST = 40; // letters
const NAME_FONT = "bold 10.5px system-ui, sans-serif";
const PLAIN_FONT = "10px system-ui, sans-serif";
// Behind a model that faces south, ahead of it, either side, and then the corners.
const WAYS = [-90, 90, 0, 180, -45, -135, 45, 135].map((degrees) => ({
  x: Math.cos((degrees * Math.PI) / 180),
  y: Math.sin((degrees * Math.PI) / 180),
}));
const SLOTS = GAPS.flatMap((gap) => WAYS.map((way) => ({ gap, way })));

export class Labels {
  element = svg("g", { class: "labels" });

  #pen = document.createElement("canvas").getContext("2d");
  #drawn = new Map();

  /**
   * Each subject has a `key`, a `label`, whether it `facesNorth`, and its `x`, `y` and `radius` in
   * pixels. With `grouped`, those of one group share a label. Earlier ones are served first.
   */
  place(subjects, view, grouped) {
    const seen = subjects.filter(({ x, y }) => x > 0 && y > 0 && x < view.width && y < view.height);
    const room = new Room(view, subjects);
    const stale = this.#drawn;
    this.#drawn = new Map();
    for (const [key, members] of groupsOf(seen, grouped)) {
      const { label } = members[0];
      const text = shortened((grouped && label.group) || label.text);
      const kept = stale.get(key);
      const same = kept?.text === text && kept.backing === label.backing;
      const drawn = same ? kept : this.#draw(text, label);
      // A label stays where it was if it can, or it would flicker as its model drives.
      const spot = room.claim(spotsFor(members, drawn.width, drawn.spot));
      if (!spot) continue;
      moveLabel(drawn, spot);
      this.#drawn.set(key, drawn);
      if (same) stale.delete(key);
      else this.element.append(drawn.element);
    }
    for (const { element } of stale.values()) element.remove();
  }

  #draw(text, { colour, backing }) {
    const font = backing ? NAME_FONT : PLAIN_FONT;
    this.#pen.font = font;
    const width = this.#pen.measureText(text).width + 2 * PADDING;
    const box = { x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: 3 };
    const leader = svg("line");
    const plate = svg("rect", { ...box, fill: backing ?? "none" });
    const words = svg("text", { fill: colour }, text);
    words.style.font = font;
    const element = svg("g", { class: backing ? "label" : "label plain" }, leader, plate, words);
    return { text, backing, width, leader, element };
  }
}

/** The part of the screen that no model or label has taken. */
class Room {
  #view;
  #discs;
  #boxes = [];

  constructor(view, subjects) {
    this.#view = view;
    this.#discs = subjects.filter((subject) => subject.radius);
  }

  /** Take the first of some spots that is free. */
  claim(spots) {
    for (const spot of spots) {
      if (this.#isFree(spot)) {
        this.#boxes.push(spot);
        return spot;
      }
    }
    return null;
  }

  #isFree({ x, y, width, subject }) {
    const [left, right, top, bottom] = [
      x - width / 2,
      x + width / 2,
      y - HEIGHT / 2,
      y + HEIGHT / 2,
    ];
    const meetsBox = (box) =>
      Math.abs(box.x - x) < (box.width + width) / 2 && Math.abs(box.y - y) < HEIGHT;
    const meetsDisc = (disc) =>
      disc !== subject &&
      Math.hypot(clamp(disc.x, left, right) - disc.x, clamp(disc.y, top, bottom) - disc.y) <
        disc.radius;
    const inView =
      left >= 0 && top >= 0 && right <= this.#view.width && bottom <= this.#view.height;
    return inView && !this.#boxes.some(meetsBox) && !this.#discs.some(meetsDisc);
  }
}

function groupsOf(subjects, grouped) {
  const groups = new Map();
  for (const subject of subjects.filter(({ label }) => label)) {
    const { group, colour } = subject.label;
    const key = grouped && group ? `group/${colour}/${group}` : subject.key;
    groups.set(key, [...(groups.get(key) ?? []), subject]);
  }
  return groups;
}

/** Where a label might go, from best to worst. */
function* spotsFor(members, width, before) {
  if (!members[0].radius) {
    yield { x: members[0].x, y: members[0].y, width, subject: members[0] };
    return;
  }
  const same = members.find(({ key }) => key === before?.subject.key);
  if (same && before.slot.gap === GAPS[0]) yield spotBeside(same, before.slot, width);
  for (const { gap, way } of SLOTS) {
    for (const subject of members) {
      // Behind is best, since fire mostly comes from ahead.
      const y = subject.facesNorth ? -way.y : way.y;
      yield spotBeside(subject, { gap, way: { x: way.x, y } }, width);
    }
  }
}

function spotBeside(subject, slot, width) {
  const out = subject.radius + slot.gap;
  const x = subject.x + slot.way.x * out + (Math.round(slot.way.x) * width) / 2;
  const y = subject.y + slot.way.y * out + (Math.round(slot.way.y) * HEIGHT) / 2;
  return { x, y, width, subject, slot };
}

function moveLabel(drawn, spot) {
  const { x, y, subject, slot } = spot;
  drawn.spot = spot;
  set(drawn.element, { transform: `translate(${x} ${y})` });
  if (!slot) return;
  const along = (out) => [subject.x + slot.way.x * out - x, subject.y + slot.way.y * out - y];
  const [[x1, y1], [x2, y2]] = [along(0.75 * subject.radius), along(subject.radius + slot.gap + 1)];
  set(drawn.leader, { x1, y1, x2, y2 });
}

/** Names in a series differ at the end, so a long one is cut in the middle. */
function shortened(text) {
  const letters = [...text];
  if (letters.length <= LONGEST) return text;
  return `${letters.slice(0, LONGEST - 4).join("")}…${letters.slice(-3).join("")}`;
}
