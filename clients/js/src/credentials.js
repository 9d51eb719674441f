/** The token that the socket and the account's calls share, and whose turn it is to change it. */

import { inTime } from "./servers.js";

/** @import { LogIn } from "./logins.js" */
/** @import { Attempt, Servers } from "./servers.js" */

export class Credentials {
  /** A deletion went unanswered, so a login might begin a new player. */
  mayBeDeleted = false;
  /** A recovery went unanswered, so only a login can tell whose the device is. */
  mayHaveMoved = false;
  #servers;
  #logIn;
  #onRecovery;
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();

  /**
   * @param {Servers} servers
   * @param {string | null} token
   * @param {LogIn | null} logIn
   * @param {(playerId: string) => void} onRecovery
   */
  constructor(servers, token, logIn, onRecovery) {
    this.token = token;
    this.#servers = servers;
    this.#logIn = logIn;
    this.#onRecovery = onRecovery;
  }

  get renewable() {
    return this.#logIn !== null && !this.mayBeDeleted;
  }

  /**
   * The server closes the socket before it answers the call that revoked its token. So logins,
   * account calls and the socket's verdict on a token take turns, and each sees how the last ended.
   * @template T
   * @param {() => T | Promise<T>} work
   * @param {number} [deadline] For the wait.
   */
  async inTurn(work, deadline) {
    const earlier = this.#lastTurn;
    const late = () => this.#servers.timedOut("an earlier login or call has no answer");
    const done = (deadline === undefined ? earlier : inTime(earlier, deadline, late)).then(work);
    this.#lastTurn = Promise.allSettled([earlier, done]).then(() => {});
    return done;
  }

  /**
   * Logs in if there is no token. Call it in turn.
   * @param {Attempt} attempt
   */
  async current(attempt) {
    if (this.token !== null) return this.token;
    const { token, playerId } = (await this.#logIn?.(attempt)) ?? {};
    if (typeof token !== "string") throw new Error("the login gave no token");
    if (this.mayHaveMoved && playerId) this.recovered({ token, playerId });
    else this.token = token;
    return token;
  }

  /** @param {import("./protocol.js").Login} login */
  recovered({ token, playerId }) {
    this.token = token;
    this.mayBeDeleted = false;
    this.mayHaveMoved = false;
    this.#onRecovery(playerId);
  }
}
