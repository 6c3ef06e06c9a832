// Buttons, fields and cards: the page's own, and those that the server lists for a tool.

import { html, set, svg } from "../viewer/dom.js";
import { uploadOf } from "./api.js";

export function button(words, action, attributes = {}) {
  const element = html("button", { class: "chip", ...attributes }, words);
  element.addEventListener("click", action);
  return element;
}

/** A button that asks for a file, and hands it on as an upload. */
export function fileButton(words, accept, take, attributes = {}) {
  const input = html("input", { type: "file", accept, "aria-label": words });
  input.addEventListener("change", async () => {
    const upload = input.files[0] && (await uploadOf(input.files[0]));
    input.value = "";
    if (upload) await take(upload);
  });
  return html("label", { class: "chip file", ...attributes }, words, input);
}

export function drawNotice(notice) {
  if (!notice) return "";
  const rule = notice.style === "cut" ? `Stopped short · ${notice.rule}` : notice.rule;
  return html("p", { class: `notice ${notice.style}` }, html("strong", {}, rule), notice.fault);
}

let redrawing = false;

/** Put controls in an element. `press(control, value)` hears of each use. */
export function showControls(element, controls, press) {
  const old = element.contains(document.activeElement) ? document.activeElement : null;
  redrawing = true;
  element.replaceChildren(...controls.map((control) => drawControl(control, press)));
  redrawing = false;
  // The focus stays put, and so does anything half typed.
  const named = [...element.querySelectorAll("[data-on]")];
  const heir = named.find(({ dataset }) => dataset.on === old?.dataset.on);
  heir?.focus({ preventScroll: true });
  if (!heir?.matches("input")) return;
  if (old.value !== old.defaultValue) heir.value = old.value;
  heir.setSelectionRange(old.selectionStart, old.selectionEnd);
}

function drawControl(control, press) {
  return DRAWERS[control.type](control, press);
}

function pressable(element, control, press) {
  element.addEventListener("click", () => press(control, control.value));
  const name = control.on && [...control.on, control.value ?? []].flat().join("/");
  return set(element, { "aria-pressed": control.lit, "data-on": name });
}

function drawButton(control, press) {
  const { words, detail, title, advised } = control;
  const parts = [html("span", {}, words), detail && html("small", {}, detail)];
  const attributes = { class: advised ? "chip advised" : "chip", title, "aria-label": title };
  return pressable(html("button", attributes, ...parts), control, press);
}

const DRAWERS = {
  button: drawButton,

  meter(control, press) {
    const element = drawButton(control, press);
    element.classList.add("meter");
    element.style.setProperty("--share", control.share);
    return element;
  },

  field(control, press) {
    const { words, value, choices, on } = control;
    const input = choices
      ? html("select", {}, ...choices.map((choice) => new Option(choice || "…", choice)))
      : html("input", { spellcheck: false, value });
    set(input, { "data-on": on.join("/"), "aria-label": words }).value = value;
    const commit = () => {
      if (redrawing || input.value === input.defaultValue) return;
      input.defaultValue = input.value;
      press(control, input.value);
    };
    input.addEventListener(choices ? "change" : "blur", commit);
    input.addEventListener("keydown", ({ key }) => key === "Enter" && !choices && commit());
    return html("label", { class: "field" }, html("span", {}, words), input);
  },

  facts(control, press) {
    const { words, rows, verdict, style } = control;
    const row = ([name, text]) =>
      html("div", {}, name && html("dt", {}, name), html("dd", {}, text));
    const parts = [words, verdict && html("span", { class: `verdict ${style}` }, verdict)];
    const heading = control.on
      ? pressable(html("button", { class: "heading" }, ...parts), control, press)
      : html("h3", { class: "heading" }, ...parts);
    return html("section", { class: "ruling" }, heading, html("dl", {}, ...rows.map(row)));
  },

  drawing({ words, detail, size, marks, tags }) {
    const picture = svg(
      "svg",
      { viewBox: `0 0 ${size.join(" ")}`, role: "img", "aria-label": words },
      ...marks.map(({ style, d }) => svg("path", { class: style, d })),
      ...tags.map(({ style, at: [x, y], text }) => svg("text", { class: style, x, y }, text)),
    );
    const caption = html("figcaption", {}, words, html("small", {}, detail));
    return html("figure", { class: "drawing" }, picture, caption);
  },

  group({ words, controls, style }, press) {
    if (!controls.length) return "";
    const members = controls.map((control) => drawControl(control, press));
    const holder = html("div", { class: style }, ...members);
    return html("section", { class: "group" }, words && html("h3", {}, words), holder);
  },
};
