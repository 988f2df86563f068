import { svg } from "./dom.js";

/** A group of SVG elements of which a step changes few, so that the rest are left as they are. */
export class Layer {
  element = svg("g");
  /** @type {Map<string, SVGElement>} */
  #parts = new Map();

  clear() {
    this.#parts.clear();
    this.element.replaceChildren();
  }

  /**
   * Shows `items`, and makes only those whose key is new. A key tells all about an item's looks.
   * @template T
   * @param {T[]} items
   * @param {(item: T) => string} keyOf
   * @param {(item: T) => SVGElement} make
   */
  show(items, keyOf, make) {
    const old = this.#parts;
    this.#parts = new Map();
    for (const item of items) {
      const key = keyOf(item);
      this.#parts.set(key, old.get(key) ?? this.element.appendChild(make(item)));
      old.delete(key);
    }
    for (const part of old.values()) part.remove();
  }
}
