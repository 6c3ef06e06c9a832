// One decision: its words, its tool's controls, and the button that gives the answer.

import { html } from "../viewer/dom.js";
import { button, drawNotice, showControls } from "./controls.js";
import { Drafting } from "./drafting.js";

export class Question {
  /** The elements of its panel. */
  parts;
  drafting;

  #owner;
  #sketch;
  #open = true;
  #hint = html("p", { class: "hint" });
  #controls = html("div", { class: "controls" });
  #notice = html("div", { "aria-live": "polite" });
  #actions = html("div", { class: "actions" });

  /** `owner` can `send` a gesture, take a `step` in the battle and `draw` a sketch. */
  constructor({ question, sketch, side, turn }, owner) {
    this.#owner = owner;
    this.drafting = new Drafting(sketch.draft, { send: owner.send, show: (s) => this.#show(s) });
    const secret = question.secret && html("span", { class: "secret" }, "secret");
    const heading = html(
      "header",
      {},
      html("p", { class: "eyebrow" }, html("bdi", {}, side.name), ` · ${turn}`, secret),
      html("h2", {}, question.words),
      question.about && html("p", {}, question.about),
    );
    const scrolling = html("div", { class: "scrolls" }, this.#hint, this.#controls);
    this.parts = [heading, scrolling, this.#offerPeace(question), this.#notice, this.#actions];
    this.#show(sketch);
  }

  gesture(gesture) {
    this.#owner.onUse();
    return this.drafting.gesture(gesture);
  }

  async submit() {
    await this.drafting.settled();
    const { submit } = this.#sketch;
    if (this.#open && submit?.legal) await this.#answer(submit.answer);
  }

  /** Sketches that are still on their way are not drawn. */
  close() {
    this.#open = false;
  }

  #offerPeace({ routine }) {
    if (!routine.length) return "";
    const spare = (span) =>
      button(`this ${span}`, () => this.#owner.step({ do: "spare", span }), {
        "aria-label": `Stop asking this ${span}`,
      });
    const words = html("span", {}, `Stop asking about ${routine.join(", ")}`);
    return html("p", { class: "peace" }, words, spare("turn"), spare("battle"));
  }

  #answer(answer) {
    return this.#owner.step({ do: "answer", answer });
  }

  #show(sketch) {
    if (!this.#open) return;
    const focused = document.activeElement;
    this.#sketch = sketch;
    this.#owner.draw(sketch);
    this.#hint.textContent = sketch.hint;
    this.#notice.replaceChildren(drawNotice(sketch.notice));
    showControls(this.#controls, sketch.controls, (control, value) =>
      "answer" in control
        ? this.#answer(control.answer)
        : this.gesture({ do: "press", on: control.on, value }),
    );
    this.#actions.replaceChildren(...this.#buttons(sketch.submit));
    if (!focused.isConnected && document.activeElement === document.body) this.#owner.onFocusLost();
  }

  #buttons(submit) {
    const advise = () => this.gesture({ do: "press", on: ["advice"] });
    const buttons = [button("Suggest", advise, { title: "Show what the tactician would do" })];
    if (!submit) return buttons;
    const { words, legal, empty, instead } = submit;
    if (instead) buttons.push(button(instead.words, () => this.#answer(instead.answer)));
    const main = button(words, () => this.submit(), { class: empty ? "primary idle" : "primary" });
    main.disabled = !legal;
    return [...buttons, main];
  }
}
