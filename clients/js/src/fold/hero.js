/** @import { Commit, HeroView } from "../protocol.js" */

const NO_UPGRADES = { hp: 0, attack: 0, attackSpeed: 0, speed: 0, range: 0 };

/**
 * An event carries its results under the view's own names, so each field that both have is copied.
 * @param {HeroView} old
 * @param {Commit} commit
 * @returns {HeroView}
 */
export function foldHero(old, commit) {
  const hero = { ...old };
  for (const event of commit.events) {
    const results = Object.entries(event).filter(([name]) => Object.hasOwn(old, name));
    Object.assign(hero, Object.fromEntries(results));
    if (event.type === "SpReset") hero.spUpgrades = NO_UPGRADES;
    if (event.type === "Recovered") Object.assign(hero, event.character);
  }
  return { ...hero, id: old.id, version: commit.version };
}
