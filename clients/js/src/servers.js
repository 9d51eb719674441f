/** The servers that a client may use: which is next, how long to wait, and HTTP calls to them. */

import { Busy, describe, SagwanError } from "./errors.js";

/** @typedef {{ url: string, deadline: number }} Attempt The deadline is the whole call's. */

/** For one HTTP request, token or WebSocket handshake, before the next server is tried. */
export const ATTEMPT_MS = 5000;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;

export class Servers {
  /** The language of error messages. @type {string | undefined} */
  locale;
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

  /** When a call that begins now is given up, on the clock of `performance.now()`. */
  deadline() {
    return performance.now() + this.timeoutMs;
  }

  /**
   * Any error but a `SagwanError` is worth another attempt.
   * @param {Attempt} attempt
   * @param {string} route Such as `GET /v1/catalog`.
   * @param {object} [body]
   * @param {string} [token]
   */
  async request({ url, deadline }, route, body, token) {
    const [method, path] = route.split(" ");
    const headers = {
      ...(body && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(this.locale && { "Accept-Language": encodeURIComponent(this.locale) }),
    };
    const signal = AbortSignal.timeout(Math.min(ATTEMPT_MS, msUntil(deadline)));
    const text = JSON.stringify(body);
    const response = await fetch(url + path, { method, headers, body: text, signal });
    const reply = await response.json().catch(() => null);
    if (response.ok && reply) return reply;
    // An error without a code comes from a proxy whose server is down.
    if (!reply?.code) throw new Error(`HTTP status ${response.status}, and no reply of Sagwan's`);
    if (response.status === 429 || response.status >= 500)
      throw new Busy(reply.code, reply.message);
    throw new SagwanError("refused", reply.code, reply.message);
  }

  /**
   * Asks one server after another until the time is up.
   * @template T
   * @param {(attempt: Attempt) => Promise<T>} send
   * @param {AbortSignal} stopped
   */
  async call(send, stopped, deadline = this.deadline()) {
    for (let failures = 0; ; failures++) {
      const { url } = this;
      try {
        return await send({ url, deadline });
      } catch (error) {
        if (error instanceof SagwanError) throw error;
        this.moveOnFrom(url);
        await pause(Math.min(backOffMs(failures), msUntil(deadline)), stopped);
        stopped.throwIfAborted();
        if (msUntil(deadline) === 0) throw this.timedOut(`${url}: ${describe(error)}`);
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

/** @param {number} deadline */
function msUntil(deadline) {
  return Math.max(0, Math.ceil(deadline - performance.now()));
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {number} deadline
 * @param {() => Error} late
 * @returns {Promise<T>}
 */
export function inTime(promise, deadline, late) {
  return new Promise((resolve, reject) => {
    // This timer keeps no Node program alive after its client has been closed.
    AbortSignal.timeout(msUntil(deadline)).onabort = () => reject(late());
    Promise.resolve(promise).then(resolve, reject);
  });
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
