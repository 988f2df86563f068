// Starts the panels, loads the run, and loads it again whenever its files change.

/** @import { Scene } from "./types.js" */
import { startDiagram } from "./diagram.js";
import { byId } from "./dom.js";
import { startKeys } from "./keys.js";
import { startListing } from "./listing.js";
import { startNetwork } from "./network.js";
import { startPanels } from "./panels.js";
import { startPlayer } from "./player.js";
import { Run } from "./run.js";
import { forgetBranches, startScheduler } from "./scheduler.js";
import { ask, complain, isOffline, notify } from "./server.js";
import { show, state } from "./state.js";
import { startVariables } from "./variables.js";
import { startVerdicts } from "./verdicts.js";

const POLL_MS = 400;

/**
 * A run opens at its start, ready to play, unless its point is how it ends or it is a mere record.
 * Loaded again, it stays where the user was.
 * @param {Scene} scene
 */
function open(scene) {
  const { now, run } = state;
  const isRecord = !scene.schedule && !scene.properties.length;
  const opensAtEnd = isRecord || scene.properties.some(({ violation }) => violation);
  forgetBranches();
  document.body.classList.remove("stale");
  complain();
  notify(scene.notes.join("; "));
  show(new Run(scene), now > 0 && now < run.length ? now : opensAtEnd || now > 0 ? Infinity : 0);
}

/** @param {string | null} seen The version of the files that is shown. */
async function poll(seen) {
  let version = null;
  try {
    version = await ask("version");
    if (version !== seen) open(await ask("run"));
  } catch (error) {
    complain(error);
    // While the server is away, the run can still be played; a slip in a file makes it out of date.
    document.body.classList.toggle("stale", version !== null);
  }
  setTimeout(poll, version === null ? 5 * POLL_MS : POLL_MS, version);
}

// Panels that change the room left for the pictures come before them.
startPanels();
startPlayer();
startVerdicts();
startScheduler();
startListing();
startVariables();
startNetwork();
startDiagram();
startKeys();

if (isOffline) open(JSON.parse(byId("scene").textContent ?? ""));
else poll(null);
