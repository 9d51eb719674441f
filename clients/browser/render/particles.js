/** Flecks of ink and light, in a fixed pool. Each one's place follows from the match clock. */

import { easeOut, TURN } from "./art/ink.js";

/** @import { Pen, Point } from "./art/ink.js" */
/** @import { Quality } from "./quality.js" */

const PARTICLE_LIMITS = { total: 500, perEffect: 100, perFrame: 20 };

/**
 * @typedef {object} Burst
 * @property {number} count At the highest quality.
 * @property {string[]} colors
 * @property {number} [reach] How far the flecks scatter, in px.
 * @property {number} [lifeMs]
 * @property {Point} [drift] Where the whole cloud has moved by the end.
 * @property {boolean} [gathers] The flecks come together instead of scattering.
 */

export class Particles {
  #pool = Array.from({ length: PARTICLE_LIMITS.total }, () => {
    return { since: 0, until: 0, x: 0, y: 0, dx: 0, dy: 0, size: 0, color: "" };
  });
  #next = 0;
  #bornThisFrame = 0;
  #quality;

  /** @param {Quality} quality */
  constructor(quality) {
    this.#quality = quality;
  }

  /** @param {number} t */
  count(t) {
    return this.#pool.filter((one) => t < one.until).length;
  }

  /** When the pool is full, the oldest make room. @param {number} t @param {Point} at @param {Burst} burst */
  burst(t, at, { count, colors, reach = 40, lifeMs = 400, drift = { x: 0, y: 0 }, gathers }) {
    const wanted = Math.min(count, PARTICLE_LIMITS.perEffect) * this.#quality.level.particles;
    const born = Math.min(Math.ceil(wanted), PARTICLE_LIMITS.perFrame - this.#bornThisFrame);
    this.#bornThisFrame += born;
    for (let n = 0; n < born; n++) {
      const one = this.#pool[this.#next];
      this.#next = (this.#next + 1) % PARTICLE_LIMITS.total;
      const [angle, far] = [Math.random() * TURN, reach * (0.35 + Math.random() * 0.65)];
      const [dx, dy] = [far * Math.cos(angle), far * Math.sin(angle)];
      one.since = t;
      one.until = t + lifeMs;
      one.x = at.x + (gathers ? dx : 0);
      one.y = at.y + (gathers ? dy : 0);
      one.dx = drift.x + (gathers ? -dx : dx);
      one.dy = drift.y + (gathers ? -dy : dy);
      one.size = 2 + Math.random() * 3;
      one.color = colors[n % colors.length];
    }
  }

  /** @param {Pen} pen @param {number} t */
  draw(pen, t) {
    this.#bornThisFrame = 0;
    for (const one of this.#pool) {
      if (t >= one.until || t < one.since) continue;
      const age = (t - one.since) / (one.until - one.since);
      const way = easeOut(age);
      pen.fillStyle = one.color;
      pen.beginPath();
      pen.arc(one.x + one.dx * way, one.y + one.dy * way, one.size * (1 - age * age), 0, TURN);
      pen.fill();
    }
  }

  clear() {
    for (const one of this.#pool) one.until = 0;
  }
}
