/** The village as a picture. Each building is a button, which the style sheet puts in its place. */

import { BUILDINGS, LETTER } from "../render/art/buildings.js";
import { INK, oval, paint, penOf } from "../render/art/ink.js";
import { drawSquare } from "../render/art/square.js";
import { drawHero } from "../render/figures.js";
import { button, h, Slot } from "../screens/dom.js";
import { locale, say } from "../screens/words.js";

/** @import { Pen } from "../render/art/ink.js" */
/** @import { Figure } from "../screens/cutscenes.js" */
/** @typedef {keyof typeof BUILDINGS} Place */
/** @typedef {{place: Place, news?: number}} Sign `news` counts what waits for the player there. */

/** Room under a figure for its shadow. */
const FOOT = 14;
const DETAIL = 2.5;

export class Scene {
  #square = h("canvas", { class: "square", "aria-hidden": "true" });
  #places = new Slot(h("nav"));
  #hero = new Slot(h("div", { class: "stroller" }));
  element = h("div", { class: "scene" }, this.#square, this.#places.element, this.#hero.element);
  #enter;

  /** @param {(place: Place) => void} enter */
  constructor(enter) {
    this.#enter = enter;
    new ResizeObserver(() => this.#paint()).observe(this.#square);
  }

  /** @param {Figure} hero @param {Sign[]} signs The gate's is first. */
  show(hero, signs) {
    this.#places.show([locale(), signs], () => signs.map((sign) => this.#building(sign)));
    this.#hero.show([hero.entry.id, hero.tier], () =>
      standing(96, 90, 17, 4, (pen) => drawHero(pen, hero)),
    );
  }

  /** @param {Sign} sign */
  #building({ place, news }) {
    const strokes = [...BUILDINGS[place], ...(place === "post" && news ? LETTER : [])];
    const picture = standing(240, 200, 100, DETAIL, (pen) => paint(pen, strokes));
    const sign = h("span", {}, say(place), !!news && h("b", {}, String(news)));
    const approach = () => {
      this.#hero.element.dataset.at = place;
    };
    return button([picture, sign], () => this.#enter(place), {
      name: place,
      "data-at": place,
      onpointerenter: approach,
      onfocus: approach,
    });
  }

  /** Nothing moves on this canvas, so it costs a phone nothing between changes of size. */
  #paint() {
    const { left, top, width, height } = this.#square.getBoundingClientRect();
    if (!width) return;
    const pixels = Math.min(devicePixelRatio, 2);
    const doors = [...this.#places.element.children].map((building) => {
      const box = building.getBoundingClientRect();
      const foot = box.bottom - (box.height * FOOT) / 200;
      return { x: (box.left + box.width / 2 - left) * pixels, y: (foot - top) * pixels };
    });
    Object.assign(this.#square, { width: width * pixels, height: height * pixels });
    drawSquare(penOf(this.#square), doors);
  }
}

/** A canvas with a figure on its shadow. @type {(width: number, height: number, shadow: number, detail: number, draw: (pen: Pen) => void) => HTMLCanvasElement} */
function standing(width, height, shadow, detail, draw) {
  const size = { width: width * detail, height: height * detail };
  const pen = penOf(h("canvas", { ...size, "aria-hidden": "true" }));
  pen.scale(detail, detail);
  pen.translate(width / 2, height - FOOT);
  paint(pen, [[oval(0, 0, shadow, 4 + shadow / 16), `${INK}30`, 0]]);
  draw(pen);
  return pen.canvas;
}
