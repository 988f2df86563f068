// Gives each step a column of the diagram. The steps with which processes begin a round share one.

/** @import { Step } from "./types.js" */
import { clamp } from "./dom.js";

/** @param {Step} step */
const isAligned = ({ round, kind }) =>
  round !== undefined && ["start", "round", "action"].includes(kind);

export class Grid {
  /** @type {number[]} */
  #columns = [];
  /**
   * The first step of each column.
   * @type {number[]}
   */
  firsts = [];

  /** @param {Step[]} steps */
  constructor(steps) {
    steps.forEach((step, index) => {
      const before = steps[index - 1];
      const shares = before && before.round === step.round && isAligned(before) && isAligned(step);
      if (!shares) this.firsts.push(index);
      this.#columns.push(this.firsts.length - 1);
    });
  }

  /**
   * The column of a step, which may be fractional or lie outside the run.
   * @param {number} step
   */
  column(step) {
    const nearest = clamp(Math.round(step), 0, this.#columns.length - 1);
    return this.firsts.length ? this.#columns[nearest] + step - nearest : step;
  }

  /**
   * The first and the last step in these columns.
   * @type {(from: number, to: number) => { first: number, last: number }}
   */
  steps(from, to) {
    const firstOf = (/** @type {number} */ column) => this.firsts[column] ?? this.#columns.length;
    return { first: firstOf(Math.max(0, from)), last: firstOf(to + 1) - 1 };
  }
}
