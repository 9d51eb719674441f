/** What stands around the village square. Each stands on the origin, and is at most 240 wide. */

import { BLUE, GOLD, GREEN, INK, oval, PAPER, RED, WHITE, WOOD } from "./ink.js";

/** @import { Stroke } from "./ink.js" */

const STONE = "#a39c8b";
const JOINT = "#6b6558";
const PILLAR = "#9c3a2e";
const LAMPLIGHT = "#ffe09a";
const THATCH = "#c9a75f";

/** Joins the paths for each step from `from` to `to`. @type {(from: number, to: number, step: number, path: (at: number) => string) => string} */
export const along = (from, to, step, path) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, n) => path(from + n * step)).join(
    "",
  );

/** A tiled roof over a painted beam. @type {(x: number, eaves: number, half: number, height: number) => Stroke[]} */
function roof(x, eaves, half, height) {
  const [ridge, top, beam] = [half * 0.62, eaves - height, half * 0.72];
  const tiles = Math.round(half / 7);
  const eachTile = (/** @type {(share: number) => string} */ path) =>
    along(-tiles, tiles, 1, (n) => path(n / tiles));
  const foot = (/** @type {number} */ share) => eaves + 2 - 5 * share ** 4;
  const crest = `${x - ridge} ${top}Q${x} ${top + 8} ${x + ridge} ${top}`;
  return [
    [`M${x - beam} ${eaves}h${2 * beam}v12h${-2 * beam}Z`, GREEN],
    [along(-2, 2, 1, (n) => `M${x + n * beam * 0.4 - 4} ${eaves + 4}h8v7h-8Z`), RED, 0.8, WHITE],
    [
      `M${x - half} ${eaves - 10}Q${x - ridge} ${eaves - 10} ${crest}Q${x + ridge} ${eaves - 10} ${x + half} ${eaves - 10}Q${x + half - 6} ${eaves + 5} ${x} ${eaves + 4}Q${x - half + 6} ${eaves + 5} ${x - half} ${eaves - 10}Z`,
      "#3a3f4b",
    ],
    [
      eachTile(
        (s) =>
          `M${x + s * ridge * 0.92} ${top + 7}Q${x + s * ridge} ${eaves - 9} ${x + s * half * 0.86} ${foot(s) - 2}`,
      ),
      null,
      1.6,
      "#646d7e",
    ],
    [eachTile((s) => oval(x + s * half * 0.86, foot(s), 2)), "#aeb3b8", 0.6],
    [`M${crest}`, null, 6],
    [`M${crest}`, null, 3.2, "#e6dfcd"],
  ];
}

/** A paper door with a lamp behind it. @type {(x: number, y: number, width: number, height: number) => Stroke[]} */
const lattice = (x, y, width, height) => [
  [`M${x} ${y}h${width}v${height}h${-width}Z`, LAMPLIGHT, 1.6],
  [
    along(x + 6, x + width - 3, 6, (at) => `M${at} ${y}v${height}`) +
      along(y + 8, y + height - 3, 9, (at) => `M${x} ${at}h${width}`),
    null,
    0.7,
    WOOD,
  ],
];

/** A jangseung, the carved post that keeps spirits out. @type {(x: number, color: string) => Stroke[]} */
const guardian = (x, color) => [
  [`M${x - 8} 4l1-62h14l1 62Z`, color],
  [`M${x - 11} -58h22v-3h-5v-9h-12v9h-5Z`, INK],
  [oval(x - 3.6, -51, 3.2) + oval(x + 3.6, -51, 3.2), WHITE, 0.9],
  [oval(x - 3, -51, 1.1) + oval(x + 3, -51, 1.1), INK, 0],
  [`M${x - 6} -42q6 3 12 0q-6 11-12 0Z`, WHITE, 0.9],
  [along(-29, -8, 10, (y) => `M${x - 3} ${y}h6m-3-2v7m-3-1l6-2`), null, 1.1],
];

/** A sheet with columns of brush writing, and a seal. @type {(x: number, y: number, width: number, height: number) => Stroke[]} */
const notice = (x, y, width, height) => [
  [`M${x} ${y}h${width}l1 ${height}l${-width - 2} 1Z`, WHITE, 0.9],
  [
    along(x + 5, x + width - 4, 6, (column) =>
      along(y + 6, y + height - 13, 6, (row) => `M${column - 1} ${row}l2.5 1l-2 2`),
    ),
    null,
    1,
  ],
  [`M${x + 3} ${y + height - 8}h6v6h-6Z`, RED, 0],
];

