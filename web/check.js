// Runs the checker, and says whether its verdict applies to the run that is shown.

/** @import { Notice } from "./notices.js" */
/** @import { Checked } from "./types.js" */
import { byId, once } from "./dom.js";
import { engine } from "./engine.js";
import { complain, notify } from "./notices.js";
import { Run } from "./run.js";
import { state, update, watch } from "./state.js";
import { branchTo } from "./steps.js";
import { say } from "./words.js";

/** @type {AbortController | null} */
let running = null;
/**
 * The latest verdict, with the inputs that were checked and the inputs when the check ended.
 * @type {{ checked: Checked, inputs: string, inputsAtEnd: string, counterexample: Run | null } | null}
 */
let latest = null;

function showReport() {
  byId("report").textContent = state.checked?.report ?? "";
  byId("report").showPopover();
  byId("report").focus();
}

/** @returns {Notice | null} */
function verdictNotice() {
  const { checked, run } = state;
  if (!checked) return null;
  const { verdict, summary } = checked;
  const word = { holds: say`Holds`, violated: say`Violated`, incomplete: say`Incomplete` }[verdict];
  /** @type {Notice["actions"]} */
  const actions = checked.report ? [[say`Report`, showReport]] : [];
  if (latest?.inputs !== state.inputs) {
    return { text: say`Before your latest change, the verdict was “${word}”: ${summary}`, actions };
  }
  const isBroken = run.scene.properties.some(({ violation }) => violation);
  // A suspicion implies a fault: either it follows a crash, or it is false.
  const hasFaults = run.hasFaults || run.scene.steps.some(({ kind }) => kind === "suspect");
  if (verdict === "holds" && (hasFaults || isBroken)) {
    const caveat = isBroken
      ? say`The run below is not among those that were checked.`
      : say`The run below has faults, and the check covered only those that it names.`;
    return { text: `${caveat} ${summary}`, actions };
  }
  const other = latest.counterexample;
  if (other && other !== run)
    actions.unshift([say`Show the counterexample`, () => branchTo(other)]);
  const sign = { holds: "✓", violated: "✗", incomplete: "?" }[verdict];
  const lead = other === run ? say`${word}, by the run below` : word;
  return { text: say`${sign} ${lead}: ${summary}`, style: verdict, actions };
}

export async function check() {
  if (running || !engine) return;
  running = new AbortController();
  byId("check").textContent = say`Cancel`;
  try {
    await engine.refresh();
    const { inputs, piece } = state;
    latest = null;
    update({ checked: null });
    notify("verdict", { text: say`Checking every schedule…` });
    /** @param {number} states */
    const onProgress = (states) =>
      piece === state.piece &&
      notify("verdict", { text: say`Checking every schedule… ${states} states visited` });
    const checked = await engine.check("check", onProgress, running.signal);
    if (piece !== state.piece) return;
    const counterexample = checked.scene && new Run(checked.scene);
    latest = { checked, inputs, inputsAtEnd: state.inputs, counterexample };
    if (counterexample && inputs === state.inputs) branchTo(counterexample);
    update({ checked });
  } catch (error) {
    notify("verdict", null);
    complain(error);
  } finally {
    running = null;
    byId("check").textContent = say`Check every schedule`;
  }
}

export function startCheck() {
  watch(["piece"], () => {
    running?.abort();
    latest = null;
    notify("verdict", null);
  });
  watch(["inputs", "piece"], () => {
    const stands = [latest?.inputs, latest?.inputsAtEnd].includes(state.inputs);
    update({ checked: stands ? latest?.checked : null });
  });
  watch(["checked", "run", "inputs"], (changed) => {
    if (state.checked || changed.has("checked")) notify("verdict", verdictNotice());
  });
  byId("check").hidden = !engine;
  byId("check").addEventListener(
    "click",
    once(() => (running ? running.abort() : check())),
  );
}
