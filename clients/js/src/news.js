/** @import { SagwanError } from "./errors.js" */
/** @import { View } from "./fold/view.js" */
/** @import * as wire from "./protocol.js" */

/**
 * What a client announces, and what each listener is given. Its state has changed by then.
 * @typedef {object} Topics
 * @property {[commit: wire.Commit, context: { live: boolean, before: View }]} commit
 * @property {[sync: wire.GameStateSync]} sync
 * @property {[]} change
 * @property {[]} connected
 * @property {[reason: string]} disconnected
 * @property {[notice: wire.HeroInfo]} hero_info
 * @property {[notice: wire.PlayerInfo]} player_info
 * @property {[notice: wire.PlayerAdvancedMessage]} player_advanced
 * @property {[error: wire.ErrorMessage]} complaint
 * @property {[error: SagwanError]} stopped
 */

export class News {
  /** @type {Map<keyof Topics, Set<Function>>} */
  #listeners = new Map();

  /**
   * @template {keyof Topics} T
   * @param {T} topic
   * @param {(...news: Topics[T]) => void} listener
   */
  on(topic, listener) {
    const listeners = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * @template {keyof Topics} T
   * @param {T} topic
   * @param {Topics[T]} news
   */
  tell(topic, ...news) {
    for (const listener of [...(this.#listeners.get(topic) ?? [])]) {
      try {
        listener(...news);
      } catch (error) {
        // A game's bug is reported as uncaught, but must not leave the client half-way.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
