// jeton.html, opened as a file. JETON_LADDER=1 also compares the whole ladder of every listing.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { PHONE, eventually, isFirefox, mistake, offer } from "./desk.js";
import { PAGE, playground } from "./playground.js";
import { MARKUP } from "./scenes.js";

test("a student goes from a mistake to its counterexample, and mends it", async (t) => {
  const { page, choose, type, check, shows, count, jeton, press } = await playground(t);
  await choose("ricart-agrawala-no-tie-break");
  await check();
  await shows("#notice", /Violated, by the run below.*inside the critical section at once/);
  await shows(".cm-line.entry", /await waiting[^]*on Permission from j:/);

  const right = jeton("show", "ricart-agrawala").stdout;
  await type(right.replace("clock + 1", "clok + 1"));
  await shows(".cm-lintRange-error", "clok");
  await shows("#problem", /did you mean `clock`/);
  assert.equal(await count("#notice.violated"), 0);
  await type(right.replace("waiting - {j}", "waiting - j"));
  await shows(".cm-lintRange-warning", /waiting/);
  await type(right);
  await press("Control+Enter");
  await shows("#notice.holds", /Holds/);

  await page.reload();
  await shows(".cm-content", /Ask everyone for permission/);
  await shows("#file-name", "ricart-agrawala.jeton");
  await choose("echo");
  await page.getByRole("button", { name: "Go back to it" }).click();
  await shows(".cm-content", /Ask everyone for permission/);
  await choose("echo");
  await choose("tarry");
  await page.reload();
  await shows("#title", /^tarry/);
  await page.selectOption("#examples", { label: "ricart-agrawala.jeton" });
  await shows(".cm-content", /Ask everyone for permission/);
});

test("a family of networks is checked whole, and a schedule brings its options", async (t) => {
  const { page, choose, check, shows, count, jeton, path } = await playground(t);
  await page.fill("#on", "all:3");
  await check();
  await shows("#notice.holds", /all:3.*It suits 2 networks of those/);
  assert.equal(await count("#problem:visible"), 0);

  await choose("lamport-mutex");
  jeton(
    "check",
    "lamport-mutex",
    "--on",
    "complete:2",
    "--channels",
    "unordered",
    "--save",
    "bug.schedule",
  );
  await page.setInputFiles("#opener", path("bug.schedule"));
  await shows("#verdicts .violated span", ["exclusion"]);
  await check();
  await shows("#notice", /Violated/);
});

