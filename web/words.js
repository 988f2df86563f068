// The page's own words, in English or in French. What the engine says comes already worded.

import { FRENCH } from "./french.js";
import { recall, remember } from "./storage.js";

/** The reader's own choice comes first, then the language that Jeton spoke, then the browser's. */
const wanted = recall("language") ?? document.documentElement.dataset.spoken ?? navigator.language;

/** @type {"en" | "fr"} */
export const language = wanted.slice(0, 2) === "fr" ? "fr" : "en";

const translations = new Map(language === "fr" ? Object.entries(FRENCH) : []);

/** @param {string} english */
export const translated = (english) => translations.get(english) ?? english;

/**
 * A template tag that translates a phrase. The lookup has `{}` in place of each value.
 * @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string}
 */
export const say = (parts, ...values) =>
  translated(parts.join("{}")).replaceAll("{}", () => {
    const value = values.shift() ?? "";
    return typeof value === "number" ? grouped(value) : value;
  });

/** @type {(number: number) => string} */
export const grouped = new Intl.NumberFormat(language).format;

/** Translates the page's static HTML. It must run before any of the user's text is in the page. */
export function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.body.querySelectorAll(":not(script)")) {
    for (const node of [...element.childNodes, ...element.attributes]) {
      const isWords = ["#text", "title", "aria-label", "placeholder"].includes(node.nodeName);
      const french = isWords && translations.get(node.nodeValue?.trim() ?? "");
      if (french) node.nodeValue = french;
    }
  }
}

/** Switches the language by reloading the page, which keeps the user's work. */
export function switchLanguage() {
  remember("language", language === "fr" ? "en" : "fr");
  location.reload();
}
