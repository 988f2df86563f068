// Writes the playground as one file: node assemble.js MODULE.wasm PAGE.html

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { buildSync } from "esbuild";

const MAX_BYTES = 4_000_000;
/** These packages only build the page. */
const TOOLS = /(esbuild|zopfli|base64-js)$/;
/** The browser itself then sees to it that the page makes no request. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; " +
  "style-src 'unsafe-inline'; img-src data:";

const [wasm, page] = process.argv.slice(2);

/** @param {string} path From the project's root. */
const read = (path) => readFileSync(join(import.meta.dirname, "..", path), "utf8");

/** @param {string} entry */
const bundled = (entry) =>
  buildSync({
    entryPoints: [join(import.meta.dirname, "web", entry)],
    ...{ bundle: true, minify: true, write: false, charset: "utf8" },
  }).outputFiles[0].text;

/** Each classic mistake, with the options of the first command in its comment. */
const mistakes = readdirSync(join(import.meta.dirname, "../examples/mistakes"))
  .filter((name) => name.endsWith(".jeton"))
  .map((name) => {
    const listing = read(`examples/mistakes/${name}`);
    const options = listing.match(/\$ jeton check \S+(.*)/)?.[1] ?? "";
    const [on = "", network = ""] = options.match(/ --on (\S+)/) ?? [];
    return { name, listing, network, file: null, options: options.replace(on, "").trim() };
  });

/** The bundle holds other people's code, whose licences ask to go with it. */
const licences = Object.entries(JSON.parse(read("playground/package-lock.json")).packages)
  .filter(([path, { optional }]) => path && !optional && !TOOLS.test(path))
  .map(([path]) => `${path.replace("node_modules/", "")}\n${read(`playground/${path}/LICENSE`)}`);

/** @type {(id: string, value: unknown) => string} */
const data = (id, value) =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;

/** Zopfli writes the same format as zlib, about 5% smaller. */
const packed = await gzipAsync(readFileSync(wasm), { numiterations: 1 });

const scripts = [
  data("handout", null),
  data("mistakes", mistakes),
  data("worker", bundled("worker.js")),
  data("module", Buffer.from(packed).toString("base64")),
  data("licences", [`Jeton\n${read("LICENSE-MIT")}`, ...licences]),
  `<script type="module">${bundled("main.js")}</script>`,
];
const styles = read("web/style.css") + read("playground/web/style.css");
const text = read("web/index.html")
  .replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n<title>`)
  .replace("</header>", () => `</header>\n${read("playground/web/panels.html")}`)
  .replace(/<link rel="stylesheet".*>/, () => `<style>${styles}</style>`)
  .replace(/<script type="module" src.*/, () => scripts.join("\n"));
writeFileSync(page, text);

const bytes = Buffer.byteLength(text);
console.log(`${page}: ${(bytes / 1e6).toFixed(2)} MB`);
if (bytes > MAX_BYTES) throw new Error("the page is larger than 4 MB");
