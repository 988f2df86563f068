import assert from "node:assert/strict";
import { test } from "node:test";
import { LAMPORT, desk, eventually } from "./desk.js";
import { FAULTY } from "./scenes.js";

const offer = (page, name) => page.locator("#scheduler").getByRole("button", { name, exact: true });

async function download(page, path) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await file.saveAs(path);
}

test("the user takes steps, branches, undoes and downloads the schedule", async (t) => {
  const { page, view, press, shows, jeton, read, path, numbers } = await desk(t);
  await view("ricart-agrawala", "--on", "complete:2");
  for (const step of ["1 start", "2 start", "1 request"]) await offer(page, step).click();
  await shows("#offers button", ["2 request", "2 receives Request(1) from 1"]);
  await page.click(".token.deliverable .head");
  await shows("#story", /^2receives Request\(1\) from 1sends Permission to 1/);
  await page.click(".token.deliverable .head");
  await shows("#position", "5 / 5");
  assert.deepEqual(await numbers("#nodes [data-role=inside]", "process"), [0]);

  await page.click('#nodes [data-process="1"]');
  await shows("#offers button:not(.quiet)", ["2 request"]);
  await press("ArrowLeft", "ArrowLeft");
  await shows("#offers button:not(.quiet)", ["2 request", "2 receives Request(1) from 1"]);
  await press("n", "Enter");
  await shows("#position", "4 / 4");
  await shows("#offers button:focus", "1 receives Request(1) from 2");
  await press("u");
  await shows("#position", "3 / 5");

  await press("r");
  await shows("#verdicts", /servedholds in this run/);
  await download(page, path("mine.schedule"));
  assert.match(read("mine.schedule"), /\n1 start\n2 start\n1 request\n/);
  const report = JSON.parse(jeton("run", "--schedule", "mine.schedule", "--json").stdout);
  assert.equal(report.verdict, "holds");
  await shows("#position", `${report.steps} / ${report.steps}`);
});

test("the checker loads its counterexample, or says that all holds", async (t) => {
  const { page, view, press, shows, count, jeton, path } = await desk(t);
  await view("lamport-mutex", "--on", "complete:2", "--channels", "unordered");
  await page.click("#check");
  await shows("#notice", /Violated.*inside the critical section at once/);
  assert.equal(await count("#nodes [data-role=inside]"), 2);
  await shows("#verdicts .violated span", ["exclusion"]);
  await download(page, path("bug.schedule"));
  assert.equal(jeton("run", "--schedule", "bug.schedule").status, 1);
  await press("ArrowLeft");
  await shows("#verdicts li:first-child", /exclusionholds so far/);

  await view("lamport-mutex", "--on", "complete:2");
  await page.click("#check");
  await shows("#notice", /Holds: Every property holds on every schedule/);
});

test("a counterexample that never ends keeps its cycle", async (t) => {
  const { page, view, shows, jeton, path, read } = await desk(t);
  const listing = `${import.meta.dirname}/../../examples/mistakes/central-lowest-first.jeton`;
  await view(listing, "--on", "complete:4", "--requests", "unbounded");
  await page.click("#check");
  await shows(".cycle-label", "repeats for ever");
  await download(page, path("bug.schedule"));
  assert.match(read("bug.schedule"), /^cycle$/m);
  assert.equal(jeton("run", "--schedule", "bug.schedule").status, 1);
});

test("faults are offered apart, and a click on a message still delivers it", async (t) => {
  const { page, view, goTo, shows } = await desk(t);
  const offers = ["lose", "duplicate", "receive", "crash"].map((kind) => ({
    process: 1,
    kind,
    text: kind,
    line: `b ${kind}`,
    message: kind === "crash" ? null : 0,
  }));
  const sent = [];
  await page.route("**/api/run", (route) => route.fulfill({ json: FAULTY }));
  await page.route("**/api/offers", (route) => route.fulfill({ json: offers }));
  await page.route("**/api/replay", (route) => {
    sent.push(route.request().postData());
    return route.fulfill({ status: 422, json: { error: `refusal ${sent.length}` } });
  });
  await view(...LAMPORT);
  await goTo(1);
  await shows("#scheduler .offers button:visible", ["b receive"]);
  await page.click(".token.deliverable .head");
  await shows("#problem", "refusal 1");
  await page.click("#faults summary");
  await shows("#faults button:visible", ["b lose", "b duplicate", "b crash"]);
  await offer(page, "b lose").click();
  await eventually(() => sent, ["A\nb receive\n", "A\nb lose\n"]);
});

test("saving a listing reloads it, or shows its diagnostic", async (t) => {
  const { view, jeton, write, goTo, shows, count } = await desk(t);
  const listing = jeton("show", "ricart-agrawala").stdout;
  const slip = listing.replace("clock + 1", "clok + 1");
  write("mine.jeton", slip);
  const server = await view("mine.jeton", "--on", "complete:2");
  await shows("#problem:visible", /mine\.jeton:\d+[^]*clok/);

  write("mine.jeton", listing);
  await shows("#position", "0 / 10");
  await goTo(4);
  write("mine.jeton", slip);
  await shows("#problem:visible", /clok/);
  write("mine.jeton", listing.replaceAll("deferred", "postponed"));
  await shows("#values thead", /postponed/);
  await shows("#position", "4 / 10");
  assert.equal(await count("#problem:visible, .stale"), 0);

  server.kill();
  await shows("#problem:visible", /The viewer has stopped/);
});

test("a network that has grown too large is refused in plain words", async (t) => {
  const { view, write, shows } = await desk(t);
  const line = (links) => Array.from({ length: links }, (_, at) => `${at} ${at + 1}\n`).join("");
  write("line.edgelist", line(3));
  await view("echo", "--on", "line.edgelist");
  write("line.edgelist", line(1000));
  await shows("#problem:visible", /too large to draw: it has 1,001 processes/);
});