test("the editor colours, completes and explains, and the page speaks French", async (t) => {
  const { page, type, shows, texts, choose } = await playground(t);
  await type(
    "algorithme a\nmessage Salut\nvar x = 0\nsur Salut: x := card(voisins)\nsur démarrage:",
  );
  await shows(".word-keyword", /algorithme[^]*sur\ndémarrage/);
  assert.deepEqual(await texts(".word-builtin"), ["card", "voisins"]);
  await page.keyboard.type("\nenvoyer S");
  await shows(".cm-completionLabel", ["Salut"]);
  await shows(".cm-line:last-child", "    envoyer S");
  await page.hover(".word-builtin");
  await shows(".hover", /^card : le nombre d'éléments/);

  await page.click("#language");
  await shows("#check", "Tout vérifier");
  await shows(".cm-content", /envoyer S/);
  await choose("echo");
  await shows(".cm-content", /algorithme echo/);
  await shows("#story", "Avant le premier pas.");
});

test("the engine speaks French if the page or the listing does, unless --lang says", async (t) => {
  const { page, type, shows } = await playground(t);
  const speaks = async (expected) => {
    await shows("#problem", expected);
    await page.hover(".cm-lintRange-error");
    await shows(".cm-diagnostic", expected);
    await page.mouse.move(0, 0);
  };
  const [english, french] = [/did you mean `clock`/, /vouliez-vous écrire `clock`/];
  await type("algorithme a\nvar clock = 0\nsur démarrage: clock := clok");
  await speaks(french);
  await page.fill("#options", "--lang en");
  await speaks(english);
  await page.fill("#options", "--lang de");
  await shows("#problem", /--lang: langue inconnue/);
  await page.fill("#options", "");
  await type("algorithm a\nvar clock = 0\non start: clock := clok");
  await speaks(english);
  await page.click("#language");
  await shows("#check", "Tout vérifier");
  await speaks(french);
});

test("steps outlast a change of language, and the JSON report is the binary's own", async (t) => {
  const { page, choose, check, shows, file, jeton, write } = await playground(t);
  await choose("lamport-unordered");
  await check();
  await shows("#position", "6 / 6");
  await page.click("#language");
  await shows("#title, #position", ["lamport-unordered sur complete:2", "6 / 6"]);
  await shows("#story", /reçoit Ack.*annonce dedans/);
  write("lamport-unordered.jeton", readFileSync(mistake("lamport-unordered")));
  const words = ["check", "lamport-unordered.jeton", "--on", "complete:2"];
  for (const options of ["--channels unordered", "--channels unordered --lang fr"]) {
    await page.fill("#options", options);
    await shows("#notice.violated:visible", "");
    await check();
    await shows("#notice", /Violé.*section critique/);
    const command = [...words, ...options.split(" ")];
    assert.equal(
      await file("Rapport de la vérification, JSON"),
      jeton(...command, "--json").stdout,
    );
  }
});

test("the comments of the board are coloured, and may come before the header", async (t) => {
  const { type, shows } = await playground(t);
  await type("/* TP 1 */\nalgorithme tp\n// vide\nvar x = 0 (* rien *)");
  await shows(".word-comment", ["/* TP 1 */", "// vide", "(* rien *)"]);
  await shows("#file-name", "tp.jeton");
});

test("a link and a handout carry the listing, the options and the steps, as text", async (t) => {
  const { page, type, link, jeton, shows, downloaded, write, path } = await playground(t);
  await page.fill("#on", "complete:2");
  await page.fill("#options", "--requests 2");
  await type(`# ${MARKUP}\n${jeton("show", "ricart-agrawala").stdout}`);
  await shows(".cm-line:first-child", `# ${MARKUP}`);
  await shows("#position", "0 / 18");
  for (const step of ["2 start", "2 request"]) await offer(page, step).click();
  await shows("#position", "2 / 2");
  write("handout.html", (await downloaded(() => page.click("#save-handout"))).text);
  for (const address of [await link(), pathToFileURL(path("handout.html")).href]) {
    const student = await playground(t, {}, address);
    await student.shows("#position", "2 / 2");
    await student.shows(".cm-line:first-child", `# ${MARKUP}`);
    assert.equal(await student.page.inputValue("#options"), "--requests 2");
    assert.equal(await student.count("img:not(.cm-widgetBuffer)"), 0);
    await student.page.fill("#options", "--requests 3");
    await student.page.reload();
    await eventually(() => student.page.inputValue("#options"), "--requests 3");
  }
});

test("a problem and a layer open with their algorithm, and its link holds them", async (t) => {
  const { page, link, shows } = await playground(t);
  const clocks = resolve(import.meta.dirname, "../../examples/exercises/clocks");
  const open = (...names) =>
    page.setInputFiles(
      "#opener",
      names.map((name) => resolve(clocks, `${name}.jeton`)),
    );
  await open("clocked-mutex", "scalar-time", "lamport-clock");
  await shows("#title", /^clocked-mutex on/);
  await open("tick-first", "scalar-time");
  await shows("#file-name", "tick-first.jeton");
  const student = await playground(t, {}, await link());
  await student.shows("#title", /^tick-first on/);
  await student.check();
  await student.shows("#notice", /Violated.*clock condition/);
});

test("a link of format 1 opens whole", async (t) => {
  const file = resolve(import.meta.dirname, "../fixtures/playground-1/counterexample.fragment");
  const { page, shows } = await playground(t, {}, `${PAGE}#${readFileSync(file, "utf8").trim()}`);
  await shows("#file-name, #position", ["lamport-unordered.jeton", "5 / 6"]);
  assert.equal(await page.inputValue("#options"), "--channels unordered");
});

test("a link that is damaged or too large is refused, and costs no work", async (t) => {
  const { page, choose, link, shows } = await playground(t);
  await choose("tarry");
  const packed = (text) => `${PAGE}#${gzipSync(text).toString("base64url")}`;
  for (const [address, refusal] of [
    [(await link()).slice(0, -40), /damaged/],
    [`${PAGE}#${"A".repeat(70_000)}`, /too large/],
    [packed('{"exercise": {"listing": 3}}'), /damaged/],
    [packed(" ".repeat(20_000_000)), /too large/],
    [`${PAGE}#%%`, /damaged/],
    [packed('{"format": 2}'), /newer/],
  ]) {
    await page.evaluate((address) => (location.href = address), address);
    await shows("#notice", refusal);
    await shows("#file-name", "tarry.jeton");
  }
});

test("files open, and costs, figures and schedules download as the commands write them", async (t) => {
  const { page, jeton, write, read, path, check, file, shows } = await playground(t);
  write("mine.jeton", Buffer.from(`\ufeff${jeton("show", "bellman-ford").stdout}`, "utf16le"));
  write("towns.csv", readFileSync(resolve(import.meta.dirname, "../networks/towns.csv")));
  await page.setInputFiles("#opener", ["mine.jeton", "towns.csv"].map(path));
  await shows("#title", "bellman-ford on towns.csv");
  const words = ["mine.jeton", "--on", "towns.csv"];
  jeton("draw", ...words, "--network", "-o", "network.svg");
  assert.equal(await file("Network, SVG"), read("network.svg"));
  await page.check("#costs");
  await check();
  const report = jeton("check", ...words, "--save-worst", "worst.schedule").stdout;
  assert.equal(await file("The check's report"), report);
  assert.equal(await file("The schedule with the most messages"), read("worst.schedule"));
  await page.setInputFiles("#opener", path("worst.schedule"));
  const { steps } = JSON.parse(jeton("run", "--schedule", "worst.schedule", "--json").stdout);
  await shows("#position", `${steps} / ${steps}`);
  await page.fill("#options", "--request 2");
  await shows("#problem", /unknown option `--request`; did you mean `--requests`/);
});

test("a check shows its progress, can be cancelled, and stops short of the memory", async (t) => {
  const { page, choose, type, check, shows } = await playground(t);
  await choose("lamport-mutex");
  await page.fill("#on", "complete:5");
  await page.click("#check");
  await shows("#notice", /Checking every schedule… [\d,]+ states/);
  await page.getByRole("button", { name: "Cancel" }).click();
  await shows("#notice", /Incomplete.*cancelled/);

  await page.fill("#on", "path:1");
  await page.fill("#options", "--max-steps 3");
  await type("algorithm a\nvar k = 0\nvar x = []\nwhen true:\n  k := k + 1\n  x := [k] * 200000");
  await check();
  await shows("#notice", /Incomplete.*the memory limit/);

  // A worker is told of more memory than the module can have, so that an allocation fails.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function ({ module, request }) {
      post.call(this, { module, request: { ...request, max_bytes: 2 ** 40 } });
    };
  });
  await page.click("#check");
  await shows("#notice", /Incomplete.*the browser ran out of memory/);
  await choose("echo");
  await shows("#title", /^echo on/);
});

