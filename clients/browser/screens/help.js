/** The controls, in a few words. The style sheet shows the keys or the touch line. */

import { h } from "./dom.js";
import { say } from "./words.js";

export const KEY_NAMES = { w: "Shift", e: "R", dodge: "Space", parry: "F", jump: "Space" };

/** @param {string} mode */
export function controlsHelp(mode) {
  /** @type {[Parameters<typeof say>[0], ...string[]][]} */
  const rows =
    mode === "survivor"
      ? [
          ["move", "A", "D"],
          ["jump", KEY_NAMES.jump],
        ]
      : [
          ["move", "W", "A", "S", "D"],
          ["skills", KEY_NAMES.w, KEY_NAMES.e],
          ["dodge", KEY_NAMES.dodge],
          ["parry", KEY_NAMES.parry],
        ];
  const keys = rows.map(([what, ...names]) =>
    h(
      "span",
      {},
      names.map((name) => h("kbd", {}, name)),
      say(what),
    ),
  );
  return h(
    "div",
    { class: "help" },
    h("div", { class: "for-keys" }, keys),
    h("p", { class: "for-keys" }, say(mode === "survivor" ? "autoCards" : "autoAttack")),
    h("p", { class: "for-touch" }, say("touchHelp")),
  );
}
