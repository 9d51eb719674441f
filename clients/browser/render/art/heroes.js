/** A costume for each class and tier. A figure stands on the origin, faces right, and is 60 tall. */

import { BLUE, GOLD, GREEN, INK, mix, oval, RED, STEEL, WHITE, WOOD } from "./ink.js";

/** @import { Stroke } from "./ink.js" */
/** @import { ClassEntry } from "/sdk/protocol.js" */
/** @typedef {(color: string) => Stroke[]} Part */

const SKIN = "#f6d9b4";
const STRAW = "#d9b66a";
const IRON = "#4a4d57";

/** @satisfies {Record<string, Part>} */
const HATS = {
  none: () => [],
  headband: (color) => [
    [oval(-1, -54, 3.6, 4.4), INK],
    ["M-10-45Q-19-49-23-42Q-17-44-16-38Q-14-43-10-43Z", color, 1],
    ["M-11-47Q0-50 11-47L11.5-43.5Q0-46-11.5-43Z", color, 1],
  ],
  mane: (color) => [
    ["M-10-33L-21-35L-15-41L-24-47L-14-50L-18-60L-7-55L-4-65L2-55L10-60L9-51L14-49L10-45H-7Z", INK],
    ["M-11-47Q0-50 11-47L11.5-43.5Q0-46-11.5-43Z", color, 1],
    ["M1-37L4-35M8-35L10-37M1-43L5-41.5M7.5-41.5L10.5-43", null, 1.3, RED],
  ],
  helmet: (color) => [
    ["M-12-45L-15-30L-5-31L-4-45Z", RED],
    ["M0-58V-69", null, 1.8],
    ["M0-66Q-10-67-12-57Q-6-61 0-61Z", RED, 1],
    ["M-12-45Q-11-56 0-60Q11-56 12-45Z", IRON],
    ["M-13-47H13L16-43.5H-13Z", color, 1.1],
    ["M0-59V-47", null, 1.4, color],
  ],
  straw: () => [
    ["M-7-48Q-7-58 0-58Q7-58 7-48Z", STRAW],
    [oval(0, -48, 17, 3), STRAW],
    [oval(-9, -52, 3), WHITE, 1],
  ],
  gat: (color) => [
    ["M-8-47Q-9-24 1-25Q9-27 10-47", null, 1.1, color],
    [oval(0, -48, 21, 3.6), `${INK}cc`, 1.1],
    ["M-7-49L-5.5-63H5.5L7-49Z", INK],
    ["M-6.5-51.5H6.5", null, 1.6, color],
  ],
  reed: (color) => [
    ["M-22-44L0-61L22-44Q0-47-22-44Z", STRAW],
    ["M0-61L-11-46M0-61V-46M0-61L11-46", null, 0.6, WOOD],
    ["M0-60Q-4-70-14-69Q-10-61 0-60Z", color, 1],
  ],
  felt: (color) => [
    ["M-8-48Q-8-60 0-60Q8-60 8-48Z", INK],
    [oval(0, -48, 17, 3.2), INK],
    ["M0-61Q-13-65-17-52Q-9-58 0-58Z", RED, 1],
    [oval(0, -61, 2), GOLD, 1],
    ["M-7-51H7", null, 1.5, color],
  ],
  winged: (color) => [
    ["M-9-47Q-22-50-21-63Q-14-56-7-55ZM9-47Q22-50 21-63Q14-56 7-55Z", WHITE, 1.1],
    ["M-12-44Q-11-57 0-60Q11-57 12-44Q0-48-12-44Z", color],
    ["M0-69L3-62L0-58L-3-62Z", RED, 1],
    [oval(2, -52, 2), GREEN, 0.8],
  ],
  horned: (color) => [
    ["M-7-51Q-20-54-16-68Q-13-58-3-56ZM7-51Q20-54 16-68Q13-58 3-56Z", color, 1.1],
    ["M-13-31L-12-46Q-10-57 0-58Q11-57 12-46L12-33L4-29Z", "#2b2535"],
    ["M0-42L5-40M8-40L11.5-42", null, 2, "#e9c8ff"],
  ],
  hood: (color) => [
    ["M-8-50Q-17-38-17-22L-8-28L-5-46Z", INK],
    ["M-11-44Q-13-58-3-62Q9-60 11-45Q0-49-11-44Z", INK],
    ["M-10-47Q0-51 10-48", null, 1.5, color],
  ],
  peaks: (color) => [
    ["M-8-48L-9-63L-4-60L0-69L4-60L9-63L8-48Z", INK, 1, color],
    ["M-11-45L-18-58L-8-53L0-58L8-53L18-58L11-45Q0-48-11-45Z", INK, 1, color],
    ["M1-33Q5-19 9-33Q5-35 1-33Z", WHITE, 0.9],
  ],
  cowl: (color) => [
    ["M-17-27Q-13-50-1-67Q11-54 16-41Q6-51-2-47Q-8-40-8-29Z", WHITE],
    [oval(-7, -49, 3.2), "#ec9aa6", 0.9],
    ["M-1-66L2-50", null, 0.9, mix(color, INK, 0.4)],
  ],
};

