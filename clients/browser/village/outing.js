/** Where the player goes next: the mode and the difficulty that they last chose or played. */

import { closeDialogs } from "../screens/dom.js";
import { MODES, SEATS } from "../screens/home.js";
import { recall, remember } from "../screens/storage.js";
import { difficultiesOf } from "./difficulty.js";

/** @import { Mode } from "/sdk/index.js" */
/** @import { Game } from "../game.js" */
/** @import { Village } from "./village.js" */

export class Outing {
  /** True between asking for a room and the start of its match, when no lobby need be shown. */
  underWay = false;
  #game;
  #village;

  /** @param {Game} game @param {Village} village */
  constructor(game, village) {
    this.#game = game;
    this.#village = village;
  }

  get mode() {
    return MODES.find((mode) => mode === recall("mode")) ?? "survivor";
  }

  get difficulty() {
    return this.difficultyIn(this.mode);
  }

  /** @param {Mode} mode */
  highestIn(mode) {
    const offered = difficultiesOf(this.#game.catalog, mode).length;
    return Math.min(this.#village.view.difficulties?.[mode] ?? 1, offered);
  }

  /** A guest may have played above what is open to them. @param {Mode} mode */
  difficultyIn(mode) {
    return Math.min(Number(recall(`difficulty.${mode}`)) || 1, this.highestIn(mode));
  }

  /** @param {Mode} mode */
  choose(mode, difficulty = this.difficultyIn(mode)) {
    remember("mode", mode);
    remember(`difficulty.${mode}`, String(difficulty));
  }

  /** Opens a room for the hero alone, and starts its match. */
  async begin() {
    const game = this.#game;
    const { client, hero } = game;
    const { mode, difficulty } = this;
    if (!hero || this.underWay) return;
    closeDialogs();
    this.underWay = true;
    await game.attempt(async ({ id }) => {
      const room = await client.createRoom(hero.id, mode, { id, private: SEATS[mode] > 1 });
      await client.startMatch(room.id, { id: `${id}-start`, difficulty });
    });
    this.underWay = false;
    game.refresh();
  }
}
