/** The village square, inside the wall: all of it but the buildings. */

import { along } from "./buildings.js";
import { drawCached, glow, INK, noise, oval, paint, WHITE } from "./ink.js";
import { PLANTS } from "./scenery.js";
import { drawDistance, LANTERN } from "./village.js";

/** @import { Pen, Point } from "./ink.js" */

/** The height of the picture above the foot of the wall, in the art's own px. */
const SKY = 600;
const ROAD = "#e9dab6";

/**
 * It fits any shape of screen, since the wall and the paths go to wherever the buildings are.
 * @param {Pen} pen
 * @param {Point[]} doors In the canvas's px. The gate's is first.
 */
export function drawSquare(pen, doors) {
  const scale = doors[0].y / SKY;
  const [right, bottom] = [pen.canvas.width / scale, pen.canvas.height / scale];
  const [gate, ...others] = doors.map(({ x, y }) => ({ x: x / scale, y: y / scale }));
  pen.scale(scale, scale);
  drawDistance(pen, { left: 0, top: 0, right, bottom }, SKY - 40);
  const stars = along(0, 50, 1, (n) => oval(noise(n, 1) * right, noise(n, 2) * 150, 1.6));
  paint(pen, [[stars, `${WHITE}99`, 0]]);

  const earth = pen.createLinearGradient(0, SKY, 0, bottom);
  earth.addColorStop(0, "#b3a98f");
  earth.addColorStop(1, "#7f8468");
  pen.fillStyle = earth;
  pen.fillRect(0, SKY - 40, right, bottom);
  drawWall(pen, right);
  drawPlants(pen, right, bottom);

  const middle = { x: gate.x, y: SKY + (bottom - SKY) * 0.55 };
  const paths = others.map(({ x, y }) => `M${middle.x} ${middle.y}Q${x} ${y + 60} ${x} ${y + 8}`);
  const road = `M${gate.x - 50} ${SKY - 8}h100Q${gate.x + 60} ${middle.y} ${gate.x + 250} ${bottom}h-500Q${gate.x - 60} ${middle.y} ${gate.x - 50} ${SKY - 8}Z`;
  const yard = oval(middle.x, middle.y, Math.min(330, right * 0.26), (bottom - SKY) * 0.24);
  paint(pen, [
    [paths.join(""), null, 46, "#cfc19f"],
    [road, "#cfc19f", 0],
    [yard, "#cfc19f", 0],
  ]);
  for (let n = 1; SKY + n * n * 5 + n * 16 < bottom; n++) {
    const slab = oval(
      gate.x + (n % 2 ? n : -n) * 5,
      SKY + n * n * 5 + n * 16,
      24 + n * 5,
      5 + n * 2,
    );
    paint(pen, [[slab, ROAD, 1.6, `${INK}55`]]);
  }
  pen.globalAlpha = 0.55;
  for (const door of [gate, ...others]) glow(pen, { x: door.x, y: door.y - 40 }, 230, "#ffd98a");
  pen.globalAlpha = 1;
  for (const edge of [0, right]) drawLanterns(pen, gate.x, edge);
}

/** @type {(pen: Pen, right: number) => void} */
function drawWall(pen, right) {
  const stones = along(0, 2, 1, (row) =>
    along((row % 2) * 21, right + 40, 42, (x) =>
      oval(x + noise(x, row) * 8, SKY - 24 - row * 22, 14 + noise(row, x) * 4, 8),
    ),
  );
  paint(pen, [
    [`M-9 ${SKY - 10}v-76H${right + 9}v76Z`, "#a08c6c", 2.4],
    [stones, "#8d8574", 1.4, `${INK}88`],
    [`M-9 ${SKY - 82}v-22H${right + 9}v22Z`, "#3a3f4b", 2.4],
    [along(0, right, 16, (x) => `M${x} ${SKY - 99}v13`), null, 3, "#646d7e"],
    [`M-9 ${SKY - 104}H${right + 9}`, null, 4, "#cfc8b6"],
  ]);
}

/** @type {(pen: Pen, right: number, bottom: number) => void} */
function drawPlants(pen, right, bottom) {
  for (let n = 0; n < (right * (bottom - SKY)) / 14_000; n++) {
    const kind = [0, 2, 2, 3, 3, 4, 5, 7][n % 8];
    pen.save();
    pen.translate(noise(n, 3) * right, SKY + noise(n, 4) * (bottom - SKY));
    pen.scale(n % 3 ? 1.7 : -1.7, 1.7);
    drawCached(pen, `plant${kind}`, () => PLANTS[kind]);
    pen.restore();
  }
}

/** A rope of them, from behind the gate to the edge of the picture. @type {(pen: Pen, from: number, to: number) => void} */
function drawLanterns(pen, from, to) {
  const count = Math.round(Math.abs(to - from) / 120);
  const at = (/** @type {number} */ share) => ({
    x: from + (to - from) * share,
    y: SKY - 290 + 240 * share - 330 * share ** 2,
  });
  const rope = along(0, 20, 1, (n) => `${n ? "L" : "M"}${at(n / 20).x} ${at(n / 20).y}`);
  paint(pen, [[rope, null, 2]]);
  for (let n = 1; n < count; n++) {
    const { x, y } = at((n + 0.5) / count);
    glow(pen, { x, y: y + 28 }, 44, "#ffd98a");
    pen.save();
    pen.translate(x, y);
    pen.scale(1.7, 1.7);
    drawCached(pen, "lantern", () => LANTERN);
    pen.restore();
  }
}
