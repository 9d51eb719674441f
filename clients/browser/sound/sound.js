/** Plays cues and music. A browser allows neither until the player has pressed something. */

import { recall, remember } from "../screens/storage.js";
import { PIECES, playBeat, playCue } from "./cues.js";
import { Synth } from "./synth.js";

/** The same cue is not played again sooner, or a crowd's blows would add up to a roar. */
const APART_S = 0.07;
const AHEAD_S = 0.3;

export class Sound {
  muted = recall("muted") === "true";
  /** @type {{context: AudioContext, synth: Synth} | null} */
  #audio = null;
  /** @type {Map<string, number>} */
  #playedAt = new Map();
  /** @type {string | null} */
  #piece = null;
  #beat = 0;
  #beatAt = 0;

  constructor() {
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => this.#wake());
    setInterval(() => this.#keepTime(), (AHEAD_S * 1000) / 3);
  }

  toggle() {
    this.muted = !this.muted;
    remember("muted", String(this.muted));
    if (this.muted) void this.#audio?.context.suspend();
    else this.#wake();
  }

  /** @param {string | null | undefined} cue */
  play(cue) {
    if (!cue || this.muted || !this.#audio) return;
    const now = this.#audio.context.currentTime;
    if (now < (this.#playedAt.get(cue) ?? -1) + APART_S) return;
    this.#playedAt.set(cue, now);
    playCue(this.#audio.synth, now, cue);
  }

  /** @param {string | null} piece */
  music(piece) {
    if (piece !== this.#piece) this.#beat = 0;
    this.#piece = piece;
  }

  #wake() {
    if (this.muted) return;
    if (!this.#audio) {
      const context = new AudioContext();
      const limiter = new DynamicsCompressorNode(context);
      limiter.connect(new GainNode(context, { gain: 0.6 })).connect(context.destination);
      this.#audio = { context, synth: new Synth(context, limiter) };
    }
    if (this.#audio.context.state !== "running") void this.#audio.context.resume();
  }

  #keepTime() {
    if (!this.#piece || this.muted || !this.#audio || document.hidden) return;
    const piece = PIECES[this.#piece] ?? PIECES.arena;
    const now = this.#audio.context.currentTime;
    for (this.#beatAt = Math.max(this.#beatAt, now); this.#beatAt < now + AHEAD_S; ) {
      playBeat(this.#audio.synth, this.#beatAt, piece, this.#beat++);
      this.#beatAt += piece.beatS;
    }
  }
}
