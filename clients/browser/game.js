/** Ties the client to the screens. What is shown follows from the client's state alone. */

import { newCommandId } from "/sdk/index.js";
import { Fight } from "./fight/fight.js";
import { classNamed } from "./render/looks.js";
import { Advancement } from "./screens/advancement.js";
import { Bar } from "./screens/bar.js";
import { button, h, openDialog, Slot } from "./screens/dom.js";
import { Home, isPlayable } from "./screens/home.js";
import { lobby } from "./screens/lobby.js";
import { Notices } from "./screens/notices.js";
import { recall, remember } from "./screens/storage.js";
import { local, locale, say } from "./screens/words.js";
import { Sound } from "./sound/sound.js";

/** @import { Client, Once } from "/sdk/index.js" */
/** @import { Catalog, HeroView, PlayerAdvancedMessage } from "/sdk/protocol.js" */

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export class Game {
  sound = new Sound();
  advancement = new Advancement(this);
  #bar = new Bar(this, part("bar"));
  #home = new Home(this);
  #lobby = new Slot(h("div"));
  /** @type {Fight | null} */
  #fight = null;

  /** @param {Client} client One that has connected. @param {Catalog} catalog */
  constructor(client, catalog) {
    this.client = client;
    this.catalog = catalog;
    this.notices = new Notices(part("notices"), catalog, this.sound);
    this.#listen();
    this.refresh();
    this.advancement.recover();
  }

  /** The hero who is seated, or else the one that the player last chose. @returns {HeroView | undefined} */
  get hero() {
    const { heroes, room, playerId } = this.client;
    const seated = room?.players.find((seat) => seat.playerId === playerId)?.character;
    return heroes.get(seated?.id ?? recall("hero") ?? "") ?? seated ?? heroes.values().next().value;
  }

  /** @param {HeroView} hero */
  choose(hero) {
    remember("hero", hero.id);
    this.advancement.clearBadge(hero);
    this.refresh();
  }

  /**
   * Runs a command, and shows its failure. A retry keeps the id, so it cannot take effect twice.
   * @param {(once: Once) => Promise<unknown>} command
   */
  async attempt(command, id = newCommandId()) {
    try {
      await command({ id });
    } catch (error) {
      this.notices.fail(error, () => this.attempt(command, id));
    }
  }

  refresh() {
    const { client } = this;
    const { room, view } = client;
    if (document.documentElement.lang !== locale()) {
      client.locale = document.documentElement.lang = locale();
      document.title = say("title");
    }
    this.#followMatch();
    this.advancement.refresh();
    this.#bar.refresh();

    const fight = this.#fight;
    const result =
      fight && view.match?.outcome ? { match: view.match, xp: fight.xp, death: fight.death } : null;
    const inLobby = room && (room.status !== "playing" || !isPlayable(room));
    if (inLobby) {
      const facts = [locale(), room.id, room.hostId, room.players, result && fight?.matchId];
      this.#lobby.show(facts, () => lobby(this, room, result));
    }
    const page = room ? inLobby && this.#lobby.element : this.#home.refresh();
    if (part("menu").firstChild !== page) part("menu").replaceChildren(page || "");
  }

  #followMatch() {
    const { room, view } = this.client;
    const match = room && isPlayable(room) ? view.match : null;
    if (this.#fight?.matchId === match?.id) return;
    this.#fight?.close();
    this.#fight = match && this.hero ? new Fight(this, part("fight"), match, this.hero.id) : null;
    part("fight").hidden = !this.#fight;
    document.body.classList.toggle("fighting", !!this.#fight);
  }

  #listen() {
    const { client, notices } = this;
    client.on("change", () => this.refresh());
    client.on("commit", (commit, { live, before }) => {
      this.#followMatch();
      if (!commit.stream.startsWith("hero-")) this.#fight?.take(commit, live, before);
      else if (live) this.advancement.celebrate(commit);
    });

    client.on("player_advanced", (message) => this.#congratulate(message));
    client.on("disconnected", () => {
      this.#fight?.freeze();
      notices.connection(say("reconnecting"));
    });
    client.on("connected", () => {
      this.#fight?.resume();
      notices.connection(null);
      notices.show("synchronised");
    });
    client.on("complaint", ({ message }) => notices.toast(message));
    client.on("stopped", (error) => {
      this.#fight?.close();
      notices.connection(null);
      showStop(error.message);
    });
    addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("button:not(.action)"))
        this.sound.play("ui_click");
    });
    addEventListener("keydown", pressShortcut);
  }

  /** @param {PlayerAdvancedMessage} message */
  #congratulate({ playerId, advancedClass, tier }) {
    const seat = this.client.room?.players.find((one) => one.playerId === playerId);
    if (!seat || playerId === this.client.playerId) return;
    const values = {
      name: seat.character.name ?? "",
      class: local(classNamed(this.catalog, advancedClass).name),
    };
    this.notices.toast(say(tier > 1 ? "otherEnhanced" : "otherAdvanced", values));
    this.sound.play("ui_notification");
  }
}

/** A button's `data-key` presses it, unless the key is meant for something else. @param {KeyboardEvent} event */
function pressShortcut({ code, target, repeat, ctrlKey, metaKey }) {
  const taken =
    target instanceof Element && target.closest(code === "Enter" ? "input, button" : "input");
  if (taken || repeat || ctrlKey || metaKey || document.querySelector("dialog[open]")) return;
  const shortcut = document.querySelector(`[data-key="${code}"]`);
  if (shortcut instanceof HTMLElement) shortcut.click();
}

/** The client has ended for good: another tab has taken over, say. @param {string} why */
export function showStop(why) {
  const reload = button(say("playHere"), () => location.reload(), { class: "primary" });
  const dialog = openDialog("question", h("h2", {}, why), h("footer", {}, reload));
  dialog.addEventListener("cancel", (event) => event.preventDefault());
}
