// The network: who plays which role, the tree so far, and the messages in flight.

/** @import { Message, Point } from "./types.js" */
import { byId, clamp, classes, clicked, clipped, grouped, path, rem, svg } from "./dom.js";
import { Room, around, label } from "./labels.js";
import { take } from "./scheduler.js";
import {
  ROLES,
  arrowhead,
  bearing,
  between,
  circle,
  distance,
  key,
  line,
  moved,
} from "./shapes.js";
import { isEvent } from "./run.js";
import { pick, state, watch } from "./state.js";

const MOST_TOKENS = 300;
/** Past these, the labels of tokens and of links would only hide the network. */
const MOST_LABELLED_TOKENS = 40;
const MOST_LABELLED_LINKS = 60;
/** Up to this many processes, each has its role written beside it. */
const FEW = 12;

const [map, links, nodes] = ["map", "links", "nodes"].map(byId);
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

let plan = {
  points: /** @type {Point[]} */ ([]),
  corner: /** @type {Point} */ ([0, 0]),
  radius: 0,
  size: 0,
  /** Whether the names fit in the nodes. */
  areNamesInside: false,
};
/** Where the tokens were last drawn, by id, for them to glide from. */
let before = { now: 0, tokens: /** @type {Map<number, Point>} */ (new Map()) };

/** Scales the scene's places to the panel, and draws what no step changes. */
function layOut() {
  const { places, processes, links: all } = state.run.scene;
  const [unit, width, height] = [rem(), map.clientWidth, map.clientHeight];
  const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => y)];
  const [left, right, top, bottom] = [
    Math.min(...xs),
    Math.max(...xs),
    Math.min(...ys),
    Math.max(...ys),
  ];
  const margin = unit * (places.length <= FEW ? 1.9 : 1.2);
  const scale = Math.max(
    0,
    Math.min(
      (width - 3 * margin) / (right - left || 1e-6),
      (height - 2 * margin) / (bottom - top || 1e-6),
    ),
  );
  /** @type {Point[]} */
  const points = places.map(([x, y]) => [
    width / 2 + (x - (left + right) / 2) * scale,
    height / 2 + (y - (top + bottom) / 2) * scale,
  ]);
  const gaps = points.map((point) =>
    points.reduce(
      (gap, other) => (other === point ? gap : Math.min(gap, distance(point, other))),
      Infinity,
    ),
  );
  const usualGap = gaps.sort((a, b) => a - b)[gaps.length >> 2];
  const radius = clamp(0.36 * usualGap, 0.17 * unit, unit * clamp(height / unit / 16, 1, 1.6));
  const areNamesInside = radius >= 0.55 * unit && processes.every(({ shown }) => shown.length <= 3);
  const size = unit * (places.length <= FEW ? 0.9 : 0.72);
  plan = { points, corner: [width, height], radius, size, areNamesInside };
  const d = all.map(({ ends: [a, b] }) => line(points[a], points[b])).join("");
  links.replaceChildren(path(classes({ link: true, dense: all.length > 5 * points.length }), d));
  nodes.classList.toggle("small", radius < 0.5 * unit);
}

function drawLegend() {
  const { played, parents, branches, types, size, scene } = state.run;
  const keys = [...played].map((role) => key(`role ${role}`, ROLES[role], role));
  if (scene.processes.some((process) => process.is_initiator)) {
    keys.push(key("ring", (at, r) => circle(at, 1.3 * r) + circle(at, 0.7 * r), "initiator"));
  }
  if (parents.some(({ steps }) => steps.length > 1)) {
    keys.push(key("tree", () => line([-9, 0], [2, 0]) + arrowhead([9, 0], 0, 9), "to parent"));
  }
  if (branches.length) keys.push(key("tree", () => line([-9, 0], [9, 0]), "branch"));
  for (const [type, tone] of size > FEW && types.size <= 6 ? types : []) {
    if (type)
      keys.push(key(`head tone-${tone}`, () => arrowhead([7, 0], 0, 14), clipped(type, 16)));
  }
  byId("roles").replaceChildren(...keys);
}