/** Each is held at the origin, and points up. @satisfies {Record<string, Part>} */
const WEAPONS = {
  staff: () => [["M0 17V-30", null, 2.6, WOOD]],
  sword: (color) => [
    ["M-1.6-4Q-2-20 2-33Q3.5-20 2-4Z", STEEL, 1.1],
    ["M0-3V6", null, 3],
    [oval(0, -4, 4.2, 1.5), GOLD, 1],
    ["M0 6Q-4 8-3 13", null, 1.8, color],
  ],
  glaive: (color) => [
    ["M0 16V-22", null, 2.8],
    ["M-2-19L-3-31L-7-33L-3-35Q-3-43-7-50Q12-39 5-19Z", STEEL, 1.2],
    ["M0-20L-6-11L0-14L4-10Z", color, 1],
  ],
  blackSword: (color) => [
    ["M-3-4L-3.5-32L0-40L3.5-32L3-4Z", INK, 1.2, color],
    ["M0-3V7M-6-4H6", null, 2.8],
  ],
  spear: () => [
    ["M0 17V-30", null, 2.2, WOOD],
    ["M0-46L2.5-34L6-40L5-30H-5L-6-40L-2.5-34Z", STEEL, 1],
    [oval(0, -27, 3, 2.4), RED, 0.8],
  ],
  bow: (color) => [
    ["M-3-21V21", null, 0.6],
    ["M0-25Q-6-21 0-16Q11-9 3 0Q11 9 0 16Q-6 21 0 25", null, 2.6],
    ["M4-3V3", null, 3, color],
  ],
  fan: (color) => [
    ["M0 1L-11-17Q4-28 17-13Z", WHITE, 1.1],
    ["M-10-16Q4-25 15-12.5", null, 2.6, color],
    ["M0 1L-4-20M0 1L4-21M0 1L11-18", null, 0.5],
  ],
  flame: (color) => [
    ["M0 17V-24Q-7-27-5-33M0-24Q7-27 5-33", null, 2.3, WOOD],
    ["M0-27Q-9-33-2-42L0-39L2-48Q10-34 0-27Z", color, 1],
    [oval(0, -33, 2, 2.6), WHITE, 0],
  ],
  lotus: () => [
    ["M0 17V-26", null, 2.2, GREEN],
    ["M0-25Q-10-26-10-35Q-3-34 0-25Q10-26 10-35Q3-34 0-25Z", "#ec9aa6", 1],
    ["M0-25Q-7-33 0-41Q7-33 0-25Z", "#f8ccd0", 1],
  ],
};

/** @type {Record<string, {hat: Part, weapon: Part, shield?: boolean, robe?: string}>} */
const COSTUMES = {
  warrior: { hat: HATS.headband, weapon: WEAPONS.sword },
  berserker: { hat: HATS.mane, weapon: WEAPONS.glaive },
  guardian: { hat: HATS.helmet, weapon: WEAPONS.sword, shield: true },
  archer: { hat: HATS.straw, weapon: WEAPONS.bow },
  sniper: { hat: HATS.gat, weapon: WEAPONS.bow, robe: "#1d8f9b" },
  ranger: { hat: HATS.reed, weapon: WEAPONS.bow },
  knight: { hat: HATS.felt, weapon: WEAPONS.spear, shield: true },
  paladin: { hat: HATS.winged, weapon: WEAPONS.spear, shield: true, robe: WHITE },
  dark_knight: { hat: HATS.horned, weapon: WEAPONS.blackSword, robe: "#40305c" },
  mage: { hat: HATS.hood, weapon: WEAPONS.fan },
  archmage: { hat: HATS.peaks, weapon: WEAPONS.flame },
  healer: { hat: HATS.cowl, weapon: WEAPONS.lotus },
};

