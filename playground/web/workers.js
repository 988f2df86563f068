// Sends requests to Jeton, which runs in workers so that the page never freezes.

/** @import { Exercise } from "./exercise.js" */
import { language, say } from "../../web/words.js";
import { embedded, unpacked } from "./embedded.js";

/** A browser may kill a tab long before an allocation fails, so a check uses less than this. */
const MAX_BYTES = 2 ** 28 * Math.min(Reflect.get(navigator, "deviceMemory") ?? 4, 4);

const compiled = unpacked(embedded("module"), Infinity).then(async (blob) =>
  WebAssembly.compile(await blob.arrayBuffer()),
);
const script = URL.createObjectURL(new Blob([embedded("worker")], { type: "text/javascript" }));

/** The request was dropped, or ran out of memory. */
export class Stopped extends Error {}

/** A worker, which is started when it is needed, and its requests. */
export class Queue {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {{ resolve: (answer: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];
  /** @type {(states: number) => void} */
  onProgress = () => {};

  get isBusy() {
    return this.#waiting.length > 0;
  }

  /** @type {(route: string, body: string, exercise: Exercise) => Promise<any>} */
  ask(route, body, exercise) {
    const request = { route, body, exercise, language, max_bytes: MAX_BYTES };
    const worker = (this.#worker ??= this.#started());
    compiled.then(
      (module) => worker.postMessage({ module, request }),
      (error) => this.stop(error),
    );
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /**
   * Ends the worker, which frees its memory, and fails whatever it had yet to answer.
   * @param {Error} reason
   */
  stop(reason = new Stopped(say`it was cancelled`)) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }

  #started() {
    const worker = new Worker(script);
    worker.onerror = ({ message }) => this.stop(new Error(message));
    worker.onmessage = ({ data: { states, json, failure, isOutOfMemory } }) => {
      if (worker !== this.#worker) return;
      if (states !== undefined) return this.onProgress(states);
      if (isOutOfMemory) return this.stop(new Stopped(say`the browser ran out of memory`));
      if (failure) return this.stop(new Error(say`Jeton itself has failed: ${failure}`));
      const [{ answer, error }, next] = [JSON.parse(json), this.#waiting.shift()];
      if (error === undefined) next?.resolve(answer);
      else next?.reject(new Error(error));
    };
    return worker;
  }
}
