/**
 * Asks over HTTP whether a server is back. Firefox delays a WebSocket for longer after each one
 * that failed, up to a minute, so a client that kept trying sockets would return that much late.
 */

import { ATTEMPT_MS } from "./servers.js";

export class Probe {
  /**
   * The fetch mode that has worked. Until one has, a failed probe proves nothing: a page's
   * policy or a proxy may allow only the socket.
   * @type {"cors" | "no-cors" | null}
   */
  #mode = null;

  /**
   * Without `--allow-origin`, a page on another origin can learn only that something answers.
   * @param {string} url
   */
  async learn(url) {
    for (const mode of /** @type {const} */ (["cors", "no-cors"])) {
      if (this.#mode !== "cors" && (await answers(url, mode))) this.#mode = mode;
    }
  }

  /** @param {string} url */
  async isDown(url) {
    return this.#mode !== null && !(await answers(url, this.#mode));
  }
}

/**
 * The catalog is asked for, because pages on other origins may read it.
 * @param {string} url
 * @param {RequestMode} mode
 */
function answers(url, mode) {
  const signal = AbortSignal.timeout(ATTEMPT_MS);
  return fetch(`${url}/v1/catalog`, { method: "HEAD", mode, cache: "no-store", signal }).then(
    (response) => response.ok || response.type === "opaque",
    () => false,
  );
}
