// Saves what the commands would write: schedules, figures and reports.

/** @import { Checked } from "./types.js" */
import { button, byId, html } from "./dom.js";
import { ask, engine } from "./engine.js";
import { complain, notify } from "./notices.js";
import { canBranch } from "./scheduler.js";
import { state } from "./state.js";
import { say } from "./words.js";

/** @type {(name: string, text: string) => void} */
export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

const stem = () => state.run.scene.title.replace(/[^\p{L}\p{N}]+/gu, "-") || "jeton";

/** @param {string} schedule */
export const saveSchedule = (schedule) => save(`${stem()}.schedule`, schedule);

/**
 * The report that `--json` prints, or nothing if the user cancels. It is in English, so a check
 * that spoke French is made again.
 * @param {Checked} checked
 */
async function jsonOf({ json }) {
  if (json !== null) return `${json}\n`;
  const again = new AbortController();
  notify("download", {
    text: say`Checking again, for a report in English…`,
    actions: [[say`Cancel`, () => again.abort()]],
  });
  try {
    const checked = await engine?.check("check-json", () => {}, again.signal);
    return checked?.json && !again.signal.aborted ? `${checked.json}\n` : "";
  } finally {
    notify("download", null);
  }
}

/** @returns {[label: string, file: string, text: () => Promise<string> | string][]} */
function files() {
  const { run, checked } = state;
  /** @type {ReturnType<typeof files>} */
  const all = [];
  const figures = [
    [say`Space-time diagram, SVG`, "diagram.svg"],
    [say`Space-time diagram, TikZ`, "diagram.tex"],
    [say`Network, SVG`, "network.svg"],
    [say`Network, TikZ`, "network.tex"],
    [say`Network, DOT`, "network.dot"],
    [say`ShiViz log`, "shiviz.log"],
  ];
  for (const [label, file] of canBranch() ? figures : []) {
    all.push([label, file, () => ask(`draw/${file}`, run.schedule())]);
  }
  if (checked?.report) {
    all.push([say`The check's report`, "report.txt", () => checked.report]);
    all.push([say`The check's report, JSON`, "report.json", () => jsonOf(checked)]);
  }
  const worst = checked?.worst;
  if (worst) all.push([say`The schedule with the most messages`, "worst.schedule", () => worst]);
  return all;
}

export function startDownloads() {
  const menu = byId("files");
  byId("download").addEventListener("click", () => saveSchedule(state.run.schedule()));
  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    const items = files().map(([label, file, text]) =>
      button([label], () => {
        menu.hidePopover();
        Promise.resolve(text()).then((text) => text && save(`${stem()}-${file}`, text), complain);
      }),
    );
    menu.replaceChildren(...items);
  });
}