/**
 * A class that a studio has added wears its base class's costume, in its own colours. Without
 * one it is plain, so that it is not taken for another class.
 * @param {ClassEntry} entry
 */
function costumeOf(entry) {
  const plain = { hat: HATS.none, weapon: WEAPONS.staff };
  return COSTUMES[entry.id] ?? COSTUMES[entry.baseClass ?? ""] ?? plain;
}

/** @param {ClassEntry} entry */
export const holdsBow = (entry) => costumeOf(entry).weapon === WEAPONS.bow;

/** @type {(entry: ClassEntry, tier: number) => Stroke[]} */
export function heroBody(entry, tier) {
  const { hat, shield, robe = mix(entry.color, "#5a4636", 0.18) } = costumeOf(entry);
  const sash = robe === WHITE || entry.accent === "#000000" ? entry.color : entry.accent;
  /** @type {Stroke[]} */
  const glory = [
    [oval(0, -42, 24), `${entry.color}44`, 2.6, GOLD],
    [oval(0, -42, 20.5), null, 1.2, RED],
    [oval(0, -42, 26.4), null, 1, GREEN],
    ["M-6-31Q-20-27-29-6Q-21-9-18-2Q-10-6 2-4Z", RED],
    ["M-27-8Q-21-11-17-5", null, 1.4, GOLD],
  ];
  /** @type {Stroke[]} */
  const epaulets = [["M-13-25Q-11-33-4-31L-5-26ZM13-25Q11-33 5-31L6-26Z", GOLD, 1]];
  /** @type {Stroke[]} */
  const buckler = [
    [oval(-9, -17, 9.5, 10.5), GOLD],
    [oval(-9, -17, 6, 7), RED, 0.8],
    ["M-15-17Q-12-12-9-17T-3-17A6 7 0 0 1-15-17Z", BLUE, 0],
  ];
  return [
    ...(tier > 1 ? glory : []),
    ["M-7-31Q-12-19-14-5Q0-1 14-5Q12-19 7-31Z", robe],
    ["M-7-31Q-12-19-14-5L-6-3.5Q-6-18-3-30Z", `${INK}22`, 0],
    ["M-12.5-7Q0-3.5 12.5-7", null, 2, tier > 1 ? GOLD : entry.baseClass ? sash : robe],
    ["M-4-30L3-22L7-30", null, 2.2, WHITE],
    ["M-10.5-20.5Q0-18 10.5-20.5L11.5-17Q0-14.5-11.5-17Z", sash, 0.9],
    ["M3-17Q6-13 4-8M3-17Q9-15 9-10", null, 1.5, sash],
    ["M-7-29Q-17-24-15-14Q-9-12-6-18Z", robe, 1.2],
    ["M7-29Q13-26 16-20Q13-14 8-17Z", robe, 1.2],
    ...(tier > 1 ? epaulets : []),
    [oval(0, -40, 11.5, 10.5), SKIN],
    ["M-11-36Q-14-51 0-51Q10-51 11.5-43Q2-48-5-44Q-6-38-9-34Z", INK, 0.8],
    [oval(2.4, -39.5, 1.2, 1.7) + oval(8, -39.5, 1.1, 1.7), INK, 0],
    [oval(-0.6, -35.8, 2.1, 1.2), "#e9967f", 0],
    ["M4.4-34.8Q5.6-34 6.8-34.8", null, 0.7],
    ...hat(entry.color),
    ...(shield ? buckler : []),
  ];
}

/** @type {(entry: ClassEntry) => Stroke[]} */
export function heroWeapon(entry) {
  const held = costumeOf(entry).weapon(entry.color);
  return [...held, [oval(0.5, 0, 2.6), SKIN, 1]];
}
