// A draft that gestures change, one request at a time, with undo and redo.

export class Drafting {
  /** The draft after the last finished gesture. A drag is always sent with this one. */
  draft;

  #send;
  #show;
  #matters;
  #waiting = [];
  #working = null;
  #past = [];
  #future = [];

  /**
   * `send(draft, gesture)` fetches a sketch, and `show(sketch, gesture)` draws it. `matters(draft)`
   * is the part of a draft that is worth an undo.
   */
  constructor(draft, { send, show, matters = JSON.stringify }) {
    this.draft = draft;
    this.#send = send;
    this.#show = show;
    this.#matters = matters;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** A drag that is still waiting to be sent gives way to its next position. */
  gesture(gesture) {
    if (this.#waiting.at(-1)?.gesture.done === false) this.#waiting.pop();
    return this.#queue({ gesture });
  }

  /** Take up another draft, if the server finds it sound. */
  replace(draft) {
    return this.#queue({ gesture: { do: "look" }, draft: () => draft });
  }

  undo() {
    return this.#travel(this.#past, this.#future);
  }

  redo() {
    return this.#travel(this.#future, this.#past);
  }

  /** Wait for every gesture so far to be drawn. */
  async settled() {
    await this.#working;
  }

  #travel(from, to) {
    const draft = () => {
      if (!from.length) return this.draft;
      to.push(this.draft);
      this.draft = from.pop();
      return this.draft;
    };
    return this.#queue({ gesture: { do: "look" }, draft });
  }

  #queue(job) {
    this.#waiting.push(job);
    this.#working ??= this.#work().finally(() => {
      this.#waiting = [];
      this.#working = null;
    });
    return this.#working;
  }

  async #work() {
    while (this.#waiting.length) {
      const { gesture, draft = () => this.draft } = this.#waiting.shift();
      const sketch = await this.#send(draft(), gesture);
      if (gesture.done !== false) this.#keep(sketch.draft);
      this.#show(sketch, gesture);
    }
  }

  #keep(draft) {
    if (this.#matters(draft) !== this.#matters(this.draft)) {
      this.#past.push(this.draft);
      this.#future.length = 0;
    }
    this.draft = draft;
  }
}

/** Undo or redo, if a key is for one of those. Says whether it was. */
export function undoKey(event, drafting) {
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(event.key.toLowerCase()))
    return false;
  if (event.shiftKey || event.key === "y") drafting?.redo();
  else drafting?.undo();
  return true;
}
