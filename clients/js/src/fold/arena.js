/** How far an arena match has come. */

import { without } from "./records.js";

/** @import { ArenaProgress, GameEvent } from "../protocol.js" */

/** @type {ArenaProgress} */
export const blank = {
  type: "arena",
  waves: 0,
  wave: 0,
  waveSince: 0,
  nextWaveAt: null,
  respawns: 0,
  respawnsUsed: {},
  returnsAt: {},
};

/**
 * @param {ArenaProgress} old
 * @param {GameEvent} event
 * @param {number} t
 * @returns {ArenaProgress}
 */
export function evolve(old, event, t) {
  switch (event.type) {
    case "ArenaOpened":
      return { ...blank, ...event, type: "arena" };
    case "WaveStarted":
      return { ...old, wave: event.wave, waveSince: t, nextWaveAt: null };
    case "WaveCleared":
      return { ...old, nextWaveAt: event.nextWaveAt ?? null };
    case "RespawnScheduled":
      return {
        ...old,
        respawnsUsed: {
          ...old.respawnsUsed,
          [event.hero]: (old.respawnsUsed[event.hero] ?? 0) + 1,
        },
        returnsAt: { ...old.returnsAt, [event.hero]: event.returnsAt },
      };
    case "Respawned":
    case "Despawned":
      return { ...old, returnsAt: without(old.returnsAt, event.body) };
    default:
      return old;
  }
}
