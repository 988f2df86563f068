// The extension's grammar, run by the library that VS Code uses, against the server's own keywords.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const require = createRequire(new URL("../../editors/", import.meta.url));
const [textmate, oniguruma] = [require("vscode-textmate"), require("vscode-oniguruma")];

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require("./jeton.tmLanguage.json"),
}).loadGrammar("source.jeton");

const jeton = (...words) => spawnSync(process.env.JETON, words, { encoding: "utf8" }).stdout;

/** The words to which the grammar gives no colour. */
function plainWords(listing) {
  let stack = textmate.INITIAL;
  const plain = listing.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.length === 1)
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
  });
  return new Set(plain.join(" ").match(/[\p{L}_][\p{L}\p{N}_]*/gu));
}

// Translation changes the keywords and nothing else, so a plain word in one language alone is a keyword that was missed.
test("every keyword of the catalogue is coloured, in both languages", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "jeton-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const { algorithms, problems, objects } = JSON.parse(jeton("list", "--json"));
  assert.ok(algorithms.length >= 48);
  for (const name of [...algorithms.map(({ name }) => name), ...problems, ...objects]) {
    // Some entries have French names too, and a file keeps its names. It is refused if one is a French keyword.
    const file = join(folder, "listing.jeton");
    writeFileSync(file, jeton("show", name));
    const listings = [
      jeton("show", name),
      jeton("show", file, "--french") || jeton("show", name, "--french"),
    ];
    const [english, french] = listings.map(plainWords);
    const missed = (words, other) => [...words].filter((word) => !other.includes(word));
    assert.deepEqual([missed(english, listings[1]), missed(french, listings[0])], [[], []], name);
  }
});

test("each unit of a file has its own language", () => {
  const lines = [
    "problème p",
    "entrée due x:",
    "annonce y:",
    "algorithm a",
    "uses b as c",
    "role x(1):",
    "  may y: skip",
  ];
  assert.deepEqual([...plainWords(lines.join("\n"))].sort(), ["c", "x", "y"]);
});
