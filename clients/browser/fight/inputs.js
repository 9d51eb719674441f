/** Sends what the player does, within the rate limit, and tells the prediction of it. */

import { placeOf, SagwanError } from "/sdk/index.js";

/** @import { Point } from "../render/art/ink.js" */
/** @import { Game } from "../game.js" */
/** @import { Action } from "./controls.js" */
/** @import { Prediction } from "./prediction.js" */

/** At most 20 moves a second and 9 of each of four actions, within the server's 60. */
const MOVE_APART_MS = 50;
const ACTION_APART_MS = 120;
const DEFAULT_AIM_PX = 200;
/** The buttons already show why these are refused. */
const SILENT_REFUSALS = ["ON_COOLDOWN", "DEAD", "STUNNED", "WRONG_STATE"];

export class InputSender {
  /** @type {Point | null} */
  #sent = null;
  #facing = { x: 1, y: 0 };
  /** @type {Record<string, number>} */
  #sentAt = {};
  #game;
  #prediction;

  /** @param {Game} game @param {Prediction} prediction */
  constructor(game, prediction) {
    this.#game = game;
    this.#prediction = prediction;
  }

  /** Call it often: a change that comes too soon is sent by a later call. @param {Point} way @param {number} t */
  steer(way, t) {
    if (way.x === this.#sent?.x && way.y === this.#sent.y) return;
    if (!this.#due("move", MOVE_APART_MS)) return;
    this.#sent = way;
    if (way.x || way.y) this.#facing = way;
    this.#game.client.move(way.x, way.y, this.#prediction.press("move", way, t));
  }

  /** The next `steer` is sent even if it is no change. */
  reset() {
    this.#sent = null;
    this.#prediction.forget();
  }

  /** @param {Action} action @param {Point | null} aim @param {number} t */
  act(action, aim, t) {
    const { client, sound } = this.#game;
    if (!this.#due(action, ACTION_APART_MS)) return;
    if (action === "jump") {
      client.jump(this.#prediction.press("jump", this.#facing, t));
      sound.play("jump");
    } else if (action === "dodge") {
      const { x, y } = this.#facing;
      client.dodge(x, y, this.#prediction.press("dodge", this.#facing, t));
    } else if (action === "parry") {
      client.parry();
    } else {
      const { x, y } = aim ?? this.#autoAim(t);
      client.useSkill(action, x, y).catch((error) => {
        const expected = error instanceof SagwanError && SILENT_REFUSALS.includes(error.code);
        if (!expected) this.#game.notices.fail(error);
      });
    }
  }

  /** At the nearest enemy, or else straight ahead. @param {number} t */
  #autoAim(t) {
    const here = this.#prediction.place(t) ?? { x: 0, y: 0 };
    const far = (/** @type {Point} */ { x, y }) => Math.hypot(x - here.x, y - here.y);
    const [nearest] = Object.values(this.#game.client.view.match?.bodies ?? {})
      .filter((body) => body.team === "enemies")
      .map((body) => placeOf(body.motion, t))
      .sort((a, b) => far(a) - far(b));
    const { x, y } = this.#facing;
    return nearest ?? { x: here.x + x * DEFAULT_AIM_PX, y: here.y + y * DEFAULT_AIM_PX };
  }

  /** @param {string} kind @param {number} apartMs */
  #due(kind, apartMs) {
    const now = performance.now();
    if (now - (this.#sentAt[kind] ?? -Infinity) < apartMs) return false;
    this.#sentAt[kind] = now;
    return true;
  }
}
