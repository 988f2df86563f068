// Derives the run that is shown from the first run and the user's steps. It never changes those steps.

/** @import { Scene } from "./types.js" */
import { saveSchedule } from "./downloads.js";
import { ask, engine } from "./engine.js";
import { complain, notify } from "./notices.js";
import { Run } from "./run.js";
import { show, state, update, watch } from "./state.js";
import { digest, recall, remember } from "./storage.js";
import { annotate, change } from "./work.js";
import { say } from "./words.js";

/** A digest of the options of the first run. */
let first = "";
/** The first run and the steps from which the run that is shown was derived. */
let source = /** @type {{ base: Run, branch: string, first: string } | null} */ (null);
/**
 * The step that the user went to, and the key of its run. A null key means the next run shown.
 * @type {{ of: string | null, now: number | "end" } | null}
 */
let position = null;
let [turns, isDeriving] = [0, false];

/**
 * A digest of a scene's options. It leaves out the listing's file name, so that renaming is safe.
 * It is the same in both languages.
 * @param {Scene} scene
 */
function optionsOf({ title, schedule, followed }) {
  const options = schedule?.header.match(/^#!(?! algorithm ).*/gm);
  return String(digest(`${schedule?.key ?? title}${options}${followed}`));
}

/** @param {string} branch */
const runKey = (branch) => `${first} ${digest(branch)}`;

/** The current step as a link stores it: a number, or "end". */
export const stepShown = () => (state.now && state.now === state.run.length ? "end" : state.now);

/**
 * Replays the user's steps as far as they are possible, or returns why they do not apply.
 * @returns {Promise<Run | string>}
 */
async function resumed() {
  const { branch, first: before } = state.work;
  if (before && before !== first) return say`the options have changed`;
  return ask("resume", branch).then(
    (scene) => new Run(scene),
    (error) => error.message,
  );
}

/** @param {string} cause */
function setAside(cause) {
  const { branch, first: before } = state.work;
  /** @type {[string, () => void][]} */
  const actions = [[say`Download it`, () => saveSchedule(branch)]];
  const showAnyway = () => {
    change({ first }, "step");
    follow();
  };
  if (before && before !== first) actions.unshift([say`Show it`, showAnyway]);
  notify("work", { text: say`The run that you had is set aside: ${cause}.`, actions });
}

/** Builds the run to show. It opens at its start, unless its end matters or it cannot branch. */
async function derive() {
  const [{ base, work }, turn] = [state, ++turns];
  const hasSteps = work.branch && engine && base.scene.schedule;
  const outcome = hasSteps ? await resumed() : base;
  if (turn !== turns) return;
  const run = outcome instanceof Run ? outcome : base;
  if (run !== base) annotate({ first });
  const { schedule, properties } = base.scene;
  const opensAtEnd =
    (!schedule && !properties.length) || properties.some(({ violation }) => violation);
  const key = runKey(run === base ? "" : work.branch);
  position ??= recall("position");
  if (position?.of === null) position.of = key;
  const wanted = position?.of === key ? position.now : run === base ? 0 : "end";
  const now = wanted || (opensAtEnd && run === base ? "end" : 0);
  source = outcome instanceof Run ? { ...state.work, base } : null;
  isDeriving = true;
  update({ isStale: false, isBranching: false });
  show(run, now === "end" ? Infinity : now);
  isDeriving = false;
  if (outcome instanceof Run) notify("work", null);
  else setAside(outcome);
}

/**
 * Makes `scene` the first run.
 * @param {Scene} scene
 */
export function load(scene) {
  complain();
  first = optionsOf(scene);
  update({ base: new Run(scene), isBranching: true });
  return derive();
}

/**
 * Shows why there is no run, above the last good one.
 * @param {unknown} error
 */
export function fail(error) {
  turns++;
  complain(error);
  update({ isStale: true, isPlaying: false, isBranching: false });
}

/** Derives the run again, unless the one on show already follows the user's steps. */
export async function catchUpWithSteps() {
  const { base, work, isStale } = state;
  const isShown =
    source?.base === base && source.branch === work.branch && source.first === work.first;
  if (isStale || (isShown && position?.of !== null)) update({ isBranching: false });
  else await derive();
}

/**
 * Shows the work as it now is, at step `now`.
 * @param {number | "end"} [now]
 */
export async function follow(now = state.work.branch ? "end" : 0) {
  const turn = ++turns;
  position = { of: null, now };
  update({ isBranching: true, isPlaying: false });
  await engine?.refresh();
  if (turn === turns) await catchUpWithSteps();
}

/**
 * Makes `run` the user's steps, and shows its end.
 * @param {Run} run
 */
export function branchTo(run) {
  turns++;
  const name = state.work.listing ? state.work.name : run.scene.title;
  change({ name, branch: run.schedule(), first: state.isStale ? "" : first }, "step");
  source = { ...state.work, base: state.base };
  complain();
  notify("work", null);
  update({ isStale: false, isBranching: false });
  show(run, Infinity);
}

export function startSteps() {
  watch(["run", "now"], () => {
    // A run that is cut short for now must not overwrite the step that the user had reached.
    if (isDeriving) return;
    position = { of: runKey(state.run === state.base ? "" : state.work.branch), now: stepShown() };
  });
  // The step changes too often to be stored each time.
  const keepPosition = () => position && remember("position", position);
  addEventListener("pagehide", keepPosition);
  document.addEventListener("visibilitychange", keepPosition);
}
