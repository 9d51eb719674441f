/** What the renderer draws heroes as. */

import { heroBody, heroWeapon } from "/play/render/art/heroes.js";
import { bossNames, Looks } from "/play/render/looks.js";

/** Gathers each class that is drawn in `figures`. */
export function watch() {
  globalThis.figures = new Set();
  const { hero } = Looks.prototype;
  Looks.prototype.hero = function (build) {
    const figure = hero.call(this, build);
    globalThis.figures.add(figure.entry.id);
    return figure;
  };
}

export async function namesOfBoss(boss) {
  const catalog = await (await fetch("/v1/catalog")).json();
  return bossNames(catalog, { progress: { type: "boss", boss } }, 1);
}

/** The catalog's classes that have the same outline or weapon as this one. */
export async function lookalikes(kind) {
  const catalog = await (await fetch("/v1/catalog")).json();
  const { entry } = new Looks(catalog).hero({ kind });
  const outlines = (one) =>
    [heroBody(one, 1), heroWeapon(one)].map((strokes) => strokes.map(([path]) => path).join());
  return Object.values(catalog.classes)
    .filter((other) => outlines(other).some((outline) => outlines(entry).includes(outline)))
    .map(({ id }) => id);
}
