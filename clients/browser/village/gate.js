/** At the gate: which mode, how hard, and with whom. */

import { button, closeDialogs, h } from "../screens/dom.js";
import { MODES, SEATS } from "../screens/home.js";
import { classOf } from "../screens/icons.js";
import { poster } from "../screens/posters.js";
import { local, say } from "../screens/words.js";
import { difficultyPicker } from "./difficulty.js";

/** @type {import("./village.js").Interior} */
export function gate(game, { outing }) {
  const { catalog, client, hero } = game;
  if (!hero) return [];
  const { mode } = outing;
  const roads = MODES.map((one) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "mode",
        value: one,
        checked: one === mode,
        onchange: () => [outing.choose(one), game.refresh()],
      }),
      poster(catalog, one, { entry: classOf(catalog, hero), tier: hero.tier }),
      h("b", {}, say(one)),
    ),
  );
  const join = () => [
    closeDialogs(),
    game.attempt((once) => client.quickJoin(hero.id, mode, once)),
  ];
  return [
    h("div", { class: "choices roads", role: "radiogroup", "aria-label": say("mode") }, roads),
    h("p", { class: "about" }, say(`${mode}About`, { boss: local(catalog.boss.name) })),
    difficultyPicker(game, outing, mode),
    h(
      "footer",
      {},
      button(say("setOut"), () => outing.begin(), { class: "primary" }),
      SEATS[mode] > 1 && button(say("findParty"), join),
    ),
  ];
}
