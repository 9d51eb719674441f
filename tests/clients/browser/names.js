/** Measures how far names reach, in the page and on a canvas. */

import { drawName } from "/play/render/gauges.js";

export { tamed } from "/play/render/names.js";

/** The width and height of the ink. */
export function inkOf(name) {
  const size = 400;
  const pen = new OffscreenCanvas(size, size).getContext("2d");
  drawName(pen, name, size / 2, size / 2);
  const { data } = pen.getImageData(0, 0, size, size);
  const inked = [...Array(size * size).keys()].filter((n) => data[4 * n + 3]);
  const span = (values) => Math.max(...values) - Math.min(...values) + 1;
  return [span(inked.map((n) => n % size)), span(inked.map((n) => Math.floor(n / size)))];
}

/** Whether the name lies within its sentence, and the words after it run from left to right. */
export function keepsItsPlace(selector) {
  const name = document.querySelector(selector);
  const [box, around] = [name, name.closest("dialog")].map((one) => one.getBoundingClientRect());
  const range = new Range();
  range.selectNode(name.nextSibling);
  const after = range.getBoundingClientRect();
  const follows = after.left >= box.right - 1 || after.top >= box.bottom - 5;
  return follows && box.left >= around.left && box.right <= around.right && box.height < 30;
}