test("a file opens as what it is, and a network file outlasts a slip in its name", async (t) => {
  const { page, jeton, write, path, shows, press } = await playground(t);
  write("towns.csv", readFileSync(resolve(import.meta.dirname, "../networks/towns.csv")));
  write("mine.txt", jeton("show", "echo").stdout.replaceAll("\n", "\r\n"));
  await page.setInputFiles("#opener", path("towns.csv"));
  await eventually(() => page.inputValue("#on"), "towns.csv");
  await page.setInputFiles("#opener", path("mine.txt"));
  await shows("#title, #file-name", ["echo on towns.csv", "mine.txt"]);
  await page.focus("#on");
  await press("End", "x");
  await shows("#problem:visible", /towns.csvx/);
  await press("Backspace");
  await shows("#problem:visible", "");

  const run = ["run", "echo", "--on", "towns.csv", "--initiators", "b", "--json"];
  const { steps } = JSON.parse(jeton(...run, "--save", "towns.schedule").stdout);
  await page.fill("#on", "ring:3");
  await shows("#title", "echo on ring:3");
  await page.setInputFiles("#opener", path("towns.schedule"));
  await shows("#position", `${steps} / ${steps}`);
  await shows("#title", "echo on towns.csv");
});

test("a listing is named after its algorithm, until it is renamed", async (t) => {
  const { page, type, jeton, shows, press } = await playground(t);
  await type(jeton("show", "echo").stdout);
  await shows("#file-name", "echo.jeton");
  await shows("#title", /^echo/);
  await offer(page, "1 start").click();
  await shows("#position", "1 / 1");
  await page.click("#rename");
  await page.keyboard.type("tp1");
  await press("Enter", "Control+Enter");
  await shows("#notice.holds", /Holds/);
  await shows("#file-name, #position", ["tp1.jeton", "1 / 1"]);
  await type(jeton("show", "tarry").stdout);
  await shows("#title", /^tarry/);
  await shows("#file-name", "tp1.jeton");
});

