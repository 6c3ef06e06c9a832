// Before a battle: a scenario, who plays it and with what dice. And the battles that are kept.

import { html } from "../viewer/dom.js";
import { Film } from "../viewer/film.js";
import { TableView } from "../viewer/table.js";
import { ask } from "./api.js";
import { keptDraft } from "./bench.js";
import { button, fileButton } from "./controls.js";

const USUAL = "space-marine/engage-and-destroy";
const FAMILIES = { "space-marine": "Space Marine", titanicus: "Adeptus Titanicus" };

/** With `laidOut`, the scenario to begin with is the one on the bench. */
export async function drawLobby(laidOut) {
  const [{ scenarios, games }, battles] = await Promise.all([ask("library"), ask("battles")]);
  const muster = html("div", { class: "muster" });
  const cards = new Map();

  async function choose(source, about = source.name) {
    const seats = await ask("seats", source);
    for (const [name, card] of cards) card.ariaPressed = name === source.name && !source.text;
    muster.replaceChildren(...drawMuster(source, about, seats, choose));
  }

  function drawCard({ name, title, about }) {
    const card = button(html("strong", {}, title), () => choose({ name }, about), {
      class: "tile",
    });
    card.append(html("small", {}, about));
    cards.set(name, card);
    return card;
  }

  const shelves = [...Map.groupBy(scenarios, ({ name }) => name.split("/")[0])]
    .sort(([one], [other]) => (other in FAMILIES) - (one in FAMILIES))
    .flatMap(([family, own]) => [
      html(
        "h2",
        {},
        FAMILIES[family] ?? games.find((g) => g.name === own[0].game)?.title ?? family,
      ),
      html("div", { class: "tiles" }, ...own.map(drawCard)),
    ]);
  const own = fileButton("Open a scenario file", ".toml", async (file) => {
    await choose((await ask("bench/open", { file })).draft);
  });
  const draft = laidOut && keptDraft();
  if (draft) await choose({ name: draft.name, text: draft.text });
  else await choose({ name: USUAL }, scenarios.find(({ name }) => name === USUAL).about);
  const going = battles.filter(({ finished }) => !finished);
  return html(
    "div",
    { class: "lobby", tabindex: -1 },
    html(
      "main",
      {},
      ...drawShelf("Carry on", going, "play"),
      html("header", {}, html("h1", {}, "Choose a battle"), own),
      ...shelves,
    ),
    html("aside", {}, muster),
  );
}

/** Kept battles, each a link into a mode. */
export function drawShelf(heading, battles, mode) {
  const draw = ({ id, title, players, status }) => {
    const parts = [
      html("strong", {}, title),
      html("small", {}, status),
      html("small", {}, players),
    ];
    const link = html("a", { class: "tile", href: `#${mode}/${id}` }, ...parts);
    const holder = html("div", { class: "kept" }, link);
    const remove = async () => {
      if (!confirm(`Delete this battle of ${title} for good?`)) return;
      await ask(`battles/${id}`, undefined, "DELETE");
      holder.remove();
    };
    holder.append(button("×", remove, { class: "remove", "aria-label": `Delete ${title}` }));
    return holder;
  };
  if (!battles.length) return [];
  return [html("h1", {}, heading), html("div", { class: "tiles" }, ...battles.map(draw))];
}

function field(words, input) {
  input.ariaLabel = words;
  return html("label", { class: "field" }, html("span", {}, words), input);
}

function select(choices, chosen) {
  const options = choices.map(
    ([value, words]) => new Option(words, value, false, value === chosen),
  );
  return html("select", {}, ...options);
}

function drawMuster(source, about, given, choose) {
  const { title, sides, commanders, rosters, warnings, film: data } = given;
  const film = new Film(data);
  const table = new TableView(film);
  table.show(film.spritesAt(Infinity));
  const players = [["", "A person"], ...commanders.map((name) => [name, `Computer: ${name}`])];
  const seats = sides.map((_, number) => select(players, number ? "tactician" : ""));
  const dice = select([
    ["", "Rolled by Hulldown"],
    ["typed", "Real dice, typed in"],
  ]);
  const secrets = select([
    ["", "Hidden: pass the screen"],
    ["open", "Open: enter both sides, with undo"],
  ]);
  const seed = html("input", { type: "number", min: 0, step: 1, placeholder: "A secret one" });
  const shared = field("Secrets", secrets);
  const showShared = () => (shared.hidden = seats.some(({ value }) => value));
  for (const seat of seats) seat.addEventListener("change", showShared);
  showShared();

  const start = button("Start the battle", begin, { class: "primary" });
  async function begin() {
    start.disabled = true;
    const { id } = await ask("battles", {
      name: source.name,
      text: source.text,
      seats: seats.map(({ value }) => value || null),
      typed_dice: Boolean(dice.value),
      open_play: Boolean(secrets.value),
      seed: seed.value ? seed.valueAsNumber : null,
    }).finally(() => (start.disabled = false));
    location.hash = `play/${id}`;
  }

  const enlist = (side, number) =>
    fileButton(`Roster for ${side}`, ".ros,.rosz,.json", async (roster) => {
      const { name, text } = source;
      await choose(await ask("armies", { name, text, side: number, roster }), "With your own army.");
    });
  const notes = html(
    "details",
    { class: "warnings" },
    html("summary", {}, `Worth knowing (${warnings.length})`),
    ...warnings.map((warning) => html("p", {}, warning)),
  );
  const fields = [...sides.map((side, n) => field(side, seats[n])), shared, field("Dice", dice)];
  return [
    html("div", {}, html("h2", {}, title), html("p", {}, about)),
    table.element,
    html("div", { class: "seats" }, ...fields, field("Seed", seed)),
    rosters ? html("div", { class: "chips" }, ...sides.map(enlist)) : "",
    warnings.length ? notes : "",
    start,
  ];
}
