/** What stands around the picture: the party, the moments and the notices. */

import { cardText, clock, element, nameIn, say, write } from "./words.js";

/** @import { Body, Catalog, Match } from "/sdk/protocol.js" */
/** @import { Moment } from "./moments.js" */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} topic A later notice replaces one of the same topic.
 * @param {string | null} text
 */
export function notify(topic, text, tone = "warn") {
  const old = byId("notices").querySelector(`.${topic}`);
  if (text === null) old?.remove();
  else if (old) write(old, text);
  else byId("notices").append(element("p", `notice ${tone} ${topic}`, text));
}

export class Party {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #catalog;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
  }

  /**
   * @param {string} hero
   * @param {string} name
   * @param {() => void} follow
   */
  add(hero, name, follow) {
    const parts = [
      element("strong", "", name),
      element("span", ""),
      element("span", "muted small"),
    ];
    const row = element("button", "", ...parts);
    row.addEventListener("click", follow);
    this.#rows.set(hero, row);
    byId("party").append(row);
  }

  /**
   * @param {Match} match
   * @param {string | null} followed
   */
  show(match, followed) {
    for (const [hero, row] of this.#rows) {
      const [, health, build] = row.children;
      const body = match.bodies[hero];
      row.ariaPressed = String(hero === followed);
      health.className = body?.hp === 0 ? "mono bad" : "mono";
      write(health, body ? `${body.hp} / ${body.build.stats.hp}` : say("gone"));
      write(build, body ? this.#describe(body, match) : "");
    }
  }

  /**
   * @param {Body} body
   * @param {Match} match
   */
  #describe({ build }, { progress }) {
    const held = Object.entries(progress.type === "survivor" ? progress.cards : {});
    const cards = held.map(([card, level]) => cardText(this.#catalog, card, level));
    return [nameIn(this.#catalog.classes, build.kind), ...cards].join(" · ");
  }
}

export class MomentList {
  /** @type {[t: number, pin: HTMLElement][]} */
  #pins = [];

  /**
   * @param {Moment} moment
   * @param {() => void} go
   */
  add({ t, text, death }, go) {
    const button = element("button", "", element("span", "mono muted", clock(t)), text);
    button.addEventListener("click", go);
    byId("moments").append(element("li", death ? "death" : "", button));
    const pin = element("i", death ? "death" : "");
    pin.title = text;
    this.#pins.push([t, pin]);
    byId("pins").append(pin);
  }

  /** @param {number} lengthMs */
  spreadOver(lengthMs) {
    for (const [t, pin] of this.#pins) pin.style.left = `${(100 * t) / (lengthMs || 1)}%`;
  }
}
