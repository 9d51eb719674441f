/** The room's part of a boss fight: the ball, the suction, and the phases reached and paid for. */

import { motionOf } from "./fight.js";
import { without } from "./records.js";

/** @import { GameEvent, Lair } from "../protocol.js" */

const BOSS = "boss";

/** @type {Lair} */
export const blank = {
  type: "boss",
  boss: "",
  practice: false,
  reached: 1,
  paid: {},
  firstPhase: 1,
  bossVersion: 0,
  ball: null,
  pulls: {},
  touched: [],
  parriedAt: {},
};

/**
 * @param {Lair} old
 * @param {GameEvent} event
 * @param {number} t
 * @returns {Lair}
 */
export function evolve(old, event, t) {
  switch (event.type) {
    case "BossAnswered":
      return { ...old, bossVersion: event.version };
    case "LairOpened": {
      const { phase: firstPhase, ...rest } = event;
      return { ...blank, ...rest, firstPhase, type: "boss" };
    }
    case "PhaseCleared": {
      if (old.practice) return old;
      const paid = { ...old.paid };
      for (const hero of event.paid ?? []) paid[hero] = [...(paid[hero] ?? []), event.phase];
      return { ...old, reached: Math.max(old.reached, event.phase + 1), paid };
    }
    case "BallThrown":
      return { ...old, ball: { motion: motionOf(event, t), until: event.until } };
    case "BallPickedUp":
      return { ...old, ball: null };
    case "Pulled":
      return { ...old, pulls: { ...old.pulls, [event.hero]: event } };
    case "Dodged":
      return { ...old, pulls: without(old.pulls, event.body) };
    case "Interrupted":
      return event.body === BOSS ? { ...old, pulls: {} } : old;
    case "Dashed":
      return event.body === BOSS ? { ...old, touched: [] } : old;
    case "BlowLanded":
      return { ...old, touched: [...new Set([...old.touched, ...(event.touched ?? [])])].sort() };
    case "Parried":
      return { ...old, parriedAt: { ...old.parriedAt, [event.target]: t } };
    default:
      return old;
  }
}
