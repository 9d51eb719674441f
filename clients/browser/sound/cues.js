/** What each cue and each piece of music sounds like. Cues go by the catalog's names. */

/** @import { Synth } from "./synth.js" */
/** @typedef {(synth: Synth, at: number, pitch: number) => void} Score */

const BRIGHT = [0, 2, 5, 7, 9];
const MOURNFUL = [0, 3, 5, 7, 10];

/** The pitch of a step on a five-note scale. @type {(step: number, scale?: number[]) => number} */
const note = (step, scale = BRIGHT) => 220 * 2 ** (Math.floor(step / 5) + scale[step % 5] / 12);

/** @type {(steps: number[], apart: number, scale?: number[]) => Score} */
const run = (steps, apart, scale) => (synth, at) => {
  for (const [n, step] of steps.entries()) synth.pluck(at + n * apart, note(step, scale));
};

/** @type {(count: number, apart: number, one: Score) => Score} */
const repeated = (count, apart, one) => (synth, at, pitch) => {
  for (let n = 0; n < count; n++) one(synth, at + n * apart, pitch);
};

/** @type {(...scores: Score[]) => Score} */
const together =
  (...scores) =>
  (synth, at, pitch) => {
    for (const score of scores) score(synth, at, pitch);
  };

/** @type {Record<string, Score>} */
const CUES = {
  ui_click: (s, at) => s.drum(at, 520, 0.15),
  ui_notification: run([7, 10], 0.12),
  advancement_start: (s, at) => s.flute(at, note(5), 1.6),
  advancement_complete: together(run([3, 5, 7, 8, 10], 0.1), (s, at) => s.gong(at + 0.4)),
  enhancement_complete: together(run([5, 7, 8, 10, 12, 13], 0.08), (s, at) =>
    s.gong(at + 0.4, 200),
  ),
  skill_dash: (s, at) => s.wind(at, 0.45, 0.7, 400, 2400, 0.1),
  skill_buff: (s, at) => s.tone(at, 0.6, 0.25, "triangle", 180, 540, 0.1),
  skill_fire: (s, at) => s.wind(at, 0.6, 0.9, 1200, 160, 0.05),
  skill_holy: (s, at) => s.gong(at, 660, 1.3),
  skill_dark: (s, at) => s.tone(at, 0.6, 0.16, "sawtooth", 170, 55, 0.06),
  skill_heal: (s, at) => s.flute(at, note(8)),
  skill_arrow: together(run([9], 0), (s, at) => s.wind(at, 0.2, 0.4, 4200, 1500)),
  chain_rattle: repeated(5, 0.08, (s, at, pitch) => s.gong(at, 900 * pitch, 0.1, 0.2)),
  indrawn_wind: (s, at, pitch) => s.wind(at, 0.8, 0.9, 200 * pitch, 1300 * pitch, 0.6),
  stamping: repeated(3, 0.26, (s, at, pitch) => s.drum(at, 75 * pitch, 0.8)),
  heave: (s, at, pitch) => s.tone(at, 0.8, 0.22, "sawtooth", 60 * pitch, 130 * pitch, 0.4),
  scraping_iron: (s, at, pitch) => s.tone(at, 0.9, 0.07, "square", 1100 * pitch, 700 * pitch, 0.2),
  rising_whistle: (s, at, pitch) => s.tone(at, 1.2, 0.2, "sine", 400 * pitch, 1500 * pitch, 0.8),
  hit: (s, at) => s.wind(at, 0.08, 0.3, 2200, 700),
  hurt: (s, at) => s.drum(at, 150, 0.45),
  slain: (s, at) => s.drum(at, 260, 0.2),
  dodge: (s, at) => s.wind(at, 0.2, 0.35, 900, 2200),
  jump: (s, at) => s.tone(at, 0.14, 0.12, "triangle", 260, 480),
  parried: (s, at) => s.gong(at, 1100, 0.5, 0.3),
  impact: (s, at) => s.drum(at, 60, 0.9),
  wave: repeated(3, 0.16, (s, at) => s.drum(at, 100)),
  roar: together(
    (s, at) => s.gong(at, 90, 3, 0.4),
    (s, at) => s.tone(at, 1.6, 0.25, "sawtooth", 110, 45, 0.3),
  ),
  level: run([5, 7, 10], 0.07),
  victory: together(run([5, 7, 8, 10, 8, 10, 12], 0.14), (s, at) => s.gong(at)),
  defeat: together(run([7, 5, 3, 1, 0], 0.26, MOURNFUL), (s, at) => s.gong(at, 100)),
};

/** A boss's cue ends in its phase's tone. @type {Record<string, number>} */
const TONES = { low: 1, mid: 1.3, high: 1.7 };

/**
 * A cue that a studio has added sounds as a notification, so that no warning is ever silent.
 * @type {(synth: Synth, at: number, cue: string) => void}
 */
export function playCue(synth, at, cue) {
  const name = cue.replace(/\.mp3$/, "");
  const [, stem = name, tone = ""] = name.match(/^(.+)[_.-](low|mid|high)$/) ?? [];
  (CUES[stem] ?? CUES.ui_notification)(synth, at, TONES[tone] ?? 1);
}

/**
 * A character for each beat: a digit is a step of the scale, `O` the drum's skin, `x` its rim.
 * @type {Record<string, {beatS: number, scale: number[], drum: string, tune: string}>}
 */
export const PIECES = {
  arena: {
    beatS: 0.26,
    scale: BRIGHT,
    drum: "O..x.xO..x..",
    tune: "3..3.5 6..5.3 2..3.2 0..... 5..6.7 8..7.5 6..5.3 3.....",
  },
  survivor: {
    beatS: 0.34,
    scale: MOURNFUL,
    drum: "O.....x..x..",
    tune: "5..... 3..4.3 2..... 0..... 5..7.6 5..3.. 4..3.2 3.....",
  },
  norciel_march: {
    beatS: 0.3,
    scale: MOURNFUL,
    drum: "O...O.x.",
    tune: "0...0.1. 0...2.1. 0...3.2. 1...0...",
  },
  norciel_chains: {
    beatS: 0.21,
    scale: MOURNFUL,
    drum: "O.xO.xO.xxx.",
    tune: "0.03.2 0.04.3 5.43.2 3.21..",
  },
  norciel_frenzy: {
    beatS: 0.14,
    scale: MOURNFUL,
    drum: "OxxOxOxx",
    tune: "5.565.3. 5.787.5. 8.768.9. 7.653.4.",
  },
};

/** @type {(synth: Synth, at: number, piece: (typeof PIECES)[string], beat: number) => void} */
export function playBeat(synth, at, { scale, drum, tune }, beat) {
  const steps = tune.replaceAll(" ", "");
  const [stroke, step] = [drum[beat % drum.length], steps[beat % steps.length]];
  if (stroke !== ".") synth.drum(at, stroke === "O" ? 80 : 330, stroke === "O" ? 0.16 : 0.05);
  if (step !== ".") synth.pluck(at, note(Number(step), scale), 0.08);
}
