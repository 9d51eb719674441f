/** A match as the fold of its commits. It holds no rule and no figure: events carry outcomes. */

import * as arena from "./arena.js";
import { foldBoss } from "./boss.js";
import { apply } from "./fight.js";
import * as lair from "./lair.js";
import * as survivor from "./survivor.js";

/** @import { Boss, Commit, GameEvent, Match, MatchStarted } from "../protocol.js" */

/**
 * @typedef {object} View
 * @property {number} t The match clock at the last commit, in ms.
 * @property {Match | null} match The match in play, or the last one.
 * @property {Boss | null} boss Its HP and its attack. Its body is among those of the match.
 */

/** @typedef {Match["progress"]} Progress */
/** @typedef {{ blank: Progress, evolve(old: Progress, event: GameEvent, t: number): Progress }} Mode */

/** @type {Record<Match["mode"], Mode>} */
const MODES = { arena, boss: lair, survivor };

/** @type {View} */
export const EMPTY_VIEW = { t: 0, match: null, boss: null };

/**
 * The view after one commit of a room or its boss. The view that was passed in stays as it was.
 * @param {View} view
 * @param {Pick<Commit, "stream" | "version" | "t" | "events">} commit
 * @returns {View}
 */
export function foldView(view, commit) {
  if (commit.stream === `boss-${view.match?.id}`) {
    return { ...view, t: Math.max(view.t, commit.t ?? 0), boss: foldBoss(view.boss, commit) };
  }
  if (!commit.stream.startsWith("room-")) return view;
  const t = commit.t ?? 0;
  let match = view.match && { ...view.match, bodies: { ...view.match.bodies } };
  for (const event of commit.events) {
    if (event.type === "MatchStarted") {
      match = opened(event);
    } else if (match) {
      apply(match, event, t);
      match.progress = MODES[match.mode].evolve(match.progress, event, t);
    }
  }
  return { t: commit.t ?? view.t, match, boss: match?.id === view.match?.id ? view.boss : null };
}

/**
 * Whether the clock waits for the player's choice.
 * @param {Match} match
 */
export function isPaused({ progress }) {
  return progress.type === "survivor" && progress.offer !== null;
}

/**
 * @param {MatchStarted} event
 * @returns {Match}
 */
function opened({ matchId, mode, contentVersion, width, height }) {
  return {
    id: matchId,
    mode,
    contentVersion,
    width,
    height,
    progress: MODES[mode].blank,
    outcome: null,
    seed: 0,
    serial: 0,
    bodies: {},
    casts: [],
    projectiles: [],
  };
}
