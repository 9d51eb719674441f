/** @import { SagwanError } from "./errors.js" */
/** @import { View } from "./fold/view.js" */
/** @import * as wire from "./protocol.js" */

/**
 * The arguments of each topic's listeners, which run after the client's state has changed.
 * @typedef {object} Topics
 * @property {[commit: wire.Commit, context: { live: boolean, before: View }]} commit
 * @property {[sync: wire.GameStateSync]} sync
 * @property {[stream: string, view: any, before: any]} stream
 * @property {[]} change
 * @property {[]} connected
 * @property {[reason: string]} disconnected
 * @property {[notice: wire.HeroInfo]} hero_info
 * @property {[notice: wire.PlayerInfo]} player_info
 * @property {[notice: wire.PlayerAdvancedMessage]} player_advanced
 * @property {[notice: wire.CatalogChanged]} catalog_changed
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
        // Thrown later, so that a listener's bug cannot interrupt the client's own update.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
