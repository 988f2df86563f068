// Places labels where they cover no other, and as few lines as they can.

/** @import { Point } from "./types.js" */
import { svg } from "./dom.js";
import { between, distance, moved } from "./shapes.js";

/** @typedef {{ at: Point, angle?: number }} Spot The middle of a label, and its slope. */

/** The side of a cell of the grid, in pixels. */
const CELL = 4;
const [LINE, TAKEN] = [1, 2];

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `600 100px ${getComputedStyle(document.documentElement).fontFamily}`;

/** @type {(text: string, size: number) => number} */
export const textWidth = (text, size) => (ruler.measureText(text).width * size) / 100;

/** @type {(classes: string, text: string, size: number, spot: Spot) => SVGElement} */
export function label(classes, text, size, { at: [x, y], angle = 0 }) {
  const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
  return svg("text", { class: classes, transform, "font-size": size }, [text]);
}

/** The room in a picture. */
export class Room {
  /**
   * @param {Point} corner The top left one.
   * @param {Point} opposite
   */
  constructor(corner, opposite) {
    this.corner = corner;
    this.columns = Math.max(0, Math.floor((opposite[0] - corner[0]) / CELL));
    this.rows = Math.max(0, Math.floor((opposite[1] - corner[1]) / CELL));
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  /**
   * The cell of a point, or -1 outside the picture.
   * @type {(x: number, y: number) => number}
   */
  #cell(x, y) {
    const column = Math.floor((x - this.corner[0]) / CELL);
    const row = Math.floor((y - this.corner[1]) / CELL);
    const isInside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return isInside ? row * this.columns + column : -1;
  }

  /**
   * Visits the cells of a box for as long as `visit` is true of them.
   * @type {(spot: Spot, width: number, height: number, visit: (cell: number) => unknown) => boolean}
   */
  #every({ at: [x, y], angle = 0 }, width, height, visit) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [columns, rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
    for (let column = 0; column <= columns; column++) {
      for (let row = 0; row <= rows; row++) {
        const [u, v] = [(column / columns - 0.5) * width, (row / rows - 0.5) * height];
        if (!visit(this.#cell(x + u * cos - v * sin, y + u * sin + v * cos))) return false;
      }
    }
    return true;
  }

  /**
   * Keeps labels off a box.
   * @type {(spot: Spot, width: number, height?: number) => void}
   */
  take(spot, width, height = width) {
    this.#every(spot, width, height, (cell) => cell < 0 || (this.cells[cell] = TAKEN));
  }

  /**
   * Has labels shun a line.
   * @type {(from: Point, to: Point) => void}
   */
  shun(from, to) {
    const points = Math.ceil(distance(from, to) / CELL);
    for (let point = 0; point < points; point++) {
      const cell = this.#cell(...between(from, to, point / points));
      if (cell >= 0) this.cells[cell] ||= LINE;
    }
  }

  /**
   * A label at the best of the spots for its width; none if they are all taken.
   * @type {(classes: string, text: string, size: number, spots: (width: number) => Spot[]) => SVGElement[]}
   */
  place(classes, text, size, spots) {
    if (!text) return [];
    const width = textWidth(text, size);
    let [best, least] = [/** @type {Spot | null} */ (null), Infinity];
    for (const spot of spots(width)) {
      let cost = 0;
      const isBetter = this.#every(
        spot,
        width,
        0.8 * size,
        (cell) => cell >= 0 && this.cells[cell] !== TAKEN && (cost += this.cells[cell]) < least,
      );
      if (isBetter) [best, least] = [spot, cost];
    }
    if (!best) return [];
    this.take(best, width + CELL, 0.9 * size);
    return [label(classes, text, size, best)];
  }
}

/**
 * Spots for a level label around a disc, from the side at `angle` to the opposite one.
 * @type {(centre: Point, radius: number, size: number, angle: number) => (width: number) => Spot[]}
 */
export const around = (centre, radius, size, angle) => (width) =>
  [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => {
    const turned = angle + (eighths * Math.PI) / 4;
    const [x, y] = moved(centre, turned, radius + CELL + 1);
    const [east, south] = moved([0, 0], turned, 1.6).map((part) => Math.max(-1, Math.min(part, 1)));
    return { at: [x + (east * width) / 2, y + (south * size) / 2] };
  });
