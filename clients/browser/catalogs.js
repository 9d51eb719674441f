/** The catalogs that the page needs: the live one, and that of a match which began before it. */

import { SagwanError } from "/sdk/index.js";

/** @import { Client } from "/sdk/index.js" */
/** @import { Catalog } from "/sdk/protocol.js" */

export class Catalogs {
  /** By version. Null while it is on its way. @type {Map<string, Catalog | null>} */
  #known = new Map();
  #client;
  #live;
  #onArrival;

  /** @param {Client} client @param {Catalog} first @param {() => void} onArrival */
  constructor(client, first, onArrival) {
    this.#client = client;
    this.#live = first;
    this.#onArrival = onArrival;
    this.#known.set(first.contentVersion, first);
  }

  /** After a publish, the former one until the new one has come. */
  get live() {
    const version = this.#client.contentVersion;
    this.#live = (version && this.of(version)) || this.#live;
    return this.#live;
  }

  /** Null until it has come. @param {string} version */
  of(version) {
    if (!this.#known.has(version)) void this.#fetch(version);
    return this.#known.get(version) ?? null;
  }

  /** @param {string} version */
  async #fetch(version) {
    this.#known.set(version, null);
    try {
      this.#known.set(version, await this.#client.catalog(version));
    } catch (error) {
      if (!(error instanceof SagwanError)) throw error;
      if (error.kind === "stopped") return;
      // One that the server has lost will never come. After a time-out, ask again.
      if (error.kind === "refused") this.#known.set(version, this.#live);
      else this.#known.delete(version);
    }
    this.#onArrival();
  }
}