function tree() {
  const [{ run, now }, { points, radius }] = [state, plan];
  const toParents = points.flatMap((point, process) => {
    const parent = run.parents[process].at(now);
    if (parent === process) return [];
    const angle = bearing(point, points[parent]);
    const [tip, head] = [moved(points[parent], angle, -1.3 * radius - 2), clamp(radius, 7, 14)];
    return [
      path("tree parent", line(point, moved(tip, angle, -head / 2)) + arrowhead(tip, angle, head)),
    ];
  });
  const branches = run.branches.filter(({ step }) => step < now);
  const d = branches.map(({ ends: [a, b] }) => line(points[a], points[b])).join("");
  return [path("tree branches", d), ...toParents];
}

/** @type {(process: number, room: Room) => SVGElement} */
function node(process, room) {
  const [{ run, now, picked }, { points, radius }] = [state, plan];
  const { shown, is_initiator } = run.scene.processes[process];
  const [at, role, step] = [points[process], run.roles[process].at(now), run.scene.steps[now - 1]];
  const parts = [svg("title", {}, [role === "plain" ? shown : `${shown}: ${role}`])];
  if (step?.process === process && isEvent(step.kind))
    parts.push(path("halo", circle(at, 1.3 * radius + 5)));
  if (picked === process) parts.push(path("picked", circle(at, 1.4 * radius + 7)));
  if (is_initiator) parts.push(path("ring", ROLES[role](at, radius + 4)));
  parts.push(path(`role ${role}`, ROLES[role](at, radius)));
  if (plan.areNamesInside)
    parts.push(label("name", shown, radius * (shown.length > 2 ? 0.85 : 1.1), { at }));
  room.take({ at }, 2 * radius);
  return svg("g", { "data-process": process, "data-role": role }, parts);
}

/** @type {(process: number, room: Room) => SVGElement[]} */
function nodeLabel(process, room) {
  const [{ run, now }, { points, radius, size, corner }] = [state, plan];
  const { shown, name, id } = run.scene.processes[process];
  const role = run.roles[process].at(now);
  const words = [
    plan.areNamesInside ? "" : clipped(shown, 16),
    id === null || (String(id) === name && run.size > FEW) ? "" : `id ${id}`,
    role === "plain" || run.size > FEW ? "" : role,
  ];
  const outwards = bearing(between([0, 0], corner, 0.5), points[process]);
  const spots = around(
    points[process],
    run.size > FEW ? 1.2 * radius : 1.3 * radius + 3,
    size,
    outwards,
  );
  return room.place("label", words.filter(Boolean).join(", "), size, spots);
}

/**
 * Where each message stands: to the right of its link, and the oldest nearest to its receiver.
 * @param {Message[]} messages
 */
function tokenPlaces(messages) {
  const { points, radius } = plan;
  const length = clamp(radius, 8, 1.2 * plan.size);
  const channels = Map.groupBy(messages, ({ from, to }) => from * points.length + to);
  return [...channels.values()].flatMap((queue) =>
    queue.map((message, rank) => {
      const [from, to] = [points[message.from], points[message.to]];
      if (from === to) {
        const angle = rank * 0.7 - Math.PI / 2;
        return {
          message,
          length,
          angle: angle + Math.PI / 2,
          at: moved(from, angle, radius + length),
        };
      }
      const angle = bearing(from, to);
      const rim = Math.min(radius, distance(from, to) / 4);
      // Short of the middle, which is where the links of a regular layout cross.
      const share = queue.length === 1 ? 0.64 : 1 - (rank + 0.8) / (queue.length + 0.6);
      const onLink = between(moved(from, angle, rim), moved(to, angle, -rim), share);
      return { message, length, angle, at: moved(onLink, angle + Math.PI / 2, 0.3 * length) };
    }),
  );
}

