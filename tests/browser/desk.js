// A browser, a folder and `jeton view`, which a test uses as a person would.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const JETON = resolve(process.env.JETON);
const PATIENCE_MS = 30_000;

/** Lamport's worked example: 1 and then 2 enter, and one Ack stays in flight. */
export const LAMPORT = [
  ...["lamport-mutex", "--on", "complete:3", "--schedule"],
  resolve(import.meta.dirname, "../../examples/schedules/lamport-three.schedule"),
];

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

/** Waits for `read` to give `expected`, which is a value or a regular expression. */
export async function eventually(read, expected) {
  const compare = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const end = Date.now() + PATIENCE_MS; ; await setTimeout(20)) {
    try {
      return compare(await read(), expected);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Everything is cleared away after `test`, which fails if the page reports an error. */
export async function desk(test) {
  const cwd = mkdtempSync(join(tmpdir(), "jeton-"));
  const page = await browser.newPage({
    viewport: { width: 1600, height: 900 },
    reducedMotion: "reduce",
  });
  const [errors, servers] = [[], []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on(
    "console",
    (line) => line.text().startsWith("Failed to load") || errors.push(line.text()),
  );
  test.after(async () => {
    await page.close();
    servers.forEach((server) => server.kill());
    rmSync(cwd, { recursive: true });
    assert.deepEqual(errors, []);
  });
  const texts = (selector) => page.locator(selector).allTextContents();
  return {
    page,
    texts,
    path: (file) => join(cwd, file),
    read: (file) => readFileSync(join(cwd, file), "utf8"),
    write: (file, text) => writeFileSync(join(cwd, file), text),
    jeton: (...words) => spawnSync(JETON, words, { cwd, encoding: "utf8", timeout: PATIENCE_MS }),
    count: (selector) => page.locator(selector).count(),
    shows: (selector, expected) =>
      eventually(
        async () =>
          Array.isArray(expected) ? texts(selector) : (await texts(selector)).join("\n"),
        expected,
      ),
    numbers: (selector, name) =>
      page
        .locator(selector)
        .evaluateAll((all, name) => all.map((one) => Number(one.dataset[name])), name),
    goTo: (step) => page.locator("#scrub").fill(String(step)),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    async view(...words) {
      const server = spawn(JETON, ["view", "--json", ...words], { cwd });
      servers.push(server);
      let [printed, complaint] = ["", ""];
      server.stderr.on("data", (text) => (complaint += text));
      for await (const line of createInterface(server.stdout)) {
        if ((printed += line).endsWith("}")) break;
      }
      assert.ok(printed, complaint);
      await page.goto(JSON.parse(printed).url);
      await page.locator("#panels:visible, #problem:visible").waitFor();
      return server;
    },
  };
}
