/** The player's settings, in `localStorage`. If that is blocked, they last as long as the page. */

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @type {Pick<Storage, "getItem" | "setItem" | "removeItem">} */
export const storage = {
  getItem: (key) => unsaved.get(key) ?? attempt(() => localStorage.getItem(key)),
  setItem(key, value) {
    if (attempt(() => localStorage.setItem(key, value)) === null) unsaved.set(key, value);
  },
  removeItem(key) {
    unsaved.delete(key);
    attempt(() => localStorage.removeItem(key));
  },
};

/** @type {(name: string) => string | null} */
export const recall = (name) => storage.getItem(`sagwan.play.${name}`);

/** @type {(name: string, value: string) => void} */
export const remember = (name, value) => storage.setItem(`sagwan.play.${name}`, value);

/** @type {(name: string) => void} */
export const forget = (name) => storage.removeItem(`sagwan.play.${name}`);

/** A browser may say no, and a page on plain HTTP cannot ask. The game goes on either way. */
export function askForLastingStorage() {
  navigator.storage?.persist?.().catch(() => {});
}

/** @template T @param {() => T} action */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
