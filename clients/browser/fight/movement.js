/** The server's rules for moving a hero, as far as a client needs them to look ahead. */

import { exactPlaceOf } from "../render/figures.js";

/** @import { Body, Catalog, Match, SurvivorProgress } from "/sdk/protocol.js" */
/** @import { Point } from "../render/art/ink.js" */
/** @typedef {{type: "move" | "dodge" | "jump", x: number, y: number, at: number}} Press */

const STEP_MS = 10;

/**
 * Where a hero will be at `to`, given how they were at `from` and what is pressed in between.
 * @param {Catalog} catalog @param {Match} match @param {Body} hero
 * @param {Press[]} presses In order. One that is overdue counts at once.
 * @param {number} from @param {number} to
 * @returns {Point}
 */
export function predictPlace(catalog, match, hero, presses, from, to) {
  const { progress } = match;
  const mover =
    progress.type === "survivor"
      ? new SideViewMover(match, progress, hero, from)
      : new TopDownMover(catalog, match, hero, from);
  const waiting = [...presses];
  for (let t = from; t < to; ) {
    while (waiting.length && waiting[0].at <= t)
      mover.press(/** @type {Press} */ (waiting.shift()), t);
    const next = Math.min(to, t + STEP_MS, waiting[0]?.at ?? to);
    mover.step(t, (next - t) / 1000, speedOf(catalog, hero, t));
    mover.x = Math.max(0, Math.min(match.width, mover.x));
    t = next;
  }
  return { x: mover.x, y: mover.y };
}

/** @type {(catalog: Catalog, hero: Body, t: number) => number} */
function speedOf(catalog, hero, t) {
  const held = hero.statuses.filter((status) => t < status.until);
  if (hero.hp <= 0 || t < hero.rootedUntil || held.some(({ kind }) => kind === "stun")) return 0;
  const passives = catalog.classes[hero.build.kind]?.passives ?? [];
  const boosts = [...passives.filter(({ id }) => hero.build.passives?.includes(id)), ...held];
  return boosts.reduce(
    (speed, { boost }) => speed * (1 + (boost?.speedPct ?? 0) / 100),
    hero.build.stats.speed,
  );
}

/** In the arena and the boss fight. */
class TopDownMover {
  /** @param {Catalog} catalog @param {Match} match @param {Body} hero @param {number} t */
  constructor(catalog, match, hero, t) {
    const { x, y } = exactPlaceOf(hero.motion, t);
    this.x = x;
    this.y = y;
    this.hero = hero;
    this.height = match.height;
    this.dodge = catalog.combat.dodge;
    this.dodgeReadyAt = hero.readyAt.dodge ?? 0;
    this.heading = { x: hero.heading[0] / 1000, y: hero.heading[1] / 1000 };
    this.dash = { vx: hero.motion.vx, vy: hero.motion.vy, until: hero.dashUntil };
    this.pull = match.progress.type === "boss" ? match.progress.pulls[hero.id] : undefined;
  }

  /** @param {Press} press @param {number} t */
  press({ type, x, y }, t) {
    if (type === "move") this.heading = { x, y };
    const stunned = this.hero.statuses.some(({ kind, until }) => kind === "stun" && t < until);
    if (type !== "dodge" || t < this.dodgeReadyAt || this.hero.hp <= 0 || stunned) return;
    const { distance, durationMs, cooldownMs } = this.dodge;
    const pace = (1000 * distance) / durationMs / Math.hypot(x, y);
    this.dash = { vx: x * pace, vy: y * pace, until: t + durationMs };
    this.dodgeReadyAt = t + cooldownMs;
    this.pull = undefined;
  }

  /** @param {number} t @param {number} seconds @param {number} speed */
  step(t, seconds, speed) {
    const pull = this.pull && t < this.pull.until ? this.pull : { vx: 0, vy: 0 };
    const walk = { vx: this.heading.x * speed + pull.vx, vy: this.heading.y * speed + pull.vy };
    const { vx, vy } = t < this.dash.until ? this.dash : walk;
    this.x += vx * seconds;
    this.y = Math.max(0, Math.min(this.height, this.y + vy * seconds));
  }
}

/** In a survivor run. */
class SideViewMover {
  /** @param {Match} match @param {SurvivorProgress} run @param {Body} hero @param {number} t */
  constructor(match, run, { motion, heading, build }, t) {
    if (!run.physics) throw new Error(`the run ${match.id} has not opened`);
    const { x, y } = exactPlaceOf(motion, t);
    this.x = x;
    this.y = y;
    this.vy = motion.vy + (motion.ay * (t - motion.since)) / 1000;
    this.standing = !motion.ay;
    this.heading = heading[0] / 1000;
    this.radius = build.radius ?? 0;
    this.physics = run.physics;
    this.platforms = run.platforms;
    this.coyoteUntil = run.coyoteUntil;
    this.jumpUntil = run.jumpQueuedUntil;
  }

  /** @param {Press} press @param {number} t */
  press({ type, x }, t) {
    if (type === "move") this.heading = x;
    if (type === "jump") this.jumpUntil = t + this.physics.jumpBufferMs;
  }

  /** @param {number} t @param {number} seconds @param {number} speed */
  step(t, seconds, speed) {
    const { gravity, jumpSpeed, airControlPct, coyoteMs, edgePush } = this.physics;
    const under = (/** @type {number} */ slack) =>
      this.platforms.filter(({ left, right }) => left - slack <= this.x && this.x <= right + slack);
    const feet = this.y + this.radius;
    if (this.standing && !under(0).some(({ y }) => y === feet)) {
      this.standing = false;
      this.coyoteUntil = t + coyoteMs;
    }
    if (t < this.jumpUntil && (this.standing || t < this.coyoteUntil)) {
      this.standing = false;
      this.vy = -jumpSpeed;
      this.jumpUntil = this.coyoteUntil = 0;
    }
    this.x += this.heading * speed * (this.standing ? 1 : airControlPct / 100) * seconds;
    if (this.standing) return;
    this.y += (this.vy + (gravity * seconds) / 2) * seconds;
    this.vy += gravity * seconds;
    const floor = under(edgePush).find(({ y }) => feet < y && y <= this.y + this.radius);
    if (!floor) return;
    this.x = Math.max(floor.left, Math.min(floor.right, this.x));
    this.y = floor.y - this.radius;
    this.vy = 0;
    this.standing = true;
  }
}
