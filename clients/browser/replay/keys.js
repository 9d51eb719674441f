/** A replay's keys, which work wherever the focus is. */

/** @type {Record<string, number>} */
const STEPS_MS = { ArrowLeft: -5000, ArrowRight: 5000, ",": -50, ".": 50 };
const PRESSED_BY_SPACE = "button, summary, [type=checkbox]";

/**
 * A click leaves the focus on its control, where Space would press it again. So Space belongs to a
 * control only if the keyboard brought the focus there.
 * @param {HTMLElement} area
 * @param {() => void} toggle
 * @param {(ms: number) => void} step
 */
export function listenToKeys(area, toggle, step) {
  /** @type {Element | null} */
  let clicked = null;
  area.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    clicked = target.closest("label")?.control ?? target.closest(PRESSED_BY_SPACE);
  });
  area.addEventListener("focusin", ({ target }) => {
    if (target !== clicked) clicked = null;
  });

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const { key, type, repeat } = event;
    const target = /** @type {Element} */ (event.target);
    if (key === "Tab") clicked = null;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const toggles = key === " " && (target === clicked || !target.matches(PRESSED_BY_SPACE));
    if (!toggles && !(key in STEPS_MS)) return;
    event.preventDefault();
    if (type === "keyup") return;
    if (!toggles) step(STEPS_MS[key]);
    else if (!repeat) toggle();
  };
  area.addEventListener("keydown", onKey);
  area.addEventListener("keyup", onKey); // A browser presses a button when Space comes up.
}
