// Whatever a user does, all that was typed or stepped can still be reached.
// JETON_SEEDS=50 tries that many random sessions of each kind.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { desk, eventually, isFirefox, offer } from "./desk.js";
import { playground } from "./playground.js";

/** Each browser gets this many seeds of its own. */
const SEEDS = Number(process.env.JETON_SEEDS ?? 1);
const ACTS = 28;
/** Any process can always take a step, so a run is the list of those that did. */
const LISTING = "algorithm counter\nassumes size(2)\nvar k = 0\nwhen k < 99: k := k + 1\n";

/** Park and Miller's generator. */
function picker(seed) {
  let value = seed * 7919;
  return (options) => options[(value = (value * 48271) % 2147483647) % options.length];
}

/** While it is full, each write fails as it does past the quota: its transaction is aborted. */
const fillStore = (page, isFull) =>
  page.evaluate((isFull) => {
    const put = (window.put ??= IDBObjectStore.prototype.put);
    IDBObjectStore.prototype.put = function (record) {
      const request = put.call(this, record);
      if (isFull) this.transaction.abort();
      return request;
    };
  }, isFull);

const settled = ({ page }) =>
  page
    .locator("#panels:not([aria-busy=true]) #scheduler[aria-busy=false] #offers button")
    .first()
    .waitFor();

/** The steps of the run that is shown, which are none if that is the first run. */
async function stepsOf(tools) {
  await settled(tools);
  const { text } = await tools.downloaded(() => tools.page.click("#download"));
  const steps = text.split("\n").filter((line) => /^\d/.test(line));
  return steps.length > 99 ? [] : steps;
}

/** The listing and the steps of each piece and each earlier version, as the page itself opens them. */
async function reachable(tools) {
  const { page, count } = tools;
  const found = [];
  const note = async () =>
    found.push({ steps: await stepsOf(tools), listing: await tools.listing?.() });
  const shelf = async () => {
    await page.click("#work");
    await page.locator("#pieces li").first().waitFor();
  };
  await shelf();
  const pieces = await count("#pieces .entry");
  for (let left = pieces; left > 0; left--) {
    // A piece moves to the top when one of its versions is brought back.
    const place = found.length ? found.filter(({ isLeft }) => isLeft).length : 0;
    await page
      .locator("#pieces .entry")
      .nth(pieces - 1 - place)
      .click();
    await note();
    await shelf();
    const versions = await count("#versions .entry");
    found.at(-1).isLeft = !versions;
    for (let age = 0; age < versions; age++) {
      await page
        .locator("#versions .entry")
        .nth(-1 - age)
        .click();
      await note();
      await shelf();
    }
  }
  return found;
}

/**
 * Acts at random in up to three tabs. The model is what each tab should show, with its Undo and its Redo,
 * and the words and the runs that there have ever been.
 */
