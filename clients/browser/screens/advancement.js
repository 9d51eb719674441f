/** Advancing a hero: the badge, the choice, the confirmation, and what follows. */

import { classNamed } from "../render/looks.js";
import { playCutscene } from "./cutscenes.js";
import { button, closeDialogs, h, openDialog, Slot } from "./dom.js";
import { classOf, portrait } from "./icons.js";
import { abilities, canAdvance, figure, STATS, spelled } from "./profile.js";
import { recall, remember } from "./storage.js";
import { local, say } from "./words.js";

/** @import { ClassEntry, Commit, HeroView } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */

export class Advancement {
  /** @type {{heroId: string, dialog: HTMLDialogElement, slot: Slot} | null} */
  #choice = null;
  /** The heroes whose advancement this page has shown. */
  #celebrated = new Set();
  /** Cutscenes are queued: a hero past the level of enhancement gets both. */
  #cutscenes = Promise.resolve();
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** @param {HeroView} hero */
  hasBadge(hero) {
    return canAdvance(this.#game.catalog, hero) && !recall(`seen.${hero.id}`);
  }

  /** @param {HeroView} hero */
  clearBadge(hero) {
    if (this.hasBadge(hero)) remember(`seen.${hero.id}`, "true");
  }

  /** @param {string} heroId */
  offer(heroId) {
    const dialog = openDialog("choice");
    this.#choice = { heroId, dialog, slot: new Slot(dialog) };
    this.#game.refresh();
  }

  /** Updates the open dialog when the hero changes. */
  refresh() {
    if (!this.#choice?.dialog.open) return;
    const { catalog, client, notices } = this.#game;
    const { heroId, dialog, slot } = this.#choice;
    const hero = client.heroes.get(heroId);
    if (!hero || !canAdvance(catalog, hero)) {
      closeDialogs();
      return notices.toast(say("heroChanged"));
    }
    this.clearBadge(hero);
    const base = classOf(catalog, hero);
    slot.show([hero.level, hero.baseStats], () => [
      h("h2", {}, say("choosePath", { class: local(base.name) })),
      h(
        "div",
        { class: "paths" },
        base.advancements.map((id) => this.#preview(hero, catalog.classes[id])),
      ),
      h(
        "footer",
        {},
        button(say("cancel"), () => dialog.close()),
      ),
    ]);
  }

  /** @param {Commit} commit A live one, of one of the player's heroes. */
  celebrate({ stream, events }) {
    const { catalog, client, notices } = this.#game;
    const hero = client.heroes.get(stream.slice("hero-".length));
    if (!hero) return;
    const entry = classOf(catalog, hero);
    for (const event of events) {
      if (event.type === "AdvancementOpened") notices.show("advancement_open");
      if (event.type === "Advanced") {
        this.#celebrated.add(hero.id);
        this.#show(
          "advanced",
          { entry: classNamed(catalog, hero.class), tier: 1 },
          { entry, tier: 1 },
        );
      }
      if (event.type === "Enhanced") this.#show("enhanced", { entry, tier: 1 }, { entry, tier: 2 });
    }
    if (events.some(({ type }) => type === "LeveledUp"))
      notices.toast(say("leveledUp", { n: hero.level }));
  }

  /** Settles an advancement that an earlier page asked for, and never heard back about. */
  recover() {
    const { catalog, client, notices } = this.#game;
    const pending = client.takePendingAdvancement();
    if (!pending) return;
    const values = { class: local(classNamed(catalog, pending.advancedClass).name) };
    if (pending.done) return notices.show("advanced", values);
    const retry = () => [dialog.close(), this.#game.attempt(pending.retry)];
    const dialog = openDialog(
      "question",
      h("h2", {}, say("advanceLost", values)),
      h(
        "footer",
        {},
        button(say("retry"), retry, { class: "primary" }),
        button(say("cancel"), () => dialog.close()),
      ),
    );
  }

  /** @param {string} notice @param {Parameters<typeof playCutscene>[2]} from @param {Parameters<typeof playCutscene>[3]} to */
  #show(notice, from, to) {
    this.#cutscenes = this.#cutscenes.then(() => playCutscene(this.#game, notice, from, to));
  }

  /** The figures are before SP, which is added to both alike. @param {HeroView} hero @param {ClassEntry} path */
  #preview(hero, path) {
    const [{ stats }] = path.tiers;
    const rows = STATS.map((stat) => {
      const gain = Math.round(100 * (figure(stats, stat) / figure(hero.baseStats, stat) - 1));
      const change = h("em", { class: gain ? "gain" : "" }, gain ? `+${gain}%` : "±0%");
      return h("li", {}, h("span", {}, say(stat)), h("b", {}, spelled(stats, stat)), change);
    });
    const about = h("div", {}, h("h3", {}, local(path.name)), h("p", {}, local(path.concept)));
    return h(
      "article",
      { "aria-label": local(path.name) },
      h("div", { class: "who" }, portrait(path), about),
      h("ul", { class: "stats" }, rows),
      abilities(this.#game.catalog, path, hero.level),
      button(say("choose"), () => this.#confirm(hero, path), { class: "primary", name: path.id }),
    );
  }

  /** @param {HeroView} seen The hero as the player saw it when choosing. @param {ClassEntry} path */
  #confirm(seen, path) {
    const { client, notices } = this.#game;
    const values = { class: local(path.name) };
    const advance = async () => {
      const hero = client.heroes.get(seen.id);
      dialog.close();
      if (hero?.level !== seen.level) return notices.toast(say("heroChanged"));
      closeDialogs();
      await this.#game.attempt(async (once) => {
        await client.advance(hero.id, path.id, { ...once, expectedVersion: hero.version });
        // The answer came by way of a catch-up, which plays no cutscene.
        if (!this.#celebrated.delete(hero.id)) notices.show("advanced", values);
      });
    };
    const terms = /** @type {const} */ (["statsChange", "spKept", "noWayBack"]);
    const dialog = openDialog(
      "question",
      portrait(path),
      h("h2", {}, say("advanceTo", values)),
      h(
        "ul",
        {},
        terms.map((term) => h("li", {}, say(term))),
      ),
      h(
        "footer",
        {},
        button(say("confirm"), advance, { class: "primary" }),
        button(say("cancel"), () => dialog.close(), { autofocus: true }),
      ),
    );
  }
}
