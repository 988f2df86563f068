// Draws all of the diagram except its arrows: each process's line, its events and its shading.

/** @import { Cone } from "./causality.js" */
/** @import { Room, Words } from "./labels.js" */
/** @import { Run } from "./run.js" */
/** @import { Point, Role, Step } from "./types.js" */
import { relation } from "./causality.js";
import { clamp, classes, path, svg } from "./dom.js";
import { around, cuts, firstPlaced, label, textWidth } from "./labels.js";
import { isEvent } from "./run.js";
import { circle, cross, diamond, key, line, regular, roleName } from "./shapes.js";
import { grouped, say } from "./words.js";

/**
 * What is in view, and where. Lengths are in pixels.
 * @typedef {object} Frame
 * @property {Run} run
 * @property {number} now
 * @property {number | null} picked
 * @property {Cone | null} cone
 * @property {((step: number) => string) | null} stamp
 * @property {(step: number) => number} x
 * @property {(process: number) => number} y
 * @property {number} first The first step in view.
 * @property {number} last
 * @property {number[]} processes Those in view.
 * @property {number} left Where the names end.
 * @property {number} top Where the step numbers end.
 * @property {number} width
 * @property {number} height
 * @property {number} column
 * @property {number} lane
 * @property {number} unit The page's font size.
 * @property {number} radius Of an event.
 * @property {number} size Of a label.
 * @property {Room} room
 */

/** The shape of an event, by its causal relation to the selected one. */
export const MARKS = {
  selected: regular(4, 1.6, 45),
  past: regular(3, 1.55, 180),
  future: regular(3, 1.55, 0),
  concurrent: diamond,
};

/**
 * The thickness of each role's bar, in radii of an event. Other roles are lasting, and get no bar.
 * @type {Partial<Record<Role, number>>}
 */
const BARS = { inside: 2.6, privileged: 2.6, active: 1.3, waiting: 1.3, crashed: 1.3, liar: 1.3 };

/**
 * The legend of the bars that `run` has.
 * @param {Run} run
 */
export const barKeys = (run) =>
  [...run.played].flatMap((role) => {
    const half = 1.7 * (BARS[role] ?? 0);
    return half ? [key(`span ${role}`, () => `M-9 ${-half}H9V${half}H-9Z`, roleName(role))] : [];
  });

/**
 * A box from one fractional step to another, cut to the view.
 * @type {(frame: Frame, classes: string, from: number, until: number, middle: number, height: number) => SVGElement[]}
 */
function box({ x, width, run }, classes, from, until, middle, height) {
  const [start, end] = [from, Math.min(until, run.length + 0.5)].map((step) =>
    clamp(x(step), 0, width + 2),
  );
  const shape = { x: start, y: middle - height / 2, width: end - start, height };
  return end > start ? [svg("rect", { class: classes, ...shape })] : [];
}

/** @type {(frame: Frame, process: number) => SVGElement[]} */
function lifeline(frame, process) {
  const { run, now, cone, first, last, lane, radius, left, width, room } = frame;
  const y = frame.y(process);
  const parts = [];
  if (cone) {
    const reach = process === run.scene.steps[cone.event].process ? 0 : 0.4;
    if (cone.lastPast[process] >= 0)
      parts.push(...box(frame, "band past", -1, cone.lastPast[process] + reach, y, lane));
    parts.push(...box(frame, "band future", cone.firstFuture[process] - reach, Infinity, y, lane));
  }
  if (process === frame.picked) parts.push(path("picked", line([left, y], [width, y])));
  room.shun([left, y], [width, y]);
  const present = cone ? Infinity : now - 0.5;
  for (const { value: role, from, until } of run.roles[process].spans(first, last)) {
    const height = radius * (BARS[role] ?? 0);
    if (!height) continue;
    const end = now === run.length ? Infinity : present;
    parts.push(...box(frame, `span ${role}`, from, Math.min(until, end), y, height));
    parts.push(...box(frame, `span ${role} later`, Math.max(from, end), until, y, height));
  }
  return parts;
}

/**
 * The snapshot's cut, through the processes that have recorded their state.
 * @param {Frame} frame
 */
function cut({ run, x, y, lane, room, size, left, width }) {
  /** @type {Point[]} */
  const points = run.cut.flatMap((step, process) =>
    step === undefined
      ? []
      : [-0.25, 0.25].map((share) => /** @type {Point} */ ([x(step), y(process) + share * lane])),
  );
  if (points.every(([x]) => x < left) || points.every(([x]) => x > width)) return [];
  const spots = (/** @type {number} */ length) =>
    points.flatMap((point) => around(point, 0, 0)(length, size));
  return [path("cut", line(...points)), ...room.place("label cut-label", say`cut`, size, spots)];
}

