// Outlines, as SVG path data. Each role has its own, so that colour is never the only cue.

/** @import { Point, Role } from "./types.js" */
import { html, path, svg } from "./dom.js";
import { translated } from "./words.js";

/** @typedef {(at: Point, radius: number) => string} Shape */

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = ([x, y], [toX, toY], share) => [
  x + (toX - x) * share,
  y + (toY - y) * share,
];

/** @type {(from: Point, to: Point) => number} */
export const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);

/** @type {(from: Point, to: Point) => number} */
export const bearing = ([x, y], [toX, toY]) => Math.atan2(toY - y, toX - x);

/** @type {(from: Point, angle: number, length: number) => Point} */
export const moved = ([x, y], angle, length) => [
  x + length * Math.cos(angle),
  y + length * Math.sin(angle),
];

/** @param {Point[]} points */
export const line = (...points) =>
  `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

/**
 * A shape with a corner for each of `reaches`, the first one `degrees` clockwise from east.
 * @type {(reaches: number[], degrees: number) => Shape}
 */
const polygon = (reaches, degrees) => (at, radius) => {
  const corners = reaches.map((reach, corner) =>
    moved(at, 2 * Math.PI * (corner / reaches.length + degrees / 360), reach * radius),
  );
  return `${line(...corners)}Z`;
};

/** @type {(corners: number, reach: number, degrees: number) => Shape} */
export const regular = (corners, reach, degrees) => polygon(Array(corners).fill(reach), degrees);

/** @type {Shape} */
export const circle = ([x, y], r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

/** @type {Shape} */
export const cross = ([x, y], r) =>
  line([x - r, y - r], [x + r, y + r]) + line([x - r, y + r], [x + r, y - r]);

export const diamond = regular(4, 1.3, 0);

/** @type {(tip: Point, angle: number, length: number) => string} */
export const arrowhead = (tip, angle, length) =>
  `${line(tip, moved(tip, angle + 0.38, -length), moved(tip, angle - 0.38, -length))}Z`;

/** @type {Record<Role, Shape>} */
export const ROLES = {
  plain: circle,
  waiting: circle,
  inside: regular(4, 1.35, 45),
  informed: regular(4, 1.35, 45),
  decided: regular(6, 1.12, 30),
  leader: polygon(Array(5).fill([1.6, 0.9]).flat(), -90),
  active: regular(3, 1.55, -90),
  recorded: diamond,
  privileged: regular(5, 1.2, -90),
  done: regular(6, 1.15, 0),
  committed: regular(8, 1.15, 22.5),
  aborted: regular(3, 1.55, 90),
  liar: polygon(Array(8).fill([1.45, 0.95]).flat(), 0),
  crashed: polygon(Array(4).fill([0.75, 1.4, 1.4]).flat(), 0),
};

/**
 * A role as the figures name it.
 * @type {(role: Role) => string}
 */
export const roleName = (role) =>
  translated(role === "committed" ? "decided" : role === "decided" ? "knows the leader" : role);

/**
 * An entry of a legend.
 * @type {(classes: string, shape: Shape, text: string) => HTMLElement}
 */
export const key = (classes, shape, text) =>
  html("span", {}, [
    svg("svg", { viewBox: "-10 -10 20 20" }, [path(classes, shape([0, 0], 6.5))]),
    text,
  ]);
