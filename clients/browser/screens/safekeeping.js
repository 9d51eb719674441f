/** Offers a recovery code once a hero is worth keeping. The offer is a strip, and blocks nothing. */

import { button, h, Slot } from "./dom.js";
import { makeCodeButton } from "./recovery.js";
import { askForLastingStorage, recall, remember } from "./storage.js";
import { locale, say } from "./words.js";

/** @import { Game } from "../game.js" */

const WORTH_KEEPING_LEVEL = 5;

export class Safekeeping {
  #strip = new Slot(h("aside", { class: "panel safekeeping" }));
  /** What the server was last asked about: a player, and the level that they had reached. */
  #asked = "";
  #lacksCode = false;
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** The offer, if one is due. Call it only outside a fight: a browser may prompt for storage. */
  refresh() {
    const milestone = this.#milestone;
    if (milestone <= Number(recall(this.#key))) return null;
    void this.#check(`${this.#key} ${milestone}`);
    if (!this.#lacksCode) return null;
    this.#strip.show(locale(), () => [
      h("p", {}, h("b", {}, say("keepSafe")), say("keepSafeAbout")),
      h(
        "footer",
        {},
        makeCodeButton(this.#game),
        button(say("notNow"), () => this.settle()),
      ),
    ]);
    return this.#strip.element;
  }

  /** There is no offer again until the next milestone. */
  settle() {
    remember(this.#key, String(Math.max(this.#milestone, Number(recall(this.#key)))));
    this.#game.refresh();
  }

  get #key() {
    return `offered.${this.#game.client.playerId}`;
  }

  /** The last of the two levels that any hero has reached, or 0. */
  get #milestone() {
    const { client, catalog } = this.#game;
    const best = Math.max(0, ...[...client.heroes.values()].map((hero) => hero.level));
    const levels = [WORTH_KEEPING_LEVEL, catalog.progression.advancementLevel];
    return Math.max(0, ...levels.filter((level) => level <= best));
  }

  /** @param {string} occasion */
  async #check(occasion) {
    if (this.#asked === occasion) return;
    this.#asked = occasion;
    this.#lacksCode = false;
    askForLastingStorage();
    // Nobody asked for this, so a failure is not shown: the next page tries again.
    const account = await this.#game.client.account().catch(() => null);
    if (!account || this.#asked !== occasion) return;
    this.#lacksCode = !account.recoveryCodes;
    if (this.#lacksCode) this.#game.refresh();
    else this.settle();
  }
}