async function session(seed, first, { openTab, edit, restart }) {
  const [pick, words, runs, log] = [picker(seed), [], [], []];
  const tabs = [{ tools: first, steps: [], undo: [], redo: [] }];
  const isKept = ({ tools, isFull }) => tools.shows("#kept", isFull ? "Not kept" : "Kept");
  const makeRoom = async (tab) => {
    if (!tab.isFull) return;
    await fillStore(tab.tools.page, (tab.isFull = false));
    await isKept(tab);
  };
  const reverse = (way, back) => async (tab) => {
    if (!tab[way].length) return;
    await tab.tools.page.click(`#${way}`);
    tab[back].push(tab.steps);
    tab.steps = tab[way].pop();
  };
  const acts = {
    async step(tab) {
      const { page, shows } = tab.tools;
      const at = pick([tab.steps.length, tab.steps.length, tab.steps.length >> 1]);
      const before = tab.steps;
      await tab.tools.goTo(at);
      const process = pick([1, 2]);
      await page.locator("#offers button", { hasText: new RegExp(`^${process} `) }).click();
      await shows("#position", `${at + 1} / ${at + 1}`);
      const steps = await stepsOf(tab.tools);
      assert.deepEqual(steps.slice(0, at), before.slice(0, at));
      if (String(steps) === String(before)) return false;
      Object.assign(tab, { steps, undo: [...tab.undo, before], redo: [] });
      runs.push(steps);
      await isKept(tab);
    },
    undo: reverse("undo", "redo"),
    redo: reverse("redo", "undo"),
    async edit(tab) {
      const word = `word${log.length}.`;
      await edit(tab.tools, `# ${word}\n${LISTING}`);
      if (tab.tools.listing) words.push(word);
    },
    async reload(tab) {
      await makeRoom(tab);
      await tab.tools.page.reload();
    },
    async fill(tab) {
      await fillStore(tab.tools.page, (tab.isFull = true));
      while ((await acts.step(tab)) === false);
    },
    async open(tab) {
      if (tabs.length === 3) return;
      await makeRoom(tab);
      // A new tab opens on the piece that was changed last.
      while ((await acts.step(tab)) === false);
      const tools = await openTab(tab.tools);
      const twin = { tools, steps: tab.steps, undo: [...tab.undo], redo: [] };
      while ((await acts.step(twin)) === false);
      tabs.push(twin);
    },
    async close(tab) {
      if (tabs.length === 1) return;
      await makeRoom(tab);
      await tabs.splice(tabs.indexOf(tab), 1)[0].tools.page.close();
    },
    ...(restart && { restart: () => restart(tabs.map(({ tools }) => tools)) }),
  };
  const names = [...Object.keys(acts), "step", "step", "edit", "undo"];
  for (let turn = 0; turn < ACTS; turn++) {
    const [tab, name] = [pick(tabs), turn ? pick(names) : "step"];
    log.push(`${name} in tab ${tabs.indexOf(tab)}`);
    await tab.tools.page.bringToFront();
    await settled(tab.tools);
    await acts[name](tab);
    if (!tabs.includes(tab)) continue;
    await tab.tools.page.bringToFront();
    await eventually(async () => [await stepsOf(tab.tools), log], [tab.steps, log]);
  }
  for (const tab of tabs) await makeRoom(tab);
  const last = await openTab(tabs[0].tools);
  for (const { tools } of tabs) await tools.page.close();
  const found = await reachable(last);
  const lostWords = words.filter((word) => !found.some(({ listing }) => listing.includes(word)));
  const lostRuns = runs.filter(
    (run) => !found.some(({ steps }) => `${steps},`.startsWith(`${run},`)),
  );
  assert.deepEqual({ lostWords, lostRuns }, { lostWords: [], lostRuns: [] }, log.join("\n"));
}

for (let seed = isFirefox ? 1 : 2; seed <= 2 * SEEDS; seed += 2) {
  test(`nothing is lost in the playground, with seed ${seed}`, async (t) => {
    const first = await playground(t);
    const edit = async ({ type, shows }, listing) => {
      await type(listing);
      await shows("#title", /^counter/);
    };
    await edit(first, LISTING);
    await session(seed, first, { openTab: (tools) => tools.anotherTab(), edit });
  });

  test(`nothing is lost in the viewer, with seed ${seed}`, async (t) => {
    const first = await desk(t);
    first.write("mine.jeton", LISTING);
    let server = await first.view("mine.jeton");
    await session(100 + seed, first, {
      async openTab(tools) {
        const other = await tools.anotherTab();
        await other.page.goto(server.url);
        return other;
      },
      // A slip that fails at run time comes first.
      async edit({ write, shows }, listing) {
        for (const text of [listing.replace("k + 1", "1 / k"), listing]) {
          write("mine.jeton", text);
          await shows("#lines", new RegExp(text === listing ? "k \\+ 1" : "1 / k"));
        }
      },
      async restart(tabs) {
        await server.stop();
        for (const { shows } of tabs) await shows("#problem:visible", /has stopped/);
        server = await first.serve("mine.jeton", "--port", server.port);
        for (const { shows } of tabs) await shows("#problem:visible", "");
      },
    });
  });
}

test("what is typed just before a reload is there after it", async (t) => {
  const { page, shows } = await playground(t);
  await page.click(".cm-content");
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("# the last word\n");
  await page.reload();
  await shows(".cm-line:first-child", "# the last word");
});

