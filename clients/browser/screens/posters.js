/** A picture of each mode, made of the art that the mode itself is drawn with. */

import { creature, ironBall, norciel } from "../render/art/creatures.js";
import { brushArc, drawCached, glow, INK, penOf } from "../render/art/ink.js";
import { drawField, drawYard } from "../render/art/scenery.js";
import { drawVillage } from "../render/art/village.js";
import { drawHero } from "../render/figures.js";
import { h } from "./dom.js";

/** @import { Catalog, ClassEntry } from "/sdk/protocol.js" */

const [WIDTH, HEIGHT] = [520, 400];

/** @type {(catalog: Catalog, mode: string, hero: {entry: ClassEntry, tier: number}) => HTMLCanvasElement} */
export function poster(catalog, mode, hero) {
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT });
  const pen = penOf(canvas);
  /** @type {(x: number, y: number, scale: number, draw: () => void) => void} */
  const put = (x, y, scale, draw) => {
    pen.save();
    pen.translate(x, y);
    pen.scale(scale, Math.abs(scale));
    draw();
    pen.restore();
  };
  const foe = (/** @type {string} */ kind) => () => drawCached(pen, kind, () => creature(kind));
  const window = { left: 0, top: 0, right: WIDTH, bottom: HEIGHT };
  const map = { width: WIDTH, height: HEIGHT + 100 };
  if (mode === "arena") {
    drawField(pen, window, map);
    put(440, 190, -2, foe("mage"));
    put(75, 170, 1.9, foe("ranged"));
    put(400, 350, -2.6, foe("melee"));
    pen.fillStyle = INK;
    brushArc(pen, { x: 200, y: 250 }, 150, -1.2, 0.9, 30);
    pen.fillStyle = hero.entry.color;
    brushArc(pen, { x: 200, y: 250 }, 145, -1.1, 0.85, 18);
  } else if (mode === "boss") {
    const { phases } = catalog.boss;
    const { look } = phases[phases.length - 1];
    drawYard(pen, window, map, look);
    glow(pen, { x: 340, y: 190 }, 230, look.glow);
    put(340, 340, -3.9, () => drawCached(pen, look.image, () => norciel(phases.length, look.glow)));
    put(465, 335, 2, () => drawCached(pen, `ball ${look.glow}`, () => ironBall(look.glow)));
  } else {
    const platforms = [
      { left: 0, right: 900, y: 640 },
      { left: 470, right: 800, y: 450 },
    ];
    put(0, 0, 0.58, () =>
      drawVillage(pen, { left: 0, top: 0, right: 900, bottom: 700 }, platforms),
    );
    put(400, 250, -2.1, foe("fox"));
    put(70, 190, 1.6, foe("wisp"));
  }
  put(mode === "boss" ? 110 : 190, mode === "arena" ? 320 : 368, 2.5, () => drawHero(pen, hero));
  return canvas;
}
