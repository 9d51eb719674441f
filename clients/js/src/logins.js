/** The ways of getting a token: by a device, by an ID token, or from the studio's backend. */

import { SagwanError } from "./errors.js";
import { ATTEMPT_MS, inTime } from "./servers.js";

/** @import { Options } from "./client.js" */
/** @import { Attempt, Servers } from "./servers.js" */

/** @typedef {(attempt: Attempt) => Promise<{ token: string, playerId?: string }>} LogIn */

/**
 * @param {Servers} servers
 * @param {Options} options
 * @returns {{ logIn: LogIn | null, deviceId?: string }} With the device, if that is what logs in.
 */
export function loginFor(servers, { deviceId, token, idToken }) {
  if (typeof token === "function") return { logIn: fromBackend(token) };
  if (idToken) return { logIn: byProvider(servers, idToken) };
  if (!deviceId) return { logIn: null };
  const body = { deviceId };
  return { deviceId, logIn: (attempt) => servers.request(attempt, "POST /v1/auth/guest", body) };
}

/**
 * The studio's own backend may hang or be down for a moment too.
 * @param {() => Promise<string>} source
 * @returns {LogIn}
 */
function fromBackend(source) {
  return async ({ deadline }) => {
    const limit = Math.min(deadline, performance.now() + ATTEMPT_MS);
    return { token: await inTime(source(), limit, () => new Error("no token came")) };
  };
}

/**
 * Asking may show the player a dialog, so an ID token is kept until a server has answered it.
 * @param {Servers} servers
 * @param {string | (() => Promise<string>)} source
 * @returns {LogIn}
 */
function byProvider(servers, source) {
  const ask = async () => (typeof source === "function" ? source() : source);
  /** @type {string | null} */
  let kept = null;
  return async (attempt) => {
    const fresh = kept === null;
    kept ??= await inTime(ask(), attempt.deadline, () => new Error("no ID token came"));
    try {
      const login = await servers.request(attempt, "POST /v1/auth/oidc", { idToken: kept });
      kept = null;
      return login;
    } catch (error) {
      if (!(error instanceof SagwanError)) throw error;
      kept = null;
      throw fresh || error.code !== "UNAUTHORIZED" ? error : new Error("the ID token has expired");
    }
  };
}
