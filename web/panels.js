// Which panels are shown, how large, and in which theme.

import { byId } from "./dom.js";
import { canBranch } from "./scheduler.js";
import { notify } from "./server.js";
import { state, watch } from "./state.js";

/** With more processes, the diagram needs the page's height more than its width. */
const MOST_WIDE = 5;
/** With more, the network needs as much room as the diagram. */
const MOST_TALL = 12;

const buttons = [...document.querySelectorAll(".enlarge")];

/**
 * Gives the whole page to one panel, or to none.
 * @param {Element | null} panel
 */
export function enlarge(panel) {
  for (const button of buttons) {
    const own = button.closest("section");
    own?.classList.toggle("enlarged", own === panel);
    button.textContent = own === panel ? "Shrink" : "Enlarge";
  }
}

export function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function arrange() {
  const { scene, size, variables } = state.run;
  document.title = `${scene.title} · Jeton`;
  byId("title").textContent = scene.title;
  const shown = {
    panels: true,
    player: true,
    variables: variables.some((own) => own.size),
    properties: scene.properties.length > 0,
    listing: scene.listing !== null,
    scheduler: canBranch(),
    check: canBranch(),
    download: scene.schedule !== null,
  };
  const side = shown.properties || shown.listing || shown.scheduler;
  for (const [id, isShown] of Object.entries({ ...shown, side })) byId(id).hidden = !isShown;
  const isWide = size <= MOST_WIDE && shown.variables;
  byId("pictures").className = isWide ? "wide" : size <= MOST_TALL ? "tall" : "tall even";
}

export function startPanels() {
  watch(["run"], arrange);
  for (const button of buttons) {
    button.addEventListener("click", () => enlarge(button.closest("section:not(.enlarged)")));
  }
  byId("theme").addEventListener("click", toggleTheme);
  byId("dismiss").addEventListener("click", () => notify(""));
}