test("a verdict goes with its inputs, and to no other listing", async (t) => {
  const { page, choose, check, shows, count } = await playground(t);
  await page.fill("#on", "complete:2");
  await check();
  await page.fill("#options", "--losses 1");
  await shows("#notice:visible", "");
  await page.fill("#options", "");
  await shows("#notice.holds", /Holds/);

  await page.fill("#on", "complete:6");
  await page.click("#check");
  await shows("#notice", /Checking/);
  await choose("echo");
  await shows("#check", "Check every schedule");
  await shows("#notice-text p", /^Your own ricart-agrawala.jeton is under[^\n]*$/);
  assert.equal(await count("#notice.holds"), 0);
});

test("the keyboard browses the menu, checks from a field, and scrolls the report", async (t) => {
  const { page, press, shows, count } = await playground(t, {
    viewport: { width: 1024, height: 200 },
  });
  await page.focus("#examples");
  await press("ArrowDown", "ArrowDown", "t");
  await shows("#file-name", "ricart-agrawala.jeton");
  assert.equal(await page.evaluate(() => document.documentElement.style.colorScheme), "");
  const chosen = await page.inputValue("#examples");
  await press("Enter");
  await shows("#file-name", chosen);

  await page.fill("#on", "path:3");
  await press("Control+Enter");
  await page.getByRole("button", { name: "Report" }).press("Enter");
  await press("End");
  await eventually(() => page.locator("#report").evaluate(({ scrollTop }) => scrollTop > 0), true);
  await press("Escape");
  assert.equal(await count(":popover-open"), 0);
  await shows("#keys", /F12[^]*Leave the editor/);
});

test("on a phone an error is in sight, and each button is large enough for a finger", async (t) => {
  const { page, type, shows, boxes } = await playground(t, { viewport: PHONE });
  const small = (await boxes("button:visible, select:visible")).filter(({ height }) => height < 32);
  assert.deepEqual(small, []);
  await type("algorithm a\non start: x := 1");
  await shows("#problem:visible", /`x`/);
  const isOnTop = (problem) => {
    const { left, top, bottom } = problem.getBoundingClientRect();
    return [top + 4, bottom - 4].every((y) => document.elementFromPoint(left + 20, y) === problem);
  };
  assert.ok(await page.locator("#problem").evaluate(isOnTop));
});

test("on a phone nothing sticks out at the side", async (t) => {
  const { page, check, choose } = await playground(t, { viewport: PHONE });
  await choose("lamport-unordered");
  await check();
  const excess = ({ scrollWidth, clientWidth }) => scrollWidth - clientWidth;
  assert.equal(await page.locator("html").evaluate(excess), 0);
});

// The module is the same in every browser.
test(
  "every listing and every mistake gets the binary's own report",
  { skip: isFirefox },
  async (t) => {
    const { page, choose, check, file, jeton, write, texts } = await playground(t);
    const mistakes = readdirSync(resolve(mistake("any"), "..")).flatMap(
      (name) => name.match(/.*(?=\.jeton$)/) ?? [],
    );
    const names = (await texts("#examples optgroup option")).filter(
      (name) => !mistakes.includes(name),
    );
    assert.equal(names.length, JSON.parse(jeton("list", "--json").stdout).algorithms.length);
    const climbs = (name) =>
      process.env.JETON_LADDER || ["echo", "paxos", "ricart-agrawala"].includes(name);
    for (const name of [...names, ...mistakes]) {
      const isMistake = mistakes.includes(name);
      write(`${name}.jeton`, isMistake ? readFileSync(mistake(name)) : jeton("show", name).stdout);
      await choose(name);
      if (!isMistake && !climbs(name)) await page.fill("#options", "--effort quick");
      const [on, options] = await Promise.all(
        ["#on", "#options"].map((field) => page.inputValue(field)),
      );
      const words = [...(on ? ["--on", on] : []), ...options.split(" ").filter(Boolean)];
      await check();
      assert.equal(
        await file("The check's report, JSON"),
        jeton("check", `${name}.jeton`, ...words, "--json").stdout,
        name,
      );
    }
  },
);
