/** A match's commits, with keyframes, so that any moment is a few folds away. */

import { EMPTY_VIEW, foldView } from "/sdk/index.js";

/** @import { View } from "/sdk/index.js" */
/** @import { Commit } from "/sdk/protocol.js" */
/** @typedef {(commit: Commit, view: View, before: View) => void} Watcher */
/** @typedef {{ index: number, view: View }} Position The view after the first `index` commits. */

/** Views share all that did not change, so a keyframe costs little. */
const COMMITS_PER_KEYFRAME = 100;

export class Tape {
  /** @type {Commit[]} */
  #commits = [];
  /** @type {Position[]} */
  #keyframes = [{ index: 0, view: EMPTY_VIEW }];
  last = EMPTY_VIEW;

  /**
   * @param {Commit} commit
   * @param {Watcher} [watch]
   */
  append(commit, watch) {
    const before = this.last;
    this.last = foldView(before, commit);
    const index = this.#commits.push(commit);
    if (index % COMMITS_PER_KEYFRAME === 0) this.#keyframes.push({ index, view: this.last });
    watch?.(commit, this.last, before);
  }

  /**
   * The position after every commit up to and including `t`.
   * @param {number} t
   */
  at(t) {
    const keyframe = this.#keyframes.findLast(({ view }) => view.t <= t) ?? this.#keyframes[0];
    return this.wind(keyframe, t);
  }

  /**
   * @param {Position} from
   * @param {number} t
   * @param {Watcher} [watch] Sees each commit on the way.
   * @returns {Position}
   */
  wind({ index, view }, t, watch) {
    while (index < this.#commits.length && (this.#commits[index].t ?? view.t) <= t) {
      const [commit, before] = [this.#commits[index++], view];
      view = foldView(before, commit);
      watch?.(commit, view, before);
    }
    return { index, view };
  }
}
