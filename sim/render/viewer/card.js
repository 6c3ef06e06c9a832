// The card that explains one shot: its range, its modifiers and its dice.

import { drawDice } from "./dice.js";
import { html, iconButton } from "./dom.js";

const CLOSE_ICON =
  "M6.4 5 5 6.4 10.6 12 5 17.6 6.4 19l5.6-5.6 5.6 5.6 1.4-1.4-5.6-5.6L19 6.4 17.6 5 12 10.6z";

export function drawCard(shot, close) {
  const entry = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const needs = shot.needs ? [["Needs", shot.needs]] : [];
  const rolled = [
    drawDice(shot.dice),
    ...(shot.further.length ? ["then", drawDice(shot.further)] : []),
  ];
  return html(
    "section",
    { class: shot.rolls ? "card volley" : "card", "aria-label": "The shot" },
    html(
      "header",
      {},
      html("div", {}, html("h2", {}, shot.title), html("p", {}, shot.weapon)),
      iconButton("Close", CLOSE_ICON, close),
    ),
    html("dl", { class: "facts" }, ...shot.facts.map(entry)),
    html("dl", { class: "modifiers" }, ...[...shot.modifiers, ...needs].map(entry)),
    html("div", { class: "roll" }, ...rolled, html("strong", {}, shot.outcome)),
    ...(shot.rolls ?? []).map(drawRoll),
  );
}

function drawRoll({ name, dice, outcome }) {
  const parts = [name && html("p", {}, name), drawDice(dice), html("strong", {}, outcome)];
  return html("div", { class: "roll" }, ...parts);
}