/**
 * What lies behind the arrows and the events.
 * @param {Frame} frame
 */
export function backdrop(frame) {
  const { run, now, x, height, first, last, radius, room } = frame;
  const lines = frame.processes.map(frame.y).map((y) => line([frame.left, y], [frame.width, y]));
  const parts = [
    path(classes({ lifeline: true, dense: frame.lane < 1.5 * frame.unit }), lines.join("")),
    ...frame.processes.flatMap((process) => lifeline(frame, process)),
  ];
  const present = box(frame, "present", now - 1.499, now - 0.501, height / 2, now ? height + 4 : 0);
  // Over shading, the current step is only outlined, so that the shades keep their colours.
  if (frame.cone) parts.push(...present.map((box) => svg("g", { class: "shaded" }, [box])));
  else parts.unshift(...present);
  const cycle = run.scene.cycle_from;
  if (cycle !== null) {
    parts.unshift(...box(frame, "cycle", cycle - 0.5, run.length - 0.5, height / 2, height + 4));
  }
  for (let step = first; step <= last; step++) {
    room.anchor([x(step), frame.y(run.scene.steps[step].process)], radius);
  }
  return [...parts, ...cut(frame)];
}

/**
 * The possible labels of an event, longest first. A receipt is described by its arrow. If room is
 * short, what the step announces is kept and its cause is dropped.
 * @type {(step: Step, run: Run) => { whole: Words[], cut: string[] }}
 */
function words(step, run) {
  const { name, kind, announced = [] } = step;
  const fault = kind === "lose" ? say`lose` : say`duplicate`;
  const cause = !isEvent(kind) ? fault : kind === "receive" && !run.isLog ? "" : run.words(step);
  const parts = name ? [name] : [cause, ...announced].filter(Boolean);
  const main = announced.length && !name ? announced : parts;
  const whole = [...new Set([parts, main])].flatMap((parts) =>
    parts.length > 1 ? [parts.join(", "), parts] : parts,
  );
  return { whole, cut: cuts(main.join(", ")).slice(1) };
}

/**
 * The events, with their stamps and their words.
 * @param {Frame} frame
 */
export function events(frame) {
  const { run, now, cone, stamp, x, y, radius, size, room, lane, column, top, height } = frame;
  const { steps, properties } = run.scene;
  /** @type {(at: Point, side: number) => (width: number, height: number) => { at: Point }[]} */
  const aboveOrBelow =
    ([x, y], side) =>
    (_, height) =>
      [side, -side].map((side) => ({ at: [x, y + side * (1.3 * radius + 5 + height / 2)] }));
  const breaking = new Set(properties.map(({ violation }) => violation?.[0]));
  const inView = steps
    .slice(frame.first, frame.last + 1)
    .map((step, offset) => ({ ...step, index: frame.first + offset }))
    .filter(({ process }) => y(process) > top - radius && y(process) < height + radius);
  const drawn = inView.map((step) => {
    const { index, process, kind } = step;
    /** @type {Point} */
    const at = [x(index), y(process)];
    const side = cone && isEvent(kind) ? relation(cone, index, process) : null;
    const shape = side ? MARKS[side] : kind === "crash" ? cross : circle;
    const flags = {
      event: true,
      fault: !isEvent(kind),
      later: !cone && index >= now,
      current: index === now - 1,
    };
    const stampText = stamp && isEvent(kind) ? stamp(index) : "";
    const told = [run.words(step), ...(step.announced ?? [])].join(", ");
    const group = svg("g", { class: classes(flags), "data-step": index }, [
      svg("title", {}, [
        `${grouped(index + 1)}. ${run.name(process)}: ${told} ${stampText}`.trim(),
      ]),
      path("target", circle(at, clamp(Math.min(column, lane) / 2, radius, 3 * radius))),
      ...(breaking.has(index + 1) ? [path("breaking", circle(at, 2.4 * radius))] : []),
      path(`mark ${side ?? kind}`, shape(at, radius)),
      ...room.place("label stamp", stampText, size, aboveOrBelow(at, 1)),
    ]);
    return { step, at, group };
  });
  // The current step's label is placed first, and then those of announcements.
  const rank = (/** @type {(typeof drawn)[0]} */ { step }) =>
    step.index === now - 1 ? 0 : step.announced ? 1 : 2;
  for (const { step, at, group } of drawn.toSorted((a, b) => rank(a) - rank(b))) {
    const isHidden = at[0] < frame.left || at[0] > frame.width;
    if (isHidden || (column < frame.unit && step.index !== now - 1)) continue;
    // Words stay in their process's lane, or they would seem to be its neighbour's.
    /** @type {(width: number, height: number) => { at: Point }[]} */
    const spots = (width, height) =>
      [aboveOrBelow(at, -1), around(at, radius, -Math.PI / 2)]
        .flatMap((spots) => spots(width, height))
        .filter((spot) => Math.abs(spot.at[1] - at[1]) + (height - size) / 2 < 0.48 * lane);
    /** @type {(texts: Words[], size: number) => SVGElement[]} */
    const attempt = (texts, size) =>
      firstPlaced(texts, (text) => room.place("label words", text, size, spots, at));
    const { whole, cut } = words(step, run);
    /** @type {[Words[], number][]} */
    const ways = [
      [whole, size],
      [whole, 0.85 * size],
      [cut, size],
    ];
    group.append(...firstPlaced(ways, (way) => attempt(...way)));
  }
  return drawn.map(({ group }) => group);
}

