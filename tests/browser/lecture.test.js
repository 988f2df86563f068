// A class can follow a run on a projector, and a student on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertInSight, middle, nearest } from "./boxes.js";
import { LAMPORT, PHONE, PROJECTOR, desk, eventually, offer } from "./desk.js";

const lengthOf = async (page) => Number(await page.getAttribute("#scrub", "max"));

/** Raft's first leader, with a majority of two. */
const ELECTION = "1 timer election\n2 receive 1\n1 receive 2\n";

test("who leads is written beside the node, in a run and in its trace", async (t) => {
  for (const viewport of [PROJECTOR, PHONE]) {
    const { view, write, jeton, press, shows } = await desk(t, { viewport });
    write("a.schedule", `${ELECTION}3 crash\n`);
    const words = ["raft", "--schedule", "a.schedule"];
    jeton("run", ...words, "--trace", "a.trace");
    for (const subject of [words, ["a.trace"]]) {
      await view(...subject);
      await press("End");
      await shows("[data-name-of] text", ["leader", "follower", "crashed"]);
      await shows("#values .headings .shown", ["role", "term", "log"]);
      await shows("#values tbody:first-child .crashed th", "3 ✕");
    }
  }
});

test("a trace that lacks `show` and the lines that ran marks only what it knows", async (t) => {
  const { view, read, write, jeton, press, shows, count } = await desk(t);
  write("a.schedule", "1 timer election\n2 receive 1\n");
  jeton("run", "raft", "--schedule", "a.schedule", "--trace", "a.trace");
  write("a.trace", read("a.trace").replace(/,"(show|ran_lines)":\[[^\]]*\]/g, ""));
  await view("a.trace");
  await press("End");
  await shows("#lines .entry", "on RequestVote(t, last) from j:");
  await shows("#lines .handler", /voted := j$/);
  assert.equal(await count("#values .shown, [data-name-of]"), 0);
});

test("shown variables stay in sight, and the others too while there is room", async (t) => {
  for (const [viewport, network, cells] of [
    [PROJECTOR, "complete:3", "#values td"],
    [PROJECTOR, "complete:5", "#values .shown"],
    [PROJECTOR, "complete:7", "#values .shown"],
    [PHONE, "complete:3", "#values .shown"],
  ]) {
    const tools = await desk(t, { viewport });
    await tools.view("raft", "--on", network);
    for (let step = await lengthOf(tools.page); step > 0; step -= 5) {
      await tools.goTo(step);
      await assertInSight(tools, cells, "#sheet");
    }
  }
});

test("what was decided, delivered or elected is written with its value", async (t) => {
  const { view, press, shows } = await desk(t, { viewport: PROJECTOR });
  for (const [name, caption] of [
    ["paxos", /^(promised = 2, decided \d\n?){3}$/],
    ["raft", /leader, delivered 1, 2/],
    ["two-phase-commit", /^(committed\n?)+$/],
    ["chang-roberts", /id 1, elected \d/],
  ]) {
    await view(name);
    await press("End");
    await shows("[data-name-of] text", caption);
  }
});

test("a text is whole where there is room, and always on hovering", async (t) => {
  const { page, view, write, goTo, shows } = await desk(t);
  const value = "[100, 200, 300, 400, 500, 600]";
  write(
    "a.jeton",
    `algorithm a\nmessage Values(v)\nvar x = ${value}\non Values(v): skip\n` +
      "on start:\n  if me = 1: send Values(x) to 2\n",
  );
  write("a.schedule", "1 start\n2 start\n2 receive 1");
  await view("a.jeton", "--on", "path:2", "--schedule", "a.schedule");
  await goTo(1);
  await shows(".token text, #lanes .message", Array(2).fill(`Values(${value})`));
  await shows("#lanes g:has(> .message) > title", `Values(${value}) from 1 to 2`);
  const isOneLine = (cell) => cell.clientHeight < 2 * parseFloat(getComputedStyle(cell).lineHeight);
  assert.ok(await page.locator("#values td").first().evaluate(isOneLine));
});

test("the result of an operation is never cut in the diagram", async (t) => {
  const { page, view, goTo, texts } = await desk(t, { viewport: PROJECTOR });
  const { url } = await view("abd");
  const { steps } = await (await fetch(new URL("api/run", url))).json();
  const results = [...steps.entries()].filter(([, { announced }]) => announced);
  assert.ok(results.some(([, { announced }]) => announced[0] === "read(none)"));
  for (const [step, { announced }] of results) {
    await goTo(Math.min(step + 2, await lengthOf(page)));
    for (const part of [".words", "title"]) {
      const [text] = await texts(`[data-step="${step}"] ${part}`);
      assert.ok(text.endsWith(announced[0]), text);
    }
  }
});

