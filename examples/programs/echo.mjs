// The echo algorithm, written from the protocol alone: jeton check --exec 'node echo.mjs'
import { createInterface } from "node:readline";

/** @typedef {{ initiator: boolean, neighbours: number[] }} Site */
/** @typedef {{ joined: boolean, parent: number | null, awaited: number }} State */
/** @typedef {{ kind: string, type?: string, from?: number }} Step */

const header = `
  algorithm echo
  solves spanning-tree
  message Explore
  message Yes
  message No
`;

/**
 * @param {Site} site
 * @param {State} state
 * @param {Step} step
 */
function take(site, state, { kind, type, from = 0 }) {
  if (kind === "init") return { state: { joined: false, parent: null, awaited: 0 } };
  if (type === "Explore" && state.joined) return { state, send: [{ to: from, type: "No" }] };
  const send = [];
  const announce = [];
  if (kind === "start" || type === "Explore") {
    const others = site.neighbours.filter((neighbour) => neighbour !== from);
    state = { joined: true, parent: from || null, awaited: others.length };
    if (from) announce.push(["parent", from]);
    send.push(...others.map((to) => ({ to, type: "Explore" })));
  } else {
    state.awaited -= 1;
  }
  if (state.awaited === 0 && site.initiator) announce.push(["done"]);
  else if (state.awaited === 0) send.push({ to: state.parent, type: "Yes" });
  return { state, send, announce };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { protocol, site, state, step } = JSON.parse(line);
  console.log(
    JSON.stringify(protocol ? { header, announces_done: true } : take(site, state, step)),
  );
}
