// The user as the scheduler: possible steps, branches, and the checker.

/** @import { Checked, Offer, Scene } from "./types.js" */
import { byId, grouped, html } from "./dom.js";
import { Run } from "./run.js";
import { ask, complain, isOffline, notify } from "./server.js";
import { pick, show, state, update, watch } from "./state.js";

const FAULTS = new Set(["lose", "duplicate", "crash", "restart"]);
const MOST_LISTED = 100;
const MOST_UNDONE = 50;
/** The server replays a run for each question, so it is asked once the user pauses this long. */
const PAUSE_MS = 60;

/** @type {{ run: Run, now: number }[]} */
let earlier = [];
let [isAsking, isBranching] = [false, false];
let timer = 0;
/** How often the files were loaded. An answer about older files is dropped. */
let loads = 0;
/** Whether the keyboard was on a possible step, and should be again on the next ones. */
let keepsFocus = false;

export const canBranch = () => !isOffline && state.run.scene.schedule !== null;

export function forgetBranches() {
  earlier = [];
  loads++;
}

/** @param {Scene} scene */
function branchTo(scene) {
  earlier = [...earlier.slice(1 - MOST_UNDONE), { run: state.run, now: state.now }];
  complain();
  notify(scene.notes.join("; "));
  show(new Run(scene), Infinity);
}

/** @type {(route: string, line: string) => Promise<void>} */
async function branch(route, line) {
  if (isBranching || !canBranch()) return;
  const { run } = state;
  isBranching = true;
  try {
    const scene = await ask(route, run.scheduleUpTo(state.now) + line);
    if (state.run === run) branchTo(scene);
  } catch (error) {
    complain(error);
  } finally {
    isBranching = false;
  }
}

/** @param {Offer} offer */
export const take = (offer) => branch("replay", `${offer.line}\n`);

export const runOn = () => branch("run-on", "");

export function undo() {
  const last = earlier.pop();
  if (!last) return;
  notify(last.run.scene.notes.join("; "));
  show(last.run, last.now);
}

export function focusOffers() {
  byId("offers").querySelector("button")?.focus();
}

async function check() {
  const [button, loadsBefore] = [byId("check"), loads];
  button.toggleAttribute("disabled", true);
  notify("Checking every schedule…");
  try {
    /** @type {Checked} */
    const { verdict, summary, scene } = await ask("check", "");
    if (loads !== loadsBefore) return;
    if (scene) branchTo(scene);
    const lead = { holds: "✓ Holds", violated: "✗ Violated", incomplete: "? Incomplete" }[verdict];
    notify(`${lead}${scene ? ", by the run below" : ""}: ${summary}`, verdict);
  } catch (error) {
    notify("");
    complain(error);
  } finally {
    button.toggleAttribute("disabled", false);
  }
}

function download() {
  const { run } = state;
  const href = URL.createObjectURL(
    new Blob([run.schedule()], { type: "application/octet-stream" }),
  );
  html("a", {
    href,
    download: `${run.scene.title.replace(/[^\p{L}\p{N}]+/gu, "-")}.schedule`,
  }).click();
  URL.revokeObjectURL(href);
}

/** One question at a time: when it is answered too late, the next is about the new moment. */
async function askOffers() {
  const { run, now, isPlaying, offers } = state;
  if (isAsking || isPlaying || offers || !canBranch()) return;
  isAsking = true;
  const answer = await ask("offers", run.scheduleUpTo(now)).catch(
    (/** @type {Error} */ error) => error,
  );
  isAsking = false;
  if (state.run !== run || state.now !== now) await askOffers();
  else if (answer instanceof Error)
    byId("offers").replaceChildren(
      remark("The possible steps are unknown: " + answer.message.split("\n")[0]),
    );
  else update({ offers: answer });
}

/** @param {string} text */
const remark = (text) => html("p", { class: "aside" }, [text]);

/** @param {Offer[]} offers */
function buttons(offers) {
  const listed = offers.slice(0, MOST_LISTED).map((offer) => {
    const button = html("button", {}, [
      html("b", {}, [state.run.name(offer.process)]),
      ` ${offer.text}`,
    ]);
    button.addEventListener("click", () => {
      keepsFocus = button.matches(":focus-visible");
      take(offer);
    });
    return button;
  });
  const more = offers.length - listed.length;
  return more ? [...listed, remark(`${grouped(more)} more: click a process for its own.`)] : listed;
}

function list() {
  const { offers, picked, isPlaying, run } = state;
  const own = (offers ?? []).filter(({ process }) => picked === null || process === picked);
  const [faults, steps] = [true, false].map((isFault) =>
    own.filter(({ kind }) => FAULTS.has(kind) === isFault),
  );
  const parts = buttons(steps);
  if (!steps.length) {
    const isBroken = run.scene.properties.some(
      ({ violation }) => violation && violation[0] <= state.now,
    );
    const ending = isBroken ? "A property is broken here." : "No step is possible.";
    const none =
      picked === null
        ? `${ending} Step back to take another branch.`
        : `${run.name(picked)} can take no step.`;
    parts.push(remark(isPlaying ? "Pause to choose a step." : offers ? none : "…"));
  }
  if (picked !== null) {
    const all = html("button", { class: "quiet" }, ["Show every process"]);
    all.addEventListener("click", () => pick(null));
    parts.push(all);
  }
  byId("offers").replaceChildren(...parts);
  byId("fault-offers").replaceChildren(...buttons(faults));
  byId("faults").hidden = !faults.length;
  byId("undo").toggleAttribute("disabled", !earlier.length);
  byId("run-on").toggleAttribute("disabled", offers?.length === 0);
  if (offers && keepsFocus) focusOffers();
  if (offers) keepsFocus = false;
}

export function startScheduler() {
  watch(["run", "now", "isPlaying", "offers", "picked"], () => {
    list();
    clearTimeout(timer);
    timer = setTimeout(askOffers, PAUSE_MS);
  });
  byId("undo").addEventListener("click", undo);
  byId("run-on").addEventListener("click", runOn);
  byId("check").addEventListener("click", check);
  byId("download").addEventListener("click", download);
}
