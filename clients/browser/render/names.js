/** Players' names, made fit to show. The server keeps them as typed, whatever they hold. */

const MOST_MARKS = 4;
const SEEN = /[^\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\u2800\u{1d159}]/u;
/** Joiners and other unseen characters do not end a tower of marks. */
const TOWER = /[\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}]+/gu;

/**
 * Without bidi controls, line breaks and towers of marks. It is empty if nothing would show.
 * @param {string | null | undefined} name
 */
export function tamed(name) {
  if (!name || !SEEN.test(name)) return "";
  return name
    .replace(/\p{Bidi_Control}/gu, "")
    .replace(/[\p{White_Space}\p{Cc}]+/gu, " ")
    .trim()
    .replace(TOWER, (tower) => {
      let marks = 0;
      return tower.replace(/\p{M}/gu, (mark) => (++marks > MOST_MARKS ? "" : mark));
    })
    .replace(/^\p{M}/u, "◌$&");
}

/** Cut by its width, since one letter can be as wide as ten. @type {(text: string, fits: (text: string) => boolean) => string} */
export function shortened(text, fits) {
  if (fits(text)) return text;
  const letters = text.match(/\P{M}\p{M}*/gu) ?? [];
  while (letters.length > 1 && !fits(`${letters.join("")}…`)) letters.pop();
  return `${letters.join("")}…`;
}
