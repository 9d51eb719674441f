/** A player's client: every command and input of the protocol, as a method. */

import { Account } from "./account.js";
import { SagwanError } from "./errors.js";
import { newCommandId } from "./ids.js";
import { loginFor } from "./logins.js";
import { Servers } from "./servers.js";
import { Session } from "./session.js";
import { Intents } from "./storage.js";

/** @import { Topics } from "./news.js" */
/** @import * as wire from "./protocol.js" */

/**
 * @typedef {object} Options
 * @property {string} [deviceId] A guest's secret, of 16 to 128 characters.
 * @property {string | (() => Promise<string>)} [token] A function is called again on expiry.
 * @property {string | (() => Promise<string>)} [idToken] From an OpenID Connect provider. A function is called for each login.
 * @property {string} [clientVersion] Dotted numbers, such as "1.4.2". A server may turn old ones away.
 * @property {string} [platform] For analysts: up to 32 characters, and nothing personal.
 * @property {string} [locale] The language of error messages: "en", "ko", or one that the server adds.
 * @property {import("./storage.js").Store} [storage] Keeps a pending advancement over a reload.
 * @property {import("./link.js").SocketClass} [WebSocket] Needed before Node 22.
 * @property {number} [timeoutMs] For a whole call: 30 s.
 * @property {number} [silenceMs] After which a connection counts as lost: 15 s.
 */

/**
 * @typedef {object} PendingAdvancement
 * @property {string} heroId
 * @property {string} advancedClass
 * @property {boolean} done Whether the server has carried it out.
 * @property {() => Promise<wire.HeroView>} retry
 */

/** @typedef {Omit<wire.GetLeaderboard, "type" | "id" | "board">} LeaderboardOptions */

/**
 * @typedef {object} LeaderboardPage
 * @property {wire.LeaderboardEntry[]} entries
 * @property {wire.LeaderboardEntry | null} own
 * @property {number} total
 * @property {string | null} next The `after` of the next page.
 * @property {string} weekEndsAt
 */

/**
 * @typedef {object} MatchPage
 * @property {wire.Commit[]} commits
 * @property {Record<string, string>} names By id, of the characters who enter in these commits.
 * @property {number} after
 * @property {"more" | "ended" | "damaged"} status
 * @property {{ stream: string, version: number, problem: string } | null} damage
 */

/** @typedef {{ id?: string }} Once A command takes effect once for each `id`. */
/** @typedef {wire.RoomView["mode"]} Mode */

/**
 * Every call ends within `timeoutMs`, in a result or a `SagwanError`.
 * @template {string} [M=Mode] The modes of the server's app.
 */
export class Client {
  #account;
  #servers;
  #session;
  #storage;

