import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { LAMPORT, desk, eventually, isFirefox } from "./desk.js";
import { FAULTY, LOG, MARKUP } from "./scenes.js";

const event = (step) => `#lanes [data-step="${step}"]`;

test("the keys and the scrubber move every panel together", async (t) => {
  const { view, press, goTo, shows, texts, numbers, count } = await desk(t);
  await view(...LAMPORT);
  await shows("#position", "0 / 14");
  await press("ArrowRight", "PageDown");
  await shows("#story", /^1requestsends Request\(1\) to 2, 3/);
  assert.deepEqual(await texts(".token text"), ["Request(1)", "Request(1)"]);
  assert.deepEqual(await numbers("#nodes [data-role=waiting]", "process"), [0]);
  assert.deepEqual(await texts("#values mark"), [
    "1",
    "{1: asked, 2: left, 3: left}",
    "{1: 1, 2: 0, 3: 0}",
    "[28]",
  ]);
  assert.equal((await texts("#lines .entry"))[0], "on request:");
  assert.deepEqual([await count(".event:not(.later)"), await count(".event.later")], [2, 12]);

  await press("End");
  assert.deepEqual(await numbers("#nodes [data-role=inside]", "process"), [1]);
  assert.equal(await count("#lanes .span.inside"), 2);
  assert.deepEqual(await texts("#lines .entry"), ["    await oldest()", "on Release(k) from j:"]);
  await press("ArrowLeft");
  assert.deepEqual(await numbers("#nodes [data-role=inside]", "process"), []);
  await press("Shift+ArrowLeft");
  await shows("#position", "3 / 14");
  await goTo(11);
  assert.deepEqual(await numbers("#nodes [data-role=inside]", "process"), [0]);
  await press("Home");
  await shows("#in-flight", "0 in flight");
  assert.equal(await count("#values mark, #lines .handler"), 0);
});

test("playing pauses, and stops at the end with the verdicts", async (t) => {
  const { page, view, press, shows } = await desk(t);
  await page.clock.install();
  await view("ricart-agrawala", "--on", "complete:2");
  await page.clock.pauseAt(Date.now() + 60_000);
  await shows("#verdicts li", /exclusionholds so far[^]*servednot judged yet/);
  await press("Space");
  await page.clock.runFor(3000);
  await press("Space");
  await page.clock.runFor(3000);
  await shows("#position", "3 / 10");
  await page.selectOption("#speed", "10");
  await page.click("#play");
  await page.clock.runFor(2000);
  await shows("#position, #play", ["Play", "10 / 10"]);
  await shows("#verdicts li", /servedholds in this run/);
});

test("stamps and shading agree with the engine's clocks", async (t) => {
  const { page, jeton, read, view, press, texts, numbers, count, shows } = await desk(t);
  jeton("run", ...LAMPORT, "--trace", "run.trace");
  const steps = read("run.trace").trim().split("\n").slice(1).map(JSON.parse);
  const vectors = steps.map(({ vector }) => [1, 2, 3].map((process) => vector[process] ?? 0));
  await view("run.trace");
  await page.click("#diagram .enlarge");
  assert.equal(await count("#lanes .message"), await count(".arrow"));
  await press("s");
  assert.deepEqual(
    await texts(".stamp"),
    steps.map(({ lamport }) => String(lamport)),
  );
  await press("s");
  assert.deepEqual((await texts(".stamp")).map(JSON.parse), vectors);

  const precedes = (a, b) => a !== b && vectors[a].every((entry, at) => entry <= vectors[b][at]);
  for (const chosen of vectors.keys()) {
    await page.click(`${event(chosen)} .mark`);
    const sides = {
      past: (step) => precedes(step, chosen),
      future: (step) => precedes(chosen, step),
      concurrent: (step) => step !== chosen && !precedes(step, chosen) && !precedes(chosen, step),
    };
    for (const [side, isOn] of Object.entries(sides)) {
      const expected = [...vectors.keys()].filter(isOn);
      assert.deepEqual(await numbers(`.event:has(.${side})`, "step"), expected);
      await shows("#caption", new RegExp(`${side} ${expected.length}(?!\\d)`));
    }
  }
  await press("Escape");
  assert.equal(await count(".band, .enlarged"), 0);
});

test("a tree grows, and a leader has a shape of its own", async (t) => {
  const { page, view, press, count, shows } = await desk(t);
  await view("echo", "--on", "grid:3x3");
  assert.equal(await count(".tree.parent"), 0);
  await press("End");
  assert.equal(await count(".tree.parent"), 8);

  await view("chang-roberts", "--on", "ring:5");
  await press("End");
  assert.equal(await count("#nodes [data-role=leader]"), 1);
  await shows("#nodes .label", /id \d, leader/);
  const corners = async (role) =>
    (await page.getAttribute(`#nodes .role.${role}`, "d")).split("L").length;
  assert.notEqual(await corners("leader"), await corners("decided"));
});

test("the diagram zooms, and fits a whole run", async (t) => {
  const { view, press, count } = await desk(t);
  await view("ricart-agrawala", "--on", "complete:3", "--requests", "2");
  const usual = await count(".event");
  await press("+");
  assert.ok((await count(".event")) < usual && usual < 39);
  await press("0");
  assert.deepEqual([await count(".event"), await count(".arrow")], [39, 24]);
});

test("the theme follows the system until it is switched", async (t) => {
  const { page, view, press } = await desk(t);
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
  await view(...LAMPORT);
  assert.equal(await isDark(), false);
  // Firefox cannot be told that the system is dark.
  await (isFirefox ? press("t") : page.emulateMedia({ colorScheme: "dark" }));
  assert.equal(await isDark(), true);
  await press("t");
  assert.equal(await isDark(), false);
});

