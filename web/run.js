// A scene, indexed so that any moment of it is found without replaying what came before.
// Steps count from 0, and `now` is how many of them have been taken.

/** @import { Kind, Message, Role, Scene } from "./types.js" */

import { Grid } from "./grid.js";
import { shortened } from "./names.js";
import { roleName } from "./shapes.js";
import { say } from "./words.js";

/** The most letters of a process's name in a picture. */
const NAME_LETTERS = 16;
/** Messages are searched in blocks of this many. */
const BLOCK = 128;
/** How many colours the style sheet has for types of message. */
const TONES = 6;

/** The announcements whose word or value is worth showing beside the process's role. */
const RESULTS = ["decide", "commit", "deliver", "leader", "total"];
/** How many of its deliveries are written beside a process. */
const MOST_DELIVERIES = 6;

/** @param {Kind} kind */
export const isEvent = (kind) => kind !== "lose" && kind !== "duplicate";

/** @param {Kind} kind */
export const isFault = (kind) => !isEvent(kind) || ["crash", "restart", "lie"].includes(kind);

/**
 * A value that changes at certain steps, and can be looked up at any moment of the run.
 * @template T
 */
class Timeline {
  /** @param {T} first */
  constructor(first) {
    this.steps = [-1];
    this.values = [first];
  }

  /** @type {(step: number, value: T) => void} */
  set(step, value) {
    this.steps.push(step);
    this.values.push(value);
  }

  /** @param {number} now */
  #indexAt(now) {
    let [low, high] = [0, this.steps.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.steps[middle] < now) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @param {number} now */
  at(now) {
    return this.values[this.#indexAt(now)];
  }

  /**
   * The last `count` values that were set before `now`, the oldest first.
   * @type {(now: number, count: number) => T[]}
   */
  latest(now, count) {
    const end = this.#indexAt(now) + 1;
    return this.values.slice(Math.max(1, end - count), end);
  }

  /**
   * Each value that holds somewhere from step `first` to `last`, with the steps that bound it.
   * @param {number} first
   * @param {number} last
   */
  *spans(first, last) {
    for (let index = this.#indexAt(first); this.steps[index] <= last; index++) {
      const until = this.steps[index + 1] ?? Infinity;
      yield { value: this.values[index], from: this.steps[index], until };
    }
  }
}

export class Run {
  #names;

  /** @param {Scene} scene */
  constructor(scene) {
    const { processes, steps } = scene;
    this.scene = scene;
    this.length = steps.length;
    this.size = processes.length;
    this.#names = new Set(processes.map(({ shown }) => shown));
    this.shortNames = shortened(
      processes.map(({ shown }) => shown),
      NAME_LETTERS,
    );
    this.lines = scene.listing?.trimEnd().split(/\r\n?|\n/) ?? [];
    /** The heading of each action in the listing. */
    this.actions = this.lines.filter((line) => /^(when|quand|may|peut|upon|d[èe]s)\b/.test(line));
    this.grid = new Grid(steps);
    this.hasFaults = steps.some(({ kind }) => isFault(kind));
    /** Whether the run comes from a log, where events have texts and messages have none. */
    this.isLog =
      scene.messages.every(({ text }) => !text) &&
      steps.some(({ kind }) => kind === "send" || kind === "local");
    this.roles = processes.map(
      ({ is_liar }) => new Timeline(/** @type {Role} */ (is_liar ? "liar" : "plain")),
    );
    this.parents = processes.map((_, process) => new Timeline(process));
    this.variables = processes.map(
      ({ variables }) => new Map(variables.map(([name, value]) => [name, new Timeline(value)])),
    );
    /** The variables that the listing asks to have shown first. */
    this.shown = (scene.show ?? []).filter((name) => this.variables.some((own) => own.has(name)));
    /** What each process has last announced, as its key and its value. */
    this.results = processes.map(() => new Timeline(/** @type {string[]} */ ([])));
    /** @type {{ step: number, ends: [number, number] }[]} */
    this.branches = [];
    /**
     * For each process, where the snapshot's cut crosses its line, as a fractional step.
     * @type {(number | undefined)[]}
     */
    this.cut = processes.map(() => undefined);
    steps.forEach(({ process, roles, parent, changes, branches, cut, ...told }, step) => {
      told.announced_keys?.forEach((key, at) => {
        const value = told.announced?.[at].match(/\((.*)\)$/)?.slice(1) ?? [];
        if (RESULTS.includes(key)) this.results[process].set(step, [key, ...value]);
      });
      roles?.forEach(([whose, role]) => this.roles[whose].set(step, role));
      if (parent !== undefined) this.parents[process].set(step, parent);
      for (const [name, value] of changes ?? []) {
        const timeline = this.variables[process].get(name) ?? new Timeline("");
        this.variables[process].set(name, timeline);
        timeline.set(step, value);
      }
      branches?.forEach((other) => this.branches.push({ step, ends: [process, other] }));
      if (cut) this.cut[process] ??= step + (cut === "before" ? -0.4 : 0.4);
    });

    /** The roles that some process takes on. */
    this.played = new Set(steps.flatMap(({ roles = [] }) => roles.map(([, role]) => role)));
    this.played.delete("plain");
    if (processes.some(({ is_liar }) => is_liar)) this.played.add("liar");

    /**
     * For each step that receives, the steps that sent what it receives.
     * @type {(number[] | undefined)[]}
     */
    this.senders = steps.map(() => undefined);
    /**
     * The messages in blocks, each with the steps of its first and last sends and of its last end.
     * @type {{ first: number, latest: number, last: number, messages: Message[] }[]}
     */
    this.blocks = [];
    /** @type {Map<string, number>} */
    this.types = new Map();
    scene.messages.forEach((message, index) => {
      const { sent, ended, fate } = message;
      if (ended !== null && fate === "received") (this.senders[ended] ??= []).push(sent);
      const block = (this.blocks[Math.floor(index / BLOCK)] ??= {
        first: sent,
        latest: 0,
        last: 0,
        messages: [],
      });
      block.first = Math.min(block.first, sent);
      block.latest = Math.max(block.latest, sent);
      block.last = Math.max(block.last, ended ?? Infinity);
      block.messages.push(message);
      this.tone(message);
    });
  }

