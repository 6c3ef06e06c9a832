// A film, as `sim.render.Film` makes it, and what it shows at any time.

export class Film {
  inks = {};
  figures = {};
  legend = [];
  steps = [];

  #cues = [];
  #cuesTaken = 0;
  #sprites = new Map();

  constructor(data) {
    this.title = data.title;
    this.credits = data.credits;
    this.table = data.table;
    this.sides = data.sides;
    this.extend(data);
  }

  /** Add what `Film.extend` returned in Python. */
  extend(reel) {
    Object.assign(this.inks, reel.inks);
    Object.assign(this.figures, reel.figures);
    this.legend = this.legend.concat(reel.legend);
    this.steps = this.steps.concat(reel.steps);
    this.#cues = this.#cues.concat(reel.steps.flatMap((step) => step.cues));
  }

  get start() {
    return this.steps[0].start + 1;
  }

  get end() {
    return this.steps.at(-1).end;
  }

  get result() {
    return this.steps.findLast((step) => step.result)?.result;
  }

  /** The number, first time and last time of each turn. */
  get turns() {
    const turns = [];
    for (const { turn, start, end } of this.steps) {
      if (turns.at(-1)?.turn === turn) turns.at(-1).end = end;
      else turns.push({ turn, start: start + 1, end });
    }
    return turns;
  }

  side(id) {
    return this.sides.find((side) => side.id === id);
  }

  stepAt(time) {
    return this.steps.find((step) => time <= step.end) ?? this.steps.at(-1);
  }

  /** The sprites on the table, by key. The map is reused, so copy it to keep or change it. */
  spritesAt(time) {
    if (this.#cues[this.#cuesTaken - 1]?.at > time) {
      this.#sprites.clear();
      this.#cuesTaken = 0;
    }
    while (this.#cues[this.#cuesTaken]?.at <= time) {
      const { key, sprite } = this.#cues[this.#cuesTaken++];
      if (sprite) this.#sprites.set(key, sprite);
      else this.#sprites.delete(key);
    }
    return this.#sprites;
  }

  /** Each detachment's row and each side's score. */
  rosterAt(time) {
    const rows = new Map();
    const scores = new Map();
    for (const tally of this.steps.flatMap((step) => step.tallies)) {
      if (tally.at > time) break;
      for (const row of tally.rows) rows.set(JSON.stringify([row.side, row.detachment]), row);
      for (const score of tally.scores) scores.set(score.side, score);
    }
    return { rows: [...rows.values()], scores };
  }
}

/** How a sprite stands at a time, between the frames of its track. */
export function frameAt(track, time) {
  const next = track.findIndex(([when]) => when > time);
  const before = next < 0 ? track.at(-1) : track[Math.max(next - 1, 0)];
  const after = next < 0 ? before : track[next];
  const share = after === before ? 0 : (time - before[0]) / (after[0] - before[0]);
  const [, x, y, facing, size, opacity] = before.map((from, n) => from + (after[n] - from) * share);
  return { x, y, facing, size, opacity };
}

export function turnName(turn) {
  return turn ? `Turn ${turn}` : "Set-up";
}