/** @type {(x: number, y: number, size: number) => Stroke[]} */
const jar = (x, y, size) => [
  [oval(x, y - size, size * 0.9, size), "#5c3a28"],
  [oval(x, y - size * 1.85, size * 0.65, size * 0.22), "#7a5038", 1.1],
  [`M${x - size * 0.5} ${y - size * 1.3}q-2 4-1 7`, null, 1.3, "#c9a58a"],
];

/** @type {Stroke[]} */
const gate = [
  ["M-54-84V-122H54V-84Z", "#2b2635"],
  [along(-54, 54, 27, (x) => `M${x - 3} -84v-38h6v38Z`), PILLAR, 1.1],
  ...roof(0, -130, 92, 36),
  ["M-17-122H17V-107H-17Z", INK, 1.2, GOLD],
  ["M-12-117h8m-4-2v9m-4-2h8M4-110v-9h3v3h-3m8 6v-9h-3v3h3", null, 1, GOLD],
  ["M-88 0L-80-80H80L88 0Z", STONE, 1.8],
  [
    along(-64, -16, 16, (y) => `M${-88 - y / 10} ${y}H${88 + y / 10}`) +
      along(0, 4, 1, (row) => along(-66 + (row % 2) * 12, 70, 24, (x) => `M${x} ${-16 * row}v-16`)),
    null,
    0.8,
    JOINT,
  ],
  [along(-80, 60, 23.4, (x) => `M${x} -80v-13h19.5v13Z`), "#b9b2a0", 1.2],
  ["M-39 0V-34A39 39 0 0 1 39-34V0Z", "#c4bdaa"],
  ["M-30 0V-34A30 30 0 0 1 30-34V0Z", "#1d2340"],
  ["M-16 0Q-2-10-1-22H3Q6-10 16 0Z", "#59628a", 0],
  ["M-7-34Q-13-39-7-48Q-2-40-7-34ZM9-41Q5-45 10-52Q13-45 9-41Z", "#9fe3ee", 3, "#9fe3ee44"],
  ["M-30 0V-42L-19-38V-4ZM30 0V-42L19-38V-4Z", PILLAR, 1.1],
  [along(-33, -9, 8, (y) => oval(-24.5, y, 1.2) + oval(24.5, y, 1.2)), GOLD, 0],
  ...guardian(-102, "#b5553f"),
  ...guardian(102, "#5f8f7f"),
];

/** @type {Stroke[]} */
const shrine = [
  [
    "M-88 0Q-72-20-76-60Q-78-96-98-122L-90-127Q-72-110-65-94Q-62-124-44-146L-36-141Q-50-116-46-96Q-30-116-2-124L0-117Q-36-100-44-66Q-46-24-32 0Z",
    "#5b463a",
  ],
  ["M-66-8Q-58-40-63-74M-53-20Q-55-40-53-56", null, 0.9],
  [
    "M-114-122Q-122-144-98-150Q-96-174-66-170Q-48-192-20-176Q8-182 16-158Q42-152 34-130Q26-114 0-120Q-18-110-38-124Q-58-112-76-122Q-96-110-114-122Z",
    "#35584e",
  ],
  [
    "M-98-138q10-14 26-6M-62-156q14-16 32-4M-20-144q14-14 32-2M-58-134q10-10 24-4",
    null,
    3,
    "#5c8670",
  ],
  ...[BLUE, RED, GOLD, WHITE, GREEN].map(
    (color, n) =>
      /** @type {Stroke} */ ([
        `M${-110 + n * 7} ${-119 - (n % 2)}q-4 14 0 26t-2 ${16 + (n % 3) * 6}h5q5-10 2-${18 + (n % 3) * 6}t0-24Z`,
        color,
        0.7,
      ]),
  ),
  ["M-77-52Q-60-44-45-52", null, 3.5, THATCH],
  ["M-74-49h5l-1 15h-5ZM-63-47h5v18h-5ZM-53-48h5l1 14h-5Z", WHITE, 0.6],
  ["M-24 0V-12H94V0Z", STONE],
  ["M-12-12V-72H82V-12Z", PAPER],
  ["M-15-12V-72h7v60ZM78-12V-72h7v60Z", PILLAR],
  ["M10-12V-62H60V-12Z", PILLAR],
  [oval(35, -38, 15), RED, 1.2, GOLD],
  ["M20-38q7 10 15 0t15 0a15 15 0 0 1-30 0Z", BLUE, 0],
  ["M-4-56h9v26h-9ZM65-56h9v26h-9Z", "#f2d15c", 0.7],
  ["M-2-52h5m-2.5 0v18m-2-12l4 3l-4 4M67-52h5m-2.5 0v18m-2-12l4 3l-4 4", null, 0.9, RED],
  ...roof(35, -76, 74, 32),
  ["M14 5V-4H56V5Z", "#b9b2a0"],
  [oval(-98, -3, 11, 6) + oval(-80, 0, 10, 6), STONE, 1.1],
  [oval(-90, -11, 10, 5), "#b9b2a0", 1.1],
  [oval(-90, -19, 6.5, 4) + oval(-89, -26, 4, 3), STONE, 1.1],
];

