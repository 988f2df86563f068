// Tells the user what went wrong, and what they should know.

import { button, byId, html } from "./dom.js";

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {string} [style] A verdict, for its colour.
 * @property {HTMLElement} [field] It comes after the text.
 * @property {[label: string, act: () => void][]} [actions]
 */

/** @typedef {"store" | "verdict" | "download" | "exercise" | "work" | "run"} Topic */

/** Each topic has one notice at most, and they are shown in this order. */
const notices = /** @type {Record<Topic, Notice | null>} */ ({
  store: null,
  verdict: null,
  download: null,
  exercise: null,
  work: null,
  run: null,
});

/**
 * Shows what went wrong, or nothing.
 * @param {unknown} [error]
 */
export function complain(error) {
  byId("problem").hidden = !error;
  byId("problem").textContent = error instanceof Error ? error.message : "";
}

/** @type {(topic: Topic, notice: Notice | null) => void} */
export function notify(topic, notice) {
  if (!notice && !notices[topic]) return;
  notices[topic] = notice;
  const shown = Object.values(notices).flatMap((notice) => (notice?.text ? [notice] : []));
  const rows = shown.map(({ text, field = "", actions = [] }) =>
    html("p", {}, [text, field, ...actions.map(([label, act]) => button([label], act))]),
  );
  byId("notice-text").replaceChildren(...rows);
  Object.assign(byId("notice"), { hidden: !rows.length, className: shown[0]?.style ?? "" });
}

export function dismiss() {
  for (const topic of /** @type {Topic[]} */ (Object.keys(notices))) notify(topic, null);
}
