/**
 * Shows the player's own hero where it will be once the server has heard what was pressed.
 *
 * An input takes effect `lead` later on the match clock than the player saw when pressing it. So
 * the hero is drawn that far ahead: the server's last position, plus the inputs that it has yet to
 * answer. Whatever an answer changes about that place is eased in.
 */

import { predictPlace } from "./movement.js";

/** @import { View } from "/sdk/index.js" */
/** @import { Catalog, GameEvent } from "/sdk/protocol.js" */
/** @import { Point } from "../render/art/ink.js" */
/** @import { Press } from "./movement.js" */

const MOST_LEAD_MS = 1000;
const EASE_MS = 110;
const SNAP_PX = 250;
/** How much of each new measurement goes into the lead. */
const LEAD_TRUST = 0.2;

export class Prediction {
  /** @type {(Press & {seq: number})[]} With `at` as the clock showed when each was pressed. */
  #unanswered = [];
  // So that a reloaded page does not mistake answers to the previous page's inputs for its own.
  #seq = Date.now() % 1e9;
  /** @type {number | null} */
  #leadMs = null;
  #slack = { x: 0, y: 0, t: 0 };
  #catalog;
  #heroId;
  #view;

  /** @param {Catalog} catalog @param {string} heroId @param {View} view */
  constructor(catalog, heroId, view) {
    this.#catalog = catalog;
    this.#heroId = heroId;
    this.#view = view;
  }

  /** Returns the `seq` to send. @param {Press["type"]} type @param {Point} way @param {number} t */
  press(type, way, t) {
    this.#unanswered.push({ type, ...way, at: t, seq: ++this.#seq });
    return this.#seq;
  }

  /** @param {View} view @param {GameEvent[]} events @param {number} t The clock as shown. */
  reconcile(view, events, t) {
    const was = this.place(t);
    for (const event of events) {
      if (event.type !== "Moved" || event.body !== this.#heroId || !event.seq) continue;
      const { seq } = event;
      const answered = this.#unanswered.find((one) => one.seq === seq);
      if (!answered) continue;
      const [sample, lead] = [Math.max(0, view.t - answered.at), this.#leadMs];
      this.#leadMs = lead === null ? sample : lead + (sample - lead) * LEAD_TRUST;
      this.#unanswered = this.#unanswered.filter((one) => one.seq > seq);
    }
    this.#view = view;
    const now = this.#predictPlace(t);
    const near = was && now && Math.hypot(was.x - now.x, was.y - now.y) < SNAP_PX;
    this.#slack = near ? { x: was.x - now.x, y: was.y - now.y, t } : { x: 0, y: 0, t };
  }

  /** After a pause or a lost connection, what was pressed before will never be answered. */
  forget() {
    this.#unanswered = [];
  }

  /** @param {number} t @returns {Point | null} */
  place(t) {
    const at = this.#predictPlace(t);
    const kept = Math.exp(-Math.max(0, t - this.#slack.t) / EASE_MS);
    return at && { x: at.x + this.#slack.x * kept, y: at.y + this.#slack.y * kept };
  }

  /** @param {number} t */
  #predictPlace(t) {
    const { match, t: heard } = this.#view;
    const hero = match?.bodies[this.#heroId];
    if (!match || !hero) return null;
    if (match.outcome) return { x: hero.motion.x, y: hero.motion.y };
    this.#unanswered = this.#unanswered.filter((one) => t - one.at < 2 * MOST_LEAD_MS);
    // An input that is still unanswered proves that the lead is at least its age.
    const waited = t - (this.#unanswered[0]?.at ?? t);
    const lead = Math.min(MOST_LEAD_MS, Math.max(this.#leadMs ?? 0, waited));
    const presses = this.#unanswered.map((one) => ({ ...one, at: one.at + lead }));

    return predictPlace(this.#catalog, match, hero, presses, heard, t + lead);
  }
}
