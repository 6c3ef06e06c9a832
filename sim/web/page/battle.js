// A battle being played: the viewer of reports, with whatever is being asked beside it.

import { html, tinted } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { ask, complain } from "./api.js";
import { undoKey } from "./drafting.js";
import { Easel } from "./easel.js";
import { drawFooter, drawHandOver, drawResult, drawThrow } from "./pauses.js";
import { Question } from "./question.js";

// Pixels to a centimetre. On a table that is shown smaller than this, a question is zoomed in on.
const TOO_SMALL = 7;
const CLOSEST = 14;
const USUAL_SPEED = "2";

export class Battle {
  element = html("div", { class: "battle", tabindex: -1 });

  #id;
  #state;
  #viewer;
  #easel;
  #question = null;
  #panel = html("div", { class: "panel" });
  #busy = false;
  #typing = Promise.resolve();
  /** The bounds to look at, once all that has happened has been shown. */
  #focus = null;
  #zoomed = false;

  static async open(id) {
    return new Battle(id, await ask(`battles/${id}`)).element;
  }

  constructor(id, state) {
    this.#id = id;
    this.element.addEventListener("keydown", (event) => this.#press(event), true);
    this.element.addEventListener("focus", () => this.#viewer.element.focus());
    // Enter gives the answer, so it must not press again what the pointer has just pressed.
    this.#panel.addEventListener(
      "click",
      ({ detail, target }) => detail && target.closest("button") && this.#takeKeys(),
      true,
    );
    this.#show(state);
  }

  #takeKeys() {
    this.#viewer.element.focus({ preventScroll: true });
  }

  async #step(step) {
    if (this.#busy) return;
    const { ticket, has } = this.#state;
    this.#busy = true;
    this.element.ariaBusy = true;
    try {
      this.#show(await ask(`battles/${this.#id}`, { ...step, ticket, has }));
    } catch (error) {
      await this.#recover(error);
    } finally {
      this.#busy = false;
      this.element.ariaBusy = false;
    }
  }

  /** A page that has fallen behind its battle, as after a restart of the server, catches up. */
  async #recover(error) {
    if (error.status !== 409) throw error;
    this.#show(await ask(`battles/${this.#id}`));
    complain("This page was behind its battle, and has caught up. Please try that again.");
  }

  #show(state) {
    this.#state = state;
    if (state.film) this.#newViewer(state);
    else for (const reel of state.reels) this.#viewer.extend(reel);
    const { film, timeline, table } = this.#viewer;
    const step = (taken) => (taken.die ? this.#type(taken.die) : this.#step(taken));
    this.#question?.close();
    this.#question = null;
    this.#easel.show();
    this.#focus = state.sketch?.focus ?? null;
    if (state.question) this.#question = this.#newQuestion(state, step);
    const pause = state.result ? drawResult : state.dice ? drawThrow : drawHandOver;
    const parts = this.#question?.parts ?? pause(state, step, this.#id);
    this.#panel.replaceChildren(...parts, drawFooter(state, step, this.#id));
    tinted(this.#panel, film.side(state.side?.id)?.colour ?? "var(--ink)");

    const news = film.steps.filter(({ start }) => start >= state.seen);
    const elsewhere = news.some(({ side }) => side && side !== state.side?.id);
    if (this.#zoomed && (elsewhere || (state.sketch && !this.#focus))) {
      table.camera.showAll();
      this.#zoomed = false;
    }
    // Only moves and fire are worth waiting for.
    const first = news.find(({ side }) => side);
    timeline.seek(first ? first.start : film.end);
    if (first) timeline.play();
    this.#takeKeys();
  }

  #newQuestion(state, step) {
    const send = (draft, gesture) =>
      ask(`battles/${this.#id}/sketch`, { ticket: state.ticket, draft, gesture }).catch(
        async (error) => {
          await this.#recover(error);
          return state.sketch;
        },
      );
    const draw = (sketch) => this.#easel.show(sketch);
    const hooks = { onUse: () => this.#catchUp(), onFocusLost: () => this.#takeKeys() };
    return new Question(state, { send, step, draw, ...hooks });
  }

  #newViewer({ film, portraits }) {
    const old = this.#viewer;
    old?.timeline.pause();
    const viewer = (this.#viewer = new Viewer(film));
    const speedOf = ({ timeline }) => timeline.element.querySelector("select");
    speedOf(viewer).value = old ? speedOf(old).value : USUAL_SPEED;
    if (old) viewer.table.camera.copy(old.table.camera);
    viewer.element.querySelector("aside").prepend(this.#panel);
    viewer.timeline.addEventListener("change", () => this.#follow());
    this.#easel = new Easel(viewer.table, {
      gesture: (gesture) => this.#catchUp() || this.#question?.gesture(gesture),
      answer: (answer) => this.#step({ do: "answer", answer }),
    });
    this.#easel.portraits = portraits;
    this.element.replaceChildren(viewer.element);
  }

  /** Skip to the present, and say whether that was needed. */
  #catchUp() {
    const { film, timeline } = this.#viewer;
    const behind = timeline.time < film.end;
    if (behind) timeline.seek(film.end);
    return behind;
  }

  #follow() {
    const { film, timeline, table } = this.#viewer;
    const now = timeline.time >= film.end;
    this.#easel.hidden = !now;
    this.element.classList.toggle("asking", now && Boolean(this.#question));
    if (!now || !this.#focus) return;
    const focus = this.#focus;
    this.#focus = null;
    // A new table has no size until it has been laid out and drawn.
    requestAnimationFrame(() =>
      requestAnimationFrame(() => {
        const { camera } = table;
        this.#zoomed = camera.scale / camera.zoom < TOO_SMALL;
        if (this.#zoomed) camera.frame(focus, CLOSEST);
      }),
    );
  }

  #press(event) {
    const { key, target } = event;
    if (target.matches("select")) return;
    const { dice, undo } = this.#state;
    if (dice && /^[1-6]$/.test(key) && !event.ctrlKey) this.#type(Number(key));
    else if (key === "Backspace" && undo === "die") this.#step({ do: "undo" });
    else if (key === "Enter" && !target.matches("button, a, summary")) this.#question?.submit();
    else if (!undoKey(event, this.#question?.drafting)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Dice that are typed faster than the server answers wait their turn. */
  #type(die) {
    this.#typing = this.#typing
      .catch(() => {})
      .then(() => this.#state.dice && this.#step({ do: "dice", dice: [die] }));
  }
}
