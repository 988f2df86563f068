// The engine, which answers the page's requests: a server or workers. A saved page has none.

/** @import { Checked } from "./types.js" */

/**
 * @typedef {object} Engine
 * @property {(route: string, body: string) => Promise<any>} ask An error has a message for the user.
 * @property {() => Promise<void>} refresh Has the page show the latest listing and options.
 * @property {(route: "check" | "check-json", onProgress: (states: number) => void, cancelled: AbortSignal) => Promise<Checked>} check
 */

/** @type {Engine | null} */
export let engine = null;

/** @param {Engine} given */
export function connect(given) {
  engine = given;
}

/** @type {Engine["ask"]} */
export const ask = (route, body) => /** @type {Engine} */ (engine).ask(route, body);