  /**
   * @param {string | readonly string[]} urls Servers of one store, tried in turn.
   * @param {Options} options
   */
  constructor(urls, options) {
    const { deviceId, token, idToken, WebSocket = globalThis.WebSocket } = options ?? {};
    if (!deviceId && !token && !idToken) {
      throw new TypeError("Give an idToken, a deviceId or a token to log in with.");
    }
    if (!WebSocket) {
      throw new TypeError(
        "There is no WebSocket here. Use Node 22, or pass one: " +
          '`import WebSocket from "ws"`, then `new Client(url, { WebSocket, … })`.',
      );
    }
    this.#storage = options.storage;
    this.#servers = new Servers(urls, options.timeoutMs ?? 30_000);
    this.#servers.locale = options.locale;
    const login = loginFor(this.#servers, options);
    this.#session = new Session(this.#servers, {
      token: typeof token === "string" ? token : null,
      logIn: login.logIn,
      clientVersion: options.clientVersion,
      platform: options.platform,
      silenceMs: options.silenceMs ?? 15_000,
      WebSocket,
    });
    this.#account = new Account(this.#servers, this.#session, login.deviceId);
  }

  /** Resolves once logged in and caught up. From then on the client reconnects by itself. */
  connect() {
    return this.#session.start();
  }

  /** Ends the client for good. The server holds its seat as after any lost connection. */
  close() {
    this.#session.stop(new SagwanError("stopped", "CLOSED", "The client has been closed."));
  }

  /**
   * @template {keyof Topics} T
   * @param {T} topic
   * @param {(...news: Topics[T]) => void} listener
   * @returns {() => void} Unsubscribes.
   */
  on(topic, listener) {
    return this.#session.news.on(topic, listener);
  }

  get connected() {
    return this.#session.live;
  }

  get latencyMs() {
    return this.#session.link?.latencyMs ?? null;
  }

  get playerId() {
    return this.#session.mirror.playerId;
  }

  /** @returns {ReadonlyMap<string, wire.HeroView>} */
  get heroes() {
    return this.#session.mirror.heroes;
  }

  get room() {
    return this.#session.mirror.room;
  }

  /** The match as of the last commit. Each commit makes a new view, and leaves the old as it was. */
  get view() {
    return this.#session.mirror.view;
  }

  /**
   * By stream, the latest view of each that the player follows in a studio's features.
   * @returns {ReadonlyMap<string, any>}
   */
  get streams() {
    return this.#session.mirror.streams;
  }

  get locale() {
    return this.#servers.locale;
  }

  set locale(locale) {
    this.#servers.locale = locale;
    this.#session.tellLocale();
  }

  /** The one that is live, as of the last message. A match has its own, in `view.match`. */
  get contentVersion() {
    return this.#session.contentVersion;
  }

  /**
   * Classes, skills, cards and the boss. It needs no connection.
   * @param {string | null} [contentVersion] Without it, the one that is live.
   * @returns {Promise<wire.Catalog>}
   */
  catalog(contentVersion) {
    const servers = this.#servers;
    const query = contentVersion ? `?contentVersion=${encodeURIComponent(contentVersion)}` : "";
    return servers.call(
      (attempt) => servers.request(attempt, `GET /v1/catalog${query}`),
      this.#session.stopped,
    );
  }

  /** The player's links, and how many unused recovery codes they have. */
  account() {
    return this.#account.show();
  }

  /** A code that makes one other device this player. It cannot be shown again. */
  makeRecoveryCode() {
    return this.#account.makeCode();
  }

  /**
   * Makes this device, and this client, the player of the code. If `connect` has been called, it
   * resolves once that player's state has come.
   * @param {string} code
   */
  recover(code) {
    return this.#account.recover(code);
  }

  /** Adds a way to log in. @param {{ deviceId: string } | { idToken: string }} identity */
  link(identity) {
    return this.#account.link(identity);
  }

  /** Removing the link that this client logged in by stops it. @param {string} linkId */
  unlink(linkId) {
    return this.#account.unlink(linkId);
  }

  /** Revokes this token or all of the player's, and stops the client.
   * @param {{ everywhere?: boolean }} [options] */
  logout({ everywhere = false } = {}) {
    return this.#account.logOut(everywhere);
  }

  /** Erases the player for good, and stops the client. */
  deleteAccount() {
    return this.#account.delete();
  }

  /**
   * Sends any command, with its fields named as on the wire.
   * @param {string} type
   * @param {Once & Record<string, unknown>} [fields]
   * @param {Once} [options] Its `id` wins over one among the fields.
   * @returns {Promise<wire.Ack & Record<string, any>>} It has a field for each feature concerned.
   */
  command(type, fields = {}, { id = fields.id ?? newCommandId() } = {}) {
    return this.#session.command({ ...fields, type, id });
  }

  /** Sends any input once, or drops it if the connection is down or behind.
   * @param {string} type @param {Record<string, unknown>} [fields] */
  input(type, fields) {
    this.#session.input({ ...fields, type });
  }

  /** Sends any input, and again after each reconnect, until the next `hold` or the match's end.
   * @param {string} type @param {Record<string, unknown>} [fields] */
  hold(type, fields) {
    this.#session.hold({ ...fields, type });
  }

  /** @param {string} name @param {string} baseClass @param {Once} [options] */
  createHero(name, baseClass, options) {
    return this.#ask("hero", "create_hero", { name, class: baseClass, ...options });
  }

  /** @param {string} heroId */
  getHero(heroId) {
    return this.#ask("hero", "get_hero", { heroId });
  }

  /** @param {string} heroId @param {string} name @param {Once} [options] */
  renameHero(heroId, name, options) {
    return this.#ask("hero", "rename_hero", { heroId, name, ...options });
  }

  /** Gives the hero as it last was. @param {string} heroId @param {Once} [options] */
  deleteHero(heroId, options) {
    return this.#ask("hero", "delete_hero", { heroId, ...options });
  }

  /** @param {string} heroId @param {keyof wire.SpUpgrades} stat @param {Once} [options] */
  spendSp(heroId, stat, points = 1, options = {}) {
    return this.#ask("hero", "spend_sp", { heroId, stat, points, ...options });
  }

  /** @param {string} heroId @param {Once} [options] */
  resetSp(heroId, options) {
    return this.#ask("hero", "reset_sp", { heroId, ...options });
  }

  /**
   * Enhancement needs no call: it follows by itself.
   * @param {string} heroId
   * @param {string} advancedClass
   * @param {Once & { expectedVersion?: number }} [options]
   */
  async advance(heroId, advancedClass, { id = newCommandId(), expectedVersion } = {}) {
    const intents = new Intents(this.#storage, this.playerId);
    const intent = { id, heroId, advancedClass, expectedVersion };
    intents.save(intent);
    try {
      const hero = await this.#ask("hero", "advancement_request", intent);
      intents.settle(id);
      return hero;
    } catch (error) {
      if (error instanceof SagwanError && error.kind === "refused") intents.settle(id);
      throw error;
    }
  }

  /**
   * The advancement that an earlier page asked for in the last minute, and never heard back about.
   * Call it after `connect`. It is given once.
   * @returns {PendingAdvancement | null}
   */
  takePendingAdvancement() {
    const intent = new Intents(this.#storage, this.playerId).take();
    const hero = intent && this.heroes.get(intent.heroId);
    if (!hero) return null;
    const { heroId, advancedClass } = intent;
    const retry = () => this.advance(heroId, advancedClass, intent);
    return { heroId, advancedClass, done: hero.advancedClass === advancedClass, retry };
  }

  /**
   * @param {string | null} heroId Null if the mode seats none.
   * @param {M} mode
   * @param {Once & { private?: boolean }} [options] Only its code opens a private room.
   */
  createRoom(heroId, mode, options) {
    return this.#ask("room", "create_room", { heroId, mode, ...options });
  }

  /** @param {string} roomId Or the room's code. @param {string | null} [heroId] @param {Once} [options] */
  joinRoom(roomId, heroId, options) {
    return this.#ask("room", "join_room", { roomId, heroId, ...options });
  }

  /** @param {string | null} heroId Null if the mode seats none. @param {M} mode @param {Once} [options] */
  quickJoin(heroId, mode, options) {
    return this.#ask("room", "quick_join", { heroId, mode, ...options });
  }

  /** @param {string} roomId */
  getRoom(roomId) {
    return this.#ask("room", "get_room", { roomId });
  }

  /** @param {M} [mode] */
  listRooms(mode) {
    return this.#ask("rooms", "list_rooms", { mode });
  }

  /** @param {string} roomId @param {Once} [options] */
  leaveRoom(roomId, options) {
    return this.#ask("room", "leave_room", { roomId, ...options });
  }

  /** For the host only. @param {string} roomId @param {string} playerId @param {Once} [options] */
  kick(roomId, playerId, options) {
    return this.#ask("room", "kick", { roomId, playerId, ...options });
  }

  /**
   * @param {string} roomId
   * @param {Once & { phase?: number, practice?: boolean, [field: string]: unknown }} [options]
   */
  startMatch(roomId, options) {
    return this.#ask("room", "start_match", { roomId, ...options });
  }

  /** For somebody who plays alone. @param {string} roomId @param {Once} [options] */
  pauseMatch(roomId, options) {
    return this.#ask("room", "pause_match", { roomId, ...options });
  }

  /** @param {string} roomId @param {Once} [options] */
  resumeMatch(roomId, options) {
    return this.#ask("room", "resume_match", { roomId, ...options });
  }

  /**
   * @param {string} board
   * @param {LeaderboardOptions} [options]
   * @returns {Promise<LeaderboardPage>}
   */
  async leaderboard(board, options) {
    const ack = await this.command("get_leaderboard", { board, ...options });
    const { entries, own = null, total, next = null, weekEndsAt } = ack;
    return /** @type {LeaderboardPage} */ ({ entries, own, total, next, weekEndsAt });
  }

  /**
   * The match behind a leaderboard's entry. Each page is fetched when it is asked for.
   * @param {string} matchId
   * @returns {AsyncGenerator<MatchPage, void>}
   */
  async *matchPages(matchId) {
    const path = `/v1/matches/${encodeURIComponent(matchId)}/commits`;
    for (let query = ""; ; ) {
      const page = await this.#account.get(path + query);
      yield page;
      if (page.status !== "more") return;
      query = `?after=${page.after}`;
    }
  }

  /**
   * The catalog that such a match was played with.
   * @param {string} matchId
   * @returns {Promise<wire.Catalog>}
   */
  matchCatalog(matchId) {
    return this.#account.get(`/v1/matches/${encodeURIComponent(matchId)}/catalog`);
  }

  /** @param {"w" | "e"} slot @param {number} x @param {number} y @param {Once} [options] */
  async useSkill(slot, x, y, options) {
    await this.command("use_skill", { slot, x: Math.round(x), y: Math.round(y), ...options });
  }

  /** @param {string} card @param {Once} [options] */
  async pickCard(card, options) {
    await this.command("pick_card", { card, ...options });
  }

  /** @param {string} card @param {Once} [options] */
  async chooseAwakening(card, options) {
    await this.command("choose_awakening", { card, ...options });
  }

  /** Holds a direction, each part from −1 to 1, until the next move and across reconnects.
   * @param {number} x @param {number} y @param {number} [seq] */
  move(x, y, seq) {
    this.hold("move", { x, y, seq });
  }

  /** @param {number} [seq] */
  jump(seq) {
    this.input("jump", { seq });
  }

  /** @param {number} x @param {number} y @param {number} [seq] */
  dodge(x, y, seq) {
    this.input("dodge", { x, y, seq });
  }

  /** @param {number} [seq] */
  parry(seq) {
    this.input("parry", { seq });
  }

  /**
   * @template {"hero" | "room" | "rooms"} K
   * @param {K} wanted
   * @param {string} type
   * @param {Once & Record<string, unknown>} fields
   */
  async #ask(wanted, type, fields) {
    return /** @type {NonNullable<wire.Ack[K]>} */ ((await this.command(type, fields))[wanted]);
  }
}
