// Asks the server, and tells the user what came of it.

import { byId } from "./dom.js";

/** Whether the page is a file with its scene inside, and so has no server. */
export const isOffline = document.getElementById("scene") !== null;

const GONE = "The viewer has stopped. Start `jeton view` again to go on.";

/**
 * GETs a route, or POSTs `body` to it. An error has a message for the user.
 * @param {string} route
 * @param {string} [body]
 */
export async function ask(route, body) {
  const request = fetch(`api/${route}`, body === undefined ? {} : { method: "POST", body });
  const response = await request.catch((cause) => Promise.reject(new Error(GONE, { cause })));
  if (response.ok) return response.json();
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(answer.error);
}

/**
 * Shows what went wrong, or nothing.
 * @param {unknown} [error]
 */
export function complain(error) {
  byId("problem").hidden = !error;
  byId("problem").textContent = error instanceof Error ? error.message : "";
}

/**
 * Shows a line above the panels, or none.
 * @param {string} text
 */
export function notify(text, style = "") {
  Object.assign(byId("notice"), { hidden: !text, className: style });
  byId("notice-text").textContent = text;
}
