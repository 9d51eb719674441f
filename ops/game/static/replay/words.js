/** The page's language, and small pieces of its text. */

// The catalog and the renderer have only these two.
/** @type {"ko" | "en"} */
export const locale = document.documentElement.lang === "ko" ? "ko" : "en";

/** @type {Record<string, string>} */
const translations = JSON.parse(document.getElementById("translations")?.textContent ?? "{}");

/** @type {(en: string, values?: Record<string, unknown>) => string} */
export const say = (en, values = {}) =>
  (translations[en] ?? en).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/**
 * What the catalog calls something. It may be of other content than the match, and not know it.
 * @param {Record<string, { name: import("/sdk/protocol.js").Text }>} table
 * @param {string} id
 */
export function nameIn(table, id) {
  return table[id]?.name[locale] ?? id;
}

/** @type {(catalog: import("/sdk/protocol.js").Catalog, card: string, level: number) => string} */
export const cardText = ({ cards }, card, level) => `${nameIn(cards, card)}\u00a0Lv${level}`;

/**
 * Such as "2:07.35", which tells ticks apart.
 * @param {number} t
 */
export function clock(t) {
  const seconds = (Math.floor((t % 60_000) / 10) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(t / 60_000)}:${seconds}`;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves text that has not changed alone, so that a frame costs no layout.
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