test("every message on a ring is drawn, and each label is nearest to its own", async (t) => {
  let labels = 0;
  for (const [viewport, ...words] of [
    [PROJECTOR, "chang-roberts", "--on", "ring:10"],
    [PROJECTOR, "le-lann", "--on", "ring:12"],
    [PROJECTOR, "token-ring-mutex", "--on", "ring:30"],
    [PHONE, "chang-roberts", "--on", "ring:8"],
    [PROJECTOR, "ricart-agrawala", "--requests", "2"],
  ]) {
    const { view, goTo, boxes, shows } = await desk(t, { viewport });
    await view(...words);
    for (const step of [6, 9, 12, 15]) {
      await goTo(step);
      await shows("#in-flight", /^\d+ in flight$/);
      const tokens = await boxes(".token .target");
      for (const token of tokens.keys()) {
        for (const label of await boxes(`.token:nth-child(${token + 1}) text`)) {
          assert.equal(nearest(label, tokens), tokens[token], `${words}: ${label.text}`);
          labels++;
        }
      }
    }
  }
  assert.ok(labels > 40);
});

test("no arrow touches an event but its own two", async (t) => {
  const { page, view, press, boxes } = await desk(t, { viewport: PROJECTOR });
  await view(...LAMPORT);
  await press("End");
  const [marks, [corner]] = [await boxes("#lanes .mark"), await boxes("#lanes")];
  const shafts = await page.locator(".shaft").evaluateAll((all) =>
    all.map((shaft) =>
      Array.from({ length: 201 }, (_, at) => {
        const { x, y } = shaft.getPointAtLength((shaft.getTotalLength() * at) / 200);
        return [x, y];
      }),
    ),
  );
  assert.equal(shafts.length, 10);
  for (const points of shafts) {
    for (const mark of marks) {
      const [x, y] = middle(mark);
      const gaps = points.map(([u, v]) => Math.hypot(corner.x + u - x, corner.y + v - y));
      const isOwn = gaps[0] < 1 || gaps[200] < 1.5 * mark.width;
      assert.ok(isOwn || Math.min(...gaps) > 0.6 * mark.width, `event ${Number(mark.step) + 1}`);
    }
  }
});

test("the listing tints the lines that ran, and no other", async (t) => {
  const { view, write, goTo, shows } = await desk(t);
  const lines = [
    ["var x = 0", false],
    ["procedure p():", true],
    ["  x := max(1,", true],
    ["      2)", true],
    ["on start:", true],
    ["  if x = 1:", true],
    ["    x := 5", false],
    ["  else:", true],
    ["    p()", true],
    ["  for j in {}:", true],
    ["    x := 6", false],
    ["  if x = 2:", true],
    ["    return", true],
    ["  x := 7", false],
  ];
  write("a.jeton", ["algorithm a", ...lines.map(([line]) => line)].join("\n"));
  await view("a.jeton", "--on", "path:1");
  await goTo(1);
  await shows(
    "#lines .handler",
    lines.flatMap(([line, hasRun]) => (hasRun ? [line] : [])),
  );
});

test("every line that ran is in sight, at each step of Raft", async (t) => {
  const tools = await desk(t, { viewport: PROJECTOR });
  await tools.view("raft");
  for (let step = await lengthOf(tools.page); step > 0; step--) {
    await tools.goTo(step);
    await assertInSight(tools, "#lines .handler", "#lines");
  }
});

test("a run that goes on with a fault is not said to be over", async (t) => {
  const { view, write, goTo, shows } = await desk(t);
  write("a.jeton", "algorithm a\non start: skip\n");
  write("a.schedule", "1 start\n1 crash\n1 restart\n1 start");
  await view("a.jeton", "--on", "path:1", "--schedule", "a.schedule");
  for (const [step, words] of [
    [1, /but a fault, with which this run goes on/],
    [2, /but a restart/],
    [4, /No step is possible/],
  ]) {
    await goTo(step);
    await shows("#offers", words);
  }
});

test("a crash before the start is one step, and sends nothing", async (t) => {
  const { page, view, shows, count } = await desk(t);
  await view("chang-roberts", "--on", "ring:3");
  await page.click("#faults summary");
  await offer(page, "1 crash").click();
  await shows("#position", "1 / 1");
  await shows("#in-flight", "0 in flight");
  assert.equal(await count("#nodes [data-role=crashed]"), 1);
});

test("the count of a long check keeps rising", async (t) => {
  const { page, view, texts } = await desk(t);
  await view("ricart-agrawala", "--on", "complete:7", "--max-time", "600");
  await page.click("#check");
  const counts = [0];
  await eventually(async () => {
    const count = Number((await texts("#notice-text")).join().replace(/\D/g, ""));
    if (count !== counts.at(-1)) counts.push(count);
    return counts.length > 12;
  }, true);
  assert.deepEqual(
    counts,
    counts.toSorted((a, b) => a - b),
  );
});

test("the page opens in the language that Jeton speaks, until the reader switches", async (t) => {
  const { page, view, shows, goTo } = await desk(t);
  await view("chang-roberts", "--on", "ring:3", "--lang", "fr");
  await shows("#title, #check", ["chang-roberts sur ring:3", "Tout vérifier"]);
  await goTo(await lengthOf(page));
  await shows("#story", /reçoit/);
  await shows("#nodes", /a élu/);
  await page.click("#language");
  await shows("#check", "Check every schedule");
});

test("a page that is drawn from a French listing opens in French", async (t) => {
  const { page, shows, jeton, path } = await desk(t);
  jeton("show", "echo", "--french", "-o", "mine.jeton");
  jeton("draw", "mine.jeton", "-o", "run.html");
  await page.goto(pathToFileURL(path("run.html")).href);
  await shows("#story", "Avant le premier pas.");
});
