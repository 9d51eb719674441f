/** The top of every screen: the title, the profile, sound, language, and the way out of a fight. */

import { button, h, openDialog, Slot } from "./dom.js";
import { classOf, icon, portrait } from "./icons.js";
import { heroProfile, rankOf } from "./profile.js";
import { locale, say, switchLocale } from "./words.js";

/** @import { HeroView } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */

export class Bar {
  /** @type {Slot | null} */
  #profile = null;
  #slot;
  #game;

  /** @param {Game} game @param {HTMLElement} element */
  constructor(game, element) {
    this.#game = game;
    this.#slot = new Slot(element);
  }

  refresh() {
    const game = this.#game;
    const { client, sound, advancement, hero } = game;
    const seated = client.room ? hero : undefined;
    const badge = !!seated && advancement.hasBadge(seated);
    const playing = client.room?.status === "playing";
    const facts = [locale(), sound.muted, playing, badge, seated?.id, seated?.level, seated?.image];
    this.#slot.show(facts, () => [
      h(
        "div",
        { class: "brand" },
        h("img", { src: "/play/seal.svg", alt: "" }),
        h("b", {}, say("title")),
        h("small", {}, say("tagline")),
      ),
      seated && this.#chip(seated, badge),
      button(icon(sound.muted ? "silence" : "sound"), () => [sound.toggle(), game.refresh()], {
        name: "sound",
        "aria-label": say(sound.muted ? "unmute" : "mute"),
      }),
      button(say("otherLanguage"), () => [switchLocale(), game.refresh()], { name: "language" }),
      playing && button(icon("door"), () => this.#askToLeave(), { "aria-label": say("leave") }),
    ]);
    if (hero && this.#profile?.element.isConnected)
      this.#profile.show(hero, () => heroProfile(game, hero));
  }

  /** @param {HeroView} hero @param {boolean} badge */
  #chip(hero, badge) {
    const { catalog } = this.#game;
    const open = () => {
      this.#profile = new Slot(h("div"));
      const close = button(say("close"), () => dialog.close());
      const dialog = openDialog("profile", this.#profile.element, h("footer", {}, close));
      this.#game.choose(hero);
      dialog.scrollTop = 0;
    };
    const label = [
      portrait(classOf(catalog, hero), hero.tier),
      h("span", {}, rankOf(catalog, hero)),
      badge && h("i", { class: "badge" }),
    ];
    return button(label, open, { class: "chip", "aria-label": say("profile"), "data-key": "KeyP" });
  }

  #askToLeave() {
    const { client } = this.#game;
    const leave = () => {
      dialog.close();
      const { room } = client;
      if (room) void this.#game.attempt((once) => client.leaveRoom(room.id, once));
    };
    const dialog = openDialog(
      "question",
      h("h2", {}, say("leaveMatch")),
      h(
        "footer",
        {},
        button(say("leave"), leave, { class: "primary" }),
        button(say("cancel"), () => dialog.close()),
      ),
    );
  }
}
