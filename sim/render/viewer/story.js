// The story, line by line, kept in step with the map.

import { html, tinted } from "./dom.js";
import { turnName } from "./film.js";

/** A click on a line sends the event "pick", whose detail is that line. */
export class Story extends EventTarget {
  element = html("div", { class: "story" });

  #film;
  #sections = new Map();
  #buttons = new Map();
  #turn = null;
  #current = null;
  #chosen = null;

  constructor(film) {
    super();
    this.#film = film;
    this.refresh();
    // A story cannot scroll until it is on the page, and a new size moves its lines.
    const resized = () => {
      if (this.#chosen) this.#chosen.scrollIntoView({ block: "nearest" });
      else if (this.#current) this.catchUp();
    };
    new ResizeObserver(resized).observe(this.element);
  }

  /** Write out any steps that the film has gained. */
  refresh() {
    for (const step of this.#film.steps.slice(this.#sections.size)) {
      if (step.turn !== this.#turn) this.element.append(html("h2", {}, turnName(step.turn)));
      this.#turn = step.turn;
      this.#sections.set(step, this.element.appendChild(this.#section(step)));
    }
  }

  show(time) {
    const step = this.#film.stepAt(time);
    if (step !== this.#current) this.#turnTo(step);
    for (const line of step.lines) {
      this.#buttons.get(line).classList.toggle("to-come", line.at > time);
    }
  }

  /** Mark one line, or none, as the one being looked at. */
  choose(line) {
    this.#chosen?.removeAttribute("aria-current");
    this.#chosen = this.#buttons.get(line);
    this.#chosen?.setAttribute("aria-current", "true");
    this.#chosen?.scrollIntoView({ block: "nearest" });
  }

  /** Scroll to the present step, which a hidden story cannot do. */
  catchUp() {
    const section = this.#sections.get(this.#current);
    const { scrollTop, clientHeight } = this.element;
    const lead = clientHeight / 5;
    const top = section.offsetTop;
    if (top < scrollTop + lead / 2 || top + section.offsetHeight > scrollTop + clientHeight) {
      this.element.scrollTop = top - lead;
    }
  }

  #turnTo(step) {
    for (const line of this.#current?.lines ?? [])
      this.#buttons.get(line).classList.remove("to-come");
    for (const [each, section] of this.#sections) {
      section.classList.toggle("now", each === step);
      section.classList.toggle("to-come", each.start > step.start);
    }
    this.#current = step;
    this.catchUp();
  }

  #section(step) {
    const titled = step.lines.length && step.title !== turnName(step.turn);
    const section = html("section", {}, titled ? html("h3", {}, step.title) : null);
    for (const line of step.lines) section.append(this.#button(line));
    return tinted(section, this.#film.side(step.side)?.colour);
  }

  #button(line) {
    const button = html("button", { class: "line", "data-shot": line.shot?.id }, line.text);
    button.classList.toggle("loss", Boolean(line.loss));
    button.classList.toggle("hit", Boolean(line.shot?.hits));
    button.addEventListener("click", () => {
      this.dispatchEvent(new CustomEvent("pick", { detail: line }));
    });
    this.#buttons.set(line, button);
    return button;
  }
}
