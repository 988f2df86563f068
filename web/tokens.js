// The messages in flight on the network.

/** @import { Room } from "./labels.js" */
/** @import { Plan } from "./network.js" */
/** @import { Message, Point } from "./types.js" */
import { byId, clamp, clipped, grouped, path, svg } from "./dom.js";
import { around } from "./labels.js";
import { Layer } from "./layer.js";
import { take } from "./scheduler.js";
import { arrowhead, bearing, between, circle, distance, moved } from "./shapes.js";
import { state, update } from "./state.js";

/** @typedef {{ message: Message, at: Point, angle: number }} Token */

const MOST_TOKENS = 300;

export const tokens = new Layer();
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Where the tokens were last drawn, by id, for them to glide from. */
let before = { now: 0, places: /** @type {Map<number, Point>} */ (new Map()) };

/** @param {Plan} plan */
const lengthOf = ({ radius, size }) => clamp(radius, 0.75 * size, 1.2 * size);

/**
 * Where each message stands: to the right of its link, and the oldest nearest to its receiver.
 * @type {(plan: Plan, messages: Message[]) => Token[]}
 */
function placed(plan, messages) {
  const [{ points, radius }, length] = [plan, lengthOf(plan)];
  const channels = Map.groupBy(messages, ({ from, to }) => from * points.length + to);
  return [...channels.values()].flatMap((queue) =>
    queue.map((message, rank) => {
      const [from, to] = [points[message.from], points[message.to]];
      if (from === to) {
        const at = moved(from, 0.7 * rank - Math.PI / 2, radius + length);
        return { message, at, angle: 0.7 * rank };
      }
      const angle = bearing(from, to);
      const rim = Math.min(radius, distance(from, to) / 4);
      // Past the middle, which is where the links of a regular layout cross.
      const share = queue.length === 1 ? 0.64 : 1 - (rank + 0.8) / (queue.length + 0.6);
      const onLink = between(moved(from, angle, rim), moved(to, angle, -rim), share);
      return { message, angle, at: moved(onLink, angle + Math.PI / 2, 0.3 * length) };
    }),
  );
}

/**
 * With `room`, it is labelled, and glides from where it was a step before.
 * @type {(plan: Plan, token: Token, room: Room | null) => SVGElement}
 */
function drawn(plan, { message, at, angle }, room) {
  const [{ run, now }, { points, size }, length] = [state, plan, lengthOf(plan)];
  const spots = around(at, 0.7 * length, size, angle + Math.PI / 2);
  const element = svg("g", { class: `token ${run.tone(message)}`, "data-message": message.id }, [
    svg("title", {}, [run.describe(message)]),
    path("target", circle(at, 0.8 * length)),
    path("head", arrowhead(moved(at, angle, 0.7 * length), angle, 1.35 * length)),
    ...(room?.place("label", clipped(message.text, 24), size, spots) ?? []),
  ]);
  if (room && now === before.now + 1 && !stillness.matches) {
    const [x, y] = before.places.get(message.id) ?? points[message.from];
    const translate = [`${x - at[0]}px ${y - at[1]}px`, "0 0"];
    element.animate({ translate }, { duration: 300, easing: "ease-out" });
  }
  return element;
}

/** @type {(plan: Plan, room: Room) => void} */
export function drawTokens(plan, room) {
  const inFlight = state.run.inFlight(state.now);
  const shown = placed(plan, inFlight.slice(0, MOST_TOKENS));
  const areLabelled = shown.length <= plan.mostLabels;
  if (areLabelled) {
    tokens.clear();
    shown.forEach(({ at }) => room.take({ at }, 1.3 * lengthOf(plan)));
  }
  tokens.show(
    shown,
    ({ message, at }) => `${message.id} ${at} ${areLabelled}`,
    (token) => drawn(plan, token, areLabelled ? room : null),
  );
  markDeliverable();
  before = { now: state.now, places: new Map(shown.map(({ message, at }) => [message.id, at])) };
  const partly = shown.length < inFlight.length ? `, the oldest ${shown.length} drawn` : "";
  byId("in-flight").textContent = `${grouped(inFlight.length)} in flight${partly}`;
}

const receipts = () => state.offers?.filter(({ kind }) => kind === "receive") ?? [];

/** Marks the tokens that a click would deliver, without cutting their glide short. */
export function markDeliverable() {
  const ids = new Set(receipts().map(({ message }) => String(message)));
  for (const token of tokens.element.children) {
    token.classList.toggle("deliverable", ids.has(token.getAttribute("data-message") ?? ""));
  }
}

/**
 * Delivers a message or, if its receiver has a choice to make, lists that process's steps.
 * @param {number} id
 */
export function deliver(id) {
  const ways = receipts().filter(({ message }) => message === id);
  if (ways.length === 1) take(ways[0]);
  else if (ways.length > 1) update({ picked: ways[0].process });
}
