/** Players' names in the page, each in a box that it cannot reach out of. */

import { tamed } from "../render/names.js";
import { h } from "./dom.js";
import { say } from "./words.js";

/** @typedef {string | null | undefined} Name */

const GAP = "\0";

/** For an attribute, which takes no element. @param {Name} name */
export const nameText = (name) => tamed(name) || say("nameless");

/** @param {Name} name */
export const nameTag = (name) => h("bdi", {}, nameText(name));

/** A sentence with a `{name}`. @param {Parameters<typeof say>[0]} key @param {Name} name */
export function sayOf(key, name, values = {}) {
  const [before, after] = say(key, { ...values, name: GAP }).split(GAP);
  return h("span", {}, before, nameTag(name), after);
}
