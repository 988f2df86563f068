// jeton.html, opened as a file, with what a test does on it.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { desk } from "./desk.js";

export const PAGE = pathToFileURL(resolve(process.env.PLAYGROUND)).href;

export const playground = async (t, options, address) => opened(t, await desk(t, options), address);

/** The page must ask for nothing but itself. */
async function opened(t, tools, address = PAGE) {
  const { page, shows } = tools;
  const asked = [];
  page.on(
    "request",
    (request) => /^(data|blob|file):/.test(request.url()) || asked.push(request.url()),
  );
  t.after(() => assert.deepEqual(asked, []));
  await page.goto(address);
  await page.locator("#panels:visible, #problem:visible").first().waitFor();
  return {
    ...tools,
    anotherTab: async () => opened(t, await tools.anotherTab()),
    listing: async () => (await tools.downloaded(() => page.click("#save-listing"))).text,
    async choose(label) {
      await page.selectOption("#examples", { label });
      await shows("#file-name", `${label}.jeton`);
    },
    async type(listing) {
      await page.click(".cm-content");
      await page.keyboard.press("Control+a");
      await page.locator(".cm-content").evaluate((editor, listing) => {
        const event = new Event("paste", { bubbles: true, cancelable: true });
        editor.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => listing } }));
      }, listing);
    },
    async check() {
      await page.click("#check");
      await shows("#notice", /[✓✗?] (Holds|Violated|Incomplete|Vérifié|Violé|Incomplet)/);
    },
    async file(name) {
      await page.click("#more-files");
      return (await tools.downloaded(() => page.getByRole("button", { name, exact: true }).click()))
        .text;
    },
    async link() {
      await page.click("#share");
      return page.inputValue("#link");
    },
  };
}
