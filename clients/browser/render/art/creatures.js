/** Enemies, and what a run puts on the stage. They stand on the origin and face right. */

import { BLUE, GOLD, GREEN, INK, mix, oval, RED, STEEL, WHITE, WOOD } from "./ink.js";

/** @import { Stroke } from "./ink.js" */

/** @type {Stroke[]} */
const CLUB = [
  ["M13-12L18-40Q24-45 28-37L17-11Z", WOOD, 1.2],
  ["M17-34L14-36M27-33L31-33M23-42V-46M23-24L27-23", null, 1.8],
];
/** @type {Stroke[]} */
const BOW = [
  ["M16-38Q29-20 16-3", null, 2.4, WOOD],
  ["M16-38V-3M10-20H29", null, 0.9],
];
/** @type {Stroke[]} */
const CROWN = [["M-9-42L-12-55L-5-49L0-58L5-49L12-55L9-42Z", GOLD, 1.1]];

/** @type {(skin: string, gear: Stroke[]) => Stroke[]} */
const dokkaebi = (skin, gear) => [
  ["M-8-8V0H-2V-8M3-8V0H9V-8", skin, 1.2],
  [oval(0, -14, 11, 9), skin],
  ["M-11-12H11L9-4L5-7L1-3L-3-7L-8-4Z", GOLD, 1],
  ["M-5-11L-4-8M1-11V-7M6-11L5-9", null, 1.2],
  ["M-11-23L-20-26L-15-31L-20-38L-12-39L-11-46L-4-42L3-46L8-40L15-38L11-30Z", INK],
  ["M-7-39Q-11-46-7-52Q-5-45-1-41ZM4-41Q8-45 10-52Q13-45 10-38Z", WHITE, 1],
  [oval(1, -30, 13, 11), skin],
  [oval(-1, -32, 3.4) + oval(8.5, -32, 3.1), WHITE, 0.9],
  [oval(0, -32, 1.4) + oval(9, -32, 1.4), INK, 0],
  ["M-5-37.5L3-34.5M6-34.5L13-37", null, 1.8],
  ["M-4-26Q4-19 11-26Z", INK, 1],
  ["M-3-24L-2-29L0-25ZM7-25L9-29L10-24Z", WHITE, 0.4],
  ...gear,
];

/** @type {(robe: string, eyes: string) => Stroke[]} */
const ghost = (robe, eyes) => [
  ["M-7-30Q-10-14-22-5Q-12-3-9-7Q-6 1-1-5Q4 0 7-6Q13-14 8-30Z", robe],
  ["M5-28L20-24L18-15L7-19Z", robe, 1.1],
  ["M-9-43Q0-53 10-43Q13-34 10-24L5-31L-4-29Q-8-19-17-17Q-11-28-9-43Z", INK],
  [oval(3.5, -37, 6, 7.5), "#e4e9e4", 0.8],
  [oval(1.5, -38, 1.4) + oval(6.5, -38, 1.4), eyes, 0],
  ["M1.5-37V-33M6.5-37V-34", null, 0.8, eyes],
];

/** @type {(color: string) => Stroke[]} */
export const spiritFire = (color) => [
  ["M0-2Q-17-4-14-21Q-12-27-13-33L-7-29Q-7-40 2-47Q1-37 8-32L11-36Q21-6 0-2Z", color],
  ["M1-5Q-10-7-7-18Q-2-22 0-30Q15-10 1-5Z", mix(color, WHITE, 0.7), 0],
  [oval(0, -15, 1.5, 2.6) + oval(6, -15, 1.5, 2.6), INK, 0],
];

/** @type {() => Stroke[]} */
const stoneGeneral = () => [
  ["M-13 0L-14-28H14L13 0Z", "#8b9192"],
  ["M-13-20H13M-13-13H13M-13-6H13M-6-27V0M1-27V0M8-27V0", null, 0.6],
  ["M-11-27V-43H12V-27Q0-22-11-27Z", "#a9aeac"],
  ["M-14-42Q-11-54 0-56Q12-54 15-42Z", "#565c62"],
  [oval(-1, -36, 3.2) + oval(8, -36, 3), WHITE, 1],
  [oval(0, -36, 1.3) + oval(8.5, -36, 1.3), RED, 0],
  ["M-3-29H10", null, 1.8],
  ["M11-29H25V-6L18 0L11-6Z", BLUE],
  [oval(18, -17, 3.4), GOLD, 1],
];

