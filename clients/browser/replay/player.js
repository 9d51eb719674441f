/** Where the viewer is on the tape, and how that moves. */

/** @import { Tape, Watcher } from "./tape.js" */

/** A seek shows this much again, so that even a still picture has its sparks and numbers. */
const EFFECTS_MS = 1500;
const LEAD_IN_MS = 3000;
/** A tab that was hidden goes on from where it was. */
const LONGEST_FRAME_MS = 250;

export class Player {
  t = 0;
  speed = 1;
  playing = false;
  /** Whether the tape may yet grow. Playing then waits at its end, instead of stopping. */
  growing = true;
  #stopAt = Infinity;
  #tape;
  #position;
  #show;
  #reset;

  /**
   * @param {Tape} tape
   * @param {Watcher} show
   * @param {() => void} reset
   */
  constructor(tape, show, reset) {
    this.#tape = tape;
    this.#position = tape.at(-1);
    this.#show = show;
    this.#reset = reset;
  }

  get view() {
    return this.#position.view;
  }

  /** @param {number} t */
  seek(t) {
    this.t = Math.max(0, Math.min(t, this.#tape.last.t));
    this.#stopAt = Infinity;
    this.#reset();
    this.#position = this.#tape.wind(this.#tape.at(this.t - EFFECTS_MS), this.t, this.#show);
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing && !this.growing && this.t >= this.#tape.last.t) this.seek(0);
  }

  /**
   * Plays what led to a moment, and stops on it.
   * @param {number} t
   */
  leadUpTo(t) {
    this.seek(t - LEAD_IN_MS);
    this.#stopAt = t;
    this.playing = true;
  }

  /** @param {number} elapsedMs */
  advance(elapsedMs) {
    const end = this.#tape.last.t;
    const stepMs = Math.min(elapsedMs, LONGEST_FRAME_MS) * this.speed;
    if (this.playing) this.t = Math.min(this.t + stepMs, this.#stopAt, end);
    this.#position = this.#tape.wind(this.#position, this.t, this.#show);
    if (this.t >= this.#stopAt || (this.t >= end && !this.growing)) {
      this.playing = false;
      this.#stopAt = Infinity;
    }
  }
}
