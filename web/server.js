// The server as the page's engine. It is polled, so that the page follows the files.

/** @import { Engine } from "./engine.js" */
import { complain } from "./notices.js";
import { newId } from "./records.js";
import { update } from "./state.js";
import { catchUpWithSteps, fail, load } from "./steps.js";
import { say } from "./words.js";

const POLL_MS = 400;
/** This header lets the server tell this tab's check from another tab's. */
const headers = { "Jeton-Tab": newId() };

/** The server gave no answer at all. */
class Gone extends Error {}

/**
 * GETs a route, or POSTs `body` to it.
 * @type {(route: string, body?: string) => Promise<any>}
 */
async function ask(route, body) {
  const request = fetch(`api/${route}`, {
    headers,
    body,
    method: body === undefined ? "GET" : "POST",
  });
  const response = await request.catch((cause) => {
    const command = `jeton view … --port ${location.port}`;
    const advice = say`The viewer has stopped. To go on, start ${command}`;
    throw new Gone(advice, { cause });
  });
  if (response.ok) return response.json();
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(answer.error);
}

/** The version of the files that is shown; null until the server has answered. */
let seen = /** @type {string | null} */ (null);
/** What the server found wrong with that version. */
let refusal = /** @type {unknown} */ (null);
let wasGone = false;
let refreshed = Promise.resolve();

async function catchUp() {
  let version = seen;
  try {
    version = await ask("version");
    update({ inputs: String(version) });
    if (version !== seen) {
      await load(await ask("run"));
      refusal = null;
    } else if (wasGone) {
      complain(refusal);
      await catchUpWithSteps();
    }
    [seen, wasGone] = [version, false];
  } catch (error) {
    wasGone = error instanceof Gone || version === seen;
    // If the server is gone, the run can still be played. An error in a file makes it stale.
    if (wasGone) {
      // The files may change without the page knowing, so no verdict can be trusted.
      update({ inputs: "" });
      return complain(error);
    }
    [seen, refusal] = [version, error];
    fail(error);
  }
}

/** Loads the files again if they have changed. Calls run one after the other. */
const refresh = () => (refreshed = refreshed.then(catchUp));

export async function poll() {
  await refresh();
  setTimeout(poll, wasGone ? 3 * POLL_MS : POLL_MS);
}

/** @type {Engine} */
export const server = {
  ask,
  async check(route, onProgress, cancelled) {
    let isRunning = true;
    // The cancellation is sent at each poll, in case the check had not begun the first time.
    const look = () =>
      (cancelled.aborted ? ask("cancel", "") : ask("progress")).then(
        (states) => isRunning && states && onProgress(states),
        () => {},
      );
    const timer = setInterval(look, POLL_MS / 2);
    try {
      return await ask(route, "");
    } finally {
      isRunning = false;
      clearInterval(timer);
      // Load any change made during the check first, so that the verdict is seen to be out of date.
      await refresh();
    }
  },
  refresh,
};
