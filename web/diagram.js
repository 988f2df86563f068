// The space-time diagram's panel: its scale, what is in view, the stamps and the caption.
// Time runs to the right, a column for each step, and only what is in view is drawn.

/** @import { Cone } from "./causality.js" */
/** @import { Frame } from "./lanes.js" */
import { arrows } from "./arrows.js";
import { coneOf, vectorsOf } from "./causality.js";
import { byId, clamp, clicked, html, rem } from "./dom.js";
import { Room, textWidth } from "./labels.js";
import { MARKS, backdrop, barKeys, events, margins } from "./lanes.js";
import { isEvent } from "./run.js";
import { key } from "./shapes.js";
import { pick, state, update, watch } from "./state.js";
import { grouped, say, translated } from "./words.js";

/** With more processes, a vector is too long to stand beside each event. */
const MOST_VECTOR_ENTRIES = 8;
/** The widest element, in pixels, that browsers can be relied on to lay out. */
const WIDEST = 16e6;
const NARROWEST_COLUMN = 5;

const [viewport, extent, lanes] = ["viewport", "extent", "lanes"].map(byId);
const stamps = /** @type {HTMLSelectElement} */ (byId("stamps"));

/** How many times wider than usual the columns are. */
let zoom = 1;
let scale = { unit: 0, column: 1, usualColumn: 1, lane: 1, left: 0, top: 0, width: 0, height: 0 };
/** @type {Cone | null} */
let cone = null;
/** @type {Frame["stamp"]} */
let stamp = null;
let longestResult = "";
let drawnAt = "";

function chooseStamp() {
  const { run } = state;
  stamps.value = state.stamps;
  stamp = state.stamps === "lamport" ? (step) => String(run.scene.lamport[step]) : null;
  if (state.stamps === "vector" && run.size <= MOST_VECTOR_ENTRIES) {
    const vector = vectorsOf(run);
    stamp = (step) => `[${vector(step).join(",")}]`;
  }
}

function measure() {
  const { run } = state;
  const [unit, width] = [rem(), viewport.clientWidth];
  const names = run.shortNames.map((name) => textWidth(name, unit));
  const cycle = run.scene.cycle_from;
  const isCrowded = run.size > 12;
  const [left, top] = [
    Math.max(0, ...names) * (isCrowded ? 0.75 : 1) + unit,
    (1.4 + Number(cycle !== null) + Number(Boolean(run.scene.lockstep))) * unit,
  ];
  const columns = run.grid.firsts.length + 1.5;
  const last = run.scene.steps.findLastIndex(({ kind }) => isEvent(kind));
  const stampWidth = stamp && last >= 0 ? textWidth(stamp(last), 0.85 * unit) + 0.8 * unit : 0;
  // Columns are narrowed, down to a limit, so that a whole cycle fits in the view.
  const forCycle =
    cycle === null
      ? Infinity
      : Math.max((width - left) / (columns - run.grid.column(cycle) + 0.5), 1.3 * unit);
  // Columns are wide enough for an announcement not to reach the neighbouring events.
  const forResults = clamp(textWidth(longestResult, 0.85 * unit) / 2 + unit, 2.9 * unit, 5 * unit);
  const least = Math.max(
    Math.min(isCrowded ? 0.6 * unit : run.isLog ? 4.5 * unit : forResults, forCycle),
    stampWidth,
  );
  const usualColumn = clamp((width - left) / columns, least, 7 * unit);
  const column = clamp(usualColumn * zoom, NARROWEST_COLUMN, Math.min(20 * unit, WIDEST / columns));
  zoom = column / usualColumn;
  extent.style.width = `${Math.floor(left + columns * column)}px`;
  // The width decides whether a scroll bar takes some of the height.
  const height = viewport.clientHeight;
  const lowest = Math.max(2, 0.72 * unit * Math.min(zoom, 4));
  const lane = clamp(
    (height - top) / run.size,
    stamp ? 2.6 * unit : isCrowded ? lowest : 1.7 * unit,
    11 * unit,
  );
  extent.style.height = `${Math.floor(top + run.size * lane)}px`;
  scale = { unit, column, usualColumn, lane, left, top, width, height };
  lanes.setAttribute("width", String(width));
  lanes.setAttribute("height", String(height));
}

/**
 * A scroll offset that keeps `place` well inside a view of `length`. It prefers `offset`.
 * @type {(offset: number, place: number, length: number, margin: number) => number}
 */
const keeping = (offset, place, length, margin) =>
  place < offset + margin || place > offset + length - margin ? place - length / 2 : offset;

/** @param {number | undefined} process */
function follow(process) {
  const { column, lane, left, top, width, height } = scale;
  const { now, run } = state;
  const isInCycle = now > (run.scene.cycle_from ?? Infinity);
  const at = run.grid.column(now);
  const showsEnd =
    now === run.length ||
    (isInCycle && (run.grid.firsts.length + 1.5 - at) * column < width - left);
  viewport.scrollLeft = showsEnd
    ? WIDEST
    : keeping(viewport.scrollLeft, at * column, width - left, (width - left) / 5);
  if (process === undefined) return;
  viewport.scrollTop = keeping(viewport.scrollTop, (process + 0.5) * lane, height - top, lane / 2);
}