test("faults, cuts, branches and cycles are drawn", async (t) => {
  const { page, view, goTo, texts, numbers, count, shows, press } = await desk(t);
  await page.route("**/api/run", (route) => route.fulfill({ json: FAULTY }));
  await page.route("**/api/offers", (route) => route.fulfill({ json: [] }));
  await view(...LAMPORT);
  const once = [
    ".arrow.lost",
    ".arrow.overwritten",
    ".arrow.in-flight",
    ".cut",
    ".cycle",
    ".mark.crash",
  ];
  for (const part of [...once, ".span.active", ".span.crashed", ".span.privileged"]) {
    assert.equal(await count(`#lanes ${part}`), 1, part);
  }
  assert.deepEqual(await numbers(".event.fault", "step"), [1, 3]);
  assert.ok((await texts("#lanes .message")).includes("Work (copy)"));
  const [cut, first, last] = await Promise.all(
    [".cut", `${event(2)} .mark`, `${event(7)} .mark`].map((part) =>
      page.locator(part).boundingBox(),
    ),
  );
  assert.ok(cut.x < first.x && cut.x + cut.width > last.x + last.width);

  for (const [now, ids] of [[], [0], [0, 1], [1, 2], [1]].entries()) {
    await goTo(now);
    assert.deepEqual(await numbers(".token", "message"), ids);
    assert.equal(await count(".branch"), now >= 3 ? 1 : 0);
  }
  // The lost marker carries no causality, and faults of channels are no events.
  await page.click(`${event(5)} .mark`);
  await shows("#caption", /past 0future 1concurrent 7/);
  assert.deepEqual(await numbers("#nodes [data-role=crashed]", "process"), [2]);

  await press("End", "ArrowLeft");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await press("Space");
  await page.clock.runFor(2000);
  await shows("#position, #play", ["Pause", "9 / 11"]);
});

test("a log has only the pictures, and its text stays text", async (t) => {
  const { page, view, press, texts, count, shows } = await desk(t);
  await page.route("**/api/run", (route) => route.fulfill({ json: LOG }));
  await view(...LAMPORT);
  assert.deepEqual(await texts("h2:visible"), ["Network", "Space-time"]);
  assert.equal(await count("#check:visible, #download:visible"), 0);
  await press("s", "s", "c");
  assert.deepEqual(await texts(".stamp"), ["[1,0,0]", "[0,1,0]", "[2,0,0]", "[1,1,1]"]);
  await shows("#caption", /past 2future 0concurrent 1/);
  await shows(".words", /^a\n[^]*merges what the [a-z, ]+…$/);
  await press("ArrowLeft", "ArrowLeft");
  assert.deepEqual(await texts("#story > *"), [MARKUP, MARKUP]);
  assert.equal(await count("img"), 0);
});

test("a page that `draw` writes replays with no server", async (t) => {
  const { page, jeton, path, write, press, shows, count } = await desk(t);
  write("mine.jeton", `# ${MARKUP}\n${jeton("show", "echo").stdout}`);
  assert.equal(jeton("draw", "mine.jeton", "--on", "ring:4", "-o", "run.html").status, 0);
  const asked = [];
  page.on("request", (request) => request.url().startsWith("data:") || asked.push(request.url()));
  await page.goto(pathToFileURL(path("run.html")).href);
  await shows("#lines li:first-child", `# ${MARKUP}`);
  await press("End", "c");
  assert.equal(await count(".tree.parent"), 3);
  assert.ok((await count(".band.past")) > 0);
  assert.equal(await count("#scheduler:visible, #check:visible, img"), 0);
  assert.deepEqual(
    asked.filter((url) => url !== page.url()),
    [],
  );
  await press("?");
  await shows("#keys dt:visible", /^Space\n[^]*\+ − 0\nT\nEsc$/);
});

test("of 200 processes and 50,000 steps, only what is in view is drawn", async (t) => {
  const { page, view, goTo, press, shows, count } = await desk(t);
  await view("ricart-agrawala", "--on", "complete:200", "--max-steps", "50000");
  await shows("#notice", /stopped/);
  for (const now of [300, 25_000, 50_000]) {
    await goTo(now);
    assert.equal(await count(`${event(now - 1)}.current`), 1);
    assert.equal(await count("#values tr.current"), 1);
    assert.ok((await count("*")) < 6000);
  }
  await shows("#in-flight", /[\d,]+ in flight, \d+ drawn/);
  await shows("#caption", /Too crowded to draw whole/);
  await press("s", "s");
  await shows("#caption", /Vector of step 50,000: \{\d+:\s\d+, /);
  await page.locator("#viewport").evaluate((viewport) => viewport.scrollTo(0, 0));
  await eventually(() => count(event(0)), 1);
});

test("a round's first steps share a column, and a liar is marked", async (t) => {
  const { view, press, texts, boxes, numbers, shows } = await desk(t);
  await view("phase-king", "--on", "complete:5", "--lying", "2");
  await press("ArrowRight");
  await shows("#position", /^1 \//);
  assert.equal((await texts("#lanes .round-label"))[0], "round 1");
  assert.deepEqual(await numbers("#nodes [data-role=liar]", "process"), [1]);
  const starts = await boxes([0, 1, 2, 3].map((step) => `${event(step)} .mark`).join());
  const [middles, heights] = [new Set(), new Set()];
  for (const { x, y, width } of starts) {
    middles.add(Math.round(x + width / 2));
    heights.add(Math.round(y));
  }
  assert.deepEqual([middles.size, heights.size], [1, 4]);
});
