/** What the client knows of its player: heroes, room, match, followed streams and cursors. */

import { foldHero } from "./fold/hero.js";
import { foldRoom, withCharacter } from "./fold/room.js";
import { completed, EMPTY_VIEW, foldView } from "./fold/view.js";
import { placesIn, resumeFrom } from "./places.js";

/** @import * as wire from "./protocol.js" */

/** @typedef {[stream: string, view: unknown, before: unknown]} StreamChange */

export class Mirror {
  playerId = "";
  /** @type {Map<string, wire.HeroView>} */
  heroes = new Map();
  /** @type {wire.RoomView | null} */
  room = null;
  view = EMPTY_VIEW;
  /** The view of each followed stream of a studio's feature. @type {Map<string, unknown>} */
  streams = new Map();
  /** @type {import("./places.js").Places} */
  #cursors = {};
  /** Until the room's state has come, its commits cannot be folded, so it is not resumed. */
  #syncDue = false;

  /** The fields of `hello` that say where to go on from. */
  resume() {
    const places = this.#syncDue ? this.#cursorsOutsideRoom() : this.#cursors;
    return resumeFrom(places, (stream) => this.#isOfRoom(stream));
  }

  /**
   * @param {wire.Welcome} welcome
   * @returns {StreamChange[]}
   */
  welcome(welcome) {
    const { playerId, heroes = [], room, views = {} } = welcome;
    const { resume, resumeAt } = this.resume();
    if (!room || room.id !== this.room?.id) this.view = EMPTY_VIEW;
    this.playerId = playerId;
    this.heroes = new Map(heroes.map((hero) => [hero.id, hero]));
    this.room = room;
    const streams = new Set([...this.streams.keys(), ...Object.keys(views)]);
    const changes = [...streams].flatMap((stream) => this.#setView(stream, views[stream] ?? null));
    this.#cursors = placesIn(welcome, this.#cursors);
    this.#syncDue = Object.entries(this.#cursors).some(
      ([stream, { version, at }]) =>
        this.#isOfRoom(stream) &&
        (version !== (resume[stream] ?? 0) || at !== (resumeAt[stream] ?? at)),
    );
    return changes;
  }

  /** @param {wire.GameStateSync} sync */
  sync(sync) {
    const { room, match, boss = null, parts } = sync;
    this.#cursors = { ...this.#cursorsOutsideRoom(), ...placesIn(sync, this.#cursors) };
    this.room = room;
    this.view = { t: room.t, match: match && completed(match), boss, ...(parts && { parts }) };
    this.#syncDue = false;
  }

  /**
   * A feed that starts again may skip versions, so the cursor goes when the view does.
   * @param {wire.StreamInfo} notice
   */
  streamInfo({ stream, version, view, at }) {
    if (view === null) delete this.#cursors[stream];
    else this.#cursors[stream] ??= { version, at: at ?? undefined };
    return this.#setView(stream, view);
  }

  /** @param {wire.PlayerInfo} notice */
  playerInfo({ playerId, character }) {
    this.room &&= withCharacter(this.room, playerId, character);
  }

  /**
   * An ack may show a hero that has been deleted, and whose stream is no longer followed.
   * @param {wire.HeroView} hero
   */
  acknowledged(hero) {
    if (`hero-${hero.id}` in this.#cursors) this.adopt(hero);
  }

  /**
   * A repeated ack shows the hero as it was then, which may be older than what is known.
   * @param {wire.HeroView} hero
   */
  adopt(hero) {
    if (hero.version >= (this.heroes.get(hero.id)?.version ?? 0)) this.heroes.set(hero.id, hero);
  }

  /**
   * A hero was imported, repaired, renamed or restored, or else quarantined or deleted.
   * @param {wire.HeroInfo} notice
   */
  heroInfo({ heroId, hero, at, deleted }) {
    if (hero) {
      this.adopt(hero);
      this.#cursors[`hero-${heroId}`] ??= { version: hero.version, at: at ?? undefined };
    } else if (deleted) {
      this.#forgetHero(heroId);
    } else {
      this.heroes.delete(heroId);
    }
  }

  unseat() {
    this.#cursors = this.#cursorsOutsideRoom();
    this.room = null;
    this.view = EMPTY_VIEW;
  }

  /**
   * Applies a commit. Returns false for a duplicate.
   * @param {wire.Commit} commit
   * @param {boolean} live
   */
  advance(commit, live) {
    const { stream, version, at } = commit;
    const cursor = this.#cursors[stream]?.version ?? version - 1;
    if (version <= cursor) return false;
    if (live && !this.room && this.#isAboutMe(commit, "PlayerJoined")) {
      this.#syncDue = true;
    } else if (version > cursor + 1) {
      throw new Error(`${stream} went from version ${cursor} to ${version}`);
    }
    this.#cursors[stream] = { version, at };
    if (this.#isOfRoom(stream)) this.#advanceRoom(commit);
    else if (stream.startsWith("hero-")) this.#advanceHero(commit);
    return true;
  }

  /** @param {wire.Commit} commit */
  #advanceHero(commit) {
    const hero = this.heroes.get(commit.stream.slice("hero-".length));
    if (!hero || commit.version <= hero.version) return;
    if (commit.events.some(({ type }) => type === "HeroDeleted")) this.#forgetHero(hero.id);
    else this.heroes.set(hero.id, foldHero(hero, commit));
  }

  /**
   * The cursor goes too, since the feed of a restored hero may skip versions.
   * @param {string} heroId
   */
  #forgetHero(heroId) {
    this.heroes.delete(heroId);
    delete this.#cursors[`hero-${heroId}`];
  }

  /**
   * After a reconnect `room` is already up to date, while `view` still has to catch up.
   * @param {wire.Commit} commit
   */
  #advanceRoom(commit) {
    if (!this.room) return;
    if (!this.#syncDue) this.view = foldView(this.view, commit);
    if (commit.stream !== `room-${this.room.id}` || commit.version <= this.room.version) return;
    if (this.#isAboutMe(commit, "PlayerLeft")) this.unseat();
    else this.room = foldRoom(this.room, commit);
  }

  /**
   * @param {wire.Commit} commit
   * @param {"PlayerJoined" | "PlayerLeft"} type
   */
  #isAboutMe(commit, type) {
    return commit.events.some((event) => event.type === type && event.playerId === this.playerId);
  }

  #cursorsOutsideRoom() {
    const cursors = Object.entries(this.#cursors);
    return Object.fromEntries(cursors.filter(([stream]) => !this.#isOfRoom(stream)));
  }

  /**
   * A room's own stream, or one that takes part in its match, such as `boss-ROOMID-1`.
   * @param {string} stream
   */
  #isOfRoom(stream) {
    if (stream.startsWith("room-")) return true;
    return !!this.room && stream.includes(`-${this.room.id}-`) && !this.streams.has(stream);
  }

  /**
   * @param {string} stream
   * @param {unknown} view Null if the stream is not followed any more.
   * @returns {StreamChange[]} Empty if the view is as it was.
   */
  #setView(stream, view) {
    const before = this.streams.get(stream) ?? null;
    if (JSON.stringify(view) === JSON.stringify(before)) return [];
    if (view === null) this.streams.delete(stream);
    else this.streams.set(stream, view);
    return [[stream, view, before]];
  }
}
