/** A key or a tap acts only on what the player could see when they pressed it. */

/** A click that comes later than this after a pointer was lifted is a screen reader's. */
const CLICK_AFTER_MS = 500;
const CONTROLS = "button, label";

const inSight = (/** @type {Element} */ element) =>
  getComputedStyle(element).visibility === "visible";

export function watchPresses() {
  /** @type {Element[]} */
  let seen = [];
  let liftedAt = -Infinity;
  const first = { capture: true };
  const press = () => {
    seen = [...document.querySelectorAll(CONTROLS)].filter(inSight);
  };
  const lift = (/** @type {Event} */ { timeStamp }) => {
    liftedAt = timeStamp;
  };
  // A browser gives a tap to whatever is under the finger when it is lifted.
  const judge = (/** @type {MouseEvent} */ event) => {
    if (!event.detail || event.timeStamp > liftedAt + CLICK_AFTER_MS) return;
    const control = event.target instanceof Element && event.target.closest(CONTROLS);
    if (!control || seen.includes(control)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("pointerdown", press, first);
  addEventListener("pointerup", lift, first);
  addEventListener("click", judge, first);
  addEventListener("keydown", pressShortcut);
}

/** A button's `data-key` presses it, unless the key is meant for something else. @param {KeyboardEvent} event */
function pressShortcut({ code, target, repeat, ctrlKey, metaKey }) {
  const takers = code === "Enter" ? "input:not([type=radio]), button" : "input";
  const taken = target instanceof Element && target.closest(takers);
  if (taken || repeat || ctrlKey || metaKey || document.querySelector("dialog[open]")) return;
  const shortcut = document.querySelector(`[data-key="${code}"]`);
  if (shortcut instanceof HTMLElement && inSight(shortcut)) shortcut.click();
}
