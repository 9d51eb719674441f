/** @import { Commit, HeroView } from "../protocol.js" */

/** A hero's events carry their results under the view's own names, so no formula is needed here. */
const RESULTS = new Set(
  "level xp sp spUpgrades advancedClass tier stats baseStats skills image".split(" "),
);
const NO_UPGRADES = { hp: 0, attack: 0, attackSpeed: 0, speed: 0, range: 0 };

/**
 * @param {HeroView} old
 * @param {Commit} commit
 * @returns {HeroView}
 */
export function foldHero(old, commit) {
  const hero = { ...old };
  for (const event of commit.events) {
    const results = Object.entries(event).filter(([name]) => RESULTS.has(name));
    Object.assign(hero, Object.fromEntries(results));
    if (event.type === "SpReset") hero.spUpgrades = NO_UPGRADES;
    if (event.type === "Recovered") Object.assign(hero, event.character);
  }
  return { ...hero, version: commit.version };
}