/** @param {string} omission */
function caption(omission) {
  const { run, now } = state;
  const parts = [];
  if (cone) {
    const { counts, event } = cone;
    parts.push(key("mark selected", MARKS.selected, say`step ${event + 1}`));
    for (const side of /** @type {const} */ (["past", "future", "concurrent"])) {
      parts.push(key(`mark ${side}`, MARKS[side], `${translated(side)} ${grouped(counts[side])}`));
    }
  }
  if (!cone) {
    const hint = say`Click an event to shade its past and its future.`;
    parts.push(...barKeys(run), html("span", { class: "aside" }, [hint]));
  }
  const rows = [html("div", { class: "legend" }, parts)];
  if (state.stamps === "vector" && !stamp) {
    const hasEvent = now > 0 && isEvent(run.scene.steps[now - 1].kind);
    const own = cone ?? (hasEvent ? coneOf(run, now - 1) : null);
    const entries = own?.vector.flatMap((count, process) =>
      count ? [`${run.name(process)}:\u00a0${count}`] : [],
    );
    const text = own
      ? say`Vector of step ${own.event + 1}: ${`{${entries?.join(", ")}}`}`
      : say`Click an event for its vector.`;
    rows.push(html("p", { class: "vector" }, [text]));
  }
  if (omission) rows.push(html("p", { class: "omission aside" }, [omission]));
  byId("caption").replaceChildren(...rows);
}

function draw() {
  const { run, now, picked } = state;
  const { column, lane, left, top, width, height } = scale;
  const { scrollLeft, scrollTop } = viewport;
  drawnAt = `${scrollLeft} ${scrollTop}`;
  /** @type {Frame} */
  const frame = {
    ...scale,
    run,
    now,
    picked,
    cone,
    stamp,
    x: (step) => left + (run.grid.column(step) + 0.75) * column - scrollLeft,
    y: (process) => top + (process + 0.5) * lane - scrollTop,
    ...run.grid.steps(
      Math.floor(scrollLeft / column) - 1,
      Math.ceil((scrollLeft + width - left) / column),
    ),
    processes: [...run.scene.processes.keys()].slice(
      Math.floor(scrollTop / lane),
      Math.ceil((scrollTop + height - top) / lane),
    ),
    radius: clamp(Math.min(column, lane) / 3.5, 2, 0.36 * scale.unit),
    size: scale.unit * (lane < 2 * scale.unit ? 0.72 : 0.85),
    room: new Room([left, top], [width, height]),
  };
  // Labels are placed in this order, so the earlier ones get the better spots.
  const [behind, traffic] = [backdrop(frame), arrows(frame)];
  const marks = events(frame);
  lanes.replaceChildren(
    ...behind,
    ...traffic.lines,
    ...traffic.labels(),
    ...marks,
    ...margins(frame),
  );
  caption(
    traffic.omitted ? say`Too crowded to draw whole: ${traffic.omitted} arrows are left out.` : "",
  );
}

/** @param {number} factor */
export function zoomBy(factor) {
  zoom *= factor;
  redraw();
}

export function fit() {
  const { width, left, usualColumn } = scale;
  zoom = (width - left) / (state.run.grid.firsts.length + 1.5) / usualColumn;
  redraw();
}

function redraw() {
  measure();
  follow(state.run.scene.steps[state.now - 1]?.process);
  draw();
}

/**
 * Goes to a step and shades its causal past and future, or clears that shading if it is on.
 * @param {number} step
 */
export function select(step) {
  const kind = state.run.scene.steps[step]?.kind;
  if (!kind) return;
  update({
    selected: step === state.selected || !isEvent(kind) ? null : step,
    now: step + 1,
    isPlaying: false,
  });
}

export function nextStamps() {
  update({ stamps: stamps.options[(stamps.selectedIndex + 1) % stamps.length].value });
}

export function startDiagram() {
  watch(["run", "now", "selected", "picked", "stamps"], (changed) => {
    const { run, now, selected, picked } = state;
    if (changed.has("run")) {
      longestResult = run.scene.steps
        .flatMap(({ announced = [] }) => announced)
        .reduce((longest, text) => (text.length > longest.length ? text : longest), "");
    }
    if (changed.has("run") || changed.has("selected"))
      cone = selected === null ? null : coneOf(run, selected);
    if (changed.has("run") || changed.has("stamps")) {
      chooseStamp();
      return redraw();
    }
    // An event that was clicked is in view, and should stay under the pointer.
    if (changed.has("now") && !changed.has("selected"))
      follow(picked ?? run.scene.steps[now - 1]?.process);
    else if (changed.has("picked") && picked !== null) follow(picked);
    draw();
  });
  new ResizeObserver(redraw).observe(viewport);
  viewport.addEventListener("scroll", () => {
    if (drawnAt !== `${viewport.scrollLeft} ${viewport.scrollTop}`) draw();
  });
  lanes.addEventListener("click", (event) => {
    const [step, process] = [clicked(event, "step"), clicked(event, "process")];
    if (step !== null) select(step);
    else if (process !== null) pick(process);
    else update({ selected: null });
  });
  stamps.addEventListener("change", () => update({ stamps: stamps.value }));
  byId("zoom-in").addEventListener("click", () => zoomBy(1.4));
  byId("zoom-out").addEventListener("click", () => zoomBy(1 / 1.4));
  byId("fit").addEventListener("click", fit);
}
