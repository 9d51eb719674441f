/** The HTTP calls with which a player looks after their account, and what each does to the client. */

import { Busy, SagwanError } from "./errors.js";

/** @import { AccountView, Login, NewLink } from "./protocol.js" */
/** @import { Attempt, Servers } from "./servers.js" */
/** @import { Session } from "./session.js" */

export class Account {
  #servers;
  #session;
  #credentials;
  #deviceId;

  /**
   * @param {Servers} servers
   * @param {Session} session
   * @param {string} [deviceId] If the client logs in by it.
   */
  constructor(servers, session, deviceId) {
    this.#servers = servers;
    this.#session = session;
    this.#credentials = session.credentials;
    this.#deviceId = deviceId;
  }

  /** @returns {Promise<AccountView>} */
  show() {
    return this.get("/v1/account");
  }

  /** Any other route that needs the player's token. @param {string} path */
  get(path) {
    return this.#inTurn((deadline) => this.#call(deadline, `GET ${path}`));
  }

  /** @returns {Promise<string>} */
  async makeCode() {
    const route = "POST /v1/auth/recovery-codes";
    return (await this.#inTurn((deadline) => this.#call(deadline, route))).code;
  }

  /** @param {NewLink} identity @returns {Promise<AccountView>} */
  link(identity) {
    return this.#inTurn((deadline) => this.#call(deadline, "POST /v1/account/links", identity));
  }

  /** @param {string} linkId @returns {Promise<AccountView>} */
  unlink(linkId) {
    return this.#inTurn(async (deadline) => {
      // A URL drops a segment of dots, and `..` would leave the path of the account's deletion.
      if (/^\.{0,2}$/.test(linkId)) {
        throw new SagwanError("refused", "NOT_FOUND", "There is no such link.");
      }
      const route = `DELETE /v1/account/links/${encodeURIComponent(linkId)}`;
      const account = await this.#call(deadline, route);
      // Only a token that came by the removed link is shown none.
      if (account.links.length === 0) this.#end("This client's link has been removed.");
      return account;
    });
  }

  /** @param {boolean} everywhere */
  logOut(everywhere) {
    return this.#inTurn(async (deadline) => {
      await this.#call(deadline, "POST /v1/auth/logout", { everywhere });
      this.#end("You have been logged out.");
    });
  }

  delete() {
    return this.#inTurn(async (deadline) => {
      try {
        await this.#call(deadline, "DELETE /v1/account");
      } catch (error) {
        if (isTimeOut(error) && this.#credentials.token) this.#credentials.mayBeDeleted = true;
        throw error;
      }
      this.#end("The account has been deleted.");
    });
  }

  /** @param {string} code */
  async recover(code) {
    if (!this.#deviceId) throw new TypeError("Only a client that logs in by deviceId can recover.");
    const body = { code, deviceId: this.#deviceId };
    const deadline = this.#servers.deadline();
    await this.#inTurn(async () => {
      try {
        this.#credentials.recovered(await this.#useCode(deadline, body));
      } catch (error) {
        if (isTimeOut(error) && this.#credentials.renewable) this.#session.logInAfresh();
        throw error;
      }
    }, deadline);
    await this.#session.untilLive(deadline);
  }

  /** @param {number} deadline @param {object} body @returns {Promise<Login>} */
  #useCode(deadline, body) {
    let attempts = 0;
    /** @param {Attempt} attempt */
    const send = async (attempt) => {
      attempts += 1;
      try {
        return await this.#servers.request(attempt, "POST /v1/auth/recover", body);
      } catch (error) {
        // Wrong codes bar an address for a minute, which the player should hear at once. But an
        // earlier attempt may have taken effect, and then this is no refusal.
        if (!(error instanceof Busy) || error.code !== "RATE_LIMITED" || attempts > 1) throw error;
        throw new SagwanError("refused", error.code, error.reason);
      }
    };
    return this.#servers.call(send, this.#session.stopped, deadline);
  }

  /**
   * @template T
   * @param {(deadline: number) => Promise<T>} work
   */
  #inTurn(work, deadline = this.#servers.deadline()) {
    return this.#credentials.inTurn(() => {
      this.#session.stopped.throwIfAborted();
      return work(deadline);
    }, deadline);
  }

  /**
   * Sends a request with the token, which is renewed once if it has expired.
   * @param {number} deadline
   * @param {string} route
   * @param {object} [body]
   */
  #call(deadline, route, body) {
    const credentials = this.#credentials;
    let fresh = false;
    /** @type {(attempt: Attempt) => Promise<any>} */
    const send = async (attempt) => {
      fresh ||= credentials.token === null;
      const token = await credentials.current(attempt);
      try {
        return await this.#servers.request(attempt, route, body, token);
      } catch (error) {
        if (!(error instanceof SagwanError)) throw error;
        if (error.code === "LOGGED_OUT") throw this.#end(error.message);
        if (error.code !== "UNAUTHORIZED" || fresh || !credentials.renewable) throw error;
        // A wrong ID token has the same code, and is no reason to log in again.
        if (body && "idToken" in body && (await this.#isAccepted(attempt, token))) throw error;
        credentials.token = null;
        return send(attempt);
      }
    };
    return this.#servers.call(send, this.#session.stopped, deadline);
  }

  /** @param {Attempt} attempt @param {string} token */
  async #isAccepted(attempt, token) {
    try {
      await this.#servers.request(attempt, "GET /v1/account", undefined, token);
      return true;
    } catch (error) {
      if (error instanceof SagwanError) return error.code !== "UNAUTHORIZED";
      throw error;
    }
  }

  /** @param {string} message */
  #end(message) {
    const reason = new SagwanError("stopped", "LOGGED_OUT", message);
    this.#session.stop(reason);
    return reason;
  }
}

/** @param {unknown} error */
function isTimeOut(error) {
  return error instanceof SagwanError && error.kind === "timed_out";
}