/**
 * The words over a cycle. They stay in view for as long as any of it does.
 * @param {Frame} frame
 */
function cycleLabel({ run, x, left, width, unit }) {
  const from = run.scene.cycle_from ?? Infinity;
  const [start, end] = [Math.max(x(from - 0.5), left), Math.min(x(run.length - 0.5), width)];
  const [text, size] = [say`repeats for ever`, 0.85 * unit];
  const half = textWidth(text, size) / 2 + 2;
  const middle = Math.min(Math.max((start + end) / 2, left + half), width - half);
  return start < end ? [label("cycle-label", text, size, { at: [middle, 0.6 * unit] })] : [];
}

/**
 * A line before each round, or each step of a daemon, with its number if there is room.
 * @param {Frame} frame
 */
function rounds({ run, x, first, last, left, top, height, unit }) {
  const { steps, lockstep } = run.scene;
  const [parts, size] = [/** @type {SVGElement[]} */ ([]), 0.8 * unit];
  for (let step = first, free = left; lockstep && step <= last; step++) {
    const [number, at] = [steps[step].round, x(step - 0.499)];
    if (!number || number === steps[step - 1]?.round || at < left) continue;
    parts.push(path("round-line", line([at, top - 2.3 * unit], [at, height])));
    const text = lockstep === "round" ? say`round ${number}` : say`move ${number}`;
    const half = textWidth(text, size) / 2 + 3;
    if (at < free) continue;
    parts.push(label("round-label", text, size, { at: [at + half, top - 1.8 * unit] }));
    free = at + 2 * half;
  }
  return parts;
}

/**
 * The step numbers above, and the names on the left.
 * @param {Frame} frame
 */
export function margins(frame) {
  const { run, now, x, y, first, last, processes, left, top, width, height, column, lane, unit } =
    frame;
  const parts = [svg("rect", { class: "margin", width, height: top })];
  const gap = textWidth(grouped(last + 1), 0.75 * unit) + 0.7 * unit;
  const every = [1, 2, 5, 10, 20, 50].find((steps) => steps * column >= gap) ?? 100;
  for (let step = first; step <= last; step++) {
    if (x(step) - textWidth(grouped(step + 1), 0.75 * unit) / 2 < left) continue;
    const isCurrent = step === now - 1;
    const isApart = Math.abs(x(step) - x(now - 1)) >= gap && x(step) > x(step - 1);
    if (isCurrent || ((step + 1) % every === 0 && isApart)) {
      parts.push(
        label(classes({ tick: true, current: isCurrent }), grouped(step + 1), 0.75 * unit, {
          at: [x(step), top - 0.7 * unit],
        }),
      );
    }
  }
  parts.push(svg("rect", { class: "margin", width: left, height }), ...cycleLabel(frame));
  parts.push(...rounds(frame));
  const size = clamp(0.95 * lane, 0.65 * unit, unit * (run.size > 12 ? 0.75 : 1));
  for (const process of processes.filter((process) => process % Math.ceil(size / lane) === 0)) {
    const isCurrent = process === run.scene.steps[now - 1]?.process;
    const name = run.shortNames[process];
    parts.push(
      svg("g", { "data-process": process }, [
        svg("title", {}, [run.name(process)]),
        label(classes({ process: true, current: isCurrent }), name, size, {
          at: [left - unit / 2, y(process)],
        }),
      ]),
    );
  }
  return parts;
}
