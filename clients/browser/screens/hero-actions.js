/** Renaming and deleting a hero. */

import { button, h } from "./dom.js";
import { askFirst, askFor, field } from "./forms.js";
import { sayOf } from "./names.js";
import { say } from "./words.js";

/** @import { HeroView } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */

/** The server's own message for a bad name is meant for programmers. */
export const NAME_REFUSALS = /** @type {const} */ ({ BAD_MESSAGE: "badName" });

/** @type {(game: Game, hero: HeroView) => HTMLElement} */
export function heroActions(game, hero) {
  const { client } = game;
  const rename = () => {
    const input = field("name", "heroName", { value: hero.name ?? "" });
    askFor({ title: "renameHero", input, yes: "rename", refusals: NAME_REFUSALS }, (name, once) =>
      client.renameHero(hero.id, name, once),
    );
  };
  const remove = () =>
    askFirst(sayOf("deleteHeroAsk", hero.name), "deleteHeroAbout", "delete", () =>
      game.attempt((once) => client.deleteHero(hero.id, once)),
    );
  return h(
    "div",
    { class: "hero-actions" },
    button(say("rename"), rename, { class: "quiet", name: "rename" }),
    // The server does not delete a hero who has a seat.
    !client.room && button(say("deleteHero"), remove, { class: "quiet grave" }),
  );
}
