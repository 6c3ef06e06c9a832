// Panels that take turns in one place.

import { html, set } from "./dom.js";

/** The strip of tabs for some panels, by name. `onOpen` hears of each one that is opened. */
export function drawTabs(panels, onOpen) {
  const tabs = Object.entries(panels).map(([name, panel]) => {
    const button = html("button", { role: "tab" }, name);
    set(panel, { role: "tabpanel", "aria-label": name, tabindex: 0 });
    button.addEventListener("click", () => {
      open(panel);
      onOpen(panel);
    });
    return { button, panel };
  });

  function open(chosen) {
    for (const { button, panel } of tabs) {
      set(button, { "aria-selected": panel === chosen });
      panel.hidden = panel !== chosen;
    }
  }

  open(tabs[0].panel);
  return html("div", { role: "tablist" }, ...tabs.map(({ button }) => button));
}