/** @type {Stroke[]} */
const house = [
  ["M48-70V-122H60V-70Z", "#8a6f55"],
  ["M54-128q-10-10 0-18t-2-20", null, 5, "#fbf6e966"],
  ["M-92 0V-11H72V0Z", STONE],
  ["M-82-11V-72H62V-11Z", "#dcc59a"],
  [along(-84, 60, 48, (x) => `M${x} -11v-60h5v60Z`), WOOD, 1.1],
  ...lattice(-70, -52, 24, 21),
  ...lattice(-24, -58, 30, 40),
  ...lattice(26, -52, 24, 21),
  ["M-38-11V-19H22V-11Z", WOOD],
  ["M-102-62Q-94-116-10-118Q74-116 82-62Q-10-72-102-62Z", THATCH, 1.8],
  [
    `${along(-80, 60, 20, (x) => `M${x * 0.6 - 4} -112Q${x} -98 ${x * 1.1} -69`)}M-92-84Q-10-100 72-84`,
    null,
    0.8,
    WOOD,
  ],
  ["M-70-90q14-16 30-8t26-6", null, 1.8, GREEN],
  [oval(-56, -93, 7, 6) + oval(-26, -98, 5.5, 5), "#eef0d2", 1.1],
  ["M17-62q-3 5 0 9q3-4 0-9m0 8q-3 5 0 9q3-4 0-9m0 8q-3 5 0 9q3-4 0-9", RED, 1.2, RED],
  ...jar(88, -2, 16),
  ...jar(106, 3, 10),
  ...jar(72, 5, 9),
];

/** A magpie, since it is the bird that brings news. @type {Stroke[]} */
const post = [
  ["M-44 0L-42-150H-35L-33 0Z", WOOD],
  ["M-54-140H22", null, 5],
  ["M-54-140H22", null, 2.6, WOOD],
  ["M-46-144H-72L-66-124L-74-104L-67-86H-46Z", RED],
  ["M-64-122h13v9h-13Zm0 0l6.5 5l6.5-5", WHITE, 0.8],
  ["M0-149V-142M6-149V-142", null, 1.2],
  ["M-6-155L-30-150L-28-145L-3-150Z", BLUE, 1],
  ["M-9-154Q-2-166 8-165Q10-174 17-171Q21-169 20-163Q18-148 2-148Z", INK, 1],
  ["M1-150Q12-150 15-159Q6-160 1-150ZM-3-157Q1-162 7-162Q3-157-3-157Z", WHITE, 0],
  ["M20-168L27-166L20-164Z", GOLD, 0.7],
  [oval(16, -167, 1.1), WHITE, 0],
  ["M-6 0V-34h7V0ZM45 0V-34h7V0Z", WOOD],
  ["M-12-30V-82H58V-30Z", "#a8743f"],
  ["M3-64H43V-58H3Z", INK],
  [`${oval(23, -44, 6)}M-12-30v-10l10 10ZM58-30v-10l-10 10Z`, GOLD, 1],
  ...roof(23, -86, 54, 24),
  [oval(-46, 0, 12, 6) + oval(-28, 2, 9, 5), STONE, 1.1],
];

/** It lies in the post's slot while there is mail. @type {Stroke[]} */
export const LETTER = [
  ["M8-61H38L41-39H11Z", WHITE, 1.1],
  ["M21-61h5l3 22h-5Z", RED, 0],
];

/** @type {Stroke[]} */
const board = [
  ["M-68 0V-116h8V0ZM60 0V-116h8V0Z", WOOD],
  ["M-62-30V-108H62V-30Z", "#94683f"],
  ["M-62-56H62M-62-82H62", null, 0.7, "#5c3a28"],
  ...notice(-54, -97, 28, 50),
  ...notice(-19, -99, 40, 62),
  ...notice(28, -94, 27, 40),
  ...roof(0, -116, 90, 28),
  [oval(-64, 0, 12, 5) + oval(64, 0, 12, 5), STONE, 1.1],
];

export const BUILDINGS = { gate, shrine, house, post, board };
