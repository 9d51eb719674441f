/** Fetches a match, and follows it for as long as it runs. */

/** @import { Catalog, Commit } from "/sdk/protocol.js" */

/**
 * @typedef {object} Page
 * @property {Commit[]} commits
 * @property {Record<string, string>} names
 * @property {number} after
 * @property {"more" | "running" | "ended" | "damaged"} status
 * @property {{ stream: string, version: number, problem: string } | null} damage
 */

const POLL_MS = 1000;
const RETRY_MS = 2000;
const REQUEST_MS = 30_000;

/** Asking again would not help: the login has run out, or the record cannot be read. */
export class Refused extends Error {}

export class Source {
  #onReach;

  /** @param {(reached: boolean) => void} onReach Told after each attempt. */
  constructor(onReach) {
    this.#onReach = onReach;
  }

  /** @returns {Promise<Catalog>} */
  catalog() {
    return this.#get("catalog");
  }

  async *pages() {
    let query = "";
    while (true) {
      /** @type {Page} */
      const page = await this.#get(`commits${query}`);
      yield page;
      if (page.status === "ended" || page.status === "damaged") return;
      if (page.status === "running") await pause(POLL_MS);
      query = `?after=${page.after}`;
    }
  }

  /** @param {string} path */
  async #get(path) {
    while (true) {
      try {
        const signal = AbortSignal.timeout(REQUEST_MS);
        const reply = await fetch(`${location.pathname}/${path}`, { signal, redirect: "manual" });
        if (reply.ok) {
          const body = await reply.json();
          this.#onReach(true);
          return body;
        }
        if (reply.status < 500 && reply.status !== 429) throw new Refused();
      } catch (error) {
        if (error instanceof Refused) throw error;
      }
      this.#onReach(false);
      await pause(RETRY_MS);
    }
  }
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