/** @type {() => Stroke[]} */
const fox = () => [
  ...Array.from({ length: 9 }, (_, n) => {
    const angle = 2.75 + n * 0.25;
    const at = (/** @type {number} */ reach, turn = 0) =>
      `${-8 + reach * Math.cos(angle + turn)} ${-14 + reach * Math.sin(angle + turn)}`;
    const tail = `M-8-14Q${at(25, -0.4)} ${at(36)}Q${at(25, 0.4)} -8-14Z`;
    return /** @type {Stroke} */ ([tail, n % 2 ? "#f3c9a0" : WHITE, 1]);
  }),
  ["M-12-16Q0-24 13-20L14 0H10L7-9H-4L-8 0H-12Z", WHITE],
  ["M7-26L7-42L14-34L20-42L22-30L30-24Q18-15 7-26Z", WHITE],
  ["M14-29L19-27M10-37V-33M29-24H30", null, 1.6, RED],
];

/** @type {() => Stroke[]} */
const reaper = () => [
  ["M-7-32Q-13-14-21 0Q-10-3-6 1Q3-3 14 0Q13-18 7-32Z", "#17151d", 1, "#8478a8"],
  ["M-4-30L2-22L6-30", null, 1.4, WHITE],
  [oval(1, -38, 8, 8.5), "#e4e9ee", 1],
  ["M-1-39L3-38M5-38L8.5-39M3-33H6", null, 1.3],
  [oval(0, -45, 22, 3.4), "#17151de0", 0.8, "#8478a8"],
  ["M-6-46L-5-60H5L6-46Z", "#17151d", 0.8, "#8478a8"],
  ["M12-27H22V-10H12Z", WHITE, 1],
  ["M15-24V-14M19-24V-17", null, 1.2, RED],
];

/** @type {Record<string, () => Stroke[]>} */
const CREATURES = {
  melee: () => dokkaebi("#cf5a44", CLUB),
  ranged: () => dokkaebi("#6f9c62", BOW),
  knight: stoneGeneral,
  mage: () => [...ghost("#b9a5d6", RED), ["M20-34H27V-18H20Z", GOLD, 0.9]],
  imp: () => dokkaebi("#8d9a86", []),
  wisp: () => spiritFire("#5fb7d4"),
  goblin: () => dokkaebi("#cf5a44", CLUB),
  wraith: () => ghost(WHITE, RED),
  ogre: () => dokkaebi("#5878ad", CLUB),
  shade: () => ghost("#4b4263", GOLD),
  chief: () => dokkaebi(GREEN, [...CLUB, ...CROWN]),
  fox,
  reaper,
};

/** @type {(kind: string) => Stroke[]} */
export const creature = (kind) => CREATURES[kind]?.() ?? dokkaebi("#9a7b5c", CLUB);

/** @type {() => Stroke[]} */
export const scarecrow = () => [
  ["M0 0V-40M-22-30H22", null, 3, WOOD],
  ["M-16-34H16V-26H8L10-11L3-14L-2-10L-9-13L-8-26H-16Z", WHITE],
  [oval(0, -42, 8), "#d9b66a"],
  ["M-15-45L0-58L15-45Z", "#b8914a"],
  ["M-4-42H-2M2-42H4M-2-38H2", null, 1.2],
];

/** @type {() => Stroke[]} */
export const tiger = () => [
  ["M-22-20Q-40-20-34-38", null, 4, GOLD],
  ["M-24-20Q-6-32 14-25L28-5L23-2L10-12H-10L-26 0L-30-4Z", GOLD],
  ["M-14-25L-12-16M-6-27L-5-17M2-27V-17", null, 2.2],
  [oval(13, -38, 3.5) + oval(28, -38, 3.5), GOLD, 1.1],
  [oval(21, -29, 11, 10), GOLD],
  [oval(18, -31, 2.8) + oval(27, -31, 2.8) + oval(23, -23.5, 6, 3), WHITE, 0.9],
  [oval(19, -31, 1.1) + oval(27.5, -31, 1.1), INK, 0],
];

