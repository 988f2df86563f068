// The keyboard. `index.html` and docs/view.md list these keys.

import { fit, nextStamps, select, zoomBy } from "./diagram.js";
import { byId } from "./dom.js";
import { enlarge, toggleTheme } from "./panels.js";
import { togglePlay } from "./player.js";
import { focusOffers, runOn, undo } from "./scheduler.js";
import { seek, state, update } from "./state.js";

/** @type {(direction: number) => (event: KeyboardEvent) => void} */
const step = (direction) => (event) => seek(state.now + direction * (event.shiftKey ? 10 : 1));

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: step(-1),
  arrowright: step(1),
  pageup: step(-1),
  pagedown: step(1),
  home: () => seek(0),
  end: () => seek(Infinity),
  c: () => select(state.now - 1),
  s: nextStamps,
  "+": () => zoomBy(1.4),
  "=": () => zoomBy(1.4),
  "-": () => zoomBy(1 / 1.4),
  0: fit,
  n: focusOffers,
  r: runOn,
  u: undo,
  t: toggleTheme,
  "?": () => byId("keys").togglePopover(),
  escape: () => {
    byId("keys").hidePopover();
    enlarge(null);
    update({ selected: null, picked: null });
  },
};

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    const pressesControl =
      event.key === " " && /** @type {Element} */ (event.target).matches("button, select, summary");
    if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
  // After a click with the mouse, Space should play, and not press the same button again.
  document.addEventListener("click", (event) => {
    if (event.detail) /** @type {Element} */ (event.target).closest("button")?.blur();
  });
}
