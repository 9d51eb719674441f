/** How far a survivor run has come. */

import { without } from "./records.js";

/** @import { GameEvent, SurvivorProgress } from "../protocol.js" */

/** @type {SurvivorProgress} */
export const blank = {
  type: "survivor",
  hero: "",
  platforms: [],
  physics: null,
  activeSlots: 0,
  passiveSlots: 0,
  lastEnemyAt: 0,
  lastEnemy: null,
  coyoteUntil: 0,
  jumpQueuedUntil: 0,
  level: 1,
  xp: 0,
  nextXp: 0,
  totalXp: 0,
  classXp: 0,
  cards: {},
  synergies: [],
  offer: null,
  answeredAt: 0,
  chests: {},
  summons: [],
};

/**
 * @param {SurvivorProgress} old
 * @param {GameEvent} event
 * @param {number} t
 * @returns {SurvivorProgress}
 */
export function evolve(old, event, t) {
  switch (event.type) {
    case "RunOpened":
      return { ...blank, ...event, type: "survivor" };
    case "Jumped":
      return { ...old, coyoteUntil: 0, jumpQueuedUntil: 0 };
    case "SteppedOff":
      return { ...old, coyoteUntil: event.until };
    case "JumpQueued":
      return { ...old, jumpQueuedUntil: event.until };
    case "Summoned":
      return { ...old, summons: [...old.summons.filter((one) => one.until >= t), event] };
    case "RunXpGained":
      return { ...old, xp: old.xp + event.amount, totalXp: old.totalXp + event.amount };
    case "RunLeveledUp":
      return { ...old, level: event.level, xp: event.xp, nextXp: event.nextXp };
    case "XpAwarded":
      return { ...old, classXp: old.classXp + event.amount };
    case "LastEnemyEntered":
      return { ...old, lastEnemy: event.body };
    case "MatchEnded":
      return { ...old, cards: {}, synergies: [], offer: null, chests: {}, summons: [] };
    case "CardsOffered":
      return { ...old, offer: { kind: "card", cards: event.cards } };
    case "AwakeningsOffered":
      return { ...old, offer: { kind: "awakening", cards: event.cards } };
    case "CardPicked":
      return {
        ...old,
        cards: { ...old.cards, [event.card]: event.level },
        offer: null,
        answeredAt: t,
      };
    case "Awakened": {
      const cards = { ...without(old.cards, event.active), [event.card]: 1 };
      return { ...old, cards, offer: null, answeredAt: t };
    }
    case "SynergyReached":
      return { ...old, synergies: [...old.synergies, event.tag] };
    case "ChestDropped":
      return { ...old, chests: { ...old.chests, [event.chest]: [event.x, event.y] } };
    case "ChestOpened":
      return { ...old, chests: without(old.chests, event.chest) };
    default:
      return old;
  }
}