/** @type {() => Stroke[]} */
export const chest = () => [
  ["M-20 0V-22Q0-34 20-22V0Z", RED],
  ["M-20-17H20M-13-26V0M13-26V0", null, 2, GOLD],
  [oval(0, -15, 5), GOLD, 1.1],
  ["M0-16V-13", null, 1.6],
];

/** @type {(color: string) => Stroke[]} */
export const arrow = (color) => [
  ["M-18 0H14", null, 1.8],
  ["M22 0L12-3.6V3.6Z", STEEL, 1],
  ["M-12 0L-17-4.5H-24L-20 0L-24 4.5H-17Z", color, 0.9],
];

/**
 * Norciel sheds a jailer's gear as the phases go: first the collar, and then the mask.
 * @type {(phase: number, light: string) => Stroke[]}
 */
export function norciel(phase, light) {
  const skin = mix("#7d8794", light, Math.min(0.7, (phase - 1) * 0.33));
  const horn = 62 + Math.min(phase, 3) * 5;
  /** @type {Stroke[][]} */
  const gear = [
    [
      ["M-21-42H23L21-35H-19Z", WOOD, 1.1],
      ["M-8-56H12V-42Q2-36-8-42Z", "#3b3f49", 1.1],
      ["M-2-44V-40M2-44V-39M6-44V-40", null, 0.8, STEEL],
    ],
    [
      ["M-21-42H-9L-12-38L-9-35H-19Z", WOOD, 1.1],
      ["M-8-56H3L0-50L3-45L0-39L-8-42Z", "#3b3f49", 1.1],
      ["M4-43H10M8-33L12-28L9-23", null, 1.1, light],
    ],
    [
      ["M-5-44Q3-34 10-44Z", INK, 0.8],
      ["M-4-42L-3-47L-1-43ZM6-43L8-47L9-42Z", WHITE, 0.3],
      ["M8-33L12-28L9-23M-8-34L-12-29L-7-25M-24-30L-26-23M26-30L28-24", null, 1.3, GOLD],
    ],
  ];
  return [
    ["M-15-14L-17 0H-5L-3-12ZM4-12L6 0H18L15-14Z", mix(skin, INK, 0.35), 1.2],
    ["M-16-42Q-33-38-32-15Q-27-9-22-15L-17-28ZM17-42Q34-38 33-15Q28-9 23-15L18-28Z", skin, 1.2],
    ["M-19-41Q0-50 20-41Q22-24 15-14H-15Q-21-24-19-41Z", skin, 1.2],
    ["M-12-31Q-5-27 0-31Q6-27 13-31M0-31V-21", null, 0.7],
    ["M-16-18H16L18-7L9-10L5-3L-3-9L-9-4L-18-8Z", "#2a2530", 1],
    ["M-16-18Q0-14 16-18", null, 2.6, RED],
    ["M-32-22H-21V-17H-32ZM22-22H33V-17H22Z", "#3b3f49", 0.9],
    [
      "M-8-42L-18-45L-13-50L-18-57L-9-57L-5-63L2-59L9-63L12-56L19-54L13-44Z",
      phase > 2 ? WHITE : INK,
      1,
    ],
    [`M-7-54Q-19-58-14-${horn}Q-12-61-2-58ZM11-54Q23-58 18-${horn}Q16-61 6-58Z`, "#e6d8b8", 1],
    [oval(2, -48, 10), skin, 1.1],
    ...(gear[Math.min(phase, 3) - 1] ?? []),
    ["M-5-51L0-48.5L-4-47.5ZM9.5-51L4.5-48.5L8.5-47.5Z", mix(light, WHITE, 0.6), 0.4, light],
  ];
}

/** @type {(light: string) => Stroke[]} */
export const ironBall = (light) => [
  ["M0-27L4-19H-4ZM0 27L4 19H-4ZM-27 0L-19 4V-4ZM27 0L19 4V-4Z", STEEL, 1],
  ["M19-19L16-11L11-16ZM-19-19L-16-11L-11-16ZM19 19L16 11L11 16ZM-19 19L-16 11L-11 16Z", STEEL, 1],
  [oval(0, 0, 20), "#33363f", 1.6, light],
  ["M-13-5Q-11-12-4-14", null, 2.4, "#9aa1ad"],
];
