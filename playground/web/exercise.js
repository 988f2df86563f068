// An exercise, and how it is shared as a link or as a handout.

/** @import { Version } from "../../web/history.js" */
import { say } from "../../web/words.js";
import { packed, unpacked } from "./embedded.js";

/**
 * As in src/playground/exercise.rs.
 * @typedef {object} Exercise
 * @property {string} name
 * @property {string} listing
 * @property {string} network
 * @property {string | null} file
 * @property {string} options
 */

/** @typedef {{ exercise: Exercise, branch: string | null, now: number | "end" }} Shared */

/** Mail and chat programs cut longer links. */
const MAX_LINK_CHARACTERS = 60_000;
const MAX_LINK_BYTES = 8_000_000;

/** The page as its file has it, before anything has run. */
const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));

/** @type {(value: any) => boolean} */
const isExercise = (value) =>
  ["name", "listing", "network", "options"].every((key) => typeof value?.[key] === "string") &&
  (value.file === null || typeof value.file === "string");

/** A comment of any kind. After a value, `//` is none. */
export const COMMENT =
  /#.*|\/\*[^]*?\*\/|\(\*[^]*?\*\)|(?=\/\/)(?<=(?:^|[;:]|d[ée]but|begin|alors|then|faire|do|sinon|else)[ \t]*).*/gim;

const HEADER = /^(?:(algorithme?)|problem|probl[èe]me|object|objet)\s+([\p{L}\p{N}_-]+)$/iu;

/** The name of a listing's last algorithm, if its code begins with a header. @param {string} text */
export function algorithmIn(text) {
  const headers = text
    .replace(COMMENT, "")
    .match(/\S.*/g)
    ?.map((line) => line.trim().match(HEADER));
  return headers?.[0] ? headers.findLast((header) => header?.[1])?.[2] : undefined;
}

/** @type {(version: Version) => Exercise} */
export const exerciseOf = ({ name, listing, network, options, file, fileName }) => ({
  ...{ name, listing, network, options },
  file: fileName && network.trim() === fileName ? file : null,
});

/** @param {Shared} shared */
export async function linkTo(shared) {
  const json = JSON.stringify({ format: 1, ...shared });
  const fragment = (await packed(json))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  if (fragment.length > MAX_LINK_CHARACTERS || new Blob([json]).size > MAX_LINK_BYTES) {
    throw new Error(say`This is too large for a link. Use “Save as handout”.`);
  }
  return new URL(`#${fragment}`, location.href).href;
}

/** @type {(fragment: string) => Promise<Shared>} */
export async function readLink(fragment) {
  const tooLarge = new Error(say`This link is too large to open. Ask for a handout in its place.`);
  const damaged = new Error(
    say`This link is damaged: part of it may be missing. Ask for it again.`,
  );
  if (fragment.length > MAX_LINK_CHARACTERS) throw tooLarge;
  const shared = await unpacked(fragment.replaceAll("-", "+").replaceAll("_", "/"), MAX_LINK_BYTES)
    .then(async (blob) => JSON.parse(await blob.text()))
    .catch((cause) => Promise.reject(cause instanceof RangeError ? tooLarge : damaged));
  const { format, exercise, branch, now } = shared ?? {};
  if (format > 1) throw new Error(say`This link needs a newer playground.`);
  const isStep = now === "end" || (Number.isInteger(now) && now >= 0);
  if (!isExercise(exercise) || !isStep || (branch !== null && typeof branch !== "string"))
    throw damaged;
  return { exercise, branch, now };
}

/**
 * A copy of the page that opens on `shared`.
 * @param {Shared} shared
 */
export function handout(shared) {
  const copy = /** @type {HTMLElement} */ (pristine.cloneNode(true));
  // Escaping `<` keeps a user's text from closing the script element.
  copy
    .querySelector("#handout")
    ?.replaceChildren(JSON.stringify(shared).replaceAll("<", "\\u003c"));
  // eslint-disable-next-line no-restricted-properties -- It is only read.
  return `<!doctype html>\n${copy.outerHTML}\n`;
}
