/** Toasts, banners and large announcements. They lie over everything, dialogs included. */

import { SagwanError } from "/sdk/index.js";
import { button, h } from "./dom.js";
import { explain } from "./forms.js";
import { local, say } from "./words.js";

/** @import { Catalog } from "/sdk/protocol.js" */
/** @import { Sound } from "../sound/sound.js" */

const TOAST_MS = 3000;
const TIME_TO_ACT_MS = 12_000;
const ANNOUNCEMENT_MS = 2000;
const MOST_AT_ONCE = 4;

export class Notices {
  #link = h("p", { class: "link", role: "status", hidden: true });
  #passing = h("div");
  #layer;
  #game;
  #sound;

  /** @param {HTMLElement} layer @param {{catalog: Catalog}} game @param {Sound} sound */
  constructor(layer, game, sound) {
    this.#layer = layer;
    this.#game = game;
    this.#sound = sound;
    layer.append(this.#link, this.#passing);
  }

  /** One of the catalog's, in its style, for its time, and with its sound. @param {string} id */
  show(id, values = {}) {
    const notice = this.#game.catalog.notices[id];
    if (!notice) return;
    this.#sound.play(notice.sound);
    this.#add(h("p", { class: notice.style }, local(notice.text, values)), notice.durationMs);
  }

  /** @param {string | Node} text */
  toast(text) {
    this.#add(h("p", { class: "toast" }, text), TOAST_MS);
  }

  /** @param {string} text */
  announce(text) {
    this.#add(h("p", { class: "announcement" }, text), ANNOUNCEMENT_MS);
  }

  /**
   * A refusal, in the server's words unless the game has its own, or else a network error.
   * @param {unknown} error @param {() => unknown} [retry] @param {import("./forms.js").Refusals} [refusals]
   */
  fail(error, retry, refusals) {
    if (!(error instanceof SagwanError)) throw error;
    if (error.kind === "stopped") return;
    const refused = error.kind === "refused";
    const text = refused
      ? explain(error, refusals)
      : local(this.#game.catalog.notices.network_error?.text);
    const toast = h("p", { class: "toast error", role: "alert" }, text);
    if (refused || !retry) return this.#add(toast, TOAST_MS);
    toast.append(button(say("retry"), () => [toast.remove(), retry()]));
    this.#add(toast, TIME_TO_ACT_MS);
  }

  /** It stays until it is set to null. @param {string | null} text */
  connection(text) {
    this.#link.textContent = text;
    this.#link.hidden = text === null;
    this.#raise();
  }

  /** @param {HTMLElement} notice @param {number} ms */
  #add(notice, ms) {
    if (this.#passing.childElementCount >= MOST_AT_ONCE) this.#passing.firstElementChild?.remove();
    this.#passing.append(notice);
    setTimeout(() => notice.remove(), ms);
    this.#raise();
  }

  /** The top layer is stacked in the order of showing. */
  #raise() {
    if (document.querySelector("dialog[open]")) this.#layer.togglePopover(false);
    this.#layer.togglePopover(true);
  }
}
