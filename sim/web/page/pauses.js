// The panels of a battle that has no question to ask: dice, a hand-over, or its result.

import { drawDice } from "../viewer/dice.js";
import { html } from "../viewer/dom.js";
import { button } from "./controls.js";

const FACES = [1, 2, 3, 4, 5, 6];

function heading(eyebrow, words, more) {
  const parts = [html("p", { class: "eyebrow" }, eyebrow), html("h2", {}, words)];
  return html("header", {}, ...parts, more && html("p", {}, more));
}

export function drawThrow({ dice, turn }, step) {
  const { words, needs, typed, more, so_far: soFar } = dice;
  const slots = drawDice(typed.map((face) => ({ face })));
  slots.append(...Array.from({ length: more }, () => html("span", { class: "die blank" })));
  const keys = FACES.map((die) =>
    button(drawDice([{ face: die }]), () => step({ die }), {
      class: "face",
      "aria-label": `${die}`,
    }),
  );
  const count = `${more} ${typed.length ? "more " : ""}${more === 1 ? "die" : "dice"}`;
  return [
    heading(`Roll ${count} · ${turn}`, words, needs),
    html(
      "div",
      { class: "scrolls" },
      html("div", { class: "tray" }, slots),
      html("div", { class: "faces" }, ...keys),
      html("p", { class: "hint" }, "Tap each die as it fell, or type 1 to 6."),
      soFar.length > 0 && html("h3", {}, "So far"),
      ...soFar.map((line) => html("p", { class: "so-far" }, line)),
    ),
  ];
}

export function drawHandOver({ side, turn }, step) {
  const take = () => step({ do: "take-screen" });
  return [
    heading(turn, `Pass the screen to ${side.name}`, "Both of you may look at it now."),
    html(
      "div",
      { class: "actions" },
      button(`Only ${side.name} can see it`, take, { class: "primary" }),
    ),
  ];
}

export function drawResult({ result }, step, id) {
  const again = html("a", { class: "chip", href: "#play" }, "New battle");
  const watch = html("a", { class: "primary", href: `#watch/${id}` }, "Watch it from the start");
  return [heading("The battle is over", result), html("div", { class: "actions" }, again, watch)];
}

export function drawFooter(state, step, id) {
  const link = (words, taken, name) =>
    button(words, () => step(taken), { class: "link", "aria-label": name });
  const spans = [
    ["decision", "this"],
    ["turn", `the ${state.turn_name}`],
    ["battle", "the battle"],
  ];
  const sure = (words, taken) => () => confirm(words) && step(taken);
  const handOver = spans.map(([span, words]) => {
    const taken = { do: "hand-over", span };
    const action =
      span === "battle" ? sure("Let the tactician finish the battle?", taken) : () => step(taken);
    return button(words, action, { class: "link", "aria-label": `Tactician plays ${words}` });
  });
  const record = html(
    "a",
    { class: "link", href: `/api/battles/${id}/record`, download: "" },
    state.whole_record ? "Save the record" : "Save what is known",
  );
  const concede = button("Concede", sure("Give up the battle?", { do: "concede" }), {
    class: "link",
  });
  const secrets = state.secrets.map((line) => html("p", {}, line)).reverse();
  const spared = (state.spared ?? []).map((answer) =>
    html("p", {}, link(`Ask again about ${answer}`, { do: "ask-again", answer })),
  );
  return html(
    "footer",
    {},
    state.question && html("p", {}, html("span", {}, "Tactician plays"), ...handOver),
    html(
      "p",
      {},
      state.undo && link(`Undo the last ${state.undo}`, { do: "undo" }),
      record,
      state.question && concede,
    ),
    spared.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, `Not asked about (${spared.length})`),
        html("div", {}, ...spared),
      ),
    secrets.length > 0 &&
      html("details", {}, html("summary", {}, "Secrets"), html("div", {}, ...secrets)),
  );
}
