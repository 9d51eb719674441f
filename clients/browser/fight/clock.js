/** Estimates the match clock between commits, since a tick without events sends nothing. */

/** A commit this far from the estimate means that the server's clock stood still, or that ours did. */
const LEAP_MS = 300;
/** The network only delays commits, so one that beats the estimate corrects it more strongly. */
const TRUST = { early: 0.3, late: 0.05 };

export class MatchClock {
  #offset = 0;
  #shown = 0;
  #running = false;

  /** @param {number} t A commit's. @param {number} now @param {boolean} running */
  hear(t, now, running) {
    const error = t - (now + this.#offset);
    if (!this.#running || !running || Math.abs(error) > LEAP_MS) {
      this.#offset = t - now;
      this.#shown = t;
    } else {
      this.#offset += error * (error > 0 ? TRUST.early : TRUST.late);
      this.#shown = Math.max(this.#shown, t - 50);
    }
    this.#running = running;
  }

  stop() {
    this.#running = false;
  }

  /** @param {number} now */
  read(now) {
    if (this.#running) this.#shown = Math.max(this.#shown, now + this.#offset);
    return this.#shown;
  }
}
