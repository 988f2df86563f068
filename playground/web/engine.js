// The exercise that is being worked on, and the engine that runs and checks it.

/** @import { Engine } from "../../web/engine.js" */
import { byId } from "../../web/dom.js";
import { state, update, watch } from "../../web/state.js";
import { fail, load } from "../../web/steps.js";
import { say } from "../../web/words.js";
import { exerciseOf } from "./exercise.js";
import { Queue, Stopped } from "./workers.js";

/** The listing runs again once the user has stopped typing for this long. */
const PAUSE_MS = 500;

const runs = new Queue();

export let exercise = exerciseOf(state.work);
/** @type {Promise<void> | null} */
let loading = null;
let timer = 0;

watch(["work"], () => {
  const revised = exerciseOf(state.work);
  const inputs = JSON.stringify(revised);
  if (inputs === state.inputs) return;
  [exercise, loading] = [revised, null];
  update({ inputs });
  byId("panels").ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});

async function runAgain() {
  const asked = exercise;
  if (runs.isBusy) runs.stop();
  try {
    const scene = await runs.ask("run", "", asked);
    if (asked === exercise) await load(scene);
  } catch (error) {
    if (asked === exercise) fail(error);
  }
  // The panels are out of date from an edit until its run is shown.
  if (asked === exercise) byId("panels").ariaBusy = "false";
}

const refresh = () => (loading ??= runAgain());

/** @type {Engine} */
export const engine = {
  refresh,
  ask: (route, body) => runs.ask(route, body, exercise),
  // Each check gets a new worker, since WebAssembly never gives memory back.
  async check(route, onProgress, cancelled) {
    const [checker, asked] = [new Queue(), exercise];
    let found = 0;
    checker.onProgress = (states) => onProgress((found = states));
    cancelled.onabort = () => checker.stop();
    try {
      const answer = checker.ask(route, "", asked);
      if (cancelled.aborted) checker.stop();
      return await answer;
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      const summary = say`Nothing broke in ${found} visits to states, but ${error.message}.`;
      return { verdict: "incomplete", summary, scene: null, report: "", json: "", worst: null };
    } finally {
      checker.stop();
      await refresh();
    }
  },
};
