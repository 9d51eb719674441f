/** At the post: letters from support, and what they enclose. */

import { button, h, openDialog } from "../screens/dom.js";
import { classOf, icon, portrait } from "../screens/icons.js";
import { nameTag } from "../screens/names.js";
import { rankOf } from "../screens/profile.js";
import { dated, figures, say } from "../screens/words.js";

/** @import { Mail } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */

/** @type {import("./village.js").Interior} */
export function mailbox(game, { view }) {
  const sheets = view.mail.map((letter) => sheet(game, letter)).reverse();
  if (!sheets.length) return [h("p", { class: "empty" }, say("noMail"))];
  return [h("ul", { class: "letters" }, sheets)];
}

/** @type {(game: Game, letter: Mail) => HTMLElement} */
function sheet(game, { id, text, gold, xp, sentAt, expiresAt }) {
  const claim = (/** @type {string | undefined} */ heroId) =>
    game.attempt(async (once) => {
      await game.client.command("claim_mail", { mailId: id, heroId, ...once });
      game.sound.play("level");
    });
  const take = () => (xp ? askForHero(game, xp, claim) : claim(undefined));
  return h(
    "li",
    {},
    h("small", {}, dated(sentAt)),
    h("p", { class: "text", dir: "auto" }, text || say("giftFromSupport")),
    !!expiresAt && h("small", { class: "expiry" }, say("claimBy", { time: dated(expiresAt) })),
    h(
      "footer",
      {},
      !!gold && h("p", { class: "paid" }, icon("coin"), say("paid", { n: figures(gold) })),
      !!xp && h("p", { class: "earned" }, say("earned", { n: figures(xp) })),
      button(say(gold || xp ? "claim" : "putAway"), take, { class: "primary", name: id }),
    ),
  );
}

/** @type {(game: Game, xp: number, give: (heroId: string) => unknown) => void} */
function askForHero({ catalog, client }, xp, give) {
  const heroes = [...client.heroes.values()].map((hero) =>
    button(
      [
        portrait(classOf(catalog, hero), hero.tier),
        h("span", {}, nameTag(hero.name), h("small", {}, rankOf(catalog, hero))),
      ],
      () => [dialog.close(), give(hero.id)],
      { class: "option chip", name: hero.id },
    ),
  );
  const cancel = button(say("cancel"), () => dialog.close(), { autofocus: true });
  const question = h("h2", {}, say("whoseXp", { n: figures(xp) }));
  const dialog = openDialog("question", question, ...heroes, h("footer", {}, cancel));
}