test("a tab that is only reloaded hides nothing that another has typed", async (t) => {
  const first = await playground(t);
  const second = await first.anotherTab();
  await first.page.bringToFront();
  await first.type(LISTING);
  await first.shows("#kept", "Kept");
  await second.page.reload();
  const third = await first.anotherTab();
  assert.equal(await third.listing(), LISTING);
});

test("a full store loses nothing, says so, and all can be carried to another browser", async (t) => {
  const { page, type, choose, shows, downloaded, write, path, listing } = await playground(t);
  await type(LISTING);
  await shows("#kept", "Kept");
  await fillStore(page, true);
  await choose("echo");
  await type(LISTING.replace("counter", "other"));
  await shows("#kept", "Not kept");
  const button = page.locator("#notice").getByRole("button", { name: "Download everything" });
  write("work.json", (await downloaded(() => button.click())).text);
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await shows("#title", /^counter/);
  assert.equal(await listing(), LISTING);

  const elsewhere = await playground(t);
  write("other.json", '{"work": [{"history": {}}]}');
  await elsewhere.page.click("#work");
  for (const [file, remark] of [
    ["work.json", "Pieces added: 2."],
    ["other.json", "This file is not a download of your work."],
    ["work.json", "Pieces added: 0."],
  ]) {
    await elsewhere.page.setInputFiles("#work-file", path(file));
    await elsewhere.shows("#shelf-remark", remark);
  }
  await elsewhere.shows("#pieces .entry span", ["other.jeton", "counter.jeton"]);
  elsewhere.page.on("dialog", (dialog) => dialog.accept());
  await elsewhere.page.getByRole("button", { name: "Delete" }).first().click();
  await elsewhere.shows("#pieces .entry span", ["counter.jeton"]);
});

test("many returns to one listing leave one piece of it", async (t) => {
  const { page, type, choose, shows } = await playground(t);
  await type(LISTING.replace("counter", "other"));
  await choose("echo");
  for (let turn = 0; turn < 4; turn++) {
    await type(`# ${turn}\n${LISTING}`);
    await choose("tarry");
    await page.getByRole("button", { name: "Go back to it" }).click();
    await shows("#file-name", "counter.jeton");
  }
  await shows("#drafts option", ["counter.jeton", "other.jeton"]);
});

test("the work that format 1 left in localStorage opens whole", async (t) => {
  const { page, shows, listing } = await playground(t);
  const file = resolve(import.meta.dirname, "../fixtures/browser-1/storage.json");
  const stored = JSON.parse(readFileSync(file, "utf8"));
  await page.goto(page.url());
  await page.evaluate((stored) => {
    // The page keeps its step as it goes, so this comes after that.
    addEventListener("pagehide", () => {
      for (const [key, text] of Object.entries(stored)) {
        localStorage.setItem(`jeton ${location.pathname} ${key}`, text);
      }
    });
  }, stored);
  for (let turn = 0; turn < 2; turn++) {
    await page.reload();
    await shows("#file-name, #position", ["ricart-agrawala.jeton", "2 / 3"]);
    assert.equal(await listing(), JSON.parse(stored.exercise).listing);
    await shows("#drafts option", ["ricart-agrawala.jeton", "echo.jeton"]);
  }
  await page.selectOption("#examples", { label: "echo.jeton" });
  await shows("#title, #position", ["echo on towns.csv", "1 / 1"]);
  await shows(".cm-line:first-child", "# mine");
  await offer(page, "Undo").click();
  await shows("#position", /^0 \//);
});

test("a download of format 1 opens whole", async (t) => {
  const { page, shows } = await playground(t);
  const file = resolve(import.meta.dirname, "../fixtures/browser-1/jeton-work.json");
  await page.click("#work");
  await page.setInputFiles("#work-file", file);
  await page.locator("#pieces .entry", { hasText: "ricart-agrawala.jeton" }).click();
  await shows("#title, #position", ["ricart-agrawala on complete:2", "2 / 2"]);
  await offer(page, "Redo").click();
  await shows("#position", "3 / 3");
});
