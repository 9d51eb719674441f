/** Which part of the map is on the screen. */

import { between, clamp } from "./art/ink.js";

/** @import { Match } from "/sdk/protocol.js" */
/** @import { Point } from "./art/ink.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Window */
/** @typedef {{width: number, height: number}} Size */

/** The area of the map that a screen of any shape shows, in px². */
const AREA = 1040 * 640;
/** Room for the boss's whole figure, and for the buttons over the canvas. */
const MARGIN = { x: 110, y: 140 };
const BEYOND_WALL = 110;
const EASE_MS = 140;

export class Camera {
  x = 0;
  y = 0;
  /** Screen px for each px of the map. It is 0 before the first frame. */
  zoom = 0;
  #size = { width: 1, height: 1 };

  /** @returns {Window} */
  get window() {
    const [w, h] = [this.#size.width / this.zoom / 2, this.#size.height / this.zoom / 2];
    return { left: this.x - w, top: this.y - h, right: this.x + w, bottom: this.y + h };
  }

  /** @param {Point} onScreen */
  toMap({ x, y }) {
    const { left, top } = this.window;
    return { x: left + x / this.zoom, y: top + y / this.zoom };
  }

  /**
   * Eases towards the subjects, but never so slowly that one of them leaves the screen.
   * @param {Size} size
   * @param {Match} match
   * @param {Point[]} subjects
   * @param {number} elapsedMs
   * @param {number} coveredPx How much of the screen's top a bar hides.
   */
  follow(size, match, subjects, elapsedMs, coveredPx) {
    this.#size = size;
    const ease = this.zoom ? 1 - Math.exp(-elapsedMs / EASE_MS) : 1;
    const [xs, ys] = [subjects.map((one) => one.x), subjects.map((one) => one.y)];
    const [left, right] = [Math.min(...xs) - MARGIN.x, Math.max(...xs) + MARGIN.x];
    const [top, bottom] = [Math.min(...ys) - MARGIN.y, Math.max(...ys) + MARGIN.y];
    if (match.mode === "survivor") {
      this.zoom = Math.min(size.height / (match.height - 40), size.width / 560);
      const [w, h] = [size.width / this.zoom / 2, size.height / this.zoom / 2];
      this.x = between(this.x, within((left + right) / 2, w - 30, match.width), ease);
      // On a tall screen the spare height is shared between the sky and the player's thumbs.
      this.y = match.height - h + Math.max(0, 2 * h - match.height) * 0.55;
      return;
    }
    const usual = Math.sqrt((size.width * size.height) / AREA);
    const clearPx = Math.max(size.height - coveredPx, size.height / 2);
    const fits = Math.min(size.width / (right - left), clearPx / (bottom - top));
    const wanted = Math.min(match.mode === "boss" ? usual * 0.88 : usual, fits);
    this.zoom = Math.min(fits, between(this.zoom, wanted, ease / (this.zoom ? 3 : 1)));
    const [w, h] = [size.width / this.zoom / 2, size.height / this.zoom / 2];
    const x = between(this.x, within((left + right) / 2, w - BEYOND_WALL, match.width), ease);
    const topOfBar = top - (size.height - clearPx) / this.zoom;
    const y = between(this.y, within((topOfBar + bottom) / 2, h - BEYOND_WALL, match.height), ease);
    this.x = clamp(x, right - w, left + w);
    this.y = clamp(y, bottom - h, topOfBar + h);
  }
}

/** @type {(middle: number, half: number, length: number) => number} */
const within = (middle, half, length) =>
  2 * half > length ? length / 2 : clamp(middle, half, length - half);
