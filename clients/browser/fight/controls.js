/** Keyboard, mouse and touch, as one direction and a few actions. */

import { h } from "../screens/dom.js";

/** @import { Point } from "../render/art/ink.js" */
/** @typedef {"w" | "e" | "dodge" | "parry" | "jump"} Action */

// Keys go by their place on the keyboard, so they work while Hangul is being typed too.
/** @type {Record<string, [number, number]>} */
const WAYS = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};
/** @type {Record<"above" | "side", Record<string, Action>>} */
const KEYS = {
  above: {
    ShiftLeft: "w",
    ShiftRight: "w",
    KeyQ: "w",
    KeyR: "e",
    KeyE: "e",
    Space: "dodge",
    KeyF: "parry",
  },
  side: { Space: "jump", KeyW: "jump", ArrowUp: "jump" },
};
const STICK_PX = 44;
const DEAD_ZONE_PX = 8;
/** A mouse that has lain still for this long is not aiming. */
const AIM_MS = 2500;

export class Controls {
  #knob = h("i");
  stick = h("div", { class: "stick" }, this.#knob);
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {(Point & {id: number, way: Point}) | null} */
  #thumb = null;
  #mouse = { x: 0, y: 0, movedAt: -Infinity };
  #sideView;

  /**
   * @param {HTMLElement} surface
   * @param {boolean} sideView
   * @param {{act: (action: Action) => void, steer: () => void, active: () => boolean}} player
   * @param {AbortSignal} signal
   */
  constructor(surface, sideView, { act, steer, active }, signal) {
    this.#sideView = sideView;
    const on = { signal };
    addEventListener(
      "keydown",
      (event) => {
        const action = KEYS[sideView ? "side" : "above"][event.code];
        if (event.ctrlKey || event.metaKey || event.altKey || !(action || WAYS[event.code])) return;
        if (WAYS[event.code]) this.#held.add(event.code);
        if (!active()) return;
        event.preventDefault();
        steer();
        if (action && !event.repeat) act(action);
      },
      on,
    );
    addEventListener("keyup", (event) => this.#held.delete(event.code) && steer(), on);
    const letGo = () => {
      this.#held.clear();
      this.#lift();
      steer();
    };
    addEventListener("blur", letGo, on);
    document.addEventListener("visibilitychange", letGo, on);

    surface.oncontextmenu = (event) => event.preventDefault();
    surface.onpointerdown = (event) => {
      this.#point(event);
      if (event.pointerType === "mouse")
        return sideView ? act("jump") : act(event.button ? "e" : "w");
      if (this.#thumb) return;
      this.#thumb = {
        id: event.pointerId,
        x: event.clientX,
        y: event.clientY,
        way: { x: 0, y: 0 },
      };
      Object.assign(this.stick.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    };
    surface.onpointermove = (event) => this.#point(event);
    surface.onpointerup = surface.onpointercancel = ({ pointerId }) => {
      if (pointerId === this.#thumb?.id) this.#lift();
    };
  }

  /** No longer than 1. @returns {Point} */
  get direction() {
    let { x, y } = this.#thumb?.way ?? { x: 0, y: 0 };
    for (const key of this.#held) [x, y] = [x + WAYS[key][0], y + WAYS[key][1]];
    if (this.#sideView) return { x: Math.abs(x) < 0.3 ? 0 : Math.sign(x), y: 0 };
    const length = Math.max(1, Math.hypot(x, y));
    // Rounding towards zero keeps the length within 1, and tiny movements then send no input.
    return { x: Math.trunc((x / length) * 100) / 100, y: Math.trunc((y / length) * 100) / 100 };
  }

  /** Where on the screen the mouse aims, if it is in use. */
  get aim() {
    return performance.now() - this.#mouse.movedAt < AIM_MS ? this.#mouse : null;
  }

  /** @param {PointerEvent} event */
  #point({ pointerType, pointerId, clientX: x, clientY: y }) {
    if (pointerType === "mouse") this.#mouse = { x, y, movedAt: performance.now() };
    if (pointerId !== this.#thumb?.id) return;
    const [dx, dy] = [x - this.#thumb.x, y - this.#thumb.y];
    const far = Math.hypot(dx, dy);
    const scale = far < DEAD_ZONE_PX ? 0 : 1 / Math.max(far, STICK_PX);
    this.#thumb.way = { x: dx * scale, y: dy * scale };
    this.#knob.style.translate = `${dx * scale * STICK_PX}px ${dy * scale * STICK_PX}px`;
  }

  #lift() {
    this.#thumb = null;
    for (const part of [this.stick, this.#knob]) part.style.cssText = "";
  }
}