/** @type {(place: ReturnType<typeof tokenPlaces>[0], room: Room | null) => SVGElement} */
function token({ message, at, angle, length }, room) {
  const [{ run, now }, { points, size }] = [state, plan];
  const { id, text, from, to } = message;
  const spots = around(at, 0.7 * length, size, angle + Math.PI / 2);
  const element = svg("g", { class: `token ${run.tone(message)}`, "data-message": id }, [
    svg("title", {}, [`${text || "A message"} from ${run.name(from)} to ${run.name(to)}`]),
    path("target", circle(at, 0.8 * length)),
    path("head", arrowhead(moved(at, angle, 0.7 * length), angle, 1.35 * length)),
    ...(room?.place("label", clipped(text, 24), size, spots) ?? []),
  ]);
  if (room && now === before.now + 1 && !stillness.matches) {
    const [x, y] = before.tokens.get(id) ?? points[from];
    const translate = [`${x - at[0]}px ${y - at[1]}px`, "0 0"];
    element.animate({ translate }, { duration: 300, easing: "ease-out" });
  }
  return element;
}

function draw() {
  const [{ run, now, picked }, { points, size }] = [state, plan];
  const room = new Room([0, 0], plan.corner);
  const few = run.scene.links.length <= MOST_LABELLED_LINKS ? run.scene.links : [];
  few.forEach(({ ends: [a, b] }) => room.shun(points[a], points[b]));
  const discs = points.map((_, process) => node(process, room));

  const inFlight = run.inFlight(now);
  const shown = tokenPlaces(inFlight.slice(0, MOST_TOKENS));
  shown.forEach(({ at, length }) => room.take({ at }, 1.3 * length));
  const named = new Set([picked ?? [], run.scene.steps[now - 1]?.process ?? []].flat());
  if (run.size <= 10 * FEW) points.forEach((_, process) => named.add(process));
  const names = [...named].flatMap((process) => nodeLabel(process, room));
  const labelsThatFit =
    run.size <= FEW ? Infinity : (plan.corner[0] * plan.corner[1]) / (11 * size) ** 2;
  const areLabelled = shown.length <= Math.min(MOST_LABELLED_TOKENS, labelsThatFit);
  const messages = shown.map((place) => token(place, areLabelled ? room : null));
  const weights = (run.size <= 2 * FEW ? few : []).flatMap(({ ends: [a, b], weight }) =>
    room.place("label weight", weight ?? "", 0.85 * size, () =>
      [0.5, 0.35, 0.65].map((share) => ({ at: between(points[a], points[b], share) })),
    ),
  );
  nodes.replaceChildren(...tree(), ...weights, ...discs, ...names, ...messages);
  markDeliverable();
  before = { now, tokens: new Map(shown.map(({ message, at }) => [message.id, at])) };
  const partly = shown.length < inFlight.length ? `, the oldest ${shown.length} drawn` : "";
  byId("in-flight").textContent = `${grouped(inFlight.length)} in flight${partly}`;
}

/** Marks the tokens that a click would deliver, without cutting their glide short. */
function markDeliverable() {
  const receipts = state.offers?.filter(({ kind }) => kind === "receive");
  const ids = new Set(receipts?.map(({ message }) => String(message)));
  for (const token of nodes.querySelectorAll(".token")) {
    token.classList.toggle("deliverable", ids.has(token.getAttribute("data-message") ?? ""));
  }
}

export function startNetwork() {
  watch(["run", "now", "picked"], (changed) => {
    if (changed.has("run")) {
      drawLegend();
      layOut();
    }
    draw();
  });
  watch(["offers"], markDeliverable);
  new ResizeObserver(() => {
    layOut();
    draw();
  }).observe(map);
  nodes.addEventListener("click", (event) => {
    const id = clicked(event, "message");
    if (id === null) return pick(clicked(event, "process"));
    const ways =
      state.offers?.filter(({ kind, message }) => kind === "receive" && message === id) ?? [];
    if (ways.length === 1) take(ways[0]);
    // The receiver has a choice to make, which the list of its steps shows.
    else if (ways.length > 1 && state.picked !== ways[0].process) pick(ways[0].process);
  });
}
