/** The servers that a client may use: which is next, how long to wait, and HTTP calls to them. */

import { describe, SagwanError } from "./errors.js";

/** For one HTTP request, token or WebSocket handshake, before the next server is tried. */
export const ATTEMPT_MS = 5000;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;

export class Servers {
  #urls;

  /**
   * @param {string | readonly string[]} urls
   * @param {number} timeoutMs
   */
  constructor(urls, timeoutMs) {
    this.#urls = [...new Set([urls].flat().map(baseUrl))];
    if (this.#urls.length === 0) throw new TypeError("Give at least one server URL.");
    this.url = this.#urls[0];
    this.timeoutMs = timeoutMs;
  }

  /** @param {string} url */
  moveOnFrom(url) {
    this.url = this.#urls[(this.#urls.indexOf(url) + 1) % this.#urls.length];
  }

  /**
   * Asks one server after another until the time is up.
   * @param {string} path
   * @param {AbortSignal} stopped
   */
  async get(path, stopped) {
    const deadline = performance.now() + this.timeoutMs;
    const leftMs = () => Math.max(0, Math.ceil(deadline - performance.now()));
    for (let failures = 0; ; failures++) {
      const { url } = this;
      try {
        return await request(url + path, undefined, Math.min(ATTEMPT_MS, leftMs()));
      } catch (error) {
        if (error instanceof SagwanError) throw error;
        this.moveOnFrom(url);
        await pause(Math.min(backOffMs(failures), leftMs()), stopped);
        stopped.throwIfAborted();
        if (leftMs() === 0) throw this.timedOut(`${url}: ${describe(error)}`);
      }
    }
  }

  /**
   * @param {string} trouble
   * @param {string} [commandId]
   */
  timedOut(trouble, commandId) {
    const message = `Gave up after ${this.timeoutMs / 1000} s (${trouble})`;
    return new SagwanError("timed_out", "TIMED_OUT", message, commandId);
  }
}

/**
 * One attempt: a POST if there is a body. Any error but a `SagwanError` is worth another.
 * @param {string} url
 * @param {object} [body]
 */
export async function request(url, body, limitMs = ATTEMPT_MS) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(url, { ...post, signal: AbortSignal.timeout(limitMs) });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  // An error without a code comes from a proxy whose server is down.
  if (!reply?.code) throw new Error(`HTTP status ${response.status}, and no reply of Sagwan's`);
  if (response.status === 429 || response.status >= 500) {
    throw new Error(`${reply.code}: ${reply.message}`);
  }
  throw new SagwanError("refused", reply.code, reply.message);
}

/**
 * The jitter keeps a crowd that lost its server together from returning together.
 * @param {number} failures
 */
export function backOffMs(failures) {
  return (Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (1 + Math.random())) / 2;
}

/**
 * @param {number} ms
 * @param {AbortSignal} stopped Ends the pause early.
 * @returns {Promise<void>}
 */
export function pause(ms, stopped) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      stopped.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, stopped.aborted ? 0 : ms);
    stopped.addEventListener("abort", end);
  });
}

/**
 * Takes the server's address or its WebSocket's, also under a proxy's path.
 * @param {string} url
 */
function baseUrl(url) {
  const parts = /^(?:http|ws)(s?):\/\/([^/?#\s]+)([^?#]*)/i.exec(String(url).trim());
  if (!parts) throw new TypeError(`"${url}" is not a server URL, such as "http://127.0.0.1:8700".`);
  const path = parts[3].replace(/\/+$/, "").replace(/\/v1\/ws$/, "");
  return `http${parts[1].toLowerCase()}://${parts[2]}${path}`;
}
