/** How each event changes the bodies, casts and projectiles of a match in any mode. */

/** @import { Body, GameEvent, Match, Motion, StatusApplied } from "../protocol.js" */

/**
 * Where a motion has led by match time `t`. At a whole `t`, it equals the server's result.
 * @param {Motion} motion
 * @param {number} t
 */
export function placeOf({ since, x, y, vx, vy, ax, ay }, t) {
  const ms = t - since;
  return {
    x: x + Math.trunc(((2000 * vx + ax * ms) * ms) / 2_000_000),
    y: y + Math.trunc(((2000 * vy + ay * ms) * ms) / 2_000_000),
  };
}

/**
 * No event marks the passing of time, so `body.statuses` may hold some that have run out.
 * @param {Body} body
 * @param {StatusApplied["kind"]} kind
 * @param {number} t
 */
export function hasStatus(body, kind, t) {
  return body.statuses.some((status) => status.kind === kind && t < status.until);
}

/**
 * @param {Pick<Motion, "x" | "y"> & Partial<Motion>} event
 * @param {number} since
 * @returns {Motion}
 */
export function motionOf({ x, y, vx = 0, vy = 0, ax = 0, ay = 0 }, since) {
  return { since, x, y, vx, vy, ax, ay };
}

/**
 * All of an event's fields but its type, with those of its motion gathered into `motion`.
 * @template {Parameters<typeof motionOf>[0] & { type: string }} E
 * @param {E} event
 * @param {number} t
 */
function inMotion({ type: _, x, y, vx, vy, ax, ay, ...rest }, t) {
  return { ...rest, motion: motionOf({ x, y, vx, vy, ax, ay }, t) };
}

/**
 * @param {Match} match Changed in place, as is its `bodies`. Its other parts are replaced.
 * @param {GameEvent} event
 * @param {number} t
 */
export function apply(match, event, t) {
  const { bodies } = match;
  switch (event.type) {
    case "MatchEnded":
      Object.assign(match, { outcome: event.outcome, casts: [], projectiles: [] });
      break;
    case "Spawned": {
      const { body: id, ...rest } = inMotion(event, t);
      bodies[id] = {
        ...rest,
        id,
        hp: event.build.stats.hp,
        heading: [0, 0],
        readyAt: {},
        statuses: [],
        rootedUntil: 0,
        dashUntil: 0,
      };
      match.serial += 1;
      break;
    }
    case "Refitted":
      set(match, event.body, { build: event.build, hp: event.hp });
      break;
    case "Respawned":
      set(match, event.body, { hp: event.hp, motion: motionOf(event, t) });
      break;
    case "Despawned":
      delete bodies[event.body];
      break;
    case "Steered":
      set(match, event.body, { heading: [event.dx ?? 0, event.dy ?? 0] });
      break;
    case "Moved":
      set(match, event.body, { motion: motionOf(event, t) });
      break;
    case "Dashed":
      set(match, event.body, { dashUntil: event.until });
      break;
    case "Dodged":
      setCooldown(match, event.body, "dodge", event.readyAt);
      break;
    case "ParryRaised":
      setCooldown(match, event.body, "parry", event.readyAt);
      break;
    case "Attacked":
      setCooldown(match, event.source, "basic", event.readyAt);
      break;
    case "SkillUsed": {
      const rootedUntil = Math.max(bodies[event.source].rootedUntil, event.rootedUntil ?? 0);
      setCooldown(match, event.source, event.skill, event.readyAt);
      set(match, event.source, { rootedUntil });
      match.casts = [...match.casts.filter((cast) => cast.until >= t), event];
      break;
    }
    case "Interrupted":
      set(match, event.body, { rootedUntil: 0, dashUntil: 0 });
      match.casts = match.casts.filter(
        (cast) => cast.source !== event.body || (cast.rootedUntil ?? 0) <= t,
      );
      break;
    case "Launched": {
      const { projectile: id, ...rest } = inMotion(event, t);
      match.projectiles = [...match.projectiles, { ...rest, id, pierced: [] }];
      match.serial += 1;
      break;
    }
    case "Pierced":
      match.projectiles = match.projectiles.map((one) =>
        one.id === event.projectile ? { ...one, pierced: [...one.pierced, event.target] } : one,
      );
      break;
    case "Veered":
      match.projectiles = match.projectiles.map((one) =>
        one.id === event.projectile
          ? { ...one, motion: motionOf(event, t), until: event.until }
          : one,
      );
      break;
    case "Landed":
      match.projectiles = match.projectiles.filter((one) => one.id !== event.projectile);
      break;
    case "StatusApplied": {
      const kept = bodies[event.target].statuses.filter(
        (one) => one.until >= t && (one.kind !== event.kind || one.cause !== event.cause),
      );
      set(match, event.target, { statuses: [...kept, event] });
      break;
    }
    case "Absorbed": {
      const statuses = bodies[event.target].statuses.map((one) =>
        one.kind === "shield" && one.cause === event.shield ? drained(one, event.left) : one,
      );
      set(match, event.target, { statuses });
      break;
    }
    case "Damaged":
    case "Healed":
      set(match, event.target, { hp: event.hp });
      break;
    case "Died":
      if (bodies[event.target].team === "heroes") set(match, event.target, { statuses: [] });
      else delete bodies[event.target];
      break;
  }
}

/**
 * @param {Match} match
 * @param {string} id
 * @param {Partial<Body>} fields
 */
function set({ bodies }, id, fields) {
  bodies[id] = { ...bodies[id], ...fields };
}

/**
 * @param {Match} match
 * @param {string} id
 * @param {string} timer
 * @param {number} readyAt
 */
function setCooldown(match, id, timer, readyAt) {
  set(match, id, { readyAt: { ...match.bodies[id].readyAt, [timer]: readyAt } });
}

/**
 * As on the wire, an amount of 0 is left out.
 * @param {StatusApplied} shield
 * @param {number} left
 */
function drained({ amount: _, ...shield }, left) {
  return left === 0 ? shield : { ...shield, amount: left };
}