  /**
   * The class that colours `message` like the others of its type.
   * @param {Message} message
   */
  tone({ text }) {
    const type = text.split("(", 1)[0];
    if (!this.types.has(type)) this.types.set(type, this.types.size % TONES);
    return `tone-${this.types.get(type)}`;
  }

  /** @param {number} process */
  name(process) {
    return this.scene.processes[process].shown;
  }

  /**
   * The role of a process in words, with the value that it has decided or delivered.
   * @type {(process: number, now: number) => string}
   */
  standing(process, now) {
    const role = this.roles[process].at(now);
    const [word, value] = this.results[process].at(now);
    if (role === "committed" && word === "decide") return say`decided ${value}`;
    if (role === "committed" && word === "commit") return say`committed`;
    if (role === "decided" && word === "leader") return say`elected ${value}`;
    if (role === "done" && word === "total") return say`total ${value}`;
    if (role === "informed" && word === "deliver") {
      const values = this.results[process].latest(now, MOST_DELIVERIES + 1).map((last) => last[1]);
      if (values.length > MOST_DELIVERIES) values[0] = "…";
      return say`delivered ${values.join(", ")}`;
    }
    return role === "plain" ? "" : roleName(role);
  }

  /**
   * The first variable of `show`, for a process that is up. A symbol appears without the name.
   * @type {(process: number, now: number) => string}
   */
  headline(process, now) {
    const [name] = this.shown;
    const value = this.variables[process].get(name)?.at(now);
    if (value === undefined || this.roles[process].at(now) === "crashed") return "";
    const isSymbol = /^(?!(none|true|false|infinity)$)\p{L}[\p{L}\p{N}_]*$/u.test(value);
    return isSymbol && !this.#names.has(value) ? value : `${name} = ${value}`;
  }

  /** @param {Message} message */
  describe({ text, from, to }) {
    return say`${text || say`A message`} from ${this.name(from)} to ${this.name(to)}`;
  }

  /**
   * A step in words. An action that has no name is described by its guard.
   * @param {{ text: string, unnamed_action?: number }} step
   */
  words({ text, unnamed_action: number }) {
    const guard = number && this.actions[number - 1]?.replace(/(:(?!=)|#).*/, "").trim();
    // In an offer, the step's choices follow after a comma.
    return guard ? text.replace(/^[^,]*/, () => guard) : text;
  }

  /**
   * The messages whose arrows reach into the steps from `first` to `last`.
   * @param {number} first
   * @param {number} last
   */
  crossing(first, last) {
    const found = [];
    for (const block of this.blocks) {
      if (block.first > last || block.last < first) continue;
      for (const message of block.messages) {
        if (message.sent <= last && (message.ended ?? Infinity) >= first) found.push(message);
      }
    }
    return found;
  }

  /** @param {number} step */
  sentBy(step) {
    const blocks = this.blocks.filter(({ first, latest }) => first <= step && latest >= step);
    return blocks.flatMap(({ messages }) =>
      messages.filter(({ sent, since }) => sent === step && since === step),
    );
  }

  /** @param {number} now */
  inFlight(now) {
    return this.crossing(now, now - 1).filter(({ since }) => since < now);
  }

  /**
   * The schedule of the first `now` steps.
   * @param {number} now
   */
  scheduleUpTo(now) {
    return this.#schedule((steps) => steps.slice(0, now));
  }

  /** The schedule of the whole run, with the mark of its cycle. */
  schedule() {
    const from = this.scene.cycle_from;
    return this.#schedule((steps) => (from === null ? steps : steps.toSpliced(from, 0, "cycle")));
  }

  /** @param {(steps: string[]) => string[]} edit */
  #schedule(edit) {
    const { header, steps } = this.scene.schedule ?? { header: "", steps: [] };
    return header + [...edit(steps), ""].join("\n");
  }
}
