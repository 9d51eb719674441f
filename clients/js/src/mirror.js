/** What the client knows of its player: heroes, room, match, and how far it has read each stream. */

import { foldHero } from "./fold/hero.js";
import { foldRoom, withCharacter } from "./fold/room.js";
import { EMPTY_VIEW, foldView } from "./fold/view.js";
import { isHero, placesIn, resumeFrom } from "./places.js";

/** @import * as wire from "./protocol.js" */

export class Mirror {
  playerId = "";
  /** @type {Map<string, wire.HeroView>} */
  heroes = new Map();
  /** @type {wire.RoomView | null} */
  room = null;
  view = EMPTY_VIEW;
  /** @type {import("./places.js").Places} */
  #cursors = {};
  /** A room's commits are of no use without the state that they follow. */
  #syncDue = false;

  /** The fields of `hello` that say where to go on from. */
  resume() {
    return resumeFrom(this.#syncDue ? this.#heroCursors() : this.#cursors);
  }

  /** @param {wire.Welcome} welcome */
  welcome(welcome) {
    const { playerId, heroes, room } = welcome;
    const { resume, resumeAt } = this.resume();
    this.#cursors = placesIn(welcome, this.#cursors);
    this.#syncDue = Object.entries(this.#cursors).some(
      ([stream, { version, at }]) =>
        !isHero(stream) && (version !== (resume[stream] ?? 0) || at !== (resumeAt[stream] ?? at)),
    );
    if (!room || room.id !== this.room?.id) this.view = EMPTY_VIEW;
    this.playerId = playerId;
    this.heroes = new Map(heroes.map((hero) => [hero.id, hero]));
    this.room = room;
  }

  /** @param {wire.GameStateSync} sync */
  sync(sync) {
    const { room, match, boss } = sync;
    this.room = room;
    this.view = { t: room.t, match, boss };
    this.#cursors = { ...this.#heroCursors(), ...placesIn(sync, this.#cursors) };
    this.#syncDue = false;
  }

  /** @param {wire.PlayerInfo} notice */
  introduce({ playerId, character }) {
    this.room &&= withCharacter(this.room, playerId, character);
  }

  /**
   * A repeated ack shows the hero as it was then, which may be older than what is known.
   * @param {wire.HeroView} hero
   */
  adopt(hero) {
    if (hero.version >= (this.heroes.get(hero.id)?.version ?? 0)) this.heroes.set(hero.id, hero);
  }

  /**
   * Staff have imported or repaired a hero, or it has gone into quarantine.
   * @param {wire.HeroInfo} notice
   */
  review({ heroId, hero, at }) {
    if (hero) {
      this.adopt(hero);
      this.#cursors[`hero-${heroId}`] ??= { version: hero.version, at: at ?? undefined };
    } else {
      this.heroes.delete(heroId);
    }
  }

  unseat() {
    this.room = null;
    this.view = EMPTY_VIEW;
    this.#cursors = this.#heroCursors();
  }

  /**
   * Takes a commit in, or returns false for one that has come before.
   * @param {wire.Commit} commit
   * @param {boolean} live
   */
  advance(commit, live) {
    const { stream, version, at } = commit;
    const cursor = this.#cursors[stream]?.version ?? version - 1;
    if (version <= cursor) return false;
    if (live && !this.room && this.#tellsOfMe(commit, "PlayerJoined")) {
      this.#syncDue = true;
    } else if (version > cursor + 1) {
      throw new Error(`${stream} went from version ${cursor} to ${version}`);
    }
    this.#cursors[stream] = { version, at };
    if (isHero(stream)) this.#advanceHero(commit);
    else this.#advanceRoom(commit);
    return true;
  }

  /** @param {wire.Commit} commit */
  #advanceHero(commit) {
    const hero = this.heroes.get(commit.stream.slice("hero-".length));
    if (hero && commit.version > hero.version) this.heroes.set(hero.id, foldHero(hero, commit));
  }

  /**
   * After a reconnect `room` is already up to date, while `view` still has to catch up.
   * @param {wire.Commit} commit
   */
  #advanceRoom(commit) {
    if (!this.room) return;
    if (!this.#syncDue) this.view = foldView(this.view, commit);
    if (commit.stream !== `room-${this.room.id}` || commit.version <= this.room.version) return;
    if (this.#tellsOfMe(commit, "PlayerLeft")) this.unseat();
    else this.room = foldRoom(this.room, commit);
  }

  /**
   * @param {wire.Commit} commit
   * @param {"PlayerJoined" | "PlayerLeft"} type
   */
  #tellsOfMe(commit, type) {
    return commit.events.some((event) => event.type === type && event.playerId === this.playerId);
  }

  #heroCursors() {
    return Object.fromEntries(Object.entries(this.#cursors).filter(([stream]) => isHero(stream)));
  }
}
