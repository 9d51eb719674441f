/** The choice of a difficulty, at the gate and in a room. */

import { h } from "../screens/dom.js";
import { icon } from "../screens/icons.js";
import { local, say } from "../screens/words.js";

/** @import { Mode } from "/sdk/index.js" */
/** @import { Catalog, Difficulty } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */
/** @import { Outing } from "./outing.js" */

/** @type {(catalog: Catalog, mode: string) => Difficulty[]} */
export const difficultiesOf = ({ difficulties }, mode) =>
  difficulties.filter((one) => one.mode === mode);

/** @type {(catalog: Catalog, mode: string, difficulty: number) => string} */
export const difficultyName = (catalog, mode, difficulty) =>
  local(difficultiesOf(catalog, mode).find((one) => one.difficulty === difficulty)?.name) ||
  String(difficulty);

/** @type {(game: Game, outing: Outing, mode: Mode) => HTMLElement} */
export function difficultyPicker(game, outing, mode) {
  const choices = difficultiesOf(game.catalog, mode).map((one) => {
    const locked = one.difficulty > outing.highestIn(mode);
    const radio = h("input", {
      type: "radio",
      name: "difficulty",
      value: one.difficulty,
      checked: one.difficulty === outing.difficultyIn(mode),
      disabled: locked,
      onchange: () => [outing.choose(mode, one.difficulty), game.refresh()],
    });
    return h(
      "label",
      {},
      radio,
      locked && icon("lock"),
      h("b", {}, local(one.name)),
      h("small", {}, say("meantFor", { n: one.level })),
      h("small", {}, say("goldTimes", { n: one.goldPct / 100 })),
      h("small", {}, say("xpTimes", { n: one.xpPct / 100 })),
    );
  });
  const row = h("div", { class: "choices" }, choices);
  // On a phone the row scrolls. By then it is in the page.
  queueMicrotask(() => {
    const chosen = choices[outing.difficultyIn(mode) - 1];
    row.scrollLeft = chosen.offsetLeft - (row.clientWidth - chosen.offsetWidth) / 2;
  });
  const hint = outing.highestIn(mode) < choices.length && h("small", {}, say("lockedAbout"));
  return h("fieldset", { class: "difficulties" }, h("legend", {}, say("difficulty"), hint), row);
}
